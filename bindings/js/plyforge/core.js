// One instance of the WebAssembly module. bindings/src/javascript.rs is its other side.

import { PlyforgeError } from './errors.js';

/** Node's modules are asked for in this way so that no bundler looks for them. */
export const node = typeof globalThis.process?.getBuiltinModule === 'function' ? globalThis.process : undefined;

/** @param {string | URL | BufferSource} source */
export async function compile(source = new URL('./plyforge.wasm', import.meta.url)) {
  if (typeof source !== 'string' && !(source instanceof URL)) return WebAssembly.compile(source);
  if (node && `${source}`.startsWith('file:'))
    return WebAssembly.compile(await node.getBuiltinModule('node:fs/promises').readFile(new URL(source)));
  const response = await fetch(source);
  // Many servers answer any address with their page.
  if (response.ok && !response.headers.get('content-type')?.includes('html'))
    return WebAssembly.compile(await response.arrayBuffer());
  const message = `${source} is not there; serve it, or keep a bundler's development server from moving the package`;
  throw new PlyforgeError({ kind: 'File', message });
}

export class Core {
  #module;
  /** @type {any} None after a trap, which leaves an instance in any state. */
  #exports;
  /** @type {(message: any) => void} */
  #hear = () => {};
  /** @type {(now: number) => boolean} */
  #isStopped = () => false;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  get isFresh() {
    return !this.#exports;
  }

  #start() {
    const decoder = new TextDecoder();
    let now = 0;
    const host = {
      now: () => (now = performance.now()),
      is_stopped: () => this.#isStopped(now),
      say: (/** @type {number} */ start, /** @type {number} */ length) =>
        this.#hear(JSON.parse(decoder.decode(new Uint8Array(this.#exports.memory.buffer, start >>> 0, length)))),
    };
    return new WebAssembly.Instance(this.#module, { host }).exports;
  }

  /**
   * @param {object} request
   * @param {{bytes?: Uint8Array, onNews?: (news: unknown) => void, isStopped?: (now: number) => boolean}} options
   * @returns {any}
   */
  call(request, { bytes = new Uint8Array(), onNews, isStopped = () => false } = {}) {
    const exports = (this.#exports ??= this.#start());
    const head = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
    /** @type {{result?: unknown, error?: ConstructorParameters<typeof PlyforgeError>[0]}} */
    let last = {};
    this.#hear = (message) => ('news' in message ? onNews?.(message.news) : (last = message));
    this.#isStopped = isStopped;
    const start = exports.plyforge_reserve(head.length + bytes.length) >>> 0;
    if (!start) throw new PlyforgeError({ kind: 'Resources', message: 'there is no memory for this call' });
    new Uint8Array(exports.memory.buffer).set(head, start);
    new Uint8Array(exports.memory.buffer).set(bytes, start + head.length);
    try {
      exports.plyforge_call();
    } catch (trap) {
      this.#exports = undefined;
      last.error ??= { kind: 'Rules', message: `the engine has failed: ${trap}` };
    }
    if (last.error) throw new PlyforgeError(last.error);
    return last.result;
  }
}
