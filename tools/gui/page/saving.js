// Saving the game on show to a file or to the clipboard.

import { call } from './api.js';
import { closeDialog, notify, openDialog } from './dialog.js';
import { button, html, messageOf } from './dom.js';
import { draftedSetup } from './drafts.js';
import { linkTo } from './link.js';
import { newStory, writeRecord } from './record.js';
import { session } from './session.js';
import { wordsTo } from './tree.js';

/**
 * @param {string} text
 * @param {string} extension
 */
function download(text, extension) {
  const stamp = new Date().toLocaleString('sv').replace(/\D/g, '-');
  const link = html('a', {
    href: URL.createObjectURL(new Blob([text])),
    download: `${session.story.setup.spec.split(':')[0]}-${stamp}.${extension}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  closeDialog();
}

/** @param {string} text */
export async function copy(text) {
  await navigator.clipboard.writeText(text);
  notify('Copied.');
}

/** @param {string} moves */
const asText = (moves) => [
  html('textarea', { rows: 6, readonly: true, 'aria-label': 'The moves as text' }, moves),
  html(
    'div',
    { class: 'row end' },
    button('Copy the moves', () => copy(moves).then(closeDialog)),
    button('Save the moves', () => download(moves, 'txt')),
  ),
];

export async function saveGame() {
  const { story } = session;
  const record = writeRecord(story.draft ? newStory(await draftedSetup(story)) : story);
  const whole = button('Save with branches and analysis', () => download(`${JSON.stringify(record)}\n`, 'jsonl'), {
    class: 'primary',
    autofocus: true,
  });
  // Some browsers let a page copy only at the very moment of a click.
  const address = await linkTo(record, story.draft ? [] : wordsTo(session.node));
  const link = button('Copy a link', () => copy(address).then(closeDialog));
  const review = button('Save as a web page', async () => download(await call('report', { record }), 'html'), {
    title: 'One file with the board, the branches and the review, which needs no program',
  });
  // The record needs no server, so it is on offer whatever becomes of the text.
  const text = html('div', { class: 'stack' });
  openDialog('Save', html('div', { class: 'row' }, whole, review, link), text);
  const excuse = (/** @type {unknown} */ error) => [html('p', { class: 'help' }, `${messageOf(error)}.`)];
  text.append(...(await call('write', { record }).then(asText, excuse)));
}
