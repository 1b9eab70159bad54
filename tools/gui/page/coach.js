// Sums up the reviews of all open games, and leads from there to their mistakes and puzzles.

import { call } from './api.js';
import { openCollection } from './collection.js';
import { closeDialog, openDialog } from './dialog.js';
import { button, counted, fill, html } from './dom.js';
import { edit } from './history.js';
import { PERSON } from './levels.js';
import { profilePanels } from './profiles.js';
import { startPuzzles } from './puzzles.js';
import { writeRecord } from './record.js';
import { isReviewing, reviewThen } from './review.js';
import { session, setMode, show } from './session.js';
import { follow, makeMainLine } from './tree.js';

/** @import {OpenGame} from './collection.js' */

/**
 * @param {OpenGame[]} games
 * @returns {Promise<void>}
 */
async function reviewEach([game, ...rest]) {
  if (!game) return showCoach();
  closeDialog();
  await game.show();
  const { story } = session;
  if (story.isDiverted) edit(story, session.node, () => makeMainLine(story, story.root));
  return reviewThen(() => reviewEach(rest), rest.length);
}

/**
 * @param {OpenGame} game
 * @param {number} moves
 */
async function showMove({ record, show: showGame }, moves) {
  await showGame();
  await setMode('analyse');
  await show(
    follow(
      session.story.root,
      record.moves.slice(0, moves).map(({ move }) => move),
    ),
  );
  closeDialog();
}

export async function showCoach() {
  const games = await openCollection();
  const waiting = games.filter(({ record }) => !record.moves.every(({ review }) => review));
  const records = games.map(({ record }) => {
    const moves = record.moves.some(({ review }) => review) ? record.moves : [];
    return { ...record, branches: [], moves: moves.map(({ move, review }) => ({ move, review })) };
  });
  if (new Blob([JSON.stringify(records)]).size + 100 > session.welcome.mostBytes)
    throw new Error('Too many reviews are open to sum them up. Open fewer games');
  /** @type {Profile[]} */
  const profiles = await call('profiles', { records });
  const tryAgain = (/** @type {Profile} */ { kinds }) =>
    startPuzzles(
      kinds.flatMap(({ places }) =>
        places.map(({ game, move }) => ({ record: games[game - 1].record, index: move - 1 })),
      ),
    );
  const reviewed = `${games.length - waiting.length} of ${counted(games.length, 'open game')} reviewed.`;
  const more =
    waiting.length > 0 &&
    button(`Review ${counted(waiting.length, 'game')}`, () => reviewEach(waiting), { class: 'primary' });
  openDialog(
    'Coach',
    html('div', { class: 'row spread' }, html('p', { class: 'help' }, reviewed), more),
    ...profilePanels(profiles, (game, move) => showMove(games[game - 1], move), tryAgain),
  ).classList.add('wide');
}

/** @param {number} seat */
function mistakesOf(seat) {
  const record = writeRecord(session.story);
  const left = record.departures?.find((other) => other.seat === seat + 1)?.after ?? Infinity;
  const isOwn = (/** @type {MoveRecord} */ played) => played.seat === seat + 1 && played.review?.fault;
  return record.moves.flatMap((played, index) => (isOwn(played) && index < left ? [{ record, index }] : []));
}

export const coachControls = html('div', { class: 'row coaching' });

export function drawCoachControls() {
  const { stage, match } = session;
  const isTrainee = (/** @type {number} */ seat) => !match?.levels.includes(PERSON) || match.levels[seat] === PERSON;
  const puzzles = stage.sides.map(
    ({ name }, seat) =>
      isTrainee(seat) &&
      mistakesOf(seat).length > 0 &&
      button(`Try again as ${name}`, () => startPuzzles(mistakesOf(seat))),
  );
  fill(coachControls, isReviewing() || session.mode !== 'analyse' ? [] : [...puzzles, button('Coach', showCoach)]);
}
