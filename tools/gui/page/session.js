// What the page is showing, and the one way to change it. Whoever draws listens for changes.

import { call } from './api.js';
import { makeMainLine, wordsTo } from './tree.js';

const MOST_FRAMES = 200;

/**
 * @typedef {object} Session
 * @property {Welcome} welcome
 * @property {Mode} mode
 * @property {Story} story
 * @property {Stage} stage
 * @property {TreeNode} node The position on show.
 * @property {Frame} frame
 * @property {Match | undefined} match
 * @property {TreeNode} head The latest position that was played.
 * @property {number} shown How many steps of the last move the player has already seen made.
 */

/** It is filled before anything is drawn. */
export const session = /** @type {Session} */ ({
  get match() {
    return this.story.match;
  },
  get head() {
    return this.story.end ?? this.story.root;
  },
});

/** @type {(() => void)[]} */
const listeners = [];
/** @type {Map<TreeNode, Frame>} */
const frames = new Map();
/** @type {TreeNode | undefined} */
export let wanted;
let loads = 0;

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

export function changed() {
  for (const listener of listeners) listener();
}

/**
 * What names a position to the server.
 * @param {TreeNode} node
 * @param {Story} story
 */
export const positionOf = (node, story = session.story) => ({ ...story.setup, moves: wordsTo(node) });

/** @param {TreeNode | null} node */
export const knownFrame = (node) => (node ? frames.get(node) : undefined);

/**
 * @param {TreeNode} node
 * @param {Story} story
 * @returns {Promise<Frame>}
 */
export async function frameOf(node, story = session.story) {
  const fetched = frames.get(node) ?? (await call('frame', positionOf(node, story)));
  // Two requests may cross, and a frame's identity tells the board whether anything has changed.
  const frame = frames.get(node) ?? fetched;
  frames.delete(node);
  frames.set(node, frame);
  const oldest = frames.size > MOST_FRAMES && [...frames.keys()].find((other) => other !== story.end);
  if (oldest) frames.delete(oldest);
  node.actor = frame.seat;
  if (frame.end) {
    const { winner, reason } = frame.end;
    node.ending ??= { winner: winner === null ? null : winner + 1, cause: 'rules', reason };
  }
  return frame;
}

/**
 * @param {TreeNode} node
 * @param {number} shown
 */
export async function show(node, shown = 0) {
  wanted = node;
  try {
    const [frame] = await Promise.all([frameOf(node), node.parent && node.notes.review?.fault && frameOf(node.parent)]);
    if (wanted === node) Object.assign(session, { node, frame, shown });
  } catch (error) {
    wanted = session.node;
    throw error;
  } finally {
    changed();
  }
}

/**
 * Shows another game. Nothing changes unless the server can draw it.
 * @param {Story} story
 * @param {Mode} mode
 * @param {TreeNode} node
 */
export async function load(story, mode, node = story.root) {
  const ticket = ++loads;
  const [{ stage }, frame] = await Promise.all([
    call('stage', story.setup),
    frameOf(node, story),
    story.match && story.end && frameOf(story.end, story),
  ]);
  if (ticket !== loads) return;
  wanted = node;
  Object.assign(session, { story, stage, mode, node, frame, shown: 0 });
  changed();
}

/** @param {Mode} mode */
export async function setMode(mode) {
  if (mode === 'play') {
    await show(session.head);
    makeMainLine(session.story, session.head);
  }
  session.mode = mode;
  changed();
}
