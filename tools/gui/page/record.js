// Between a stored record and a tree. docs/records.md describes the format.

import { childOf, endOf, lineFrom, newRoot, pathTo } from './tree.js';

const VERSION = 1;

/**
 * @param {Setup} setup
 * @returns {Story}
 */
export const newStory = (setup) => ({ setup, root: newRoot(), players: [], extras: {} });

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
export function readRecord({ spec, files = {}, players = [], opening = {}, moves, branches = [], ending, ...extras }) {
  const { fen = null, ...notes } = opening;
  const root = { ...newRoot(), notes };
  const ends = [grow(root, moves)];
  ends[0].ending = ending ?? undefined;
  for (const { parent, after, moves: branch } of branches) {
    ends.push(grow(pathTo(ends[parent])[after - 1] ?? root, branch));
  }
  return { setup: { spec, files, fen }, root, players, extras };
}

/**
 * @param {Story} story
 * @param {TreeNode} end Where the game itself ends. Moves that were only tried out beyond it become a branch.
 * @returns {GameRecord}
 */
export function writeRecord({ setup, root, players, extras }, end = endOf(root)) {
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
  const opening = { ...root.notes, fen: setup.fen ?? undefined };
  const { spec, files } = setup;
  return {
    ...extras,
    version: VERSION,
    spec,
    files,
    players,
    opening,
    moves: pathTo(end).map(write),
    branches,
    ending: end.ending,
  };
}
