// Runs in a project that has installed the packages. .ci/bindings makes it, and names the rest in the environment.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { load, PlyforgeError } from 'plyforge';

const { Position, Searcher, Engine, games } = await load();
const { PLYFORGE_ROOT: ROOT, PLYFORGE_GAMES: GAMES } = process.env;

for (const [name, player] of [['plyforge'], ['ataxx', 'examples/ataxx.player']]) {
  test(`whole games of ${name} equal the program's`, async () => {
    const library = await (await import(name)).load();
    for (const game of readFileSync(`${GAMES}/${name}.tsv`, 'utf8').trim().split('\n')) {
      const [spec, nodes, moves] = game.split('\t');
      const position = new library.Position(spec);
      const searcher = new library.Searcher({ player: player && readFileSync(`${ROOT}/${player}`) });
      while (position.result === null) position.play((await searcher.search(position, { nodes: +nodes })).bestMove);
      assert.equal(position.history.join(' '), moves, spec);
    }
  });
}

test('a build with one game is under a megabyte, gzipped', () => {
  assert.ok(gzipSync(readFileSync(new URL(import.meta.resolve('ataxx/plyforge.wasm')))).length < 1e6);
});

test('a position is copied and taken back, and takes its files', () => {
  const position = new Position('baghchal', { moves: ['c3'] });
  const copy = position.copy();
  copy.play('a1-b2 d3');
  copy.undo();
  assert.deepEqual([copy.history, copy.turn, position.turn, position.result], [['c3', 'a1-b2'], 1, 2, null]);
  assert.deepEqual(new Position('baghchal', { fen: position.fen }).moves, position.moves);
  const files = { mine: readFileSync(`${ROOT}/src/games/twistago/standard.board`, 'utf8') };
  assert.equal(new Position('twistago:board=mine', { files }).copy().fen, new Position('twistago').fen);
  assert.equal(new Position().spec, games[0]);
});

test('each refusal has a kind and a cause, and changes nothing', async () => {
  const [position, searcher] = [new Position('baghchal'), new Searcher()];
  const ended = new Position('baghchal', { fen: 'TGT1G/GGGG1/G1G1G/TGG1G/TGGG1 g 4 1 1', moves: ['d5'] });
  for (const [kind, message, call] of [
    ['UnknownGame', /yinsh/, () => new Position('chess')],
    ['Spec', /missing/, () => new Position('twistago:board=missing')],
    ['Fen', /FEN/, () => new Position('yinsh', { fen: 'nonsense' })],
    ['IllegalMove', /c3/, () => position.play('c3 c3')],
    ['GameOver', /over/, () => searcher.search(ended, { nodes: 1 })],
    ['Option', /heroic/, () => searcher.configure({ lines: 3, level: 'heroic' })],
    ['Option', /player/, () => new Searcher({ player: new Uint8Array(9) })],
    ['Resources', /threads/, () => new Searcher({ threads: 2 }).search(position, { nodes: 1 })],
    ['Resources', /memory/, () => new Searcher({ hash: 100_000 }).search(position, { nodes: 1 })],
    ['Usage', /among/, () => searcher.search(position, { nodes: 1, among: [] })],
    ['Usage', /limit/, () => searcher.search(position)],
    ['Usage', /movetime/, () => searcher.search(position, { movetime: 5 })],
    ['Usage', /nodes/, () => searcher.search(position, { nodes: NaN })],
  ])
    await assert.rejects(async () => call(), { name: 'PlyforgeError', kind, message });
  assert.deepEqual([position.history, ended.result, ended.winner], [[], 'p1win', 1]);
  assert.equal((await searcher.search(position, { nodes: 1 })).lines.length, 1);
});

test('a skill level needs no limit, and searches more as it rises', async () => {
  const nodes = async (skillLevel) => (await new Searcher({ skillLevel }).search(new Position('baghchal'))).nodes;
  assert.ok(10 * (await nodes(0)) < (await nodes(19)));
  assert.throws(() => new Searcher({ skillLevel: 21 }), { kind: 'Option', message: /Skill Level/ });
});

test('a panic is an error, after which everything goes on', async () => {
  const trial = await (await import('trial')).load();
  const [position, searcher] = [new trial.Position('brittle', { fen: '14 0' }), new trial.Searcher()];
  assert.throws(() => position.play('x1 x1'), { kind: 'Rules', message: /unlucky/ });
  await assert.rejects(searcher.search(position, { nodes: 100 }), { kind: 'Rules', message: /unlucky/ });
  position.play('x2 x2');
  assert.equal((await searcher.search(position, { nodes: 10_000 })).bestMove, 'x1');
});

test('a search is stopped by a signal, by its searcher, and by a listener that throws', async () => {
  const [position, searcher] = [new Position('yinsh'), new Searcher({ lines: 3 })];
  for (const signal of [AbortSignal.abort(), AbortSignal.timeout(100)])
    assert.equal((await searcher.search(position, { signal })).lines.length, 3);
  const onProgress = ({ depth }) => depth === 3 && searcher.stop();
  const both = await Promise.all([1, 2].map(() => searcher.search(position, { onProgress })));
  assert.ok(both[0].depth >= 3 && position.moves.includes(both[1].bestMove));
  await assert.rejects(searcher.search(position, { onProgress: () => assert.fail('enough') }), /enough/);
});

test('searchers that are dropped share a few workers, and each starts afresh', async () => {
  const position = new Position('baghchal');
  const [first, before] = [await new Searcher().search(position, { depth: 5 }), process.memoryUsage.rss()];
  for (let count = 0; count < 30; count++)
    assert.equal((await new Searcher().search(position, { depth: 5 })).nodes, first.nodes);
  assert.ok(process.memoryUsage.rss() - before < 700e6);
});

test('the protocol is spoken and stopped, and reads its files', async () => {
  const engine = new Engine({ files: { mine: readFileSync(`${ROOT}/src/games/baghchal/baghchal.player`) } });
  engine.execute('setoption name Game value baghchal');
  assert.deepEqual(await engine.execute('setoption name EvalFile value mine'), []);
  const replies = await engine.execute('go infinite', (line) => /depth 3 /.test(line) && engine.execute('stop'));
  assert.match(replies.at(-1), /^bestmove [a-e]\d$/);
  engine.close();
  await assert.rejects(engine.execute('isready'), PlyforgeError);
});

for (const page of ['javascript', 'own-packages']) {
  test(`the code of ${page}.md runs, ends, and has the right types`, () => {
    const blocks = [...readFileSync(`${ROOT}/docs/${page}.md`, 'utf8').matchAll(/```js\n(.*?)```/gs)];
    assert.ok(blocks.length);
    writeFileSync(`${page}.mjs`, blocks.map((block) => block[1]).join('\n'));
    execFileSync(process.execPath, [`${page}.mjs`]);
    const strict = '--noEmit --strict --allowJs --checkJs --module nodenext --target es2023'.split(' ');
    execFileSync(`${ROOT}/tools/gui/node_modules/.bin/tsc`, [...strict, `${page}.mjs`], { stdio: 'inherit' });
  });
}
