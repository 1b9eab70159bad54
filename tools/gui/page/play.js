// A match between people and levels: whose move it is, the clocks, and hints.

import { call } from './api.js';
import { refund, runClock, running, settle, stopClock } from './clock.js';
import { isDown, isReachable } from './connection.js';
import { endingWithout, forfeit, hasLeft } from './departures.js';
import { shownDialog } from './dialog.js';
import { pause, wantsStillness } from './dom.js';
import { employ, failure, rest } from './engine.js';
import { PERSON, skillOf } from './levels.js';
import { changed, frameOf, positionOf, session, show } from './session.js';
import { attach, makeMainLine, sprout } from './tree.js';

/** Who moves for a seat that has left. The rules know no empty seat. */
const STAND_IN = 'random';
/** A move that came at once would hide the one before it. */
const SHORTEST_TURN = 550;
/** The lower levels stop by themselves, and this only bounds them on a huge board. */
const LEVEL_TIME = 10_000;
const HINT_TIME = 1500;
/** What an engine is not told of its time, so that a stall of a busy machine does not lose it the game. */
const RESERVE = 2000;
/** How much of a person's time passes between two looks whether the server is still there. */
const PULSE = 1000;

/** It is for the moves `among`, which share their first `made` steps. @type {{node: TreeNode, made: number, among: string[], word?: string} | undefined} */
export let hint;
/** A move has been chosen at this position, and is on its way to the board. @type {TreeNode | undefined} */
let decided;
/** Besides the first, a position at which no clock runs. @type {TreeNode | undefined} */
let free;
let isChecking = false;

export const isOver = () => Boolean(session.head.ending);

/** @param {number} seat */
const levelOf = (seat) => (hasLeft(seat) ? STAND_IN : session.match?.levels[seat]);

/** @param {number | undefined} seat */
export const isPerson = (seat) => levelOf(seat ?? -1) === PERSON;

export const awaitsPerson = () =>
  session.mode === 'play' && !isOver() && isPerson(session.head.actor) && decided !== session.head;

/** @param {TreeNode | undefined} node */
export function waitForMove(node) {
  free = node;
}

/**
 * The first move is free, so that the clock does not run while a player is still getting seated.
 * @param {Match} match
 * @param {TreeNode} head
 */
const isTimed = (match, head) =>
  match.base > 0 && head.depth > match.from && head !== free && !hasLeft(head.actor ?? 0);

/** Sets the engine and the clocks to what the match needs now. */
export function conduct() {
  const { match, head } = session;
  const seat = head.actor;
  if (!match || isOver() || seat === undefined) {
    stopClock();
    return rest();
  }
  const asked = hint?.node === head && !hint.word ? hint : undefined;
  if (!isPerson(seat)) employ(`move ${head.id} ${hasLeft(seat)}`, (signal) => think(match, head, signal));
  else if (asked) employ(`hint ${head.id} ${asked.among}`, (signal) => findHint(match, asked, signal));
  else rest();
  const isAway = isPerson(seat) && (document.hidden || shownDialog());
  if (isDown) refund();
  else if (!isTimed(match, head) || failure || isAway || decided === head) stopClock();
  else runClock(match, seat, isPerson(seat));
}

/**
 * @param {Match} match
 * @param {TreeNode} head
 * @param {AbortSignal} signal
 */
async function think(match, head, signal) {
  const [seat, started] = [head.actor ?? 0, performance.now()];
  const level = levelOf(seat);
  const told = match.clocks.map((time) => Math.ceil(Math.max(time - RESERVE, time / 10)));
  const limit =
    match.base && !hasLeft(seat)
      ? { clocks: told, increment: match.increment }
      : { movetime: level === 'max' ? match.movetime : LEVEL_TIME };
  const skill = skillOf(level ?? '');
  const request = { ...positionOf(head), ...limit, ...(skill === undefined ? { level } : { skill }), seed: match.seed };
  const { word, milliseconds } = await call('search', request, { signal });
  const spent = isTimed(match, head) ? milliseconds : 0;
  if (spent > match.clocks[seat]) return flag(match, seat);
  decided = head;
  stopClock();
  if (!wantsStillness()) await pause(started + SHORTEST_TURN - performance.now());
  if (!signal.aborted) await makeMove(word, 0, spent);
  else if (decided === head) {
    decided = undefined;
    changed();
  }
  return undefined;
}

/**
 * @param {Match} match
 * @param {NonNullable<typeof hint>} asked
 * @param {AbortSignal} signal
 */
async function findHint(match, asked, signal) {
  const request = { ...positionOf(asked.node), among: asked.among, movetime: HINT_TIME, seed: match.seed };
  asked.word = (await call('search', request, { signal })).word;
  changed();
}

/** @param {{made: number, moves: Gesture[]}} begun What the player has done of the move so far. */
export function askForHint({ made, moves }) {
  if (!awaitsPerson()) return undefined;
  if (!hintFor({ made, moves })) hint = { node: session.head, made, among: made ? moves.map(({ word }) => word) : [] };
  return show(session.head);
}

/**
 * The move that was hinted at, while it goes on from what the board shows.
 * @param {{made: number, moves: Gesture[]}} begun
 */
export function hintFor({ made, moves }) {
  if (session.mode !== 'play' || hint?.node !== session.node || hint.made > made) return undefined;
  const isSameStart = !hint.made || moves.every(({ word }) => hint?.among.includes(word));
  return isSameStart ? moves.find(({ word }) => word === hint?.word) : undefined;
}

export function dropHint() {
  hint = undefined;
}

/**
 * @param {string} word A legal move at the head.
 * @param {number} shown
 * @param {number} spent The time that the clock has not yet been charged with.
 */
export async function makeMove(word, shown = 0, spent = 0) {
  const { match, head, story } = session;
  if (!match || head.actor === undefined) return;
  decided = head;
  stopClock();
  try {
    const fresh = sprout(head, word, head.actor);
    const frame = await frameOf(fresh);
    if (session.story !== story || session.head !== head || head.ending) return;
    const node = (story.end = attach(head, fresh));
    node.actor = frame.seat;
    node.ending = endingWithout(frame) ?? fresh.ending;
    makeMainLine(story, node);
    match.clocks[node.seat] += match.increment - spent;
    match.history[node.depth - match.from] = [...match.clocks];
    match.undone = [];
    story.edits++;
    if (session.node === head && session.mode === 'play') await show(node, shown);
  } finally {
    if (decided === head) decided = undefined;
    changed();
  }
}

/**
 * @param {Match} match
 * @param {number} seat
 */
function flag(match, seat) {
  stopClock();
  match.clocks[seat] = 0;
  return forfeit(seat, 'time', 'ran out of time');
}

/** A person's time counts only once the server is known to have been there to take a move. */
export async function watchClock() {
  settle();
  const clock = running;
  if (!clock?.isCharged || isChecking) return;
  const left = clock.match.clocks[clock.seat];
  if (left > 0 && clock.sure - left < PULSE) return;
  isChecking = true;
  const isThere = await isReachable();
  isChecking = false;
  if (!isThere || clock !== running) return;
  clock.sure = left;
  if (left === 0) await flag(clock.match, clock.seat);
}
