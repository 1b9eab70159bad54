// The tab's engine does one job at a time. If it dies, the page says so and asks again, which starts a new one.

import { notify } from './dialog.js';
import { button, messageOf, pause } from './dom.js';
import { changed } from './session.js';

const MOST_ATTEMPTS = 3;

/** @type {{key: string, control: AbortController} | undefined} */
let job;
/** The engine has failed again and again, and waits for the user. */
export let isBroken = false;

export function rest() {
  job?.control.abort();
  job = undefined;
  isBroken = false;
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
      if (attempt === MOST_ATTEMPTS) return giveUp(error);
      if (messageOf(error).startsWith('The engine')) notify(`${messageOf(error)}. It has been restarted.`);
      await pause(200 * attempt);
    }
  }
}

/** @param {unknown} error */
function giveUp(error) {
  isBroken = true;
  const retry = () => {
    rest();
    changed();
  };
  notify(`${messageOf(error)}.`, button('Try again', retry, { class: 'primary' }));
  changed();
}
