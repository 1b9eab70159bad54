// Calls to the server. tools/gui/api.rs answers them.

/** The server keeps an engine for each tab. */
const tab = crypto.getRandomValues(new Uint32Array(1))[0];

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
  const response = await fetch(`api/${name}`, { method: 'POST', body, signal }).catch(lost);
  if (!response.ok || !response.body) throw new Error(await response.text());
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
