// What a user does with their games: opening, saving, and finding them in the list.

import { readFileSync } from 'node:fs';

import { press } from './support.mjs';

/** @import {Page} from '../../tools/gui/playwright.js' */

export const PEOPLE = { Goats: 'person', Tigers: 'person' };
export const RESIGNED = '[Game "baghchal"]\n[Goats "Asha"]\n[Tigers "Bimal"]\nc3 a1-b2 d3 resigns\n';

/** @param {Page} page */
export async function closeDialog(page) {
  if (await page.locator('dialog[open]').count()) await press(page, 'Close');
  await page.locator('dialog').waitFor({ state: 'detached' });
}

/**
 * @param {Page} page
 * @param {string} text
 */
export async function paste(page, text) {
  await closeDialog(page);
  await press(page, 'Open');
  await page.getByLabel('Text of a game').fill(text);
  await press(page, 'Open text');
  await page.getByLabel('Text of a game').waitFor({ state: 'detached' });
}

/**
 * @param {Page} page
 * @returns {Promise<GameRecord>}
 */
export async function savedRecord(page) {
  await press(page, 'Save');
  const saving = page.getByRole('button', { name: 'Save with branches and analysis' });
  const [download] = await Promise.all([page.waitForEvent('download'), saving.click()]);
  return JSON.parse(readFileSync(await download.path(), 'utf8'));
}

/**
 * Opens the list, and gives its rows without their dates.
 * @param {Page} page
 */
export async function listed(page) {
  await press(page, 'Games');
  await page.getByRole('dialog', { name: 'Your games' }).waitFor();
  const rows = await page.locator('.kept > :first-child').allInnerTexts();
  return rows.map((row) => row.replace('\n', ' | ').replace(/ · [^·]*$/, ''));
}

/**
 * @param {Page} page
 * @param {string | RegExp} text Of a row in the list.
 */
export async function goBackTo(page, text) {
  if (!(await page.locator('dialog[open]').count())) await press(page, 'Games');
  await page.locator('.kept > :first-child').filter({ hasText: text }).click();
  await page.getByRole('dialog', { name: 'Your games' }).waitFor({ state: 'detached' });
}

/**
 * Waits until the list of moves holds just these, with its branches in the order of the list.
 * @param {Page} page
 * @param {string} moves
 */
export const lists = (page, moves) =>
  page.waitForFunction(
    (wanted) =>
      [...document.querySelectorAll('.moves :is(.turn, .branch) .move')].map((move) => move.textContent).join(' ') ===
      wanted,
    moves,
  );

/** @param {Page} page */
export async function resign(page) {
  await press(page, 'Resign');
  await press(page, 'Resign');
}

/**
 * Answers each review in the engine's place, from the last move back.
 * @param {Page} page
 * @param {(index: number) => Partial<Judgement> | undefined} judge Without a judgement, the answer ends there.
 */
export const reviewWith = (page, judge) =>
  page.route('**/api/review', (route) => {
    const lines = [];
    for (let index = route.request().postDataJSON().moves.length - 1; index >= 0 && judge(index); index--) {
      const judgement = { best: ['e3'], before: { cp: 0 }, after: { cp: 0 }, loss: 0, fault: null, ...judge(index) };
      lines.push({ news: { index, judgement } });
    }
    return route.fulfill({ body: [...lines, { result: null }].map((line) => `${JSON.stringify(line)}\n`).join('') });
  });
