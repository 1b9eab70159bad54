// The main path in Firefox, through WebDriver BiDi. Playwright drives only a Firefox of its own making.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { launch } from '../../tools/gui/puppeteer.js';
import { OPTIONS, PATIENCE, TOOLS, findProgram, nextClick, scratch, startServer } from './support.mjs';

/** Red is a blunder on this board. */
const GAME = '[Game "filler"]\n[Player1 "Зоя"]\n[FEN "rrgb/yrrp/kgpp"]\nred resigns\n';
const file = join(scratch, 'firefox.pgn');
writeFileSync(file, GAME);
const address = await startServer();

describe('in Firefox', () => {
  /** @type {import('../../tools/gui/puppeteer.js').Browser} */
  let firefox;
  /** @type {import('../../tools/gui/puppeteer.js').Page} */
  let page;
  /** @type {unknown[]} */
  const faults = [];

  before(async () => {
    firefox = await launch({
      browser: 'firefox',
      executablePath: process.env.FIREFOX ?? findProgram('firefox-esr') ?? findProgram('firefox'),
      defaultViewport: { width: 1280, height: 800 },
      extraPrefsFirefox: { 'ui.prefersReducedMotion': 1 },
      timeout: PATIENCE,
    });
    page = await firefox.newPage();
    page.setDefaultTimeout(PATIENCE);
    page.on('pageerror', (error) => faults.push(error));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  });

  after(async () => {
    await firefox?.close();
    assert.deepEqual(faults, []);
  });

  /**
   * Waits for a visible element with this text, and gives its middle.
   * @param {string} selector
   */
  async function sees(selector, text = '') {
    const find = (/** @type {string} */ wanted, /** @type {string} */ words) => {
      const found = [...document.querySelectorAll(wanted)].find(
        (element) => element.checkVisibility() && new RegExp(words).test(element.textContent ?? ''),
      );
      found?.scrollIntoView({ block: 'nearest' });
      const box = found?.getBoundingClientRect();
      return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    const middle = await page.waitForFunction(find, { polling: 20 }, selector, text).catch((cause) => {
      throw new Error(`there is no ${selector} with '${text}'`, { cause });
    });
    return /** @type {{x: number, y: number}} */ (await middle.jsonValue());
  }

  /** @param {string} selector */
  async function click(selector, text = '') {
    const { x, y } = await sees(selector, text);
    await page.mouse.click(x, y);
  }

  /** @param {string} name */
  const press = async (name) =>
    click(`${(await page.$('dialog[open]')) ? 'dialog ' : ''}button:enabled`, `^${name}$`);

  /**
   * @param {string} game
   * @param {string} start
   */
  async function newGame(game, start) {
    if (!(await page.$('dialog[open]'))) await press('New game');
    await press(game);
    await sees(`dialog .board[aria-label="${game} board"]`);
    await press(start);
    await page.waitForSelector('dialog', { hidden: true });
  }

  const moves = () => page.$$eval('.moves .turn .move', (all) => all.map((move) => move.textContent));

  test('a game is played to its end, and outlasts a reload', async () => {
    await page.goto(address);
    await sees('dialog');
    await newGame('Filler', 'Play');
    for (;;) {
      const next = await (await page.waitForFunction(nextClick, { polling: 20 }, 0)).jsonValue();
      if (typeof next !== 'object') break;
      await page.mouse.click(next.x, next.y);
    }
    const played = await moves();
    assert.ok(played.length >= 4);
    await page.reload();
    await sees('.status.over', 'Score: \\d+ to \\d+');
    assert.deepEqual(await moves(), played);
  });

  test('a position is analysed, and a piece is dragged', async () => {
    await newGame('Bagh-Chal', 'Analyse');
    await click('.target[aria-label^="c3:"]');
    await click('.target[aria-label^="a1:"]');
    const to = await sees('.target[aria-label^="b2:"]');
    await page.keyboard.press('Escape');
    const from = await sees('.target[aria-label^="a1:"]');
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 3 });
    await page.mouse.up();
    await sees('.moves', 'a1-b2');
    await sees('.about', 'Depth \\d+');
    await sees('.mark.best');
    assert.deepEqual(await moves(), ['c3', 'a1-b2']);
  });

  test('a position is edited', async () => {
    await newGame('Bagh-Chal', 'Set up a position');
    await click('.target[aria-label="b3"]');
    await page.keyboard.type('ggg');
    await page.waitForFunction(() => document.querySelector('textarea')?.value.includes('/1GGG1/'));
    await press('Analyse position');
    await sees('body[data-mode=analyse] .note', 'Goats to drop: 17');
  });

  test('a file is opened and reviewed', async () => {
    await press('Open');
    await (await page.waitForSelector('input[type=file]'))?.uploadFile(file);
    await sees('.seats', 'Зоя');
    await press('Review');
    await click('.move.blunder', 'red');
    await sees('.mark.better');
  });

  test("a review's own file is shown", async () => {
    const report = join(scratch, 'firefox.html');
    execFileSync(TOOLS, ['analyze', file, '--movetime', '3000', '--html', report, '--engine', OPTIONS]);
    await page.goto(pathToFileURL(report).href);
    await sees('.seats', 'Зоя');
    await page.keyboard.press('End');
    await sees('.status', 'Player 2 resigned');
    await sees('.move.blunder', 'red');
    await sees('.mark.better');
  });
});
