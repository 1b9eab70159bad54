// The games of a file, or of files that were opened together: listing them, and stepping from one to the next.

import { allCards, bodyOf, fingerprint, write } from './database.js';
import { closeDialog, notify, openDialog } from './dialog.js';
import { button, capitalised, counted, fill, html } from './dom.js';
import { describe, resume, watch } from './library.js';
import { readRecord } from './record.js';
import { load, session } from './session.js';

const PAGE = 200;

/** The file that was used last, which may be large. @type {{key: string, entries: Entry[]} | undefined} */
let shelf;
/** Each step starts from where the one before it led. @type {Promise<unknown>} */
let stepping = Promise.resolve();

/** @param {string} key */
export async function entriesOf(key) {
  if (shelf?.key !== key) shelf = { key, entries: await bodyOf(key) };
  return shelf.entries;
}

/**
 * A game of a file is listed with that file, and by itself only once it is edited.
 * @param {Card} card
 */
export const standsAlone = ({ source, edits }) => !source || source.count === 1 || edits > 0;

/**
 * What the user has made of a game of a file.
 * @param {Card[]} cards
 * @param {string} file
 * @param {number} index
 */
export function ownCard(cards, file, index) {
  const own = cards.filter(({ source }) => source?.file === file && source.index === index);
  return own.find(({ edits }) => edits) ?? own[0];
}

/** @param {Entry} entry */
const faultOf = ({ path, error = '' }) => (path ? `${path}: ${error}` : error);

/**
 * Shows a game of a file, with all that the user has added to it.
 * @param {string} file
 * @param {number} index
 */
export async function openEntry(file, index) {
  const entries = await entriesOf(file);
  const [{ record, error }, card] = [entries[index], ownCard(await allCards(), file, index)];
  if (card) return resume(card);
  if (!record) throw new Error(error);
  const source = { file, index, count: entries.length };
  return load({ ...readRecord(structuredClone(record)), source }, 'analyse');
}

/**
 * @param {Entry[]} entries
 * @param {string} name
 * @param {boolean} isResumed Whether to go on with what was made of this file before. If not, it is shown as it is.
 */
export async function openEntries(entries, name, isResumed = false) {
  const first = entries.findIndex(({ record }) => record);
  if (first < 0) throw new Error(faultOf(entries[0]));
  let key = await fingerprint(entries);
  if (!isResumed && (await allCards()).some(({ source, edits }) => source?.file === key && edits))
    key = crypto.randomUUID();
  shelf = { key, entries };
  const card = {
    key,
    id: key,
    time: Date.now(),
    edits: 0,
    isFile: true,
    title: name,
    about: `${entries.length} games`,
  };
  if (entries.length > 1) watch(write({ card, body: entries }));
  await openEntry(key, first);
  if (entries.length > 1) await listFile(key);
  else closeDialog();
}

/**
 * A field, and the rows whose text holds what is typed there.
 * @param {{text: string, draw: () => HTMLElement}[]} rows
 */
export function filteredList(rows) {
  const list = html('div', { class: 'list' });
  const filter = html('input', { type: 'search', placeholder: 'Filter by player or result', 'aria-label': 'Filter' });
  const drawn = /** @type {Map<object, HTMLElement>} */ (new Map());
  const show = (/** @type {number} */ count) => {
    const found = rows.filter(({ text }) => text.toLowerCase().includes(filter.value.trim().toLowerCase()));
    for (const row of found.slice(0, count)) drawn.set(row, drawn.get(row) ?? row.draw());
    fill(list, [
      ...found.slice(0, count).map((row) => drawn.get(row)),
      found.length > count && button(`Show more of ${found.length}`, () => show(count + PAGE), { class: 'link' }),
    ]);
  };
  filter.addEventListener('input', () => show(PAGE));
  show(PAGE);
  return [filter, list];
}

/** @param {string} file */
export async function listFile(file) {
  const rows = (await entriesOf(file)).map(({ record, error = '', path }, index) => {
    const { title, about } = record ? describe(record) : { title: capitalised(error), about: '' };
    const texts = [`${(!path && record?.game) || index + 1}`, title, [path, about].filter(Boolean).join(' · ')];
    const attributes = { class: 'entry', onclick: () => openEntry(file, index).then(closeDialog), disabled: !record };
    const draw = () => html('button', attributes, ...texts.map((text) => html('bdi', {}, text)));
    return { text: texts.join(' '), draw };
  });
  openDialog(counted(rows.length, 'game'), ...filteredList(rows)).classList.add('wide');
}

/** @param {1 | -1} way */
async function step(way) {
  const { source } = session.story;
  if (!source) return;
  const entries = await entriesOf(source.file);
  let index = source.index + way;
  if (entries[index]?.error) notify(`Game ${index + 1} cannot be read: ${faultOf(entries[index])}.`);
  while (entries[index]?.error) index += way;
  if (entries[index]) await openEntry(source.file, index);
}

/** Leads to the other games of the file that the game on show came from. */
export function shelfControls() {
  const { source } = session.story;
  if (!source || source.count < 2) return null;
  const { file, index, count } = source;
  const go = (/** @type {1 | -1} */ way) => () => {
    const next = () => step(way);
    return (stepping = stepping.then(next, next));
  };
  return html(
    'div',
    { class: 'shelf' },
    button('Previous game', go(-1), { icon: 'previous', class: 'bare', disabled: index === 0 }),
    button(`${index + 1} of ${count}`, () => listFile(file), { class: 'link', title: 'List the games' }),
    button('Next game', go(1), { icon: 'next', class: 'bare', disabled: index === count - 1 }),
  );
}
