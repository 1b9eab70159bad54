// Analysis, the editor, opening and saving, and reviews.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import {
  DATA,
  OPTIONS,
  PROGRAM_ONLY,
  TOOLS,
  click,
  loadFen,
  movesOn,
  newGame,
  press,
  scratch,
  sees,
  startServer,
  visit,
} from './support.mjs';

const address = await startServer();
const MARKUP = '</script><img src=x onerror=alert(1)>';
/** Green would win this board, and red loses it. */
const BLUNDER = `[Game "filler"]\n[Player1 "${MARKUP}"]\n[FEN "rrgb/yrrp/kgpp"]\nred resigns\n`;

/**
 * @param {import('../../tools/gui/playwright.js').Page} page
 * @param {string} path
 */
async function openFile(page, path) {
  if (await page.locator('dialog[open]').count()) await press(page, 'Close');
  await press(page, 'Open');
  await page.locator('dialog input[multiple]').setInputFiles(path);
}

test('an imported game is reviewed, with a graph and the better move', async (context) => {
  const page = await visit(context, address);
  await openFile(page, join(DATA, 'games/boardspace.sgf'));
  await sees(page, '.seats', 'Зоя');
  await page.getByLabel('Time for the review').selectOption('gametime 3000');
  await press(page, 'Review');
  await page.locator('progress').waitFor({ state: 'hidden' });
  await page.locator('.graph circle').first().waitFor();
  await page.locator('.tally button:enabled').first().click();
  await page.locator('.mark.better').waitFor();
  await page.locator('.remark .move').first().click();
  await page.locator('.branch [aria-current]').waitFor();
});

test('a game is saved and opened again with its branches and analysis', PROGRAM_ONLY, async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Bagh-Chal', {}, 'Analyse');
  await click(page, 'c3', 'a1', 'b2');
  await sees(page, '.moves', 'a1-b2');
  await page.keyboard.press('ArrowLeft');
  await click(page, 'e5', 'd4');
  await sees(page, '.branch', 'e5-d4');
  await page.locator('.mark.best').waitFor();
  await page.getByLabel('Engine analysis').uncheck();
  await press(page, 'Save');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save with branches and analysis')]);
  const saved = join(scratch, 'saved.jsonl');
  await download.saveAs(saved);
  const { analysis } = JSON.parse(readFileSync(saved, 'utf8')).branches[0].moves[0];
  assert.equal(execFileSync(TOOLS, ['convert', saved, '--to', 'moves']).toString(), 'c3 a1-b2\n');
  const other = await visit(context, address);
  // With no engine to ask, the lines can only come from the file.
  await other.route('**/api/search', () => {});
  await openFile(other, saved);
  await other.locator('.branch .move').click();
  await sees(other, '.about', `Depth ${analysis.depth}`);
  await press(other, 'Play from here');
  await press(other, 'Play');
  await sees(other, 'body[data-mode=play] .status', 'Goats: drop a goat');
  assert.deepEqual(await movesOn(other), ['c3', 'e5-d4']);
});

test('a game that the first release saved still opens', PROGRAM_ONLY, async (context) => {
  const page = await visit(context, await startServer(OPTIONS, join(DATA, 'games/saved-1.jsonl')));
  await sees(page, '.branch .branch', 'c3');
  await sees(page, '.remark', 'Mistake.');
});

test('a Filler board is typed into the editor, and gets its exact value', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Filler', { 'Columns x rows': '4x3' }, 'Set up a position');
  await page.getByLabel('row 1, column 1', { exact: true }).click();
  await page.keyboard.type('rrrrrrrrrrrr');
  await sees(page, '.status.wrong', 'one patch');
  await page.getByLabel('row 1, column 1', { exact: true }).click();
  await page.keyboard.type('kgkrgbpkkgky');
  await sees(page, '.status', 'can be played');
  await press(page, 'Analyse position');
  const fen = 'kgkr/gbpk/kgky 1 0';
  const [, margin] = execFileSync(TOOLS.replace(/-tools$/, ''), ['solve', '--game', 'filler', '--fen', fen])
    .toString()
    .split(/\s/);
  await sees(page, '.about .exact', 'Exact');
  assert.equal(await page.getByLabel('FEN').inputValue(), fen);
  assert.equal(await page.locator('.verdict').innerText(), margin === '+0' ? 'Draw' : margin.replace('-', '−'));
});

test('a bad FEN and an illegal move are explained, and the game stays', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Bagh-Chal', {}, 'Analyse');
  await loadFen(page, 'T3T/5/2G2/5/T3T t 19 0');
  await page.getByLabel('FEN').fill('T3T/5/5/5/T4 g 20 0');
  await press(page, 'Load');
  await sees(page, '.notice', 'four tigers');
  await press(page, 'Open');
  await page.getByLabel('Text of a game').fill('1.e6 2.f7\n3.e6');
  await press(page, 'Open text');
  await sees(page, 'dialog .fault', "line 2: move 3, 'e6': e6 is not free");
  await sees(page, '.status', 'Tigers');
});

test("a match's games are listed and stepped through", async (context) => {
  const page = await visit(context, address);
  await openFile(page, join(DATA, 'match-1/games.jsonl'));
  await page.locator('.list button').nth(1).click();
  await sees(page, '.shelf', '2 of');
  assert.equal((await movesOn(page)).join(' '), readFileSync(join(DATA, 'match-1/moves.txt'), 'utf8').split('\n')[1]);
  await page.keyboard.press('End');
  await page.locator('.status.over').waitFor();
});

test("a record's names stay text, in the page and in a review's own file", async (context) => {
  const [game, report] = [join(scratch, 'game.pgn'), join(scratch, 'review.html')];
  writeFileSync(game, BLUNDER);
  execFileSync(TOOLS, ['analyze', game, '--movetime', '3000', '--html', report, '--engine', OPTIONS]);
  const [live, saved] = [
    await visit(context, address),
    await visit(context, pathToFileURL(report).href, { offline: true }),
  ];
  await openFile(live, game);
  for (const page of [live, saved]) {
    await sees(page, '.seat .name', MARKUP);
    await page.keyboard.press('End');
    await sees(page, '.status', 'Player 2 resigned');
    assert.equal(await page.locator('img[src=x]').count(), 0);
  }
  await sees(saved, '.move.blunder', 'red??');
  await saved.locator('.mark.better').waitFor();
});
