// Undo and redo in a match. Moves that are taken back stay as a branch.

import { stopClock } from './clock.js';
import { rest } from './engine.js';
import { PERSON } from './levels.js';
import { dropHint } from './play.js';
import { frameOf, session, show } from './session.js';
import { follow, makeMainLine, pathTo, wordsTo } from './tree.js';

/** Where things stood before the last that a person did: resigning, losing on time, or a turn. */
export function beforeLastDeed() {
  const { match, head, story } = session;
  const { departures, root } = story;
  const isPerson = (/** @type {number} */ seat) => match?.levels[seat] === PERSON;
  if (isPerson((head.ending?.offender ?? 0) - 1)) return { node: head, departures };
  const line = [root, ...pathTo(head)];
  const isGone = (/** @type {TreeNode} */ node) =>
    departures.some(({ seat, after }) => seat === node.seat + 1 && after < node.depth);
  const played = line.slice((match?.from ?? 0) + 1);
  const turn = played.findLast(
    (node, index) => isPerson(node.seat) && !isGone(node) && node.seat !== played[index - 1]?.seat,
  );
  const left = departures.findLastIndex(({ seat, after }) => isPerson(seat - 1) && after >= (turn?.depth ?? 0));
  if (left >= 0) return { node: line[departures[left].after], departures: departures.slice(0, left) };
  return turn?.parent && { node: turn.parent, departures: departures.filter(({ after }) => after < turn.depth) };
}

/**
 * @param {Match} match
 * @param {TreeNode} node
 * @param {{clocks: number[], departures: Departure[], ending?: Ending}} state
 */
function returnTo(match, node, { clocks, departures, ending }) {
  const { story, head } = session;
  rest();
  dropHint();
  head.ending = undefined;
  Object.assign(story, { end: node, departures, edits: story.edits + 1 });
  makeMainLine(story, node);
  node.ending = ending;
  match.clocks = [...clocks];
  return show(node);
}

export async function undo() {
  const [{ match, head, story }, before] = [session, beforeLastDeed()];
  if (!match || !before) return;
  await frameOf(before.node);
  if (story !== session.story || head !== session.head) return;
  stopClock();
  const { ending } = head;
  (match.undone ??= []).push({ head: wordsTo(head), clocks: match.clocks, ending, departures: story.departures });
  await returnTo(match, before.node, { ...before, clocks: match.history[before.node.depth - match.from] });
}

/** Its moves may have been deleted in analysis. */
export function redoable() {
  const state = session.match?.undone?.at(-1);
  const node = state && follow(session.story.root, state.head);
  return node && node.depth === state.head.length ? { node, state } : undefined;
}

export async function redo() {
  const [{ match }, next] = [session, redoable()];
  if (!match || !next) return;
  await frameOf(next.node);
  if (next.state !== redoable()?.state) return;
  stopClock();
  match.undone?.pop();
  await returnTo(match, next.node, next.state);
}
