// A worker that takes one call at a time.

import { node } from './core.js';
import { PlyforgeError } from './errors.js';
import { newFlag, raise } from './flag.js';

/** A worker that has not heeded a stop after so many ticks is ended. One long timer would fire once a busy page wakes. */
const [PATIENCE, TICK_MILLISECONDS] = [12, 250];

/** @typedef {{bytes?: Uint8Array, signals?: (AbortSignal | undefined)[], onNews?: (news: any) => void}} Options */

export class Thread {
  /** @type {any} A browser's worker or Node's. */
  #worker;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {((message: any) => void) | undefined} */
  #hear;
  /** Why it takes no more calls. @type {ConstructorParameters<typeof PlyforgeError>[0] | undefined} */
  #end;
  #isLoaded = false;
  /** The calls that are running or waiting. */
  calls = 0;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    const fail = (/** @type {{message?: string}} */ { message = 'it cannot be loaded' }) =>
      this.close({ kind: 'Resources', message: `the engine's worker has failed: ${message}` });
    const hear = (/** @type {any} */ message) => (message === 'loaded' ? (this.#isLoaded = true) : this.#hear?.(message));
    if (node) {
      const { Worker: NodeWorker } = node.getBuiltinModule('node:worker_threads');
      // Flags such as --input-type are not for a file.
      this.#worker = new NodeWorker(new URL(import.meta.resolve('./worker.js')), { execArgv: [] });
      this.#worker.on('message', hear).on('error', fail).unref();
    } else {
      this.#worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      this.#worker.onmessage = (/** @type {MessageEvent} */ { data }) => hear(data);
      this.#worker.onerror = fail;
    }
    this.#worker.postMessage({ module });
  }

  get isClosed() {
    return Boolean(this.#end);
  }

  /** @param {ConstructorParameters<typeof PlyforgeError>[0]} error */
  close(error = { kind: 'Usage', message: 'the engine has been closed' }) {
    this.#end ??= error;
    this.#worker.terminate();
    this.#hear?.({ error });
  }

  /**
   * Any of the signals stops the call, which then answers with what it has.
   * @param {object} request
   * @param {Options} options
   * @returns {Promise<any>}
   */
  run(request, options = {}) {
    // Only a call keeps Node alive.
    if (this.calls++ === 0) this.#worker.ref?.();
    const answer = this.#queue.then(() => this.#ask(request, options));
    const done = answer.finally(() => --this.calls === 0 && this.#worker.unref?.());
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {object} request
   * @param {Options} options
   */
  async #ask(request, { bytes, signals = [], onNews }) {
    if (this.#end) throw new PlyforgeError(this.#end);
    const flag = signals.length ? newFlag() : undefined;
    /** @type {ReturnType<typeof setInterval> | undefined} */
    let timer;
    let ticks = 0;
    const tick = () =>
      this.#isLoaded && ++ticks > PATIENCE && this.close({ kind: 'Resources', message: 'the engine did not stop' });
    const stop = () => {
      if (flag) raise(flag);
      timer ??= setInterval(tick, TICK_MILLISECONDS);
    };
    /** What a listener has thrown. It ends the call. @type {{thrown: unknown} | undefined} */
    let fault;
    for (const signal of signals) signal?.addEventListener('abort', stop);
    /** @type {{result?: unknown, error?: ConstructorParameters<typeof PlyforgeError>[0], isBroken?: boolean}} */
    const { result, error, isBroken } = await new Promise((resolve) => {
      this.#hear = (message) => {
        if (!('news' in message)) return resolve(message);
        try {
          if (!fault) onNews?.(message.news);
        } catch (thrown) {
          fault = { thrown };
          stop();
        }
      };
      this.#worker.postMessage({ request, bytes, flag, isStopped: signals.some((signal) => signal?.aborted) });
    });
    this.#hear = undefined;
    clearInterval(timer);
    if (flag) raise(flag);
    for (const signal of signals) signal?.removeEventListener('abort', stop);
    if (isBroken) this.close(error);
    if (fault) throw fault.thrown;
    if (error) throw new PlyforgeError(error);
    return result;
  }
}
