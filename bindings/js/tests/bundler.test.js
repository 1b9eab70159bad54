// A page that Vite has bundled finds the worker and the module. It runs where package.test.js does.

import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';

import { build, createServer, preview } from 'vite';

const { chromium } = await import(`${process.env.PLYFORGE_ROOT}/tools/gui/playwright.js`);

test('a page searches, both bundled and from the development server', async (context) => {
  const script = `
    import { load } from 'plyforge';
    const { Position, Searcher } = await load();
    document.title = (await new Searcher().search(new Position('baghchal'), { nodes: 500 })).bestMove;`;
  writeFileSync('index.html', `<!doctype html><script type="module">${script}</script>`);
  await build({ logLevel: 'error' });
  const address = { host: '127.0.0.1', port: 0 };
  const development = await createServer({ server: address, optimizeDeps: { exclude: ['plyforge'] } });
  const servers = [await preview({ preview: address }), await development.listen()];
  const executablePath = process.env.CHROMIUM ?? `${execSync('command -v chromium')}`.trim();
  const browser = await chromium.launch({ executablePath });
  context.after(() => Promise.all([browser, ...servers].map((one) => one.close())));
  for (const server of servers) {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForFunction('document.title', undefined, { timeout: 90_000 });
    assert.match(await page.title(), /^[a-e][1-5]$/);
  }
});
