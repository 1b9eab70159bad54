// The page's calls, answered by the package. It takes the place of tools/gui/page/api.js.

import { fill, html, messageOf } from './dom.js';
import { compile } from './plyforge/core.js';
import { Thread } from './plyforge/thread.js';

/** @type {WebAssembly.Module} */
let module;
/** The board must not wait for a search. @type {{rules?: Thread, engine?: Thread}} */
const threads = {};
/** The engine does what was asked last. */
let latest = new AbortController();

/** @returns {Promise<Welcome>} */
export async function welcome() {
  try {
    if (!isSecureContext) throw new Error('this page must be served over https, or from localhost');
    module = await compile();
    // A browser that refuses this still works while it is online.
    navigator.serviceWorker?.register('offline.js').catch(() => {});
    return await call('welcome', {});
  } catch (error) {
    fill(document.body, [html('p', { class: 'card refusal', role: 'alert' }, `${messageOf(error)}.`)]);
    // Nothing else of the page can start.
    return new Promise(() => {});
  }
}

/**
 * @param {string} name
 * @param {object} request
 * @param {{signal?: AbortSignal, file?: Blob | string, onNews?: (news: any) => void}} options
 * @returns {Promise<any>}
 */
export async function call(name, request, { signal, file = '', onNews } = {}) {
  if (name === 'ping') return null;
  const role = ['search', 'review', 'examine'].includes(name) ? 'engine' : 'rules';
  if (role === 'engine') {
    latest.abort();
    latest = new AbortController();
  }
  const signals = role === 'engine' ? [signal, latest.signal] : [];
  const bytes = new Uint8Array(await new Blob([`${JSON.stringify(request)}\n`, file]).arrayBuffer());
  if (!threads[role] || threads[role].isClosed) threads[role] = new Thread(module);
  const hear = (/** @type {unknown} */ news) => signal?.aborted || onNews?.(news);
  const answer = threads[role].run({ call: 'page', text: name }, { bytes, signals, onNews: hear });
  return answer.finally(() => signal?.throwIfAborted());
}
