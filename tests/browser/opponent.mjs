// The dial of skill levels, and "Match me".

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { SCREENS, assertFits, click, newGame, playToTheEnd, press, sees, startServer, visit } from './support.mjs';
import { resign } from './user.mjs';

const address = await startServer();

for (const [screen, options] of SCREENS) {
  test(`the dial comes first and sets the opponent, on ${screen}`, async (context) => {
    const page = await visit(context, address, options);
    await press(page, 'Bagh-Chal');
    const dial = page.getByRole('slider', { name: 'Level of Tigers' });
    await dial.fill('13');
    await sees(page, '.dial output', '13');
    assert.equal(await page.getByRole('slider').count(), 1, 'a person has no level');
    await assertFits(page);
    await newGame(page, 'Bagh-Chal');
    await sees(page, '.seats', 'Plyforge skill 13');
    await click(page, 'b1');
    await sees(page, '.moves', 'a1xc1');

    await page.reload();
    await press(page, 'New game');
    assert.equal(await dial.inputValue(), '13');
  });

  test(`match me follows the results in each game, on ${screen}`, async (context) => {
    const page = await visit(context, address, options);
    await newGame(page, 'Bagh-Chal', { Tigers: 'match' });
    await sees(page, '.seats', 'Plyforge skill 6');
    await resign(page);
    await sees(page, '.notice', 'your next game is at level 2');
    await press(page, 'Dismiss');
    await press(page, 'Undo');
    await resign(page);
    await press(page, 'Play again');
    await sees(page, '.seats', 'Plyforge skill 2');

    await newGame(page, 'YINSH');
    await sees(page, '.seats', 'Plyforge skill 6');
  });
}

test('match me rises after a win and falls after a loss', async (context) => {
  const page = await visit(context, address);
  await newGame(page, 'Annexation', { 'Columns x rows': '3x3', 'Player 2': 'match' });
  const seen = new Set();
  for (let level = 6; seen.size < 2; await press(page, 'Play again')) {
    await sees(page, '.seats', `Plyforge skill ${level}`);
    await page.locator('.status:not(.over)').waitFor();
    const result = await playToTheEnd(page);
    if (result.startsWith('Draw')) continue;
    const next = Number((await page.locator('.notice').innerText()).match(/level (\d+)/)?.[1]);
    assert.ok(result.includes('(You)') ? next > level : next < level || next === 0, `${result} ${level} ${next}`);
    seen.add(result.includes('(You)'));
    level = next;
  }
});
