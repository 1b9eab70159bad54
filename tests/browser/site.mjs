// The page as static files, at the address in PLYFORGE_SITE: the program's tests, and what only a site has.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import './analyse.mjs';
import './board.mjs';
import './edit.mjs';
import './firefox.mjs';
import './games.mjs';
import './link.mjs';
import './play.mjs';
import { SITE, click, newGame, sees, visit } from './support.mjs';

assert.ok(SITE);
const address = SITE;

test('after one visit the page loads and plays offline', async (context) => {
  const page = await visit(context, address);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.context().setOffline(true);
  // A service worker's own requests would still get through.
  await page.context().route('**/*', (route) => route.abort());
  await page.goto(`${address}index.html?again`);
  await page.locator('dialog[open]').waitFor();
  await newGame(page, 'Bagh-Chal', {}, 'Analyse');
  await click(page, 'c3');
  await sees(page, '.about', /Depth \d+/);
});

test('without shared memory a search is stopped in its worker, and the page stays alive', async (context) => {
  const page = await visit(context, address);
  const { isIsolated, ticks, depths } = await page.evaluate(async (library) => {
    const { Position, Searcher } = await (await import(library)).load();
    const [searcher, position] = [new Searcher(), new Position('yinsh')];
    let count = 0;
    setInterval(() => count++, 1);
    const onProgress = (/** @type {{nodes: number}} */ { nodes }) => nodes > 100_000 && searcher.stop();
    const stopped = await searcher.search(position, { onProgress });
    // A worker that had been ended would have lost its table.
    const later = [searcher, new Searcher()].map((one) => one.search(position, { depth: stopped.depth }));
    return { isIsolated: crossOriginIsolated, ticks: count, depths: await Promise.all(later) };
  }, `${address}plyforge/index.js`);
  assert.ok(!isIsolated && ticks > 3, `${ticks}`);
  assert.ok(depths[0].nodes < depths[1].nodes, JSON.stringify(depths));
});
