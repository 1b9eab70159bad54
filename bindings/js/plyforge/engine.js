// The protocol, in a worker of its own.

import { Thread } from './thread.js';

/** @param {WebAssembly.Module} module */
export const engineOn = (module) =>
  class Engine {
    #thread = new Thread(module);
    #control = new AbortController();

    /** @param {{files?: Record<string, string | Uint8Array | ArrayBuffer>}} options */
    constructor({ files = {} } = {}) {
      Object.preventExtensions(this);
      for (const [text, file] of Object.entries(files)) {
        const bytes = typeof file === 'string' ? new TextEncoder().encode(file) : new Uint8Array(file);
        // The command that names a file reports it if it is not there.
        this.#thread.run({ call: 'file', text }, { bytes }).catch(() => {});
      }
    }

    /**
     * @param {string} line
     * @param {(reply: string) => void} [onReply]
     */
    async execute(line, onReply) {
      if (/^\s*(stop|quit)\s*$/i.test(line)) {
        this.#control.abort();
        this.#control = new AbortController();
        return [];
      }
      /** @type {string[]} */
      const replies = [];
      const onNews = (/** @type {string} */ reply) => {
        replies.push(reply);
        onReply?.(reply);
      };
      await this.#thread.run({ call: 'execute', text: line }, { signals: [this.#control.signal], onNews });
      return replies;
    }

    close() {
      this.#thread.close();
    }
  };
