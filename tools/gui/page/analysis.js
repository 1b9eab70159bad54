// Live analysis of the position on show, and moves that are only tried out.

import { call } from './api.js';
import { shownDialog } from './dialog.js';
import { employ, rest } from './engine.js';
import { edit, timeTravel } from './history.js';
import { changed, frameOf, positionOf, session, show } from './session.js';
import { keep, recall } from './storage.js';
import { attach, isPlayed, mainLine, makeMainLine, pathTo, remove, sprout } from './tree.js';

/** An open tab must not keep a processor busy for good. Each "Go deeper" multiplies it. */
const FIRST_TIME = 20_000;
const KEPT_MOVES = 16;

/** @type {{isOn: boolean, lines: number}} */
export const choices = { isOn: true, lines: 3, ...recall('analysis') };
/** For each position, the time that it gets, and whether a search of that length has ended. */
const progress = /** @type {WeakMap<TreeNode, {time: number, done: number}>} */ (new WeakMap());

/** @param {TreeNode} node */
function progressOf(node) {
  const state = progress.get(node) ?? { time: FIRST_TIME, done: 0 };
  progress.set(node, state);
  return state;
}

export const isDone = () => progressOf(session.node).done >= choices.lines;

/** @param {Partial<typeof choices>} change */
export function choose(change) {
  keep('analysis', Object.assign(choices, change));
  changed();
}

export function goDeeper() {
  progress.set(session.node, { time: Math.min(progressOf(session.node).time * 6, 3_600_000), done: 0 });
  changed();
}

/**
 * A search that starts over has nothing to add until it has caught up, unless it has more lines.
 * @param {Analysis} news
 * @param {Analysis | undefined} known
 */
function isBehind(news, known) {
  if (!known?.lines.length || news.lines.length > known.lines.length || news.lines[0].score.exact) return false;
  return Boolean(known.lines[0].score.exact) || (news.depth < known.depth && news.nodes < known.nodes);
}

/** @param {() => void} onNews */
export function analyse(onNews) {
  const { node, frame } = session;
  const isUnseen = document.hidden || shownDialog();
  if (!choices.isOn || frame.end || isDone() || isUnseen) return rest();
  const [state, lines] = [progressOf(node), choices.lines];
  const note = (/** @type {Analysis} */ news) => {
    if (!news.lines.length || isBehind(news, node.notes.analysis)) return;
    node.notes.analysis = {
      ...news,
      lines: news.lines.map((line) => ({ ...line, moves: line.moves.slice(0, KEPT_MOVES) })),
    };
    onNews();
  };
  employ(`analyse ${node.id} ${lines} ${state.time}`, async (signal) => {
    const { analysis } = await call(
      'search',
      { ...positionOf(node), movetime: state.time, lines },
      { signal, onNews: note },
    );
    note(analysis);
    state.done = lines;
    changed();
  });
}

/**
 * Plays a line from a position, as a branch where it leaves the known moves.
 * @param {TreeNode} start
 * @param {string[]} words
 * @param {number} stop How many of them lead to the position to show.
 * @param {number} shown
 */
export async function tryLine(start, words, stop = words.length, shown = 0) {
  const { story } = session;
  /** @type {TreeNode[]} */
  const line = [];
  for (const word of words) {
    const parent = line.at(-1) ?? start;
    const frame = await frameOf(parent, story);
    if (!frame.legal.some((move) => move.word === word)) break;
    line.push(sprout(parent, word, frame.seat));
  }
  try {
    await frameOf(line[stop - 1] ?? start, story);
  } catch (error) {
    changed();
    throw error;
  }
  if (story !== session.story) return;
  const last = edit(story, start, () => line.reduce(attach, start));
  await show(pathTo(last)[start.depth + stop - 1] ?? last, shown);
}

export function promote() {
  const { story, node } = session;
  edit(story, node, () => makeMainLine(story, node));
  changed();
}

/** Deletes the move on show and all that follows it, unless the players made it. */
export async function deleteFromHere() {
  const { story, node } = session;
  const { parent } = node;
  if (!parent || isPlayed(story, node)) return;
  await frameOf(parent);
  edit(story, node, () => {
    if (mainLine(story).includes(node) && isPlayed(story, parent)) makeMainLine(story, parent);
    remove(node);
  });
  await show(parent);
}

/** @param {'past' | 'future'} way */
export function travel(way) {
  const node = timeTravel(session.story, session.node, way);
  return node && show(node);
}
