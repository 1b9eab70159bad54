// Tells a worker to stop while it is too busy to take messages.
//
// Shared memory would need special headers in a browser. There the flag is the address of a blob, which the worker can
// ask for without waiting, and which is raised by revoking it.

/** @typedef {Int32Array | string} Flag */

/** In milliseconds. Asking for a blob takes about one. */
const PAUSE = 25;

/** @returns {Flag} */
export const newFlag = () =>
  globalThis.SharedArrayBuffer ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob());

/** @param {Flag} flag */
export const raise = (flag) => (typeof flag === 'string' ? URL.revokeObjectURL(flag) : Atomics.store(flag, 0, 1));

/** @param {string} address */
function exists(address) {
  try {
    const request = new XMLHttpRequest();
    request.open('GET', address, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** A content security policy may hide all blobs, and that must not pass for a stop. @type {boolean | undefined} */
let seesBlobs;

/**
 * @param {Flag} flag
 * @returns {(now: number) => boolean} Whether it has been raised.
 */
export function watch(flag) {
  if (typeof flag !== 'string') return () => Atomics.load(flag, 0) === 1;
  let [isRaised, next] = [false, performance.now() + PAUSE];
  return (now) => {
    if (isRaised || now < next) return isRaised;
    isRaised = (seesBlobs ??= exists(URL.createObjectURL(new Blob()))) && !exists(flag);
    next = performance.now() + PAUSE;
    return isRaised;
  };
}
