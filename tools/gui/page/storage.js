// Small things that outlast a reload, such as the user's choices. Each tab has its own, and a new tab gets the latest.

import { notify } from './dialog.js';
import { messageOf } from './dom.js';

const VERSION = 1;
let hasComplained = false;

/**
 * @param {string} key
 * @param {('sessionStorage' | 'localStorage')[]} places
 * @returns {any}
 */
export function recall(key, places = ['sessionStorage', 'localStorage']) {
  try {
    const stored = JSON.parse(places.map((place) => window[place].getItem(key)).find(Boolean) ?? 'null');
    return stored?.version === VERSION ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {('sessionStorage' | 'localStorage')[]} places
 */
export function keep(key, value, places = ['sessionStorage', 'localStorage']) {
  try {
    for (const place of places) window[place].setItem(key, JSON.stringify({ version: VERSION, value }));
  } catch (error) {
    if (!hasComplained) notify(`The browser could not save your choices and your place. ${messageOf(error)}`);
    hasComplained = true;
  }
}
