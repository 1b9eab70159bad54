// Dialogs, and the notice at the top of the page.

import { button, fill, html } from './dom.js';
import { changed } from './session.js';

/** Milliseconds and pixels within which two clicks are one double click. */
const [DOUBLE_TIME, DOUBLE_REACH] = [500, 6];

export const shownDialog = () => document.querySelector('dialog[open]');

/**
 * @param {string} title
 * @param {import('./dom.js').Child[]} children
 */
export function openDialog(title, ...children) {
  closeDialog();
  const head = html(
    'div',
    { class: 'head' },
    html('h2', {}, title),
    button('Close', closeDialog, { icon: 'close', class: 'bare' }),
  );
  const dialog = html('dialog', { 'aria-label': title }, html('div', { class: 'sheet' }, head, ...children));
  dialog.addEventListener('close', () => {
    (shownDialog() ?? document.body).append(notice);
    dialog.remove();
    changed();
  });
  dialog.addEventListener('pointerdown', (event) => event.target === dialog && dialog.close());
  // All that lies outside a dialog is out of reach.
  dialog.append(notice);
  document.body.append(dialog);
  dialog.showModal();
  changed();
  return dialog;
}

export function closeDialog() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

/** @type {{event: MouseEvent, dialog: Element | null} | undefined} */
let lastClick;

/**
 * The second half of a double click must not press what the first has brought up or uncovered.
 * @param {MouseEvent} event
 */
function guard(event) {
  const first = lastClick?.event;
  const isSecond =
    first &&
    event.timeStamp - first.timeStamp < DOUBLE_TIME &&
    Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_REACH;
  // A key makes a click too, which has no place and counts no presses.
  const isByPointer = event.type !== 'click' || event.detail > 0;
  if (isByPointer && isSecond && lastClick?.dialog !== shownDialog()) {
    event.stopPropagation();
    event.preventDefault();
  } else if (event.type === 'click' && isByPointer) lastClick = { event, dialog: shownDialog() };
}

for (const type of /** @type {const} */ (['pointerdown', 'pointerup', 'click'])) addEventListener(type, guard, true);

const notice = html('div', { class: 'notice', role: 'alert' });
document.body.append(notice);
let timer = 0;

/**
 * @param {string} text
 * @param {HTMLElement} [action] With one, the notice stays until it is dismissed.
 */
export function notify(text, action) {
  clearTimeout(timer);
  fill(notice, [html('span', {}, text), action, button('Dismiss', dismiss, { icon: 'close', class: 'bare' })]);
  action?.addEventListener('click', dismiss);
  if (!action) timer = window.setTimeout(dismiss, 10_000);
}

/** @param {string} text Of a notice that no longer holds. */
export function withdraw(text) {
  if (notice.firstChild?.textContent === text) dismiss();
}

function dismiss() {
  notice.replaceChildren();
}
