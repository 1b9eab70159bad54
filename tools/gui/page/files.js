// Opening games from a file or from pasted text.

import { call } from './api.js';
import { openDialog } from './dialog.js';
import { button, html, messageOf } from './dom.js';
import { session } from './session.js';
import { openEntries } from './shelf.js';

/** @param {File | string} file */
export async function openFile(file) {
  const most = session.welcome.mostBytes;
  try {
    const request = session.story.setup;
    if (new Blob([JSON.stringify(request), file]).size + 100 > most)
      throw new Error(`it is larger than ${most >> 20} MiB`);
    await openEntries(await call('open', request, { file }), typeof file === 'string' ? 'Pasted text' : file.name);
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    throw new Error(`Cannot open ${typeof file === 'string' ? 'the text' : file.name}: ${cause}`, { cause: error });
  }
}

export function openGames() {
  const fault = html('p', { class: 'fault', role: 'alert' });
  const attempt = (/** @type {File | string} */ file) =>
    openFile(file).catch((error) => (fault.textContent = messageOf(error)));
  const picker = html('input', { type: 'file', hidden: true });
  picker.addEventListener(
    'change',
    () => picker.files?.length && attempt(picker.files[0]).then(() => (picker.value = '')),
  );
  const text = html('textarea', {
    rows: 6,
    placeholder: '…or paste a game or a position here',
    'aria-label': 'Text of a game',
    spellcheck: 'false',
  });
  openDialog(
    'Open',
    html(
      'p',
      { class: 'help' },
      'A game in its usual notation, a list of moves, a position, a saved game, or a match’s games.jsonl. You can also drop a file anywhere on the page.',
    ),
    html(
      'div',
      { class: 'row' },
      button('Choose a file', () => picker.click(), { class: 'primary', autofocus: true }),
      picker,
    ),
    text,
    fault,
    html(
      'div',
      { class: 'row end' },
      button('Open text', () => attempt(text.value)),
    ),
  );
}
