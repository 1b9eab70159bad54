// The board on each screen, under a finger, and what it shows.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import {
  DATA,
  PROGRAM_ONLY,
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

/** @import {Page} from '../../tools/gui/playwright.js' */

const address = await startServer();
const [UPRIGHT, SIDEWAYS, DESK] = [
  { width: 360, height: 640 },
  { width: 720, height: 360 },
  { width: 1280, height: 800 },
];
const PHONE = { viewport: UPRIGHT, hasTouch: true, isMobile: true };
const LONG_TURN = '10/6gg2/6gGg1/7g2/10/3g6/3R6/1r1r6/2rr6/r9 r - r r 0';
/** @type {Record<string, Record<string, string>>} */
const PEOPLE = {
  YINSH: { Black: 'person' },
  'Bagh-Chal': { Tigers: 'person' },
  Twistago: { Green: 'person' },
  Filler: { 'Player 2': 'person' },
};

/**
 * @param {Page} page
 * @param {string} game
 * @param {string} fen
 */
async function setUp(page, game, fen) {
  await newGame(page, game, {}, 'Analyse');
  await page.getByLabel('Engine analysis').uncheck();
  await loadFen(page, fen);
  await page.evaluate(() => scrollTo(0, 0));
}

/**
 * @param {Page} page
 * @param {string} selector
 */
async function boxOf(page, selector) {
  const box = await page.locator(selector).first().boundingBox();
  assert.ok(box, selector);
  return box;
}

/**
 * @param {Page} page
 * @param {string[]} selectors
 */
async function assertOnScreen(page, ...selectors) {
  const screen = /** @type {typeof DESK} */ (page.viewportSize());
  for (const selector of selectors) {
    const { x, y, width, height } = await boxOf(page, selector);
    const fits = x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
    assert.ok(fits, `${selector} is at ${[x, y, width, height]} on ${screen.width}x${screen.height}`);
  }
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= screen.width);
}

/**
 * The brightness of each pixel that the screen shows in a box, from 0 to 255.
 * @param {Page} page
 * @param {{x: number, y: number, width: number, height: number}} clip
 */
async function brightnessIn(page, clip) {
  const measure = async (/** @type {number[]} */ bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(99, 99).getContext('2d'));
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    const at = (/** @type {number} */ index) => 0.21 * data[index] + 0.72 * data[index + 1] + 0.07 * data[index + 2];
    return Array.from({ length: data.length / 4 }, (_, pixel) => at(4 * pixel));
  };
  return page.evaluate(measure, [...(await page.screenshot({ clip }))]);
}

test('a touch scroll that starts on the board plays nothing, and a tap does', async (context) => {
  const page = await visit(context, address, { ...PHONE, viewport: { width: 360, height: 560 } });
  const finger = await page.context().newCDPSession(page);
  for (const [game, people] of Object.entries(PEOPLE)) {
    await newGame(page, game, people);
    const target = page.locator('.target[role]').last();
    await target.waitFor();
    const { x, y, width, height } = await boxOf(page, '.target[role] >> nth=-1');
    const prompt = await page.locator('.status p').innerText();
    const at = (/** @type {number} */ rise) => [{ x: x + width / 2, y: y + height / 2 - rise }];
    await finger.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
    for (const rise of [20, 40, 50, 50])
      await finger.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(rise) });
    await page.waitForFunction(() => scrollY > 0);
    // A finger that lifts at rest does not fling the page on.
    await setTimeout(150);
    await finger.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    assert.deepEqual([await movesOn(page), await page.locator('.status p').innerText()], [[], prompt], game);
    await target.tap();
    await page.locator('.status p').filter({ hasNotText: prompt }).waitFor();
    await page.evaluate(() => scrollTo(0, 0));
  }
});

test('on each screen the board and the prompt fit, and the board stays still as texts wrap', async (context) => {
  const page = await visit(context, address, { hasTouch: true });
  /** @param {string[]} selectors */
  const boardsWith = async (...selectors) => {
    const boards = [];
    for (const screen of [UPRIGHT, SIDEWAYS, DESK]) {
      await page.setViewportSize(screen);
      await page.evaluate(() => scrollTo(0, 0));
      await assertOnScreen(page, '.surface .board', '.status', ...selectors);
      boards.push(await boxOf(page, '.surface .board'));
    }
    return boards;
  };
  await setUp(page, 'Twistago', LONG_TURN);
  const boards = await boardsWith();
  assert.ok(boards.every(({ width }) => width > 310));
  await click(page, 'circle d4', 'circle c5', 'c2');
  await sees(page, '.status', 'rescue a piece, or end the turn');
  assert.deepEqual(await boardsWith('.status .primary'), boards);
  await click(page, 'd5');
  await sees(page, '.status', 'Green');
  await page.evaluate(() => document.querySelector('.details')?.append(' and more'.repeat(12)));
  assert.deepEqual(await boardsWith(), boards);
  /** @type {[string, Record<string, string>][]} */
  const games = [
    ['YINSH', {}],
    ['Bagh-Chal', {}],
    ['Filler', {}],
    ['Annexation', { 'Columns x rows': '6x20' }],
    ['Twistago', { Players: '4', Clock: '60+1' }],
  ];
  for (const [game, fields] of games) {
    await newGame(page, game, fields);
    await page.locator('.target').first().waitFor();
    await boardsWith('.seat:last-child', '.commands');
  }
  for (const size of ['320x568', '568x320', '768x1024', '844x390', '1024x600']) {
    const [width, height] = size.split('x').map(Number);
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, 0));
    await assertOnScreen(page, '.surface .board', '.status', '.commands :last-child:is(button)');
  }
  await page.setViewportSize(SIDEWAYS);
  await press(page, 'Games');
  await page.locator('.kept').first().waitFor();
  await assertOnScreen(page, 'dialog');
});

test("Twistago's beam and rescue targets stand out on a phone", async (context) => {
  const page = await visit(context, address, PHONE);
  await setUp(page, 'Twistago', LONG_TURN);
  await click(page, 'circle d4', 'circle c5');
  for (const place of ['c2', 'd5']) {
    const { x, y, width } = await boxOf(page, `.target[aria-label^="${place}:"]`);
    const clip = { x: x - 6, y: y - 6, width: width + 12, height: width + 12 };
    const marked = await brightnessIn(page, clip);
    await page.locator('.signs').evaluate((signs) => (signs.style.display = 'none'));
    const changed = (await brightnessIn(page, clip)).filter((plain, pixel) => marked[pixel] - plain > 80);
    assert.ok(changed.length > 120, `${place} has ${changed.length} pixels that are much brighter`);
    await click(page, place);
  }
});

for (const action of /** @type {const} */ (['click', 'tap'])) {
  test(`a ${action} on a YINSH run of six or seven shows the five, and a second removes them`, async (context) => {
    const page = await visit(context, address, action === 'tap' ? PHONE : {});
    const choose = (/** @type {string} */ place) => page.locator(`.target[aria-label^="${place}:"]`)[action]();
    const crossed = async () => {
      const centres = await page.locator('.signs .cross').evaluateAll((crosses) =>
        crosses.map((cross) => /** @type {SVGGElement} */ (cross).getBBox()).map(({ y, height }) => y + height / 2),
      );
      // On the e line, e1 lies at 450, and each next point 100 higher.
      return centres.map((y) => Math.round((550 - y) / 100)).join('');
    };
    /** @type {[string, Record<string, string>, string][]} */
    const runs = [
      ['wwwwww3W', { e1: '12345', e6: '23456' }, 'xe2-e6'],
      ['wwwwwww2W', { e7: '34567', e1: '12345', e2: '23456' }, 'xe2-e6'],
    ];
    for (const [run, rows, move] of runs) {
      await setUp(page, 'YINSH', `WWWW/7/8/9/${run}/9/10/9/8/B6/BBBB w row b`);
      for (const [place, five] of Object.entries(rows)) {
        await choose(place);
        await sees(page, '.status', 'crossed row');
        assert.deepEqual([await crossed(), await movesOn(page)], [five, []]);
      }
      await choose(Object.keys(rows).at(-1) ?? '');
      await sees(page, '.status', 'remove one of your rings');
      assert.deepEqual(await movesOn(page), [move]);
    }
  });
}

test("the rules follow the game's settings", PROGRAM_ONLY, async (context) => {
  const page = await visit(context, address);
  const rules = async () => {
    await press(page, 'How to play');
    const text = await page.locator('dialog').innerText();
    await press(page, 'Close');
    return text;
  };
  /** @type {[string, Record<string, string>, RegExp, RegExp][]} */
  const cases = [
    ['YINSH', { 'Rows to win': '1' }, /first side to make a row wins/, /(two|three) rings/],
    ['YINSH', { 'Rows to win': '2' }, /take off two rings wins/, /three rings/],
    ['YINSH', { 'Rows to win': '3' }, /take off three rings wins/, /two rings/],
    ['Filler', { Players: '3' }, /9 such moves in a row/, /more than half/],
    ['Twistago', {}, /This board, and some of these rules, are a reconstruction/, /^$/],
  ];
  for (const [game, fields, said, unsaid] of cases) {
    await newGame(page, game, fields);
    const text = await rules();
    assert.match(text, said);
    assert.doesNotMatch(text, unsaid);
  }
  const [standard, own] = [join(DATA, '../../src/games/twistago/standard.board'), join(scratch, 'own.board')];
  writeFileSync(own, readFileSync(standard, 'utf8').replace('rescue d5 ', 'rescue '));
  await press(page, 'New game');
  await Promise.all([page.waitForResponse('**/api/stage'), page.getByLabel('Board file').setInputFiles(own)]);
  await press(page, 'Play');
  await sees(page, '.note', /^Cores in the hole: 0\.$/);
  assert.doesNotMatch(await rules(), /This board/);
});

test("in light mode, White's part of the bar differs from the page and has an edge", async (context) => {
  const page = await visit(context, address, { colorScheme: 'light' });
  await newGame(page, 'YINSH', {}, 'Analyse');
  await page.locator('.gauge:not(.unknown)').waitFor();
  const { x, y, height } = await boxOf(page, '.gauge');
  const across = await brightnessIn(page, { x: Math.round(x) - 5, y: y + height - 20, width: 12, height: 1 });
  assert.ok(across[11] - across[0] > 25 && across[0] - Math.min(...across) > 80, `${across}`);
});
