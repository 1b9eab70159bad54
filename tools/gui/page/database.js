// The browser's store of games: a small card for the list, and a body, under one key.
//
// An edited game is written under a new key, and the key that it came from is deleted. So two tabs that edit one game
// leave two games, and no write has to read first, which a tab that is closing could not wait for.

import { notify } from './dialog.js';
import { messageOf } from './dom.js';

/** @typedef {{card: Card, body: KeptGame | Entry[]}} Item */

/** @type {IDBDatabase | Error} */
const database = await new Promise((resolve, reject) => {
  const request = indexedDB.open('plyforge', 1);
  request.onupgradeneeded = () => ['cards', 'bodies'].forEach((name) => request.result.createObjectStore(name));
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
}).catch((error) => error);

/** What is not written yet, with the keys that it replaces. @type {Map<string, Item & {replaced: string[]}>} */
const unwritten = new Map();
/** The keys of those that the browser refused. @type {Set<string>} */
const refused = new Set();

export const hasRefused = () => [...unwritten.keys()].some((key) => refused.has(key));

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(cards: IDBObjectStore, bodies: IDBObjectStore) => IDBRequest<T> | void} work
 * @returns {Promise<T | undefined>}
 */
function transact(mode, work) {
  return new Promise((resolve, reject) => {
    if (!(database instanceof IDBDatabase)) throw database;
    const transaction = database.transaction(['cards', 'bodies'], mode);
    transaction.onabort = () => reject(transaction.error ?? new Error('the write was cancelled'));
    try {
      const request = work(transaction.objectStore('cards'), transaction.objectStore('bodies'));
      transaction.oncomplete = () => resolve(request?.result);
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}

/** The latest first. */
export async function allCards() {
  /** @type {Card[] | undefined} */
  const stored = await transact('readonly', (cards) => cards.getAll()).catch((error) => {
    // Where writing has failed too, the user has been told, and has an offer that must stay in sight.
    if (!hasRefused()) notify(`The browser cannot read your games. ${messageOf(error)}`);
    return [];
  });
  const hidden = new Set([...unwritten].flatMap(([key, { replaced }]) => [key, ...replaced]));
  const all = [
    ...[...unwritten.values()].map(({ card }) => card),
    ...(stored ?? []).filter(({ key }) => !hidden.has(key)),
  ];
  return all.sort((one, other) => other.time - one.time);
}

/**
 * @param {string} key
 * @returns {Promise<any>}
 */
export async function bodyOf(key) {
  const body = unwritten.get(key)?.body ?? (await transact('readonly', (_, bodies) => bodies.get(key)));
  if (!body) throw new Error('it is no longer among your games, or another tab has just changed it');
  return body;
}

/**
 * What the browser refuses stays in this tab's list, and is offered again after the next write that succeeds.
 * @param {Item} item
 * @param {string[]} earlier The keys that it replaces.
 */
export async function write({ card, body }, earlier = []) {
  const replaced = earlier.flatMap((key) => (key === card.key ? [] : [key, ...(unwritten.get(key)?.replaced ?? [])]));
  if (earlier.some((key) => refused.has(key))) refused.add(card.key);
  for (const key of replaced) unwritten.delete(key);
  unwritten.set(card.key, { card, body, replaced });
  try {
    await transact('readwrite', (cards, bodies) => {
      for (const key of replaced) [cards, bodies].forEach((store) => store.delete(key));
      cards.put(card, card.key);
      bodies.put(body, card.key);
      cards.transaction.commit();
    });
  } catch (error) {
    refused.add(card.key);
    throw error;
  }
  unwritten.delete(card.key);
  refused.delete(card.key);
  await writeRefused();
}

async function writeRefused() {
  const item = [...unwritten.values()].find(({ card }) => refused.has(card.key));
  if (item) await write(item, item.replaced);
}

/**
 * Stores what is no edit, such as the position on show, unless another tab has edited or removed the game.
 * @param {Item} item
 */
export async function refresh({ card, body }) {
  const waiting = unwritten.get(card.key);
  if (waiting) Object.assign(waiting, { card, body });
  if (refused.has(card.key)) return;
  await transact('readwrite', (cards, bodies) => {
    const found = cards.count(card.key);
    found.onsuccess = () => found.result && [cards.put(card, card.key), bodies.put(body, card.key)];
  });
}

/** @param {string[]} keys */
export async function erase(keys) {
  const all = keys.flatMap((key) => [key, ...(unwritten.get(key)?.replaced ?? [])]);
  for (const key of keys) unwritten.delete(key);
  if (!(database instanceof IDBDatabase)) return;
  await transact('readwrite', (...stores) => all.forEach((key) => stores.forEach((store) => store.delete(key))));
  // There may be room now. If not, the list still says so.
  await writeRefused().catch(() => {});
}

/**
 * A key that is the same for the same content.
 * @param {unknown} content
 */
export async function fingerprint(content) {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(JSON.stringify(content)));
  return new BigUint64Array(digest, 0, 2).join('-');
}
