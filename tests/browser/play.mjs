// Playing by mouse, touch and keyboard.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import {
  ENGINE,
  OPTIONS,
  PROGRAM_ONLY,
  click,
  loadFen,
  movesOn,
  newGame,
  playToTheEnd,
  press,
  scratch,
  sees,
  startServer,
  visit,
} from './support.mjs';

const address = await startServer();
const PEOPLE = { Goats: 'person', Tigers: 'person' };

/** @type {[string, Record<string, string>, RegExp][]} */
const GAMES = [
  ['YINSH', { Black: 'medium' }, /^Won by Black \(Plyforge medium\): three rings removed/],
  ['Bagh-Chal', { Tigers: 'hard' }, /^Won by Tigers \(Plyforge hard\): five goats taken/],
  ['Twistago', { Green: 'medium' }, /^Won by Green \(Plyforge medium\): .*Score: \d+ to -?\d+/],
  ['Filler', { 'Player 2': 'easy' }, /(the board is full|took nothing)\. Score: \d+ to \d+/],
  [
    'Annexation',
    { 'Columns x rows': '8x7', Players: '4', 'Player 3': 'person', 'Player 4': 'random' },
    /Score: \d+ to \d+ to \d+ to \d+/,
  ],
];

for (const [game, fields, ending] of GAMES) {
  test(`${game} ${Object.values(fields).join(' ')} is played to its end by clicking`, async (context) => {
    const page = await visit(context, address);
    await newGame(page, game, fields);
    assert.match(await playToTheEnd(page), ending);
    assert.equal(await page.locator('.target').count(), 0);
  });
}

test('Annexation is played to its end on each other tiling', async (context) => {
  const page = await visit(context, address);
  for (const Tiling of ['square', 'rhomb', 'floret', 'voronoi']) {
    await newGame(page, 'Annexation', { Tiling, 'Columns x rows': '6x4' });
    assert.match(await playToTheEnd(page), /Score: \d+ to \d+/);
  }
});

test('any of three overlapping YINSH rows can be removed, and then a ring', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'YINSH', {}, 'Analyse');
  await loadFen(page, 'WWWW/7/8/9/wwwwwww2W/9/10/9/8/B6/BBBB w row b');
  await click(page, 'e2', 'e2', 'a3');
  await sees(page, '.status', 'Black: move a ring');
  assert.deepEqual(await movesOn(page), ['xe2-e6', 'xa3']);
  await page.keyboard.press('Home');
  await click(page, 'e7', 'e7');
  await sees(page, '.branch', 'xe3-e7');
});

test('a Twistago turn with two spins, a beam and a rescue is made by clicking', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Twistago', {}, 'Analyse');
  await loadFen(page, '10/6gg2/6gGg1/7g2/10/3g6/3R6/1r1r6/2rr6/r9 r - r r 0');
  await click(page, 'circle a1');
  await sees(page, '.status', 'rescue a piece, or end the turn');
  await press(page, 'Take back');
  await click(page, 'circle d4', 'circle c5', 'c2', 'd5');
  await sees(page, '.status', 'Green');
  assert.deepEqual(await movesOn(page), ['d4+c5^c2@d5']);
  await page.keyboard.press('Home');
  await click(page, 'circle c3');
  await press(page, 'End turn');
  await sees(page, '.branch', 'c3');
});

test('a reload keeps the game, undo takes back a turn, and each game has its own seed', PROGRAM_ONLY, async (context) => {
  const page = await visit(context, address);
  const seeds = new Set();
  page.on('request', (request) => request.postData()?.includes('"skill"') && seeds.add(request.postDataJSON().seed));
  for (const point of ['a3', 'c3']) {
    await newGame(page, 'Bagh-Chal');
    await click(page, point);
    await page.locator('.turn').nth(1).waitFor();
  }
  assert.equal(seeds.size, 2);
  const moves = await movesOn(page);
  await page.reload();
  await sees(page, '.status', 'Goats: drop a goat');
  assert.deepEqual(await movesOn(page), moves);
  await press(page, 'Undo');
  await sees(page, '.moves', 'No moves yet');
  await press(page, 'Hint');
  await sees(page, '.status', /Hint: [a-e][1-5]/);
  assert.equal(await page.locator('.mark.best').count(), 1);
  await press(page, 'Resign');
  await press(page, 'Resign');
  await sees(page, '.status.over', 'Goats resigned');
});

test('a clock that runs out ends the game', async (context) => {
  const page = await visit(context, address);
  await page.clock.install();
  await newGame(page, 'Bagh-Chal', { ...PEOPLE, Clock: '60+1' });
  await click(page, 'c3');
  await sees(page, '.seat:first-child .clock', '1:01');
  await page.clock.fastForward(61_000);
  await sees(page, '.status.over', 'Won by Goats: Tigers ran out of time.');
});

test('moves are made from the keyboard alone, and an illegal one is explained', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Bagh-Chal', PEOPLE);
  for (const key of ['b', 'ArrowUp', 'ArrowUp', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await sees(page, '.status', 'Tigers: move a tiger');
  await page.keyboard.press('m');
  await page.keyboard.type('a1-a3\n');
  await sees(page, '.notice', 'no goat to jump over');
  await page.getByLabel('Type a move').fill('');
  await page.keyboard.type('A1B2\n');
  await sees(page, '.status', 'Goats: drop a goat');
  assert.deepEqual(await movesOn(page), ['c3', 'a1-b2']);
});

test('at phone width the board fits, a tap moves, and a flip is animated', async (context) => {
  const page = await visit(context, address, {
    viewport: { width: 360, height: 700 },
    hasTouch: true,
    reducedMotion: 'no-preference',
  });
  await newGame(page, 'YINSH', {}, 'Analyse');
  await loadFen(page, 'WWWW/7/8/9/3Wb5/9/10/9/8/B6/BBBB w move w');
  await page.evaluate(() => {
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, timing) {
      document.body.dataset.animated += JSON.stringify(frames);
      return animate.call(this, frames, timing);
    };
  });
  for (const point of ['e4', 'e6']) await page.locator(`.target[aria-label^="${point}:"]`).tap();
  await page.locator('body[data-animated*="scaleX"]').waitFor();
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
});

test('when the engine is killed, the page says so and the game goes on', PROGRAM_ONLY, async (context) => {
  const file = join(scratch, 'engine.pid');
  const page = await visit(
    context,
    await startServer(`cmd=sh arg=-c 'arg=echo $$ > "${file}"; exec "${ENGINE}"' ${OPTIONS}`),
  );
  const engine = () => Number(readFileSync(file, 'utf8'));
  await newGame(page, 'YINSH', { Black: 'max', 'Full strength thinks': '1000' });
  const first = engine();
  await Promise.all([page.waitForRequest('**/api/search'), click(page, 'f6')]);
  process.kill(first, 'SIGKILL');
  await sees(page, '.notice', /The engine ended with signal: 9.*restarted/);
  await sees(page, '.status', 'White: place a ring');
  assert.notEqual(engine(), first);
  const moves = await movesOn(page);
  assert.match(
    execFileSync(ENGINE, { input: `position startpos moves ${moves.join(' ')}\nquery turn\n` }).toString(),
    /^response 1/,
  );
  assert.equal(moves.length, 2);
});
