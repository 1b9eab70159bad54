// Resigning and losing on time. With three or four seats the others play on, and the seat that left cannot win.

import { session, show } from './session.js';

/** @param {number} seat */
export const hasLeft = (seat) => session.story.departures.some((left) => left.seat === seat + 1);

export const seatsInPlay = () => [...session.stage.sides.keys()].filter((seat) => !hasLeft(seat));

/**
 * @param {number} seat
 * @param {string} cause
 * @param {string} reason
 */
export function forfeit(seat, cause, reason) {
  const { story, head, match } = session;
  if (!match || head.ending || hasLeft(seat)) return undefined;
  const others = seatsInPlay().filter((other) => other !== seat);
  if (others.length === 1) head.ending = { winner: others[0] + 1, cause, offender: seat + 1, reason };
  else story.departures = [...story.departures, { seat: seat + 1, after: head.depth, cause, reason }];
  match.undone = [];
  story.edits++;
  return show(head);
}

/**
 * The ending of a game that the rules would give, or help to give, to a seat that has left.
 * @param {Frame} frame
 * @returns {Ending | undefined}
 */
export function endingWithout({ end, scene }) {
  if (!end) return undefined;
  const scores = scene.standings.map(({ score }) => Number.parseFloat(score));
  const best = (/** @type {number[]} */ seats) =>
    seats.filter((seat) => seats.every((other) => scores[seat] >= scores[other]));
  const leaders = end.winner === null ? best([...scores.keys()]) : [end.winner];
  if (!leaders.some(hasLeft) || leaders.length === scores.length) return undefined;
  const [winner, equal] = best(seatsInPlay());
  const reason = `${end.reason}, and only those who stayed count`;
  return { winner: winner !== undefined && equal === undefined ? winner + 1 : null, cause: 'declared', reason };
}
