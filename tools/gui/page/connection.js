// Whether the server is there. While it is not, the page waits for it.

import { call } from './api.js';
import { pause } from './dom.js';
import { changed } from './session.js';

/** A server that takes longer than this to say nothing could not take a move either. */
const PATIENCE = 3000;
const RETRY = 500;

export let isDown = false;
let waiting = Promise.resolve();

const answers = () =>
  call('ping', {}, { signal: AbortSignal.timeout(PATIENCE) }).then(
    () => true,
    () => false,
  );

async function waitForServer() {
  isDown = true;
  changed();
  do await pause(RETRY);
  while (!(await answers()));
  isDown = false;
  changed();
}

export async function isReachable() {
  if (!isDown && (await answers())) return true;
  if (!isDown) waiting = waitForServer();
  return false;
}

export const untilBack = () => waiting;
