// Opening games from a file or from pasted text, choosing among a match's games, and saving.

import { call } from './api.js';
import { closeDialog, notify, openDialog } from './dialog.js';
import { button, capitalised, fill, html, messageOf } from './dom.js';
import { readRecord } from './record.js';
import { load, session } from './session.js';
import { currentRecord, recall, restoreGame, setAside } from './storage.js';

const PAGE = 200;

/** The games of the file that was opened last, and which of them is on show. */
const shelf = { entries: /** @type {Entry[]} */ ([]), index: 0, story: /** @type {Story | undefined} */ (undefined) };

/** @param {number} index */
async function openEntry(index) {
  const { record, error } = shelf.entries[index];
  const isFromShelf = shelf.story === session.story;
  shelf.index = index;
  if (!record) throw new Error(error);
  if (!isFromShelf) setAside();
  shelf.story = readRecord(record);
  await load(shelf.story, 'analyse');
  closeDialog();
}

/** @param {Entry[]} entries */
export async function openEntries(entries) {
  if (entries.length === 1 && !entries[0].record) throw new Error(entries[0].error);
  Object.assign(shelf, { entries, story: undefined });
  if (entries.length === 1) await openEntry(0);
  else listGames();
}

/** @param {File | string} file */
export async function openFile(file) {
  const most = session.welcome.mostBytes;
  try {
    const request = session.story.setup;
    if (new Blob([JSON.stringify(request), file]).size + 100 > most)
      throw new Error(`it is larger than ${most >> 20} MiB`);
    await openEntries(await call('open', request, { file }));
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    throw new Error(`Cannot open ${typeof file === 'string' ? 'the text' : file.name}: ${cause}`, { cause: error });
  }
}

/** @param {Entry} entry */
function describe({ record, error }) {
  if (!record) return [capitalised(error ?? ''), ''];
  const { players = [], ending, moves, spec } = record;
  const winner = ending?.winner ? `${players[ending.winner - 1]?.name || `Seat ${ending.winner}`} won` : 'No winner';
  const outcome = ending ? `${winner} · ` : '';
  return [players.map(({ name }) => name).join(' – ') || spec, `${outcome}${moves.length} moves`];
}

function listGames() {
  const list = html('div', { class: 'list' });
  const filter = html('input', {
    type: 'search',
    placeholder: 'Filter by number, player or result',
    'aria-label': 'Filter',
  });
  const rows = shelf.entries.map((entry, index) => ({
    index,
    entry,
    texts: [`${entry.record?.game ?? index + 1}`, ...describe(entry)],
  }));
  const draw = (/** @type {number} */ count) => {
    const found = rows.filter(({ texts }) => texts.join(' ').toLowerCase().includes(filter.value.trim().toLowerCase()));
    const buttons = found
      .slice(0, count)
      .map(({ index, entry, texts }) =>
        html(
          'button',
          { onclick: () => openEntry(index), disabled: !entry.record },
          ...texts.map((text) => html('bdi', {}, text)),
        ),
      );
    fill(list, [
      ...buttons,
      found.length > count && button(`Show more of ${found.length}`, () => draw(count + PAGE), { class: 'link' }),
    ]);
  };
  filter.addEventListener('input', () => draw(PAGE));
  draw(PAGE);
  openDialog(`${rows.length} games`, filter, list).classList.add('wide');
}

/** Leads to the other games of the file that the game on show came from. */
export function shelfControls() {
  const { entries, index, story } = shelf;
  if (story !== session.story || entries.length < 2) return null;
  return html(
    'div',
    { class: 'shelf' },
    button('Previous game', () => openEntry(shelf.index - 1), {
      icon: 'previous',
      class: 'bare',
      disabled: index === 0,
    }),
    button(`${index + 1} of ${entries.length}`, listGames, { class: 'link', title: 'List the games' }),
    button('Next game', () => openEntry(Math.min(shelf.index + 1, entries.length - 1)), {
      icon: 'next',
      class: 'bare',
      disabled: index === entries.length - 1,
    }),
  );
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
    placeholder: '…or paste a game here',
    'aria-label': 'Text of a game',
    spellcheck: 'false',
  });
  const previous = recall('previous');
  const back = () => {
    setAside();
    return restoreGame(previous).then(closeDialog);
  };
  openDialog(
    'Open',
    html(
      'p',
      { class: 'help' },
      'Boardspace SGF, YINSH notation, Bagh-Chal PGN or OBX, a list of moves, a saved game, or a match’s games.jsonl. You can also drop a file anywhere on the page.',
    ),
    html(
      'div',
      { class: 'row' },
      button('Choose a file', () => picker.click(), { class: 'primary', autofocus: true }),
      previous && button('Back to the previous game', back),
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

export async function saveGame() {
  const record = currentRecord();
  // Only some games have a notation of their own.
  const native = await call('native', { record }).catch(() => undefined);
  const moves =
    native ??
    `Game: ${record.spec}\n${record.opening?.fen ? `FEN: ${record.opening.fen}\n` : ''}${record.moves.map(({ move }) => move).join(' ')}\n`;
  const whole = button('Save with branches and analysis', () => download(`${JSON.stringify(record)}\n`, 'jsonl'), {
    class: 'primary',
    autofocus: true,
  });
  openDialog(
    'Save',
    html('div', { class: 'row' }, whole),
    html('textarea', { rows: 6, readonly: true, 'aria-label': 'The moves as text' }, moves),
    html(
      'div',
      { class: 'row end' },
      button('Copy the moves', () => copy(moves).then(closeDialog)),
      button('Save the moves', () => download(moves, 'txt')),
    ),
  );
}
