// The moves that the open games have at the position on show, with their results and the engine's values.

import { choices, tryLine } from './analysis.js';
import { call } from './api.js';
import { openCollection } from './collection.js';
import { shownDialog } from './dialog.js';
import { counted, fill, html, messageOf } from './dom.js';
import { employ } from './engine.js';
import { figure } from './score.js';
import { changed, positionOf, session } from './session.js';
import { keep, recall } from './storage.js';

const GAMES_A_CALL = 200;
/** The engine rates so many of the most frequent moves, in this many milliseconds. */
const [RATED_MOVES, RATING_TIME] = [8, 800];

/**
 * @typedef {object} Row
 * @property {string[]} words Moves that are the same but for a symmetry of the board.
 * @property {(Ending | null | undefined)[]} endings One for each game.
 * @property {Score} [score]
 */

/** The keys of each game's positions. @type {Map<string, string[]>} */
const indexes = new Map();
/** @type {{node: TreeNode, rows?: Row[], games?: number, isRated?: boolean, fault?: string} | undefined} */
let sight;

const body = html('div');
export const explorer = html(
  'details',
  { class: 'card explorer', open: recall('explorer') },
  html('summary', {}, html('h2', {}, 'Explorer')),
  body,
);
explorer.addEventListener('toggle', () => {
  keep('explorer', explorer.open);
  changed();
});

/** The open records of the game on show, each with the keys of its positions. */
async function indexedGames() {
  const isSameGame = (/** @type {string} */ spec) => spec.split(':')[0] === session.story.setup.spec.split(':')[0];
  const games = (await openCollection()).filter(({ record }) => isSameGame(record.spec) && !record.study);
  const fresh = games.filter(({ key }) => !indexes.has(key));
  for (let batch = fresh.splice(0, GAMES_A_CALL); batch.length; batch = fresh.splice(0, GAMES_A_CALL)) {
    const records = batch.map(({ record: { version, spec, files, opening, moves } }) => {
      return { version, spec, files, opening: { fen: opening?.fen }, moves: moves.map(({ move }) => ({ move })) };
    });
    /** @type {(string[] | null)[]} */
    const found = await call('index', { records });
    batch.forEach(({ key }, index) => indexes.set(key, found[index] ?? []));
  }
  return games.map(({ key, record }) => ({ keys: indexes.get(key) ?? [], record }));
}

/** @param {TreeNode} node */
async function rowsAt(node) {
  /** @type {[{key: string, moves: [string, string][]}, Awaited<ReturnType<typeof indexedGames>>]} */
  const [{ key, moves }, games] = await Promise.all([call('explore', positionOf(node)), indexedGames()]);
  /** @type {Map<string, Row>} */
  const rows = new Map(moves.map(([, next]) => [next, { words: [], endings: [] }]));
  for (const [word, next] of moves) rows.get(next)?.words.push(word);
  for (const { keys, record } of games) {
    for (const next of new Set(keys.filter((_, index) => keys[index - 1] === key)))
      rows.get(next)?.endings.push(record.ending);
  }
  // A row is named after the move that the game on show has.
  const isKnown = (/** @type {string} */ word) => Number(node.children.some((child) => child.word === word));
  for (const { words } of rows.values()) words.sort((one, other) => isKnown(other) - isKnown(one));
  return {
    games: games.length,
    rows: [...rows.values()].sort((one, other) => other.endings.length - one.endings.length),
  };
}

/** Looks up the position on show, and says whether the engine is needed for it. */
export function keepExploring() {
  const { node, mode } = session;
  if (!explorer.open || mode !== 'analyse' || shownDialog()) {
    sight = undefined;
    return false;
  }
  const own = sight?.node === node ? sight : { node };
  if (own !== sight) {
    rowsAt(node)
      .then(
        (found) => Object.assign(own, found),
        (error) => (own.fault = messageOf(error)),
      )
      .then(() => own === sight && changed());
  }
  sight = own;
  const rated = own.rows?.filter(({ endings }) => endings.length).slice(0, RATED_MOVES) ?? [];
  if (!choices.isOn || own.isRated || !rated.length) return false;
  employ(`explore ${node.id}`, async (signal) => {
    const among = rated.map(({ words }) => words[0]);
    const request = { ...positionOf(node), among, lines: among.length, movetime: RATING_TIME };
    /** @type {{analysis: Analysis}} */
    const { analysis } = await call('search', request, { signal });
    for (const row of rated) row.score = analysis.lines.find(({ moves }) => moves[0] === row.words[0])?.score;
    own.isRated = true;
    changed();
  });
  return true;
}

/** @param {Row['endings']} endings */
function resultBar(endings) {
  const count = (/** @type {number | null | undefined} */ winner) =>
    endings.filter((ending) => (ending ? (ending.winner ?? null) : undefined) === winner).length;
  const wins = session.stage.sides.map(({ name, colour }, seat) => ({
    label: `won by ${name}`,
    colour,
    games: count(seat + 1),
  }));
  const others = [
    { label: 'drawn', colour: '#8493a3', games: count(null) },
    { label: 'unfinished', colour: 'transparent', games: count(undefined) },
  ];
  const parts = [...wins, ...others].filter(({ games }) => games);
  const title = parts.map(({ games, label }) => `${games} ${label}`).join(', ');
  const bars = parts.map(({ games, colour }) =>
    html('i', { style: { 'flex-grow': `${games}`, background: colour } }, html('b', {}, `${games}`)),
  );
  return html('span', { class: 'results', role: 'img', title, 'aria-label': title }, ...bars);
}

/** What was drawn last. Live analysis must not replace a button while it is being pressed. */
let drawn = '';

export function drawExplorer() {
  const { node, stage, frame } = session;
  const { rows, games = 0, fault } = (sight?.node === node && sight) || {};
  const lines = (choices.isOn && node.notes.analysis?.lines) || [];
  const shown = (rows ?? []).flatMap(({ words, endings, score: rating }) => {
    const score = lines.find(({ moves }) => words.includes(moves[0]))?.score ?? (choices.isOn ? rating : undefined);
    const value = score ? figure({ score, seat: frame.seat }, stage) : '';
    return endings.length || words.includes(lines[0]?.moves[0]) ? [{ words, endings, value }] : [];
  });
  const state = JSON.stringify([
    node.id,
    Boolean(rows),
    fault,
    games,
    shown.map(({ words, endings }) => [words, endings.length]),
  ]);
  if (state !== drawn) {
    const table = shown.map(({ words, endings }) => {
      const title = words.length > 1 ? `Counted as one: ${words.join(', ')}` : undefined;
      const move = html('button', { class: 'move', title, onclick: () => tryLine(node, [words[0]]) }, words[0]);
      const cells = [move, `${endings.length}`, endings.length > 0 && resultBar(endings), ''];
      return html('tr', {}, ...cells.map((cell) => html('td', {}, cell)));
    });
    const head = html('tr', {}, ...['Move', 'Games', 'Results', 'Engine'].map((name) => html('th', {}, name)));
    const start = shown.some(({ endings }) => endings.length) ? 'From' : 'No move from here in';
    const help = fault ?? (rows ? `${start} ${counted(games, 'open game')}.` : 'Looking…');
    fill(body, [table.length > 0 && html('table', {}, head, ...table), html('p', { class: 'help' }, help)]);
  }
  drawn = state;
  for (const [index, cell] of body.querySelectorAll('td:last-child').entries()) cell.textContent = shown[index].value;
}
