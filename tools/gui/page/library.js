// Keeps every game that is shown in the browser, and brings it back. Each tab returns to its own, a new one to the latest.

import { addressFields, addressedMoves, writeAddress } from './address.js';
import { allCards, bodyOf, fingerprint, hasRefused, refresh, write } from './database.js';
import { notify } from './dialog.js';
import { button, capitalised, counted, messageOf } from './dom.js';
import { waitForMove } from './play.js';
import { readRecord, writeRecord } from './record.js';
import { saveGame } from './saving.js';
import { changed, load, session, setMode, show } from './session.js';
import { keep, recall } from './storage.js';
import { follow, isPlayed, makeMainLine, wordsTo } from './tree.js';

/** An edit is written at once. All else waits for this many milliseconds. */
const DELAY = 1000;

/** Each game's place in the store, and its count of edits there. @type {WeakMap<Story, {id: string, key?: string, edits: number}>} */
const places = new WeakMap();
/** @type {{story: Story, mode: Mode, node: TreeNode} | undefined} */
let onShow;
let timer = 0;
let isFailing = false;

/** @param {Story} story */
export const placeOfGame = (story) => places.get(story);

/** @param {string} spec */
const titleOf = (spec) =>
  capitalised(session.welcome.games.find(({ name }) => name === spec.split(':')[0])?.title ?? spec);

/**
 * Who played, and what there is of the game.
 * @param {GameRecord} record
 */
export function describe({ players = [], ending, moves, branches = [], opening, spec }) {
  const winner = ending?.winner ? `${players[ending.winner - 1]?.name || `Seat ${ending.winner}`} won` : 'No winner';
  const facts = [
    ending && winner,
    moves.length || !opening?.fen ? counted(moves.length, 'move') : 'A position',
    branches.length && counted(branches.length, 'branch', 'branches'),
    moves.some(({ review }) => review) && (moves.every(({ review }) => review) ? 'reviewed' : 'partly reviewed'),
  ];
  const names = players.some(({ name }) => name) && players.map(({ name }, seat) => name || `Seat ${seat + 1}`);
  return {
    title: `${titleOf(spec)}${names ? `: ${names.join(' – ')}` : ''}`,
    about: facts.filter(Boolean).join(' · '),
  };
}

/**
 * @param {{story: Story, mode: Mode, node: TreeNode}} sight
 * @param {string} id
 * @param {string} key
 */
function itemOf({ story, mode, node }, id, key) {
  const { match, draft, origin, past, future, edits, source, begun } = story;
  const record = writeRecord(story);
  const texts = { ...describe(record), ...(draft && { about: 'A draft' }) };
  const card = { key, id, time: Date.now(), begun, edits, source, ...texts };
  return { card, body: { record, match, draft, origin, past, future, mode, node: wordsTo(node) } };
}

/**
 * Tells the user when saving begins to fail.
 * @param {Promise<void>} writing
 */
export async function watch(writing) {
  const wasRefused = hasRefused();
  try {
    await writing;
    isFailing &&= hasRefused();
    if (wasRefused && !hasRefused()) changed();
  } catch (error) {
    if (isFailing) return;
    isFailing = true;
    const text = `The browser could not save your game, so it would be lost with this tab. ${messageOf(error)}`;
    notify(text, button('Save to a file', saveGame, { class: 'primary' }));
    changed();
  }
}

/** Writes what was waiting. */
export function flush() {
  clearTimeout(timer);
  timer = 0;
  const place = onShow && places.get(onShow.story);
  if (!onShow || !place) return;
  const { key: earlier, edits } = place;
  if (edits !== onShow.story.edits) {
    Object.assign(place, { key: crypto.randomUUID(), edits: onShow.story.edits });
    watch(write(itemOf(onShow, place.id, place.key ?? ''), earlier ? [earlier] : []));
  } else if (earlier) watch(refresh(itemOf(onShow, place.id, earlier)));
}

export function keepSoon() {
  timer ||= window.setTimeout(flush, DELAY);
}

/** Follows each change of the session. */
export function keepGame() {
  const { story, mode, node } = session;
  if (onShow?.story !== story) flush();
  // A game that was only looked at in the editor opens as it was before.
  const before = onShow?.story === story ? onShow.mode : 'analyse';
  onShow = { story, mode: mode === 'edit' && !story.draft ? before : mode, node };
  const place = places.get(story) ?? { id: crypto.randomUUID(), edits: -1 };
  places.set(story, place);
  if (place.edits === story.edits) keepSoon();
  else flush();
  keep('place', { ...place, mode, node: wordsTo(node) }, ['sessionStorage']);
  writeAddress(place.key ? { id: place.id } : {}, story, node);
}

/**
 * Shows a game that nobody asked for, which is kept only once it is edited.
 * @param {Story} story
 */
export function showUnkept(story) {
  places.set(story, { id: crypto.randomUUID(), edits: story.edits });
  return load(story, 'analyse');
}

/**
 * @param {Card} card
 * @param {{mode: Mode, node: string[]}} [sight] Where this tab was before a reload.
 */
export async function resume({ key, id, edits, source, time, begun = time }, sight) {
  if (key === places.get(session.story)?.key) return;
  /** @type {KeptGame} */
  const { record, mode, node, ...rest } = structuredClone(await bodyOf(key));
  const story = Object.assign(readRecord(record), rest, { edits, source, begun });
  places.set(story, { id, key, edits });
  // Someone who comes back to a game needs a look at it first, and another tab may still be playing it.
  if (!sight) waitForMove(story.end);
  await load(story, sight?.mode ?? mode, follow(story.root, sight?.node ?? node));
}

export const namesGame = () => addressFields().has('id');

/** Shows the game and the move that the address names. */
export async function openAddress() {
  const fields = addressFields();
  const card = (await allCards()).find(({ id }) => id === fields.get('id'));
  if (!card) throw new Error('The address names a game that this browser does not hold. To pass one on, use Save');
  if (card.id !== places.get(session.story)?.id) await resume(card);
  const node = follow(session.story.root, addressedMoves(fields, session.story));
  if (session.mode === 'play' && !isPlayed(session.story, node)) await setMode('analyse');
  if (session.mode !== 'edit') await show(node);
}

/** Release 0.1.0 kept a game and the one before it, for each tab and for the browser. */
async function adoptOldGames() {
  for (const name of ['previous', 'game']) {
    for (const place of /** @type {const} */ (['localStorage', 'sessionStorage'])) {
      const old = recall(name, [place]);
      if (!old) continue;
      const { record, mode, match, node, head } = old;
      const story = readRecord({ ...record, study: !record.players?.length && !record.ending });
      if (match) {
        // Its record held the main line, which need not be the one that was played.
        const main = story.end ?? story.root;
        Object.assign(story, { match, end: follow(story.root, head) });
        makeMainLine(story, mode === 'play' ? story.root : main);
      }
      const key = await fingerprint(old);
      await watch(write(itemOf({ story, mode, node: follow(story.root, node) }, key, key)));
      if (name === 'game' && place === 'sessionStorage') keep('place', { id: key, key, mode, node }, [place]);
      if (!hasRefused()) window[place].removeItem(name);
    }
  }
}

/** Shows the game that this tab had, or else the latest. It says whether there was one. */
export async function resumeLast() {
  await adoptOldGames().catch((error) => notify(`An earlier game cannot be read. ${messageOf(error)}.`));
  const [place, cards] = [recall('place', ['sessionStorage']), (await allCards()).filter(({ isFile }) => !isFile)];
  const own = cards.find(({ key }) => key === place?.key);
  const card = own ?? cards.find(({ id }) => id === place?.id) ?? cards[0];
  if (card) await resume(card, own && place);
  return Boolean(card);
}
