// The list of the user's games.

import { allCards, bodyOf, erase, hasRefused, write } from './database.js';
import { closeDialog, openDialog } from './dialog.js';
import { button, fill, html } from './dom.js';
import { flush, placeOfGame, resume, watch } from './library.js';
import { session } from './session.js';
import { filteredList, listFile, standsAlone } from './shelf.js';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/**
 * @param {Card} card
 * @param {Card[]} cards
 */
function rowOf(card, cards) {
  const { story } = session;
  const isOnShow = card.key === placeOfGame(story)?.key;
  const row = html('div', { class: 'kept' });
  const open = () => (card.isFile ? listFile(card.key) : resume(card).then(closeDialog));
  const texts = () => [html('bdi', {}, card.title), html('small', {}, `${card.about} · ${WHEN.format(card.time)}`)];
  const remove = async () => {
    const parts = [card, ...cards.filter((other) => other.source?.file === card.key && !standsAlone(other))];
    const items = await Promise.all(parts.map(async (part) => ({ card: part, body: await bodyOf(part.key) })));
    await erase(parts.map(({ key }) => key));
    const restore = () => Promise.all(items.map((item) => watch(write(item)))).then(draw);
    fill(row, [html('s', {}, ...texts()), button('Bring back', restore)]);
  };
  const draw = () =>
    fill(row, [
      html('button', { onclick: open, 'aria-current': isOnShow || undefined }, ...texts()),
      button('Remove', remove, { icon: 'bin', class: 'bare', disabled: isOnShow || card.key === story.source?.file }),
    ]);
  draw();
  return row;
}

export async function listGames() {
  flush();
  const cards = await allCards();
  const rows = cards.filter(standsAlone).map((card) => ({
    text: `${card.title} ${card.about}`,
    draw: () => rowOf(card, cards),
  }));
  const refusal = 'The browser could not save some of these. Save them to files, or remove others to make room.';
  const help = rows.length ? 'These are kept in this browser.' : 'Each game that you play or open will be here.';
  const remark = hasRefused() ? html('p', { class: 'fault' }, refusal) : html('p', { class: 'help' }, help);
  openDialog('Your games', remark, ...filteredList(rows)).classList.add('wide');
}
