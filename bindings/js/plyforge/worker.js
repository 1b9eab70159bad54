// Answers the calls of a Thread. Its first message is the module.

import { Core, node } from './core.js';
import { PlyforgeError } from './errors.js';
import { watch } from './flag.js';

/** @type {any} */
const port = node?.getBuiltinModule('node:worker_threads').parentPort ?? globalThis;
/** @type {Core} */
let core;

port.onmessage = (/** @type {MessageEvent} */ { data: { module, request, bytes, flag, isStopped } }) => {
  if (module) {
    core = new Core(module);
    return port.postMessage('loaded');
  }
  const onNews = (/** @type {unknown} */ news) => port.postMessage({ news });
  try {
    const result = core.call(request, { bytes, onNews, isStopped: isStopped ? () => true : flag && watch(flag) });
    port.postMessage({ result });
  } catch (error) {
    const { kind, message } = error instanceof PlyforgeError ? error : { kind: 'Resources', message: `${error}` };
    port.postMessage({ error: { kind, message }, isBroken: core.isFresh });
  }
};
