// Undo and redo. A step is text, so that it is stored with its game. No step touches what the players played.

import { allFrom, attach, follow, makeMainLine, pathTo, sprout, wordsTo } from './tree.js';

const MOST_STEPS = 200;
const MOST_CHARACTERS = 2_000_000;

/**
 * @typedef {object} Shape
 * @property {[number, string, number, Notes?][]} moves The depth, word and seat of each, parents first.
 * @property {boolean} isDiverted
 * @property {string[]} node The position on show.
 */

/**
 * Notes the state before an edit.
 * @param {Story} story
 * @param {string} step
 */
export function remember(story, step) {
  const { past } = story;
  past.push(step);
  let size = past.reduce((sum, { length }) => sum + length, 0);
  while (past.length > MOST_STEPS || (size > MOST_CHARACTERS && past.length > 2)) size -= past.shift()?.length ?? 0;
  story.future = [];
  story.edits++;
}

/**
 * Goes a step back or forth.
 * @param {Story} story
 * @param {'past' | 'future'} way
 * @param {(step: string) => string} swap Brings about a step's state, and gives the step that leads back.
 */
export function takeStep(story, way, swap) {
  const step = story[way].pop();
  if (step === undefined) return;
  story[way === 'past' ? 'future' : 'past'].push(swap(step));
  story.edits++;
}

/**
 * Runs a change of the tree, and gives the step that undoes it. Only moves that are gone need their notes in it.
 * @param {Story} story
 * @param {TreeNode} node
 * @param {() => void} change
 */
function stepBefore(story, node, change) {
  const [before, { isDiverted }] = [allFrom(story.root).slice(1), story];
  change();
  const after = allFrom(story.root).slice(1);
  const left = new Set(after);
  const moves = before.map((move) => [move.depth, move.word, move.seat, ...(left.has(move) ? [] : [move.notes])]);
  const isSame = before.length === after.length && before.every((move, index) => move === after[index]);
  const step = JSON.stringify({ moves, isDiverted, node: wordsTo(node) });
  return { step, isChanged: !isSame || isDiverted !== story.isDiverted };
}

/**
 * Changes a game's branches so that it can be undone.
 * @template T
 * @param {Story} story
 * @param {TreeNode} node Where undo leads.
 * @param {() => T} change
 */
export function edit(story, node, change) {
  let result = /** @type {T} */ (undefined);
  const { step, isChanged } = stepBefore(story, node, () => (result = change()));
  if (isChanged) remember(story, step);
  return result;
}

/**
 * @param {Story} story
 * @param {Shape} shape
 */
function reshape(story, { moves, isDiverted }) {
  const known = new Map(allFrom(story.root).map((node) => [node, node.children.splice(0)]));
  const line = [story.root];
  for (const [depth, word, seat, notes = {}] of moves) {
    const parent = line[depth - 1];
    const node = known.get(parent)?.find((child) => child.word === word) ?? { ...sprout(parent, word, seat), notes };
    line[depth] = attach(parent, node);
  }
  // The game may have gone on since.
  pathTo(story.end ?? story.root).reduce(attach, story.root);
  if (isDiverted) story.isDiverted = true;
  else makeMainLine(story, story.root);
}

/**
 * Undoes or redoes an edit, and gives the position to show.
 * @param {Story} story
 * @param {TreeNode} node The position on show.
 * @param {'past' | 'future'} way
 */
export function timeTravel(story, node, way) {
  /** @type {TreeNode | undefined} */
  let target;
  takeStep(story, way, (text) => {
    /** @type {Shape} */
    const shape = JSON.parse(text);
    const { step } = stepBefore(story, node, () => reshape(story, shape));
    target = follow(story.root, shape.node);
    return step;
  });
  return target;
}
