// A picture of the phone game Filler.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { SCREENS, assertFits, click, press, sees, startServer, visit } from './support.mjs';
import { closeDialog } from './user.mjs';

const address = await startServer();
const ROWS = 'kgkrgbkp/gbpkygbr/kgkpryrk/pkpkyryr/kgkpbkby/krgykgyb/kkkkkkkk';

/**
 * Draws the board as a phone shows it, shaded and among other things, and pastes or drops it on the page.
 * @param {{rows: string, way: string, type: string, isCovered?: boolean, ground?: string}} picture
 */
async function hand({ rows, way, type, isCovered, ground = '#e5e5e5' }) {
  /** @type {Record<string, string>} */
  const paints = { r: '#e44959', g: '#aad464', y: '#fae050', b: '#58a3ee', p: '#694ca0', k: '#424242' };
  const canvas = new OffscreenCanvas(1170, 2532);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const box = (/** @type {string | CanvasGradient} */ paint, /** @type {[number, number, number, number]} */ area) => {
    pen.fillStyle = paint;
    pen.fillRect(...area);
  };
  box(ground, [0, 0, 1170, 2532]);
  box('#000', [0, 0, 1170, 190]);
  box('#aaa', [180, 1600, 810, 50]);
  Object.values(paints).forEach((paint, index) => box(paint, [161 + 144 * index, 2050, 128, 128]));
  rows
    .split('/')
    .forEach((row, down) =>
      [...row].forEach((letter, across) => box(paints[letter], [161 + 106 * across, 875 + 106 * down, 106, 106])),
    );
  const shade = pen.createLinearGradient(0, 875, 0, 1617);
  ['#ffffff22', '#ffffff00', '#00000000', '#00000022'].forEach((colour, index) =>
    shade.addColorStop(index / 3, colour),
  );
  box(shade, [161, 875, 848, 742]);
  if (isCovered) box('#fff', [380, 1090, 55, 100]);
  const transfer = new DataTransfer();
  transfer.items.add(new File([await canvas.convertToBlob({ type, quality: 0.5 })], 'shot', { type }));
  const event =
    way === 'paste'
      ? new ClipboardEvent(way, { clipboardData: transfer })
      : new DragEvent(way, { dataTransfer: transfer });
  dispatchEvent(event);
}

/**
 * @param {import('../../tools/gui/playwright.js').Page} page
 * @param {string} rows
 */
const shows = (page, rows) =>
  page.waitForFunction(
    (wanted) => /** @type {HTMLTextAreaElement} */ (document.querySelector('.fen textarea')).value.startsWith(wanted),
    rows,
  );

for (const [screen, options] of SCREENS) {
  test(`a screenshot becomes a position, with its unsure cell marked, on ${screen}`, async (context) => {
    const page = await visit(context, address, options);
    await page.evaluate(hand, { rows: ROWS, way: 'paste', type: 'image/png', isCovered: true });
    await shows(page, ROWS);
    await sees(page, '.doubts', '1 cell unsure');
    assert.equal(await page.locator('.marks .badge').getAttribute('aria-label'), 'Unsure: row 3, column 3');
    await assertFits(page);
    await press(page, 'Black');
    await page.locator('.target[aria-label="row 3, column 3"]').click();
    await page.locator('.marks .badge').waitFor({ state: 'detached' });
    await press(page, 'Analyse position');
    await click(page, 'red');
    await sees(page, '.moves', 'red');

    const other = ROWS.replace('kgkr', 'bgyr');
    await page.evaluate(hand, { rows: other, way: 'drop', type: 'image/jpeg' });
    await shows(page, other);
    assert.equal(await page.locator('.marks .badge').count(), 0);
  });
}

test('a grey background is no cell, and neighbours of one colour are unsure', async (context) => {
  const page = await visit(context, address);
  const rows = ROWS.replace('gbpk', 'gbkk').replace('kgkr', 'kgpr').replace('kgkpr', 'kgypr');
  await page.evaluate(hand, { rows, way: 'paste', type: 'image/png', ground: '#707070' });
  await shows(page, rows);
  await sees(page, '.doubts', '2 cells unsure');
});

test('a picture without a board is refused, and the game stays', async (context) => {
  const page = await visit(context, address);
  await closeDialog(page);
  await page.evaluate(hand, { rows: 'rgb/byr', way: 'drop', type: 'image/png' });
  await sees(page, '.notice', 'Cannot open shot: the picture shows no whole Filler board');
  await sees(page, 'h1', 'YINSH');
});
