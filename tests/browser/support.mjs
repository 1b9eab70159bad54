// Starts the debug build's server and Chromium, and does what a user does on the page.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';

import { chromium } from '../../tools/gui/playwright.js';

/** @import {Page} from '../../tools/gui/playwright.js' */

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const PROGRAMS = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug');
export const [TOOLS, ENGINE] = [join(PROGRAMS, 'plyforge-tools'), join(PROGRAMS, 'plyforge')];
export const CONNECT_FOUR = join(PROGRAMS, 'examples/connect4');
export const DATA = join(ROOT, 'tests/data');
export const OPTIONS = "option.Hash=4 'option.TablePath=<empty>'";
/** In milliseconds. Only a failing test waits this long, even on a busy machine. */
export const PATIENCE = 90_000;
export const scratch = mkdtempSync(join(tmpdir(), 'plyforge-browser-'));

const FOLDERS = (process.env.PATH ?? '').split(delimiter);
/** @param {string} name */
export const findProgram = (name) => FOLDERS.map((folder) => join(folder, name)).find(existsSync);

export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? findProgram('chromium') });
/** @typedef {import('node:child_process').ChildProcess & {address?: string}} Server */
/** @type {Server[]} */
const servers = [];

after(async () => {
  await browser.close();
  for (const server of servers) server.kill();
  rmSync(scratch, { recursive: true });
});

/** A home of the tests' own, so that they leave the user's secret alone. */
export const homeAt = (/** @type {string} */ folder) => ({ HOME: folder, XDG_DATA_HOME: join(folder, 'data') });

/** The address of the page as static files, if that is what is tested. */
export const SITE = process.env.PLYFORGE_SITE;
/** For a test that gives the program arguments, or comes between it and the page. */
export const PROGRAM_ONLY = { skip: Boolean(SITE) };

/** @param {string[]} more */
export const startServer = async (engine = OPTIONS, ...more) =>
  SITE ?? launchServer(['--port', '0', '--no-open', '--engine', engine, ...more]);

/** @param {string} address */
export async function stopServer(address) {
  const server = servers.findLast((other) => other.address === address);
  assert.ok(server?.kill());
  await once(/** @type {Server} */ (server), 'exit');
}

/**
 * Starts a stopped server again, on its port.
 * @param {string} address
 * @param {string[]} more
 */
export const resumeServer = (address, engine = OPTIONS, ...more) =>
  launchServer(['--port', new URL(address).port, '--no-open', '--engine', engine, ...more]);

/**
 * @param {string[]} words
 * @param {Record<string, string>} variables
 */
export async function launchServer(words, variables = {}, program = TOOLS) {
  const env = { ...process.env, ...homeAt(scratch), ...variables };
  const server = spawn(program, ['gui', ...words], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  servers.push(server);
  const failed = once(server, 'exit').then(() => ['the server ended']);
  const [address] = await Promise.race([once(createInterface(server.stdout), 'line'), failed]);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/\?secret=[0-9a-f]{32}$/);
  Object.assign(server, { address });
  return /** @type {string} */ (address);
}

/** @type {[string, Parameters<typeof browser.newContext>[0]][]} */
export const SCREENS = [
  ['a desktop', {}],
  ['a phone', { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true }],
];

/**
 * Neither the page nor a dialog is wider than the screen.
 * @param {Page} page
 */
export async function assertFits(page) {
  const excess = (/** @type {Element[]} */ all) => all.map((element) => element.scrollWidth - element.clientWidth);
  assert.ok((await page.locator('html, dialog[open]').evaluateAll(excess)).every((pixels) => pixels <= 0));
}

/** @param {number} seed */
function seedThePage(seed) {
  crypto.getRandomValues = (array) => Object.assign(array, [(seed = (seed * 48271) % 2147483647)]);
}

/**
 * A fresh profile, in which any error of the page's script fails the test.
 * @param {import('node:test').TestContext} test
 * @param {string} address
 * @param {Parameters<typeof browser.newContext>[0]} options
 */
export async function visit(test, address, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    // The browser itself logs each call to a server that a test has stopped, and the blob that stops a worker.
    const isExpected = message.text().includes('net::ERR_CONNECTION_') || message.location().url.startsWith('blob:');
    if (message.type() === 'error' && !isExpected) faults.push(message.text());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(seedThePage, 7);
  await page.goto(address);
  await page.locator('.board').first().waitFor();
  return page;
}

/**
 * Presses a button, in the dialog if one is open.
 * @param {Page} page
 * @param {string} name
 */
export async function press(page, name) {
  const dialog = page.locator('dialog[open]');
  await ((await dialog.count()) ? dialog : page).getByRole('button', { name, exact: true }).click();
}

/**
 * Fills in the dialog for a new game, which a first visit opens by itself.
 * @param {Page} page
 * @param {string} game
 * @param {Record<string, string>} fields Values by label.
 */
export async function newGame(page, game, fields = {}, start = 'Play') {
  if (!(await page.locator('dialog[open]').count())) await press(page, 'New game');
  await press(page, game);
  for (const [label, value] of Object.entries(fields)) {
    const control = page.locator('dialog').getByLabel(label, { exact: true });
    await (label === 'Columns x rows' ? control.fill(value) : control.selectOption(value));
  }
  await press(page, start);
  await page.locator('dialog').waitFor({ state: 'detached' });
}

/**
 * @param {Page} page
 * @param {string} fen
 */
export async function loadFen(page, fen) {
  await page.getByLabel('FEN').fill(fen);
  const board = await page.locator('.board').first().elementHandle();
  await press(page, 'Load');
  await page.waitForFunction((old) => !old?.isConnected, board);
  await page.locator('.moves .empty').waitFor();
}

/**
 * @param {Page} page
 * @param {string[]} places
 */
export async function click(page, ...places) {
  for (const place of places) await page.locator(`.target[aria-label^="${place}:"]`).click();
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

/** @param {Page} page */
export const movesOn = (page) => page.locator('.moves .turn .move').allTextContents();

/**
 * Where to click next: on a place that the prompt asks for, or on a button that ends the turn.
 * @param {number} choice
 */
export function nextClick(choice) {
  if (document.querySelector('.status.over')) return 'over';
  const prompt = document.querySelector('.status p')?.textContent ?? '';
  const isAsked = (/** @type {Element} */ target) =>
    prompt.includes(target.getAttribute('aria-label')?.split(': ')[1] ?? '');
  const choices = [
    ...[...document.querySelectorAll('.target[role]')].filter(isAsked),
    ...document.querySelectorAll('.status .primary'),
  ];
  const box = choices[choice % choices.length]?.getBoundingClientRect();
  return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * Makes seeded moves with the mouse until the game is over, and gives the page's statement of why.
 * @param {Page} page
 */
export async function playToTheEnd(page) {
  for (let choice = 1; ; choice = (choice * 48271) % 2147483647) {
    const next = await (await page.waitForFunction(nextClick, choice, { polling: 5 })).jsonValue();
    if (typeof next !== 'object') return page.locator('.status p').innerText();
    await page.mouse.click(next.x, next.y);
  }
}
