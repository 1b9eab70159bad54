// Nothing that a user made or opened is lost, and a record stays what it was.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { DATA, PROGRAM_ONLY, click, loadFen, movesOn, newGame, press, sees, startServer, visit } from './support.mjs';
import {
  PEOPLE,
  RESIGNED,
  closeDialog,
  goBackTo,
  listed,
  lists,
  paste,
  resign,
  reviewWith,
  savedRecord,
} from './user.mjs';

const address = await startServer();

/**
 * A page whose analysis is off, so that no engine competes for the processor.
 * @param {import('node:test').TestContext} context
 */
async function quietVisit(context) {
  const page = await visit(context, address);
  await closeDialog(page);
  await page.getByLabel('Engine analysis').uncheck();
  return page;
}

/** @param {GameRecord} record */
const essence = ({ players, moves, ending }) => [
  players?.map(({ name }) => name).join(),
  moves.map(({ move }) => move).join(' '),
  `${ending?.winner} ${ending?.cause} ${ending?.offender}`,
];
const AS_PLAYED = ['Asha,Bimal', 'c3 a1-b2 d3', '1 resignation 2'];

test('every game, position and record stays in the list over a reload', async (context) => {
  const page = await quietVisit(context);
  await newGame(page, 'Bagh-Chal', PEOPLE);
  await click(page, 'a3');
  await lists(page, 'a3');
  await press(page, 'Analyse');
  await loadFen(page, 'T3T/5/2G2/5/T3T t 19 0');
  await paste(page, RESIGNED);
  await newGame(page, 'YINSH', {}, 'Analyse');
  await page.reload();
  assert.deepEqual(await listed(page), [
    'YINSH | 0 moves',
    'Bagh-Chal: Asha – Bimal | Asha won · 3 moves',
    'Bagh-Chal | A position',
    'Bagh-Chal | 1 move',
  ]);
  await page.locator('.kept').nth(2).getByRole('button', { name: 'Remove' }).click();
  await press(page, 'Bring back');
  await page.locator('.kept').nth(1).getByRole('button', { name: 'Remove' }).click();
  await sees(page, '.kept s', 'Asha');
  await goBackTo(page, 'A position');
  assert.match(await page.getByLabel('FEN').inputValue(), /^T3T\/5\/2G2/);
  await goBackTo(page, '1 move');
  await press(page, 'Play');
  await sees(page, 'body[data-mode=play] .status', 'Tigers: move');
  assert.equal((await listed(page)).length, 3);
});

test('two tabs that edit one game each keep their own', async (context) => {
  const page = await quietVisit(context);
  await newGame(page, 'Bagh-Chal', {}, 'Analyse');
  await click(page, 'c3');
  await lists(page, 'c3');
  const other = await page.context().newPage();
  await other.goto(address);
  await lists(other, 'c3');
  assert.equal((await listed(other)).length, 1);
  await closeDialog(other);
  await click(page, 'a1', 'b2');
  await click(other, 'e5', 'd4', 'a3');
  await Promise.all([lists(page, 'c3 a1-b2'), lists(other, 'c3 e5-d4 a3')]);
  await Promise.all([page.reload(), other.reload()]);
  await Promise.all([lists(page, 'c3 a1-b2'), lists(other, 'c3 e5-d4 a3')]);
  assert.deepEqual((await listed(page)).sort(), ['Bagh-Chal | 2 moves', 'Bagh-Chal | 3 moves']);
});

test('what the first release kept in the browser opens whole', async (context) => {
  const kept = JSON.parse(readFileSync(join(DATA, 'games/browser-1.json'), 'utf8'));
  const page = await quietVisit(context);
  await page.evaluate((items) => Object.assign(localStorage, items), kept);
  await page.reload();
  await sees(page, 'body[data-mode=play] .status', 'Goats: drop a goat');
  assert.deepEqual(await movesOn(page), ['c3', 'a1-b2']);
  await sees(page, '.seat:last-child .clock', '10:04');
  await press(page, 'Undo');
  await lists(page, 'c3');
  await page.reload();
  assert.equal((await listed(page)).length, 2);
  await goBackTo(page, 'Plyforge hard');
  const [now, then] = [await savedRecord(page), JSON.parse(kept.previous).value.record];
  assert.deepEqual(now, then);
  assert.equal(now.branches?.length, 2);
});

test('a save that the browser refuses is reported, and made up for later', async (context) => {
  const page = await quietVisit(context);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...values) {
      if (document.body.dataset.room) return put.apply(this, values);
      throw new DOMException('the disk is full', 'QuotaExceededError');
    };
  });
  await paste(page, RESIGNED);
  await sees(page, '.notice', /could not save your game.*disk is full/);
  await press(page, 'Dismiss');
  await page.locator('header .unsaved').waitFor();
  await newGame(page, 'YINSH', {}, 'Analyse');
  await goBackTo(page, 'Asha');
  await page.evaluate(() => (document.body.dataset.room = 'yes'));
  await click(page, 'a3');
  await page.locator('header .unsaved').waitFor({ state: 'detached' });
  await page.reload();
  assert.equal((await listed(page)).length, 2);
});

test('edits are undone and redone one by one, also after a reload', PROGRAM_ONLY, async (context) => {
  const page = await quietVisit(context);
  await newGame(page, 'Bagh-Chal', {}, 'Analyse');
  await click(page, 'c3', 'a1', 'b2', 'd3');
  await lists(page, 'c3 a1-b2 d3');
  await reviewWith(page, () => ({ loss: 0.05 }));
  await press(page, 'Review');
  await sees(page, '.mean', '5.0%');
  await page.getByRole('button', { name: 'Delete' }).dblclick({ delay: 100 });
  await lists(page, 'c3 a1-b2');
  await page.keyboard.press('ArrowLeft');
  await page.locator('.move[aria-current]', { hasText: 'c3' }).waitFor();
  await press(page, 'Delete');
  await lists(page, '');
  await page.reload();
  await press(page, 'Undo');
  await lists(page, 'c3 a1-b2');
  await page.keyboard.press('Control+z');
  await lists(page, 'c3 a1-b2 d3');
  assert.deepEqual(
    (await savedRecord(page)).moves.map(({ review }) => review?.loss),
    [0.05, 0.05, 0.05],
  );
  await press(page, 'Redo');
  await lists(page, 'c3 a1-b2');
});

test("analysis never changes a record's names, moves or result", PROGRAM_ONLY, async (context) => {
  const page = await quietVisit(context);
  await paste(page, RESIGNED);
  await page.keyboard.press('End');
  await sees(page, '.status', 'Won by Goats (Asha): Tigers resigned.');
  assert.ok(await page.getByRole('button', { name: 'Delete' }).isDisabled());
  await click(page, 'e5', 'd4');
  await sees(page, '.branch', 'e5-d4');
  assert.deepEqual(await movesOn(page), ['c3', 'a1-b2', 'd3']);
  await reviewWith(page, () => ({}));
  const [request] = await Promise.all([page.waitForRequest('**/api/review'), press(page, 'Review')]);
  assert.deepEqual(request.postDataJSON().moves, ['c3', 'a1-b2', 'd3']);
  await page.keyboard.press('Home');
  await click(page, 'a3');
  await sees(page, '.branch', 'a3');
  await press(page, 'Make main line');
  await sees(page, '.turn .tried', 'a3');
  const record = await savedRecord(page);
  assert.deepEqual(essence(record), AS_PLAYED);
  await press(page, 'Play from here');
  await press(page, 'Play');
  await sees(page, '.seats', 'You');
  await goBackTo(page, 'Asha');
  assert.deepEqual(essence(await savedRecord(page)), AS_PLAYED);
  await press(page, 'Undo');
  await lists(page, 'c3 a3 a1-b2 d3 e5-d4');
  await paste(page, JSON.stringify(record));
  await sees(page, '.turn .tried', 'a3');
});

test('the moves as text keep the names and the result', async (context) => {
  const page = await quietVisit(context);
  for (const text of [
    RESIGNED,
    '[White "Ann Lee"]\n[Black "Зоя"]\n1.e6 2.f7 3.g8 White resigns',
    '[Game "filler"]\n[Player2 "Kim"]\n[FEN "rrgb/yrrp/kgpp"]\nred 1-0',
  ]) {
    await paste(page, text);
    const record = await savedRecord(page);
    assert.ok(record.ending?.winner && record.players?.[1].name);
    await press(page, 'Save');
    const written = await page.getByLabel('The moves as text').inputValue();
    await paste(page, written);
    assert.deepEqual(essence(await savedRecord(page)), essence(record));
  }
});

test("a file's games keep their reviews and branches, and a damaged one is stepped over", PROGRAM_ONLY, async (context) => {
  const record = (/** @type {string[]} */ ...moves) =>
    JSON.stringify({ version: 1, spec: 'baghchal', moves: moves.map((move) => ({ move })) });
  const page = await quietVisit(context);
  await paste(page, [record('c3'), record('a1'), record('b1', 'a1xc1')].join('\n'));
  await page.getByRole('dialog', { name: '3 games' }).waitFor();
  await page.keyboard.press('Escape');
  await sees(page, '.shelf', '1 of 3');
  await click(page, 'a3');
  await reviewWith(page, () => ({ fault: 'mistake', loss: 0.25 }));
  await press(page, 'Review');
  await lists(page, 'c3? a3');
  await press(page, 'Next game');
  await sees(page, '.shelf', '3 of 3');
  await sees(page, '.notice', 'Game 2 cannot be read');
  await page.reload();
  await lists(page, 'b1 a1xc1');
  await press(page, 'Previous game');
  await sees(page, '.shelf', '1 of 3');
  await lists(page, 'c3? a3');
  await newGame(page, 'YINSH', {}, 'Analyse');
  await goBackTo(page, '3 games');
  await page.locator('.entry').nth(2).click();
  await lists(page, 'b1 a1xc1');
});

test('a review that was stopped does not pass for a whole one, and can go on', PROGRAM_ONLY, async (context) => {
  const page = await quietVisit(context);
  await paste(page, RESIGNED);
  await reviewWith(page, (index) => (index === 2 ? { fault: 'mistake', loss: 0.25 } : undefined));
  await press(page, 'Review');
  await sees(page, '.summary', 'Only 1 of 3 moves reviewed');
  assert.deepEqual(await page.locator('.tally b').allTextContents(), ['–', '1+', '–', '–', '–', '–']);
  await reviewWith(page, () => ({}));
  await press(page, 'Go on');
  await page.locator('.partial').waitFor({ state: 'detached' });
  const counts = await page.locator('.tally button').allTextContents();
  assert.deepEqual(counts.slice(0, 3), ['0Inaccuracies', '1Mistake', '0Blunders']);
});

test('a double click on Resign still asks, and Undo takes back the resignation alone', async (context) => {
  const page = await quietVisit(context);
  await newGame(page, 'Bagh-Chal', PEOPLE);
  await click(page, 'c3', 'a1', 'b2');
  await lists(page, 'c3 a1-b2');
  await page.getByRole('button', { name: 'Resign' }).dblclick();
  await press(page, 'Play on');
  await resign(page);
  await sees(page, '.status.over', 'Goats resigned');
  await press(page, 'Undo');
  await sees(page, '.status', 'Goats: drop a goat');
  assert.deepEqual(await movesOn(page), ['c3', 'a1-b2']);
  await press(page, 'Undo');
  await lists(page, 'c3');
  await press(page, 'Redo');
  await lists(page, 'c3 a1-b2');
  await press(page, 'Redo');
  await sees(page, '.status.over', 'Goats resigned');
});

test('Play again and New game keep a board file', async (context) => {
  const board = readFileSync(join(DATA, '../../src/games/twistago/standard.board'), 'utf8');
  const page = await quietVisit(context);
  await press(page, 'New game');
  await press(page, 'Twistago');
  const buffer = Buffer.from(`\uFEFF${board.replaceAll('\n', '\r\n')}`, 'utf16le');
  await page.getByLabel('Board file').setInputFiles({ name: 'mine.board', mimeType: 'text/plain', buffer });
  await sees(page, 'dialog .file', 'mine.board');
  await press(page, 'Play');
  await page.locator('dialog').waitFor({ state: 'detached' });
  await resign(page);
  await page.locator('.status.over').waitFor();
  await page.reload();
  await press(page, 'Play again');
  await sees(page, '.status', 'Red: spin');
  assert.deepEqual((await savedRecord(page)).files, { 'mine.board': board });
  await newGame(page, 'Twistago');
  assert.equal((await savedRecord(page)).spec, 'twistago:board=mine.board');
});
