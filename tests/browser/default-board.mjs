// The board that a user's game gets from its description alone, with the Connect Four example as the game.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { CONNECT_FOUR, launchServer, newGame, press, sees, visit } from './support.mjs';
import { lists } from './user.mjs';

const address = await launchServer(['--port', '0', '--no-open'], {}, CONNECT_FOUR);

test('a click anywhere in a column drops a disc, and four in a row end the game', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Connect4', { 'Seat 1': 'person', 'Seat 2': 'person' });
  for (const [turn, place] of ['d1', 'e1', 'd2', 'e2', 'd3', 'e3', 'd4'].entries()) {
    const box = await page.locator(`.target[aria-label^="${place}:"]`).boundingBox();
    assert.ok(box);
    await page.mouse.click(box.x + box.width / 2, box.y + box.height * (0.5 - (turn % 3)));
    await lists(page, 'd e d e d e d'.slice(0, 2 * turn + 1));
  }
  await sees(page, '.status.over', 'Seat 1');
});

test('the editor paints discs, and refuses one that hangs in the air', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Connect4', {}, 'Set up a position');
  await page.getByLabel('c4', { exact: true }).click();
  await page.locator('.status.wrong').waitFor();
  await press(page, 'Undo');
  await page.getByLabel('c1', { exact: true }).click();
  await page.locator('.status.wrong').waitFor({ state: 'detached' });
  await press(page, 'Analyse');
  await page.locator('body[data-mode=analyse]').waitFor();
  assert.match(await page.getByLabel('FEN').inputValue(), /\/\.\.x\.{4}$/);
});
