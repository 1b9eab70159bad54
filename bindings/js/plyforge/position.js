// A game in progress. It is plain data, and asks the rules again after each change.

import { misuse } from './errors.js';

/** @import {Core} from './core.js' */
/** @import {PositionOptions} from './index.js' */

/** What names a position to the rules. @type {WeakMap<object, {setup: object, history: readonly string[]}>} */
const games = new WeakMap();

/** @param {object} position */
export function gameOf(position) {
  const game = games.get(position);
  if (!game) throw misuse('a search needs a Position');
  return game;
}

/**
 * A mistyped name would otherwise go unnoticed.
 * @param {object} unknown
 */
export function refuseNames(unknown) {
  for (const name of Object.keys(unknown)) throw misuse(`there is no option '${name}' here`);
}

/** @param {Core} core */
export const positionOn = (core) =>
  class Position {
    /**
     * @param {string} [spec]
     * @param {PositionOptions} options
     */
    constructor(spec, options = {}) {
      if (typeof options !== 'object') throw misuse('give a FEN as { fen }');
      const { fen, moves = [], files = {}, ...unknown } = options;
      refuseNames(unknown);
      this.#become({ setup: { spec, fen, files: { ...files } }, history: moves });
      // Vue then wraps it in no proxy, behind which its private parts would be out of reach.
      Object.preventExtensions(this);
    }

    /** @param {{setup: object, history: readonly string[], text?: string}} request */
    #become(request) {
      const facts = core.call({ call: 'position', ...request });
      for (const [name, value] of Object.entries(facts))
        Object.defineProperty(this, name, { value, enumerable: true, configurable: true });
      games.set(this, { setup: request.setup, history: [...facts.history] });
    }

    /** @param {string} moves */
    play(moves) {
      this.#become({ ...gameOf(this), text: `${moves}` });
    }

    undo() {
      const { setup, history } = gameOf(this);
      if (!history.length) throw misuse('there is no move to take back');
      this.#become({ setup, history: history.slice(0, -1) });
    }

    copy() {
      const { setup, history } = gameOf(this);
      const { spec, ...options } = /** @type {{spec?: string}} */ (setup);
      return new Position(spec, { ...options, moves: history });
    }
  };
