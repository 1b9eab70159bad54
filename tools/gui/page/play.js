// A match between people and levels: whose move it is, the clocks, undo, hints and resigning.

import { call } from './api.js';
import { flagged, runClock, settle, stopClock } from './clock.js';
import { pause, wantsStillness } from './dom.js';
import { employ, isBroken, rest } from './engine.js';
import { changed, frameOf, positionOf, session, show } from './session.js';
import { childOf, makeMainLine, pathTo, remove } from './tree.js';

export const PERSON = 'person';
/** A move that came at once would hide the one before it. */
const SHORTEST_TURN = 550;
/** The lower levels stop by themselves, and this only bounds them on a huge board. */
const LEVEL_TIME = 10_000;
const HINT_TIME = 1500;

/** @type {{node: TreeNode, word?: string} | undefined} */
export let hint;
/** A move has been chosen at this position, and is on its way to the board. @type {TreeNode | undefined} */
let decided;

export const isOver = () => Boolean(session.head.ending);

/** @param {number | undefined} seat */
const isPerson = (seat) => session.match?.levels[seat ?? -1] === PERSON;

export const awaitsPerson = () =>
  session.mode === 'play' && !isOver() && isPerson(session.head.actor) && decided !== session.head;

/** Sets the engine and the clocks to what the match needs now. */
export function conduct() {
  const { match, head } = session;
  if (!match || isOver() || head.actor === undefined) {
    stopClock();
    return rest();
  }
  if (!isPerson(head.actor)) employ(`move ${head.id} ${match.seed}`, (signal) => think(match, head, signal));
  else if (hint?.node === head) employ(`hint ${head.id}`, (signal) => findHint(match, head, signal));
  else rest();
  // The first move is free, so that the clock does not run while a player is still getting seated.
  if (head.depth === match.from || isBroken || decided === head) stopClock();
  else runClock(match, head.actor);
}

/**
 * @param {Match} match
 * @param {TreeNode} head
 * @param {AbortSignal} signal
 */
async function think(match, head, signal) {
  const [level, started] = [match.levels[head.actor ?? 0], performance.now()];
  settle();
  const clocks = { clocks: match.clocks.map(Math.floor), increment: match.increment };
  const limit = match.base ? clocks : { movetime: level === 'max' ? match.movetime : LEVEL_TIME };
  const { word } = await call('search', { ...positionOf(head), ...limit, level, seed: match.seed }, { signal });
  decided = head;
  stopClock();
  if (!wantsStillness()) await pause(started + SHORTEST_TURN - performance.now());
  if (signal.aborted) decided = undefined;
  else await makeMove(word);
}

/**
 * @param {Match} match
 * @param {TreeNode} node
 * @param {AbortSignal} signal
 */
async function findHint(match, node, signal) {
  const { word } = await call('search', { ...positionOf(node), movetime: HINT_TIME, seed: match.seed }, { signal });
  hint = { node, word };
  changed();
}

export function askForHint() {
  if (!awaitsPerson() || hint?.node === session.head) return undefined;
  hint = { node: session.head };
  return show(session.head);
}

/**
 * @param {string} word A legal move at the head.
 * @param {number} shown
 */
export async function makeMove(word, shown = 0) {
  const { match, head, story } = session;
  if (!match || head.actor === undefined) return;
  decided = head;
  stopClock();
  try {
    const node = childOf(head, word, head.actor);
    await frameOf(node);
    if (session.story !== story || session.head !== head || head.ending) return;
    makeMainLine(node);
    match.clocks[node.seat] += match.increment;
    match.history[node.depth - match.from] = [...match.clocks];
    session.head = node;
    if (session.node === head) await show(node, shown);
  } finally {
    decided = undefined;
    changed();
  }
}

/** The first move of a person's latest turn. */
export function undoable() {
  const played = pathTo(session.head).slice(session.match?.from);
  return played.findLast((node, index) => isPerson(node.seat) && node.seat !== played[index - 1]?.seat);
}

export async function undo() {
  const [{ match }, node] = [session, undoable()];
  if (!match || !node?.parent) return;
  await frameOf(node.parent);
  stopClock();
  rest();
  remove(node);
  hint = undefined;
  session.head = node.parent;
  match.clocks = [...match.history[node.parent.depth - match.from]];
  await show(node.parent);
}

/**
 * With more than two seats nobody wins, as in a match between engines.
 * @param {number} seat
 * @param {string} cause
 * @param {string} reason
 */
function forfeit(seat, cause, reason) {
  const winner = session.stage.sides.length === 2 ? 2 - seat : null;
  session.head.ending = { winner, cause, offender: seat + 1, reason };
  return show(session.head);
}

/** The seat to act if that is a person, or else the only person. */
export function resigner() {
  const people = session.stage.sides.map((_, seat) => seat).filter(isPerson);
  return people.length === 1 ? people[0] : people.find((seat) => seat === session.head.actor);
}

export function resign() {
  const seat = resigner();
  return seat === undefined || isOver() ? undefined : forfeit(seat, 'resignation', 'resigned');
}

export function watchClock() {
  settle();
  const seat = flagged();
  if (seat === undefined) return;
  stopClock();
  forfeit(seat, 'time', 'ran out of time');
}
