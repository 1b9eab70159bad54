// Setting up a position.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PROGRAM_ONLY, click, loadFen, newGame, press, sees, startServer, visit } from './support.mjs';
import { PEOPLE, closeDialog, goBackTo, lists, paste, savedRecord } from './user.mjs';

/** @import {Page} from '../../tools/gui/playwright.js' */

const address = await startServer();
const TYPED = 'kgkr/gbpk/kgky 1 0';

/**
 * @param {Page} page
 * @param {string} fen
 */
const showsFen = (page, fen) =>
  page.waitForFunction((wanted) => document.querySelector('textarea')?.value === wanted, fen);

/**
 * @param {import('node:test').TestContext} context
 * @param {string} letters
 */
async function typeBoard(context, letters = 'kgkrgbpkkgky') {
  const page = await visit(context, address);
  await newGame(page, 'Filler', { 'Columns x rows': '4x3' }, 'Set up a position');
  await page.getByLabel('row 1, column 1', { exact: true }).click();
  await page.keyboard.type(letters);
  return page;
}

test('a typed board outlasts a reload, and is what Save and Analyse take', async (context) => {
  const page = await typeBoard(context);
  await page.reload();
  await page.locator('body[data-mode=edit]').waitFor();
  await showsFen(page, TYPED);
  assert.equal((await savedRecord(page)).opening?.fen, TYPED);
  await press(page, 'Analyse');
  await sees(page, '.about .exact', 'Exact');
  assert.equal(await page.getByLabel('FEN').inputValue(), TYPED);
});

test("the header's Play starts from a typed board", async (context) => {
  const page = await typeBoard(context);
  await press(page, 'Play');
  await page.getByRole('dialog', { name: 'Play from here' }).waitFor();
  await press(page, 'Play');
  await page.locator('body[data-mode=play]').waitFor();
  assert.equal((await savedRecord(page)).opening?.fen, TYPED);
});

test('a board that cannot be played stays a draft, and no other is analysed in its place', async (context) => {
  const page = await typeBoard(context, 'rrrrrrrrrrrr');
  await press(page, 'Analyse');
  await sees(page, '.notice', /cannot be played yet.*one patch/);
  assert.equal(await page.locator('body').getAttribute('data-mode'), 'edit');
  await paste(page, '1.e6 2.f7');
  await goBackTo(page, 'A draft');
  await showsFen(page, 'rrrr/rrrr/rrrr 1 0');
});

test('Enter, Space, a wrong letter and one too many paint nothing and open nothing', async (context) => {
  const page = await typeBoard(context, 'kgkr\ngbpok kgky\n r');
  await sees(page, '.notice', 'more letters than places');
  assert.equal(await page.locator('dialog').count(), 0);
  assert.equal((await savedRecord(page)).opening?.fen, TYPED);
});

test('editing leaves the game as it was, and each stroke can be undone', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Bagh-Chal', PEOPLE);
  await click(page, 'c3');
  await lists(page, 'c3');
  await press(page, 'Edit');
  await page.getByLabel('a3', { exact: true }).click();
  await press(page, 'Clear board');
  await sees(page, '.status.wrong', 'four tigers');
  await press(page, 'Undo');
  await showsFen(page, 'T3T/5/G1G2/5/T3T t 18 0 0');
  await press(page, 'Undo');
  await showsFen(page, 'T3T/5/2G2/5/T3T t 19 0 0');
  await press(page, 'Back to the game');
  await sees(page, 'body[data-mode=play] .status', 'Tigers: move');
});

for (const [game, fen, counter, limit] of [
  ['Twistago', '10/6gg2/6gGg1/7g2/10/3g6/3R6/1r1r6/2rr6/r9 r - r r 37', 'Quiet turns', '100'],
  ['Bagh-Chal', 'TGGGT/GGGGG/GG1GG/GGGG1/T1GGT g 0 2 37', 'Quiet moves', '200'],
  ['Filler', 'kgkr/gbpk/kgky 1 3', 'Moves that took nothing', '4'],
]) {
  test(`the editor keeps ${game}'s count of quiet moves, and knows a finished game`, PROGRAM_ONLY, async (context) => {
    const page = await visit(context, address);
    await newGame(page, game, {}, 'Analyse');
    await loadFen(page, fen);
    const [response] = await Promise.all([page.waitForResponse('**/api/draft'), press(page, 'Edit')]);
    assert.deepEqual((await response.json()).result, { fen, fault: null });
    await page.getByLabel(counter).selectOption(limit);
    await sees(page, '.status.wrong', 'the game is over here');
    assert.ok(await page.getByRole('button', { name: 'Play from here' }).isDisabled());
  });
}

test('rows of colours pasted into Open are a position, whatever game is on show', async (context) => {
  const page = await visit(context, address);
  const rows = 'kgkrgbkp/gbpkygbr/kgkpryrk/pkpkyryr/kgkpbkby/brgykgyb/ykybgykr';
  await paste(page, rows.replaceAll('/', '\n'));
  await showsFen(page, `${rows} 1 0`);
  await paste(page, 'RGKR GBPK KGKY');
  await showsFen(page, 'rgkr/gbpk/kgky 1 0');
  assert.equal(await page.locator('h1').textContent(), 'Filler');
});

test("New game shows no other game's board after a bad size", async (context) => {
  const page = await visit(context, address);
  await press(page, 'Filler');
  await page.getByLabel('Filler board').waitFor();
  await page.getByLabel('Columns x rows').fill('1x');
  await sees(page, 'dialog .fault', /size/i);
  await press(page, 'Bagh-Chal');
  await page.getByLabel('Bagh-Chal board').waitFor();
  await press(page, 'Filler');
  await sees(page, 'dialog .fault', /size/i);
  assert.equal(await page.locator('dialog .board').count(), 0);
  await closeDialog(page);
});
