// A game in an address.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { click, press, sees, startServer, visit } from './support.mjs';
import { RESIGNED, lists, paste } from './user.mjs';

const address = await startServer();

test('a link carries a game with its names, result and branch, and the move on show', async (context) => {
  const page = await visit(context, address, { permissions: ['clipboard-read', 'clipboard-write'] });
  await paste(page, RESIGNED);
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await sees(page, '.moves [aria-current]', 'c3');
  await click(page, 'e5', 'd4');
  await sees(page, '.branch [aria-current]', 'e5-d4');
  await press(page, 'Save');
  await page.getByRole('button', { name: 'Copy a link' }).click();
  await page.locator('dialog').waitFor({ state: 'detached' });
  const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(link.search, '', 'the secret stays here');

  const other = await visit(context, address + link.hash);
  await sees(other, '.branch [aria-current]', 'e5-d4');
  await lists(other, 'c3 a1-b2 e5-d4 d3');
  await sees(other, '.seats', 'Bimal');
  await other.waitForURL(/#id=[\w-]+&move=1&then=e5-d4$/);

  await other.evaluate((hash) => (location.hash = hash), link.hash.slice(0, -9));
  await other.getByText('The link is cut short or damaged').waitFor();
  await lists(other, 'c3 a1-b2 e5-d4 d3');
});
