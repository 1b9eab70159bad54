// The file that `analyze --html` writes.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { OPTIONS, scratch, sees, startServer, TOOLS, visit } from './support.mjs';

/** @import {Page} from '../../tools/gui/playwright.js' */

const FILLER = 'Game: filler\nFEN: rrgb/yrrp/kgpp 1 0\n';

/**
 * Writes the review of some games, and gives its path with the verdicts on the first.
 * @param {string} name
 * @param {string} text
 */
function reviewOf(name, text, nodes = 3000) {
  const [games, path] = [join(scratch, `${name}.txt`), join(scratch, `${name}.html`)];
  writeFileSync(games, text);
  const words = ['analyze', games, '--nodes', `${nodes}`, '--json', '--html', path, '--engine', OPTIONS];
  const lines = execFileSync(TOOLS, words, { encoding: 'utf8' }).split('\n');
  return { games, path, address: pathToFileURL(path).href, moves: JSON.parse(lines[0]).moves };
}

/**
 * The pieces in a fixed order, what lies over them, and the scores.
 * @param {Page} page
 */
const drawing = (page) =>
  page.evaluate(() => {
    const pieces = document.querySelector('.board .pieces');
    const markup = (/** @type {Element | null | undefined} */ parent) =>
      [...(parent?.children ?? [])].map((child) => new XMLSerializer().serializeToString(child));
    return {
      pieces: markup(pieces).sort(),
      overlay: markup(pieces?.nextElementSibling?.nextElementSibling),
      scores: [...document.querySelectorAll('.seat .score')].map((score) => score.textContent),
    };
  });

test('the link to the better move shows that move', async (context) => {
  const { address, moves } = reviewOf('blunder', `${FILLER}red`);
  const better = moves[0].best[0];
  const page = await visit(context, address, { offline: true });
  await page.locator('.remark .move').click();
  await sees(page, '.status', `1. ${better}`);
  assert.equal(await page.locator('.move[aria-current]').innerText(), better);

  const played = await visit(context, reviewOf('better', FILLER + better).address);
  await played.keyboard.press('End');
  assert.deepEqual(await drawing(page), await drawing(played));
  await page.locator('.move.blunder').click();
  await sees(page, '.status', '1. red');
  assert.notDeepEqual(await drawing(page), await drawing(played));
});

for (const spec of ['annexation:players=3', 'twistago', 'yinsh:rows=1']) {
  test(`a saved review of ${spec} draws what the page draws`, async (context) => {
    const out = join(scratch, `match-${spec.replace(/\W/g, '')}`);
    const players = ['--engine', 'name=A', '--engine', 'name=B', '--each', OPTIONS, '--nodes', '20'];
    execFileSync(TOOLS, ['match', '--game', spec, ...players, '--games', '1', '--out', out], { stdio: 'ignore' });
    const record = readFileSync(join(out, 'games.jsonl'), 'utf8').split('\n')[0];
    const { games, address, moves } = reviewOf('drawn', record, 10);
    const [saved, live] = [await visit(context, address), await visit(context, await startServer(OPTIONS, games))];
    for (const index of [moves.length - 1, 0, 16, 15]) {
      for (const page of [saved, live]) {
        await page.locator('.turn .move').nth(index).click();
        await page.locator('.turn .move').nth(index).and(page.locator('[aria-current]')).waitFor();
      }
      assert.deepEqual(await drawing(saved), await drawing(live));
    }
  });
}

test('a review that was cut short shows its whole games, each on its own board', async (context) => {
  const record = (/** @type {string} */ spec, /** @type {string} */ move) =>
    JSON.stringify({ version: 1, spec, moves: [{ move }] });
  const games = [record('baghchal', 'c3'), record('yinsh', 'e5'), record('yinsh', 'f6'), record('baghchal', 'b1')];
  const { path, address } = reviewOf('cut', games.join('\n'), 10);
  const whole = readFileSync(path, 'utf8');
  writeFileSync(path, whole.slice(0, whole.lastIndexOf('"frames"')));
  const page = await visit(context, address);
  assert.equal(await page.locator('select option').count(), 3);
  await page.locator('select').selectOption('2');
  await sees(page, 'h1', 'YINSH');
  await sees(page, '.turn .move', 'f6');
});
