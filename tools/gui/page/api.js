// Calls to the server. tools/gui/api.rs answers them.

import { fill, html, messageOf } from './dom.js';

/** The server keeps an engine for each tab. */
const tab = crypto.getRandomValues(new Uint32Array(1))[0];

/**
 * A browser may forbid storage, and then the page does without.
 * @template T
 * @param {() => T} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The one that last worked is kept, so that the address also works without it in this browser. */
let secret =
  new URLSearchParams(location.search).get('secret')?.match(/^\w*/)?.[0] ??
  ifAllowed(() => localStorage.getItem('secret'));
addEventListener('storage', ({ key, newValue }) => key === 'secret' && newValue && (secret = newValue));

/**
 * The first call. It brings the games of the command line's file, unless this tab has had them.
 * @returns {Promise<Welcome>}
 */
export async function welcome() {
  try {
    const answer = await call('welcome', { opened: ifAllowed(() => sessionStorage.getItem('given')) });
    ifAllowed(() => localStorage.setItem('secret', secret ?? ''));
    if (answer.givenKey) ifAllowed(() => sessionStorage.setItem('given', answer.givenKey));
    return answer;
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
  const lost = (/** @type {unknown} */ cause) => {
    signal?.throwIfAborted();
    throw new Error('plyforge-tools gui is no longer running. Start it again, and your game will go on', { cause });
  };
  const head = `${JSON.stringify({ ...request, tab })}\n`;
  const body = typeof file === 'string' ? head + file : new Blob([head, file]);
  const headers = { authorization: `Bearer ${secret}` };
  const response = await fetch(`api/${name}`, { method: 'POST', headers, body, signal }).catch(lost);
  if (!response.ok || !response.body) throw new Error((await response.text()).trim());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  /** @type {{result?: unknown, error?: string}} */
  let last = {};
  let rest = '';
  for (let part = await reader.read().catch(lost); !part.done; part = await reader.read().catch(lost)) {
    const lines = part.value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines.map((text) => JSON.parse(text))) {
      if ('news' in line) onNews?.(line.news);
      else last = line;
    }
  }
  signal?.throwIfAborted();
  if (!('result' in last)) throw new Error(last.error ?? 'the server gave no answer');
  return last.result;
}
