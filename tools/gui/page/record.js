// Between a stored record and a tree. docs/formats.md describes the format.

import { childOf, endOf, lineFrom, makeMainLine, newRoot, pathTo } from './tree.js';

const VERSION = 1;

/**
 * @param {Setup} setup
 * @returns {Story}
 */
export const newStory = (setup) => ({
  setup,
  root: newRoot(),
  players: [],
  departures: [],
  extras: {},
  isDiverted: false,
  past: [],
  future: [],
  edits: 0,
  begun: Date.now(),
});

/**
 * @param {TreeNode} start
 * @param {MoveRecord[]} moves
 */
function grow(start, moves) {
  return moves.reduce((parent, { move, seat, ...notes }) => {
    const node = childOf(parent, move, seat - 1);
    node.notes = { ...notes, ...node.notes };
    return node;
  }, start);
}

/**
 * @param {GameRecord} record As the server prepares it, with every move's seat and no moves in its opening.
 * @returns {Story}
 */
export function readRecord(record) {
  const { spec, files = {}, players = [], opening = {}, moves, branches = [], ending, ...others } = record;
  const { departures = [], study, main, ...extras } = others;
  const { fen = null, ...notes } = opening;
  const story = { ...newStory({ spec, files, fen }), players, departures, extras };
  story.root.notes = notes;
  const ends = [grow(story.root, moves)];
  ends[0].ending = ending ?? undefined;
  if (!study && (moves.length || players.length || ending)) story.end = ends[0];
  for (const { parent, after, moves: branch } of branches) {
    ends.push(grow(pathTo(ends[parent])[after - 1] ?? story.root, branch));
  }
  if (main && ends[main]) makeMainLine(story, ends[main]);
  return story;
}

/**
 * @param {Story} story
 * @returns {GameRecord}
 */
export function writeRecord(story) {
  const { setup, root, players, departures, extras, end = endOf(root) } = story;
  const write = (/** @type {TreeNode} */ node) => ({ move: node.word, seat: node.seat + 1, ...node.notes });
  const lines = [[root, ...pathTo(end)]];
  /** @type {Branch[]} */
  const branches = [];
  for (const [parent, line] of lines.entries()) {
    for (const [index, node] of line.entries()) {
      for (const child of node.children.filter((other) => other !== line[index + 1])) {
        lines.push(lineFrom(child));
        branches.push({ parent, after: node.depth, moves: lineFrom(child).map(write) });
      }
    }
  }
  const tip = endOf(root);
  return {
    ...extras,
    version: VERSION,
    spec: setup.spec,
    files: setup.files,
    players,
    opening: { ...root.notes, fen: setup.fen ?? undefined },
    moves: pathTo(end).map(write),
    branches,
    main: story.isDiverted ? lines.findIndex((line) => line.includes(tip)) : undefined,
    study: story.end ? undefined : true,
    departures: departures.length ? departures : undefined,
    ending: end.ending,
  };
}
