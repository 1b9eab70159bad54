// The tab's engine does one job at a time. If it dies, the page says so and asks again, which starts a new one.

import { isDown, isReachable, untilBack } from './connection.js';
import { notify } from './dialog.js';
import { messageOf, pause } from './dom.js';
import { changed } from './session.js';

const MOST_ATTEMPTS = 3;

/** @type {{key: string, control: AbortController} | undefined} */
let job;
/** Why the job has failed again and again. It waits for the user. @type {string | undefined} */
export let failure;

/** Why no engine is at work, if one cannot be. */
export const trouble = () =>
  isDown ? 'The program is not running. Start plyforge-tools gui again, and your game will go on' : failure;

export function tryAgain() {
  rest();
  changed();
}

export function rest() {
  job?.control.abort();
  job = undefined;
  failure = undefined;
}

/**
 * Ends the running job, unless it is this very one.
 * @param {string} key
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
export function employ(key, work) {
  if (job?.key === key) return;
  rest();
  job = { key, control: new AbortController() };
  persist(work, job.control.signal);
}

/**
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {AbortSignal} signal
 */
async function persist(work, signal) {
  for (let attempt = 1; !signal.aborted; attempt++) {
    try {
      return await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(await isReachable())) {
        attempt = 0;
        await untilBack();
      } else if (attempt < MOST_ATTEMPTS) {
        if (messageOf(error).startsWith('The engine')) notify(`${messageOf(error)}. It has been restarted.`);
        await pause(200 * attempt);
      } else if (!signal.aborted) {
        failure = messageOf(error);
        notify(`${failure}.`);
        return changed();
      }
    }
  }
}
