// Nobody loses by what they did not do, and the page says what is so.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  click,
  loadFen,
  movesOn,
  newGame,
  playToTheEnd,
  press,
  resumeServer,
  sees,
  startServer,
  stopServer,
  visit,
} from './support.mjs';
import { PEOPLE, closeDialog, lists, paste, resign, savedRecord } from './user.mjs';

/** @import {Page} from '../../tools/gui/playwright.js' */

const address = await startServer();
const THREE = { 'Columns x rows': '6x5', Players: '3', 'Player 2': 'person', 'Player 3': 'person' };

/**
 * A game in which the tigers' clock of ten minutes runs.
 * @param {import('node:test').TestContext} context
 * @param {string} server
 */
async function timedGame(context, server) {
  const page = await visit(context, server);
  await page.clock.install();
  await newGame(page, 'Bagh-Chal', { ...PEOPLE, Clock: '600+5' });
  await click(page, 'c3');
  await page.locator('.clock.running').waitFor();
  return page;
}

/**
 * @param {Page} page
 * @param {object} result What every search answers.
 */
const answerWith = (page, result) =>
  page.route('**/api/search', (route) => route.fulfill({ body: `${JSON.stringify(result)}\n` }));

test('the clock stands while the server is down, and the game goes on when it is back', async (context) => {
  const server = await startServer();
  const page = await timedGame(context, server);
  await stopServer(server);
  await page.clock.fastForward(700_000);
  await sees(page, '.status.wrong', 'not running');
  await page.clock.fastForward(700_000);
  await resumeServer(server);
  await sees(page, '.status', 'Tigers: move');
  await sees(page, '.clock.running', /^(10:00|9:)/);
  await click(page, 'a1', 'b2');
  await lists(page, 'c3 a1-b2');
});

test("an engine's move that a stopped server cut short is made when it is back", async (context) => {
  const server = await startServer();
  const page = await visit(context, server);
  await newGame(page, 'Bagh-Chal', { Tigers: 'easy' });
  await page.route('**/api/search', (route) => stopServer(server).then(() => route.continue()), { times: 1 });
  await click(page, 'c3');
  await sees(page, '.status.wrong', 'not running');
  await resumeServer(server);
  await sees(page, '.status', 'Goats: drop a goat');
  assert.equal((await movesOn(page)).length, 2);
});

test('the clock stands behind a dialog, and in a second tab', async (context) => {
  const page = await timedGame(context, address);
  await press(page, 'How to play');
  await page.clock.fastForward(700_000);
  await closeDialog(page);
  await sees(page, '.clock.running', /^(10:00|9:)/);
  const other = await page.context().newPage();
  await other.goto(address);
  await sees(other, '.status', 'Tigers: move');
  assert.equal(await other.locator('.clock.running').count(), 0);
});

test('an engine keeps a reserve, and is not charged for the way to it and back', async (context) => {
  const page = await visit(context, address);
  await page.clock.install();
  await newGame(page, 'Bagh-Chal', { Tigers: 'easy', Clock: '60+1' });
  let told = 0;
  await page.route('**/api/search', async (route) => {
    told = route.request().postDataJSON().clocks[1];
    const { result } = await (await route.fetch()).json();
    assert.ok(result.milliseconds >= result.analysis.milliseconds);
    await page.clock.fastForward(120_000);
    await route.fulfill({ body: `${JSON.stringify({ result: { ...result, milliseconds: 11_000 } })}\n` });
  });
  await click(page, 'c3');
  await page.locator('.turn').nth(1).waitFor();
  assert.deepEqual([told, await page.locator('.clock').nth(1).textContent()], [58_000, '0:50']);
  await answerWith(page, { result: { word: 'e5-d4', milliseconds: 51_000 } });
  await page.locator('.target[role]').first().click();
  await sees(page, '.status.over', 'Tigers ran out of time');
});

test('with three seats the others play on after a fallen flag, and the last one left wins', async (context) => {
  const page = await visit(context, address);
  await page.clock.install();
  await newGame(page, 'Annexation', { ...THREE, Clock: '600+5' });
  await page.locator('.target[role]').first().click();
  await page.locator('.clock.running').waitFor();
  await page.clock.fastForward(601_000);
  await sees(page, '.seat.out', /Player 2.*ran out of time/);
  await sees(page, '.status', 'Player 3: ');
  await page.reload();
  await resign(page);
  await sees(page, '.status.over', 'Won by Player 1: Player 3 resigned.');
  await press(page, 'Undo');
  await sees(page, '.status', 'Player 3: ');
  await press(page, 'Undo');
  await sees(page, '.status', 'Player 2: choose');
  assert.equal((await movesOn(page)).length, 1);
});

test('a seat that resigned does not win, however far ahead it is', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Annexation', { ...THREE, Tiling: 'square' });
  await press(page, 'Analyse');
  await loadFen(page, 'bbbbgg/rbbbgg/rrpkgg/rrrrgg/rrrrrr 1 0');
  await press(page, 'Play from here');
  await press(page, 'Play');
  await page.locator('body[data-mode=play]').waitFor();
  // Only two cells are free.
  assert.deepEqual(await page.locator('.seat .score').allTextContents(), ['13', '8', '7']);
  await resign(page);
  await page.locator('.seat.out').waitFor();
  const text = await playToTheEnd(page);
  assert.match(text, /^(Won by Player [23]|Draw): .*only those who stayed count/);
  const record = await savedRecord(page);
  assert.deepEqual(record.departures, [{ seat: 1, after: 0, cause: 'resignation', reason: 'resigned' }]);
  await paste(page, JSON.stringify(record));
  await page.keyboard.press('End');
  await sees(page, '.status.over', text);
});

test('a hint after the first step of a move goes on from that step', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Twistago', {}, 'Analyse');
  await loadFen(page, '10/6gg2/6gGg1/7g2/10/3g6/3R6/1r1r6/2rr6/r9 r - r r 0');
  await press(page, 'Play from here');
  await press(page, 'Play');
  await page.locator('body[data-mode=play]').waitFor();
  await click(page, 'circle a1');
  await press(page, 'Hint');
  await sees(page, '.status', /Hint: (a1@|end the turn)/);
  await press(page, 'Take back');
  assert.doesNotMatch(await page.locator('.status p').innerText(), /Hint/);
});

test('an engine that keeps failing is not shown as thinking, and can be tried again', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Bagh-Chal', { Tigers: 'easy' });
  await answerWith(page, { error: 'the engine ended with status 1' });
  await click(page, 'c3');
  await sees(page, '.status.wrong', 'The engine ended with status 1.');
  await press(page, 'Dismiss');
  await page.unroute('**/api/search');
  await press(page, 'Try again');
  await sees(page, '.status', 'Goats: drop a goat');
});

test("the winner's score comes first, and a typed move's error goes with the next move", async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Filler', {}, 'Analyse');
  await loadFen(page, 'bbbb/bbbb/rgbb 1 0');
  await page.getByLabel('Type a move').fill('blue');
  await page.keyboard.press('Enter');
  await sees(page, '.notice', 'holds blue');
  await page.locator('.target[role][aria-label^=green]').click();
  await sees(page, '.status.over', /Won by Player 2.*Score: 10 to 2\./);
  assert.equal(await page.locator('.notice').innerText(), '');
});

test("with four seats the bar and the graph show each seat's share, and a draw is a quarter", async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Annexation', { Players: '4', 'Columns x rows': '8x7' }, 'Analyse');
  await page.getByLabel('Engine analysis').uncheck();
  for (const turn of [0, 1]) {
    await page.locator('.target[role]').first().click();
    await page.locator('.turn').nth(turn).waitFor();
  }
  const record = await savedRecord(page);
  const scores = [{ cp: -70, shares: [400, 300, 200, 100] }, { exact: 'draw' }];
  const moves = record.moves.map(({ move }, index) => ({ move, score: scores[index] }));
  await paste(page, JSON.stringify({ ...record, moves, opening: {} }));
  const parts = () => page.locator('.gauge div').evaluateAll((all) => all.map(({ style }) => style.flexGrow).join());
  await page.keyboard.press('ArrowRight');
  await page.locator('.gauge[title$="Player 1 40%, Player 2 30%, Player 3 20%, Player 4 10%"]').waitFor();
  assert.equal(await parts(), '0.4,0.3,0.2,0.1');
  await page.keyboard.press('ArrowRight');
  await page.locator('.gauge[title$="25%"]').waitFor();
  assert.equal(await parts(), '0.25,0.25,0.25,0.25');
  const curves = await page.locator('.graph .curve').evaluateAll((all) => all.map((path) => path.getAttribute('d')));
  assert.deepEqual(
    curves,
    ['56.6', '65.2', '73.8', '82.4'].map((y) => `M180.0 ${y}L355.0 69.5`),
  );
});
