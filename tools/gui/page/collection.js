// The open games: those that were opened together with the one on show, or else all of the user's own.

import { allCards, bodyOf } from './database.js';
import { flush, resume } from './library.js';
import { session } from './session.js';
import { entriesOf, openEntry, ownCard, standsAlone } from './shelf.js';

/**
 * @typedef {object} OpenGame
 * @property {string} key Changes whenever the moves may have changed.
 * @property {GameRecord} record With all that the user has added.
 * @property {() => Promise<void>} show
 */

/** By the key of their card, which each edit changes. @type {Map<string, Promise<KeptGame>>} */
let bodies = new Map();

/** @param {string} id */
async function showKept(id) {
  const card = (await allCards()).find((other) => other.id === id);
  if (!card) throw new Error('that game is no longer among your games');
  await resume(card);
}

/**
 * The earliest first.
 * @returns {Promise<OpenGame[]>}
 */
export async function openCollection() {
  flush();
  const [{ source }, all] = [session.story, await allCards()];
  const file = source && source.count > 1 ? source.file : undefined;
  const cards = all.filter((card) =>
    file ? card.source?.file === file && card.edits : !card.isFile && standsAlone(card),
  );
  const own = (bodies = new Map(cards.map(({ key }) => [key, bodies.get(key) ?? bodyOf(key)])));
  if (!file) {
    const kept = async (/** @type {Card} */ { key, id }) => {
      const { record, draft } = /** @type {KeptGame} */ (await own.get(key));
      return draft || !record.moves.length ? [] : [{ key, record, show: () => showKept(id) }];
    };
    const begun = (/** @type {Card} */ card) => card.begun ?? card.time;
    return (await Promise.all(cards.sort((one, other) => begun(one) - begun(other)).map(kept))).flat();
  }
  const listed = async (/** @type {Entry} */ { record }, /** @type {number} */ index) => {
    if (!record?.moves.length) return [];
    const edited = await own.get(ownCard(cards, file, index)?.key ?? '');
    return [{ key: `${file} ${index}`, record: edited?.record ?? record, show: () => openEntry(file, index) }];
  };
  return (await Promise.all((await entriesOf(file)).map(listed))).flat();
}
