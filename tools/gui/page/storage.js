// Keeps the game and the user's choices over a reload. Each tab has its own game, and a new tab gets the latest.

import { readRecord, writeRecord } from './record.js';
import { load, session } from './session.js';
import { endOf, follow, lineFrom, wordsTo } from './tree.js';

const VERSION = 1;

/**
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  try {
    const stored = JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? 'null');
    return stored?.version === VERSION ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  const text = JSON.stringify({ version: VERSION, value });
  try {
    sessionStorage.setItem(key, text);
    localStorage.setItem(key, text);
  } catch {
    // Storage that is full or forbidden costs only the reload.
  }
}

/** The game with its branches. It ends where it was decided or is being played, whatever was tried beyond that. */
export function currentRecord() {
  const { story, match, head } = session;
  const end = lineFrom(story.root).find((node) => node.ending || (match && node === head));
  return writeRecord(story, end ?? endOf(story.root));
}

/** @param {'game' | 'previous'} key */
export function keepGame(key) {
  const { mode, match, node, head } = session;
  keep(key, {
    record: currentRecord(),
    mode: mode === 'play' ? mode : 'analyse',
    match,
    node: wordsTo(node),
    head: wordsTo(head),
  });
}

/** @param {{record: GameRecord, mode: 'play' | 'analyse', match: Match | null, node: string[], head: string[]}} kept */
export function restoreGame({ record, mode, match, node, head }) {
  const story = readRecord(record);
  return load(story, mode, { node: follow(story.root, node), head: follow(story.root, head), match });
}

/** Sets the game aside before another takes its place, so that a slip of the hand loses nothing. */
export function setAside() {
  if (session.story?.root.children.length) keepGame('previous');
}
