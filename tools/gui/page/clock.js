// The clocks of a match.

/**
 * @typedef {object} Running
 * @property {Match} match
 * @property {number} seat
 * @property {number} since
 * @property {number} sure What was on the clock when the server last answered.
 * @property {boolean} isCharged An engine's clock only looks as if it ran. The server says what a move took.
 */

/** @type {Running | undefined} */
export let running;

/** Charges the running clock with the time that has passed. */
export function settle() {
  if (!running?.isCharged) return;
  running.match.clocks[running.seat] = timeLeft(running.match, running.seat);
  running.since = performance.now();
}

/**
 * @param {Match} match
 * @param {number} seat
 */
function timeLeft(match, seat) {
  const spent = running?.match === match && running.seat === seat ? performance.now() - running.since : 0;
  return Math.max(0, match.clocks[seat] - spent);
}

export function stopClock() {
  settle();
  running = undefined;
}

/** Stops the clock, and gives back the time in which no move could have been made. */
export function refund() {
  if (running?.isCharged) running.match.clocks[running.seat] = running.sure;
  running = undefined;
}

/**
 * @param {Match} match
 * @param {number} seat
 * @param {boolean} isCharged
 */
export function runClock(match, seat, isCharged) {
  if (running?.match === match && running.seat === seat) return;
  stopClock();
  if (match.base) running = { match, seat, since: performance.now(), sure: match.clocks[seat], isCharged };
}

/** @param {number} milliseconds */
function written(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : '';
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, '0')}${tenths}`;
}

/**
 * @param {Element} seats
 * @param {Match | undefined} match
 */
export function drawClocks(seats, match) {
  for (const [seat, face] of seats.querySelectorAll('.clock').entries()) {
    const text = match?.base ? written(timeLeft(match, seat)) : '';
    if (face.textContent !== text) face.textContent = text;
    face.classList.toggle('running', running?.seat === seat);
    face.classList.toggle('low', (match?.clocks[seat] ?? 0) < 10_000);
  }
}
