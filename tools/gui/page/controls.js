// The buttons and fields around the board.

import { deleteFromHere, promote, travel } from './analysis.js';
import { call } from './api.js';
import { hasRefused } from './database.js';
import { forfeit, seatsInPlay } from './departures.js';
import { closeDialog, notify, openDialog, withdraw } from './dialog.js';
import { button, fill, html, messageOf } from './dom.js';
import { finishDraft } from './drafts.js';
import { trouble } from './engine.js';
import { openGames } from './files.js';
import { listGames } from './games.js';
import { showHelp } from './help.js';
import { awaitsPerson, hint, isOver, isPerson } from './play.js';
import { newStory } from './record.js';
import { startReview } from './review.js';
import { copy, saveGame } from './saving.js';
import { load, positionOf, session, setMode } from './session.js';
import { newGame, playAgain, playFromHere } from './setup.js';
import { beforeLastDeed, redo, redoable, undo } from './takeback.js';
import { isPlayed, mainLine } from './tree.js';

async function goToPlay() {
  if (session.story.draft) await finishDraft();
  if (session.match) await setMode('play');
  else if (session.frame.end) newGame();
  else playFromHere();
}

const TABS = {
  play: button('Play', goToPlay),
  analyse: button('Analyse', finishDraft),
  edit: button('Edit', () => setMode('edit')),
};
const games = button('Games', listGames, { icon: 'list' });

export const header = html(
  'header',
  {},
  html('span', { class: 'brand' }, html('img', { src: 'icon.svg', alt: '' }), html('span', {}, 'Plyforge')),
  html('nav', { class: 'choices', 'aria-label': 'Mode' }, ...Object.values(TABS)),
  html(
    'div',
    { class: 'commands' },
    button('New game', newGame, { icon: 'plus' }),
    games,
    button('Open', openGames, { icon: 'open' }),
    button('Save', saveGame, { icon: 'save' }),
    button('How to play', showHelp, { icon: 'help' }),
  ),
);

export function drawTabs() {
  for (const [mode, tab] of Object.entries(TABS)) tab.setAttribute('aria-pressed', String(mode === session.mode));
  TABS.edit.disabled = !session.stage.figures.length;
  games.classList.toggle('unsaved', hasRefused());
}

/** The seat to act if that is a person, or else the only person. */
function resigner() {
  const people = seatsInPlay().filter(isPerson);
  return people.length === 1 ? people[0] : people.find((seat) => seat === session.head.actor);
}

function askToResign() {
  const seat = resigner();
  if (seat === undefined) return;
  const resign = () => {
    closeDialog();
    return forfeit(seat, 'resignation', 'resigned');
  };
  const sequel = seatsInPlay().length > 2 ? ' The others play on, and random moves are made for this seat.' : '';
  openDialog(
    'Resign?',
    html('p', {}, `${session.stage.sides[seat].name} will lose.${sequel}`),
    html(
      'div',
      { class: 'row end' },
      button('Play on', closeDialog, { autofocus: true }),
      button('Resign', resign, { class: 'danger' }),
    ),
  );
}

/** @param {() => unknown} askForHint */
function playActions(askForHint) {
  const back = [
    button('Undo', undo, { icon: 'undo', disabled: !beforeLastDeed() }),
    button('Redo', redo, { icon: 'redo', class: 'bare', disabled: !redoable() }),
  ];
  if (isOver()) return [...back, button('Review', startReview, { class: 'primary' }), button('Play again', playAgain)];
  return [
    ...back,
    button(hint?.node === session.head && !hint.word && !trouble() ? 'Thinking…' : 'Hint', askForHint, {
      icon: 'hint',
      disabled: !awaitsPerson(),
      'aria-label': 'Hint',
    }),
    button('Resign', askToResign, { icon: 'flag', disabled: resigner() === undefined }),
  ];
}

function analysisActions() {
  const { story, node, frame } = session;
  const isOwn = isPlayed(story, node);
  return [
    button('Undo', () => travel('past'), { icon: 'undo', class: 'bare', disabled: !story.past.length }),
    button('Redo', () => travel('future'), { icon: 'redo', class: 'bare', disabled: !story.future.length }),
    button('Play from here', playFromHere, { disabled: Boolean(frame.end) }),
    button('Make main line', promote, { disabled: isOwn ? !story.isDiverted : mainLine(story).includes(node) }),
    button('Delete', ({ detail }) => detail < 2 && deleteFromHere(), {
      icon: 'bin',
      class: 'bare',
      disabled: isOwn || !node.parent,
      title: isOwn ? 'The moves that were played stay' : 'Delete this move and all that follows it',
    }),
  ];
}

export const actions = html('div', { class: 'row actions' });

/** @param {() => unknown} askForHint */
export const drawActions = (askForHint) =>
  fill(actions, session.mode === 'play' ? playActions(askForHint) : analysisActions());

/** Takes away the last complaint about typed text. @type {(() => void) | undefined} */
let forgive;

/**
 * Says what is wrong with typed text, until the position changes.
 * @param {unknown} error
 * @param {() => void} [clear]
 */
function complain(error, clear) {
  const text = `${messageOf(error)}.`;
  notify(text);
  forgive = () => {
    withdraw(text);
    clear?.();
  };
}

export function dropComplaint() {
  forgive?.();
  forgive = undefined;
}

const fen = html('textarea', { rows: 3, 'aria-label': 'FEN', spellcheck: 'false', autocapitalize: 'off' });
let shownFen = '';

async function loadFen() {
  const story = newStory({ ...session.story.setup, fen: fen.value.trim() });
  try {
    story.setup.fen = (await call('frame', story.setup)).fen;
  } catch (error) {
    complain(error);
    return;
  }
  await load(story, session.mode === 'edit' ? 'edit' : 'analyse');
  fen.value = shownFen;
}

fen.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey) return;
  event.preventDefault();
  loadFen();
});

export const fenCard = html(
  'section',
  { class: 'card fen' },
  html('h2', {}, 'FEN'),
  fen,
  html(
    'div',
    { class: 'row' },
    button('Copy', () => copy(fen.value), { icon: 'copy' }),
    button('Load', loadFen),
  ),
);

/** @param {string} text What the user has typed stays until the position changes. */
export function drawFen(text) {
  if (text !== shownFen) fen.value = shownFen = text;
}

/** @param {(word: string) => unknown} makeMove Gets a legal move. */
export function moveField(makeMove) {
  const input = html('input', {
    class: 'typed',
    placeholder: 'Type a move',
    'aria-label': 'Type a move',
    spellcheck: 'false',
    autocapitalize: 'off',
  });
  input.addEventListener('keydown', async ({ key }) => {
    const [typed, { node, frame }] = [input.value.trim(), session];
    if (key === 'Escape') input.blur();
    if (key !== 'Enter' || !typed) return;
    const position = positionOf(node);
    // The rules know the other spellings of a move, and why one is illegal.
    /** @type {string[] | undefined} */
    const words = await call('spell', { ...position, moves: [...position.moves, typed] }).catch((error) =>
      complain(error, () => input.value.trim() === typed && (input.value = '')),
    );
    if (!words || frame !== session.frame) return;
    input.value = '';
    for (const word of words.slice(node.depth)) await makeMove(word);
  });
  return input;
}
