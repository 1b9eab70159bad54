// Searches. A searcher holds no worker, so one that is dropped needs no closing: they share a few.

import { misuse, PlyforgeError } from './errors.js';
import { gameOf, refuseNames } from './position.js';
import { Thread } from './thread.js';

/** @import {Core} from './core.js' */
/** @import {Analysis, SearcherOptions, SearchOptions} from './index.js' */

/** So many searchers keep their tables, one for each seat. */
const MOST_IDLE = 4;
/** The protocol's names for the options that it calls otherwise. @type {Record<string, string>} */
const NAMES = { skillLevel: 'Skill Level', lines: 'MultiPV', moveOverhead: 'Move Overhead', evaluation: 'Eval' };

/**
 * @param {Core} core
 * @param {WebAssembly.Module} module
 */
export function searcherOn(core, module) {
  /** Each with the number of the searcher that used it last, the latest at the end. @type {Map<Thread, number>} */
  const threads = new Map();
  let numbers = 0;

  /** Ends the spare ones, and gives those that are left idle. */
  function trim() {
    const idle = [...threads.keys()].filter((thread) => !thread.calls && !thread.isClosed);
    for (const spare of idle.splice(0, Math.max(0, idle.length - MOST_IDLE))) spare.close();
    for (const thread of threads.keys()) if (thread.isClosed) threads.delete(thread);
    return idle;
  }

  /** @param {number} owner */
  function threadFor(owner) {
    const idle = trim();
    const own = [...threads].find(([, other]) => other === owner)?.[0];
    const thread = own ?? (idle.length === MOST_IDLE ? idle[0] : new Thread(module));
    threads.delete(thread);
    threads.set(thread, owner);
    return thread;
  }

  return class Searcher {
    #number = ++numbers;
    #memory = this.#number;
    /** @type {Record<string, unknown>} */
    #options = {};
    /** @type {Uint8Array | undefined} */
    #player;
    #control = new AbortController();

    /** @param {SearcherOptions} [options] */
    constructor(options) {
      Object.preventExtensions(this);
      if (options) this.configure(options);
    }

    /**
     * @param {Record<string, unknown>} options
     * @param {Uint8Array | undefined} player
     */
    static #choices = (options, player) => ({
      options: Object.entries(options).map(([name, value]) => [NAMES[name] ?? name, `${value}`]),
      hasPlayer: Boolean(player),
    });

    /** @param {SearcherOptions} changes */
    configure({ player: given, ...changes }) {
      if (given && !(given instanceof Uint8Array || given instanceof ArrayBuffer))
        throw misuse('a player is the bytes of its file, as an ArrayBuffer or a Uint8Array');
      const player = given === undefined ? this.#player : given ? new Uint8Array(given).slice() : undefined;
      const defined = Object.entries(changes).filter(([, value]) => value !== undefined);
      const options = { ...this.#options, ...Object.fromEntries(defined) };
      core.call({ call: 'options', ...Searcher.#choices(options, player) }, { bytes: player });
      [this.#options, this.#player] = [options, player];
    }

    newGame() {
      this.#memory = ++numbers;
    }

    stop() {
      this.#control.abort();
      this.#control = new AbortController();
    }

    /**
     * @param {object} position
     * @param {SearchOptions} options
     * @returns {Promise<Analysis>}
     */
    async search(position, options = {}) {
      const { nodes, milliseconds, depth, mate, clock, increment, movesToGo, ...others } = options;
      const { among, signal, onProgress, ...unknown } = others;
      refuseNames(unknown);
      const limits = { nodes, milliseconds, depth, mate, clock, increment, movesToGo };
      for (const [name, value] of Object.entries(limits))
        if (value !== undefined && !Number.isFinite(value)) throw misuse(`${name} must be a number, not ${value}`);
      if (among !== undefined && !Array.isArray(among)) throw misuse('`among` is an array of moves');
      const request = {
        ...{ call: 'search', ...gameOf(position), ...limits, among: among && [...among], memory: this.#memory },
        ...{ ...Searcher.#choices(this.#options, this.#player), isStoppable: Boolean(signal || onProgress) },
      };
      const signals = [signal, this.#control.signal];
      /** @type {Analysis | undefined} */
      let latest;
      const onNews = (/** @type {Analysis} */ news) => {
        latest = news;
        onProgress?.(news);
      };
      try {
        return await threadFor(this.#number).run(request, { bytes: this.#player, signals, onNews });
      } catch (error) {
        // A worker that had to be ended has still found this much.
        const wasEnded = error instanceof PlyforgeError && error.kind === 'Resources';
        if (latest && wasEnded && signals.some((one) => one?.aborted)) return latest;
        throw error;
      } finally {
        trim();
      }
    }
  };
}
