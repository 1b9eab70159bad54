// The clocks of a match.

/** @type {{match: Match, seat: number, since: number} | undefined} */
let running;

/** Charges the running clock with the time that has passed. */
export function settle() {
  if (!running) return;
  const [{ match, seat, since }, now] = [running, performance.now()];
  match.clocks[seat] = Math.max(0, match.clocks[seat] - (now - since));
  running.since = now;
}

export function stopClock() {
  settle();
  running = undefined;
}

/**
 * @param {Match} match
 * @param {number} seat
 */
export function runClock(match, seat) {
  stopClock();
  if (match.base) running = { match, seat, since: performance.now() };
}

/** The seat whose time has just run out. */
export const flagged = () => (running?.match.clocks[running.seat] === 0 ? running.seat : undefined);

/** @param {number} milliseconds */
function written(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : '';
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, '0')}${tenths}`;
}

/**
 * @param {Element} seats
 * @param {Match | null} match
 */
export function drawClocks(seats, match) {
  for (const [seat, face] of seats.querySelectorAll('.clock').entries()) {
    const text = match?.base ? written(match.clocks[seat]) : '';
    if (face.textContent !== text) face.textContent = text;
    face.classList.toggle('running', running?.seat === seat);
    face.classList.toggle('low', (match?.clocks[seat] ?? 0) < 10_000);
  }
}
