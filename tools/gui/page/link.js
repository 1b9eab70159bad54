// A game in an address. It stands after the `#`, so no server sees it.

import { call } from './api.js';
import { closeDialog } from './dialog.js';
import { readRecord } from './record.js';
import { load, session } from './session.js';
import { follow } from './tree.js';

const PREFIX = '#game=';
/** What the engine can find again, and what only a match needs. */
const LEFT_OUT = ['analysis', 'review', 'score', 'depth', 'nodes', 'time'];

/**
 * @param {GameRecord} record
 * @param {string[]} shown The moves that lead to the position on show.
 */
export async function linkTo(record, shown) {
  const bare = (/** @type {object} */ notes) => Object.entries(notes).filter(([key]) => !LEFT_OUT.includes(key));
  const line = (/** @type {object[]} */ moves) => moves.map((move) => Object.fromEntries(bare(move)));
  const branches = record.branches?.map((branch) => ({ ...branch, moves: line(branch.moves) }));
  const game = { ...record, opening: line([record.opening ?? {}])[0], moves: line(record.moves), branches };
  const text = new Blob([JSON.stringify({ game, shown })]).stream();
  const bytes = new Uint8Array(await new Response(text.pipeThrough(new CompressionStream('deflate'))).arrayBuffer());
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  // The query may hold the program's secret.
  return location.origin + location.pathname + PREFIX + letters.replaceAll('+', '-').replaceAll('/', '_').replace(/=+$/, '');
}

/** @param {string} letters */
async function unpack(letters) {
  const bytes = Uint8Array.from(atob(letters.replaceAll('-', '+').replaceAll('_', '/')), (sign) => sign.charCodeAt(0));
  let room = session.welcome.mostBytes;
  const limit = new TransformStream({
    transform: (part, stream) => ((room -= part.length) < 0 ? stream.error() : stream.enqueue(part)),
  });
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit)).json();
}

export const hasLink = () => location.hash.startsWith(PREFIX);

/** Shows the game in the address, and takes it out of there, so that a reload keeps what the user has added. */
export async function openLink() {
  const letters = location.hash.slice(PREFIX.length).match(/^[\w-]*/)?.[0] ?? '';
  history.replaceState(null, '', location.pathname + location.search);
  const { game, shown } = (await unpack(letters).catch(() => null)) ?? {};
  if (!game || !Array.isArray(shown)) throw new Error('The link is cut short or damaged');
  /** @type {Entry[]} */
  const [{ record, error }] = await call('open', {}, { file: JSON.stringify(game) });
  if (!record) throw new Error(`The link's game cannot be opened: ${error}`);
  const story = readRecord(record);
  await load(story, 'analyse', follow(story.root, shown));
  closeDialog();
}
