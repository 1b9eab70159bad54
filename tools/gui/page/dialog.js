// Dialogs, and the notice at the top of the page.

import { button, fill, html } from './dom.js';
import { changed } from './session.js';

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
    dialog.remove();
    changed();
  });
  dialog.addEventListener('pointerdown', (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  changed();
  return dialog;
}

export function closeDialog() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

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

function dismiss() {
  notice.replaceChildren();
}
