// Opening games from files, folders or pasted text.

import { call } from './api.js';
import { notify, openDialog } from './dialog.js';
import { button, counted, html, messageOf } from './dom.js';
import { chosenFiles, droppedFiles } from './folders.js';
import { openScreenshot } from './screenshot.js';
import { session } from './session.js';
import { openEntries } from './shelf.js';

/** @import {Found} from './folders.js' */

/** @param {unknown} error */
const causeOf = (error) => (error instanceof Error ? error.message : `${error}`);

/** @param {(File | string)[]} parts */
const fit = (parts) =>
  new Blob([JSON.stringify(session.story.setup), ...parts]).size + 100 <= session.welcome.mostBytes;

/** @param {(File | string)[]} parts */
function checkSize(parts) {
  if (!fit(parts))
    throw new Error(
      `${parts.length > 1 ? 'together they are' : 'it is'} larger than ${session.welcome.mostBytes >> 20} MiB`,
    );
}

/**
 * @param {File | string} file
 * @returns {Promise<Entry[]>}
 */
async function entriesIn(file) {
  checkSize([file]);
  return call('open', session.story.setup, { file });
}

/**
 * @param {string} name
 * @param {() => Promise<void>} open
 */
async function naming(name, open) {
  await open().catch((error) => {
    throw new Error(`Cannot open ${name}: ${causeOf(error)}`, { cause: error });
  });
}

/** @param {File | string} file */
const openFile = (file) =>
  naming(typeof file === 'string' ? 'the text' : file.name, async () => {
    checkSize([file]);
    if (typeof file === 'string') await openEntries(await entriesIn(file), 'Pasted text');
    else if (file.type.startsWith('image/')) await openScreenshot(file);
    else await openEntries(await entriesIn(file), file.name);
  });

/** @param {Found[]} found */
async function openFiles(found) {
  if (!found.length) throw new Error('There is no file in that folder');
  if (found.length === 1) return openFile(found[0].file);
  const tops = new Set(found.map(({ path }) => path.split('/')[0]));
  const name = tops.size === 1 ? [...tops][0] : counted(found.length, 'file');
  return naming(name, async () => {
    checkSize(found.map(({ file }) => file).filter((file) => fit([file])));
    /** @type {Entry[][]} */
    const parts = [];
    for (const { path, file } of found) {
      const own = await entriesIn(file).catch((error) => [{ error: causeOf(error) }]);
      parts.push(own.map((entry) => ({ ...entry, path })));
    }
    const damaged = parts.flat().filter(({ error }) => error);
    await openEntries(parts.flat(), name);
    if (damaged.length) notify(`${damaged.length} of these cannot be read. The list says which, and why.`);
  });
}

/** Files may be dropped or pasted anywhere on the page. */
export function takeFiles() {
  addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(openFiles);
  });
  addEventListener('paste', (event) => {
    const { files, types } = event.clipboardData ?? new DataTransfer();
    // Text that is copied from an office program comes with a picture of itself.
    const isForField =
      types.includes('text/plain') && event.target instanceof Element && event.target.matches('input, textarea');
    if (!files.length || isForField) return;
    event.preventDefault();
    openFiles(chosenFiles(files));
  });
}

export function openGames() {
  const fault = html('p', { class: 'fault', role: 'alert' });
  const attempt = (/** @type {() => Promise<void>} */ open) =>
    open().catch((error) => (fault.textContent = messageOf(error)));
  const [files, folder] = [{ multiple: true }, { webkitdirectory: true }].map((kind) => {
    const picker = html('input', { type: 'file', hidden: true, ...kind });
    const open = async () => openFiles(chosenFiles(picker.files ?? []));
    picker.addEventListener('change', () => attempt(open).then(() => (picker.value = '')));
    return picker;
  });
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
      'Games in their usual notation, a list of moves, a position, a saved game, a match, or a screenshot of Filler. You can also drop files and folders anywhere on the page.',
    ),
    html(
      'div',
      { class: 'row' },
      button('Choose files', () => files.click(), { class: 'primary', autofocus: true }),
      button('Choose a folder', () => folder.click()),
      files,
      folder,
    ),
    text,
    fault,
    html(
      'div',
      { class: 'row end' },
      button('Open text', () => attempt(() => openFile(text.value))),
    ),
  );
}
