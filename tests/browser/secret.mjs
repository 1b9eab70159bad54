// The secret in the address: who has it, and what it outlasts.

import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

import {
  DATA,
  OPTIONS,
  browser,
  click,
  homeAt,
  launchServer,
  newGame,
  press,
  resumeServer,
  scratch,
  sees,
  startServer,
  stopServer,
  visit,
} from './support.mjs';

const FILE = join(DATA, 'games/boardspace.sgf');
const WORDS = ['--port', '0', '--engine', OPTIONS];
const secretOf = (/** @type {string} */ address) => new URL(address).searchParams.get('secret') ?? '';

test('a page without the secret says what to do, and the printed address mends it', async (context) => {
  const [address, page] = [await startServer(OPTIONS, FILE), await browser.newPage()];
  context.after(() => page.close());
  const { origin } = new URL(address);
  for (const wrong of [origin, `${origin}/?secret=Зоя`]) {
    await page.goto(wrong);
    await sees(page, '[role=alert]', 'Open the whole address that plyforge-tools gui has printed.');
    assert.equal(await page.locator('.board').count(), 0);
  }
  for (const right of [address, origin]) {
    await page.goto(right);
    await sees(page, '.seats', 'Зоя');
  }
  assert.deepEqual(await page.context().cookies(), []);
});

test("every tab and browser gets the command line's file, and a reload does not open it again", async (context) => {
  const address = await startServer(OPTIONS, FILE);
  const [first, stranger] = [await visit(context, address), await visit(context, address)];
  for (const page of [first, stranger]) await sees(page, '.seats', 'Зоя');
  await newGame(first, 'Bagh-Chal', {}, 'Analyse');
  await click(first, 'c3');
  await sees(first, '.moves', 'c3');
  await first.reload();
  await click(first, 'a1', 'b2');
  await sees(first, '.moves', 'a1-b2');
  const second = await first.context().newPage();
  await second.goto(address);
  await sees(second, '.seats', 'Зоя');
  await press(second, 'Games');
  await sees(second, '.kept', 'Bagh-Chal');
  assert.equal(await second.locator('.kept').filter({ hasText: 'Зоя' }).count(), 1);
});

test('an open page goes on after a restart', async (context) => {
  const address = await startServer();
  const page = await visit(context, address);
  await newGame(page, 'Bagh-Chal', { Goats: 'person', Tigers: 'person' });
  await sees(page, '.status', 'drop a goat');
  await stopServer(address);
  assert.equal(await resumeServer(address), address);
  await click(page, 'c3');
  await sees(page, '.status', 'move a tiger');
});

test("the secret is the user's own, and is replaced once it is damaged or others can read it", async () => {
  const home = mkdtempSync(join(scratch, 'home-'));
  const start = async () => secretOf(await launchServer([...WORDS, '--no-open'], homeAt(home)));
  const [first, twin] = await Promise.all([start(), start()]);
  assert.equal(first, twin);
  assert.notEqual(first, secretOf(await startServer()));
  const data = process.platform === 'darwin' ? 'Library/Application Support' : 'data';
  const file = join(home, data, 'plyforge/gui-secret');
  assert.equal(statSync(file).mode & 0o777, 0o600);
  chmodSync(file, 0o644);
  assert.notEqual(await start(), first);
  writeFileSync(file, '');
  assert.equal(await start(), readFileSync(file, 'utf8').trim());
  assert.equal(statSync(file).mode & 0o777, 0o600);
});

test('the browser is started without the secret on its command line', async (context) => {
  const home = mkdtempSync(join(scratch, 'home-'));
  const heard = join(home, 'heard');
  const script = '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/part" && mv "$HOME/part" "$HOME/heard"\n';
  for (const opener of ['xdg-open', 'open']) writeFileSync(join(home, opener), script, { mode: 0o700 });
  const address = await launchServer([...WORDS, FILE], { ...homeAt(home), PATH: `${home}:${process.env.PATH}` });
  while (!existsSync(heard)) await setTimeout(10);
  const signpost = readFileSync(heard, 'utf8').trim();
  assert.ok(!signpost.includes(secretOf(address)), signpost);
  assert.equal(statSync(signpost).mode & 0o777, 0o600);
  await sees(await visit(context, pathToFileURL(signpost).href), '.seats', 'Зоя');
  assert.ok(!existsSync(signpost));
});
