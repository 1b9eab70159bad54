// How to play the game on show, and the keys.

import { openDialog } from './dialog.js';
import { html } from './dom.js';
import { session } from './session.js';

const KEYS = [
  ['← → Home End', 'Step through the moves'],
  ['↑ ↓', 'Switch between branches'],
  ['B', 'Go to the board: arrows choose, Enter clicks, Esc takes back or leaves'],
  ['M', 'Type a move'],
  ['E', 'End the turn, or pass'],
  ['Space', 'Play the best move, when analysing'],
  ['L', 'Turn analysis on or off'],
  ['H', 'Hint'],
  ['U, Ctrl+Z', 'Undo'],
  ['Ctrl+Y', 'Redo'],
  ['N, G, O, S', 'New game, your games, open, save'],
];

export function showHelp() {
  const { title, guide } = session.stage;
  const keys = KEYS.flatMap(([key, meaning]) => [html('dt', {}, html('kbd', {}, key)), html('dd', {}, meaning)]);
  const rules = guide.map((paragraph) => html('p', {}, paragraph));
  openDialog(`How to play ${title}`, ...rules, html('h3', {}, 'Keys'), html('dl', { class: 'keys' }, ...keys));
}
