// Many games at once, the reasons for mistakes, the summary, puzzles, the explorer, and the saved review.

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { SCREENS, assertFits, click, press, scratch, sees, startServer, visit } from './support.mjs';
import { closeDialog, paste } from './user.mjs';

/** @import {Page} from '../../tools/gui/playwright.js' */

const address = await startServer();
/** The goats can spare two of their number and still draw, but not a third. */
const HEAD = '[Game "baghchal"]\n[FEN "T3T/5/5/5/T3T g 18 2 0"]\n[Goats "Ann <i>"]\n[Tigers "Bo"]\n';
const game = (/** @type {string} */ moves) => `${HEAD}${moves}\n`;
/** b1 and d1 mirror each other, and each loses a goat. */
const SEASON = {
  game2: game('b1 a1xc1 resigns'),
  game10: game('d1 e1xc1 resigns'),
  game3: game('c3 z9'),
  game4: game('c1'),
};
const folder = join(scratch, 'season');
mkdirSync(folder);
for (const [name, text] of Object.entries({ ...SEASON, '.hidden': 'no game' })) writeFileSync(join(folder, name), text);

/** @param {Page} page */
async function openSeason(page) {
  await closeDialog(page);
  await press(page, 'Open');
  await page.locator('input[webkitdirectory]').setInputFiles(folder);
  await page.getByRole('dialog', { name: '4 games' }).waitFor();
}

/** @param {Page} page */
async function review(page) {
  await page.getByLabel('Time for the review').selectOption('movetime 100');
  await press(page, 'Review');
  await page.getByRole('button', { name: 'Try again as Goats' }).waitFor();
}

for (const [screen, options] of SCREENS) {
  test(`a folder is opened, reviewed and summed up, on ${screen}`, async (context) => {
    const page = await visit(context, address, options);
    await openSeason(page);
    const rows = await page.locator('.entry').allInnerTexts();
    assert.deepEqual(
      rows.map((row) => row.match(/season\/(\w+)/)?.[1]),
      ['game2', 'game3', 'game4', 'game10'],
    );
    assert.match(await page.locator('.entry:disabled').innerText(), /z9[^]*game3/);
    await assertFits(page);
    await closeDialog(page);
    await page.getByLabel('Time for the review').selectOption('movetime 100');
    await press(page, 'Coach');
    await sees(page, 'dialog', '0 of 3 open games reviewed');
    await press(page, 'Review 3 games');
    await sees(page, 'dialog', '3 of 3 open games reviewed');
    const ann = page.locator('.profile').first();
    assert.match(await ann.innerText(), /^Ann <i> 3 games of Bagh-Chal[^]*Drops[^]*2 × loses a goat/);
    assert.equal(await ann.locator('.trend button').count(), 3);
    await assertFits(page);
    await ann.getByRole('button', { name: 'Game 1, turn 1' }).click();
    await sees(page, '.moves [aria-current]', 'b1');
    await sees(page, '.remark', 'It loses a goat at once.');
  });

  test(`a reason is played out, and a mistake becomes a puzzle, on ${screen}`, async (context) => {
    const page = await visit(context, address, options);
    await paste(page, game('b1'));
    await review(page);
    await page.locator('.turn .move').click();
    await page.locator('.mark.answer').waitFor();
    await page.getByRole('button', { name: 'It loses a goat at once.' }).click();
    await sees(page, '.moves [aria-current]', 'a1xc1');
    await assertFits(page);

    await press(page, 'Try again as Goats');
    await sees(page, 'dialog', 'Goats played b1 here. Find a better move.');
    await assertFits(page);
    const drop = (/** @type {string} */ place) => page.locator(`dialog .target[aria-label^="${place}:"]`).click();
    await drop('a2');
    await sees(page, 'dialog', /a2 loses a goat.*Try another move/);
    await drop('c5');
    await sees(page, 'dialog', /Right: c5 is/);
    await press(page, 'Finish');
    await sees(page, 'dialog', 'You solved 0 of 1 puzzle at the first try');
    await press(page, 'Done');

    // Only one of the four mirror images can be the engine's own choice.
    await press(page, 'Try again as Goats');
    await drop('a3');
    await press(page, 'Finish');
    await sees(page, 'dialog', 'You solved 1 of 1');
  });

  test(`the explorer counts symmetric moves as one, on ${screen}`, async (context) => {
    const page = await visit(context, address, options);
    await openSeason(page);
    await closeDialog(page);
    await page.getByText('Explorer').click();
    const first = page.locator('.explorer tr').nth(1);
    await first.filter({ hasText: /[+−]\d\.\d\d/ }).waitFor();
    assert.deepEqual((await first.locator('td').allInnerTexts()).slice(0, 2), ['b1', '2']);
    assert.equal(await first.locator('.results').getAttribute('title'), '2 won by Tigers');
    assert.equal(await page.locator('.explorer tr').nth(2).locator('.results').getAttribute('title'), '1 unfinished');
    await assertFits(page);
    await click(page, 'a4');
    await sees(page, '.explorer tr', /^a5xa32/);
    await page.locator('.explorer').getByRole('button', { name: 'a5xa3' }).click();
    await sees(page, '.explorer', 'No move from here in 3 open games');
  });

  test(`the review is saved with its branches, and each address follows the move, on ${screen}`, async (context) => {
    const page = await visit(context, address, options);
    await paste(page, game('c1 a5-b4 e2'));
    await review(page);
    await page.locator('.turn .move').first().click();
    await click(page, 'e5', 'd4');
    await page.waitForURL(/#id=[\w-]+&move=1&then=e5-d4$/);
    const tab = await page.context().newPage();
    await tab.goto(page.url().replace(/move=.*/, 'move=2'));
    await sees(tab, '.moves [aria-current]', 'a5-b4');
    await tab.close();

    await press(page, 'Save');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save as a web page')]);
    const path = join(scratch, `${screen}.html`);
    await download.saveAs(path);
    const saved = await visit(context, `${pathToFileURL(path)}#move=1&then=e5-d4`, { ...options, offline: true });
    await sees(saved, '.branch [aria-current]', 'e5-d4');
    await saved.getByRole('button', { name: 'It loses a goat at once.' }).click();
    await saved.waitForURL(/#move=3&then=e1xe3$/);
    await sees(saved, '.profile', /Ann <i>.*loses a goat/);
    await assertFits(saved);
  });
}

test('a mistake that a deeper search does not confirm is no puzzle', async (context) => {
  const page = await visit(context, address);
  const judgement = { best: ['c3'], before: { cp: 0 }, after: { cp: -900 }, loss: 0.5, fault: 'blunder' };
  await paste(page, JSON.stringify({ version: 1, spec: 'baghchal', moves: [{ move: 'c1', review: judgement }] }));
  await press(page, 'Try again as Goats');
  await sees(page, 'dialog', /There is no puzzle.*1 mistake that a deeper search did not confirm/);
});
