// What the server refuses.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';

import { DATA, startServer } from './support.mjs';

const { host, origin, port, searchParams } = new URL(await startServer());
const authorization = `Bearer ${searchParams.get('secret')}`;
const BOARD = join(DATA, '../../src/games/twistago/standard.board');

/**
 * @param {string} path
 * @param {Record<string, string>} headers
 * @param {string} [body]
 */
async function ask(path, headers, body) {
  const sent = request({
    host: '127.0.0.1',
    port,
    path,
    headers: { authorization, ...headers },
    method: body === undefined ? 'GET' : 'POST',
    agent: false,
  });
  const [response] = await once(sent.end(body), 'response');
  return { status: response.statusCode, body: await text(response) };
}

/**
 * @param {string} name
 * @param {object} fields
 */
const call = async (name, fields) => JSON.parse((await ask(`/api/${name}`, { origin }, JSON.stringify(fields))).body);

test('only its own Host and Origin are answered', async () => {
  assert.equal((await ask('/', { host })).status, 200);
  assert.equal(
    (await ask('/api/welcome', { host: `localhost:${port}`, origin: `http://localhost:${port}` }, '{}')).status,
    200,
  );
  for (const other of [`other.test:${port}`, `127.0.0.1.other.test:${port}`, '127.0.0.1:1', 'localhost']) {
    assert.equal((await ask('/', { host: other })).status, 403, other);
    assert.equal((await ask('/api/welcome', { host: other, origin: `http://${other}` }, '{}')).status, 403, other);
    assert.equal((await ask('/api/welcome', { origin: `http://${other}` }, '{}')).status, 403, other);
  }
  assert.equal((await ask('/api/welcome', { origin: 'null' }, '{}')).status, 403);
  assert.equal((await ask('/api/welcome', {}, '{}')).status, 403);
});

test('no call is answered without the whole secret', async () => {
  for (const wrong of ['', 'Bearer ', authorization.slice(0, -1), `${authorization}0`, `Bearer ${'0'.repeat(32)}`]) {
    for (const name of ['welcome', 'search']) {
      assert.equal((await ask(`/api/${name}`, { origin, authorization: wrong }, '{}')).status, 401, wrong);
    }
  }
  assert.equal((await ask('/api/welcome', { authorization: '' })).status, 405);
});

test('it serves the files of the page, and no other', async () => {
  for (const name of readdirSync(join(DATA, '../../tools/gui/page')).filter((file) => !file.endsWith('.d.ts'))) {
    assert.equal((await ask(`/${name}`, {})).status, 200, name);
  }
  for (const path of ['/Cargo.toml', '/../mod.rs', '/%2e%2e/mod.rs'])
    assert.equal((await ask(path, {})).status, 404, path);
});

test('a board comes with the request, and never from a path', async () => {
  const search = { level: 'easy', movetime: 1000 };
  assert.match((await call('search', { ...search, spec: `twistago:board=${BOARD}` })).error, /lacks the text/);
  const name = 'no such file\nquit';
  const { result } = await call('search', {
    ...search,
    spec: `twistago:board=${name}`,
    files: { [name]: readFileSync(BOARD, 'utf8') },
  });
  assert.match(result.word, /^[a-j]\d/);
});

test('no text of a request becomes a command for the engine', async () => {
  const search = { spec: 'baghchal', movetime: 10 };
  assert.match((await call('search', { ...search, level: 'easy\nquit' })).error, /level must be one of/);
  assert.match((await call('search', { ...search, moves: ['c3\nquit'] })).error, /move 1/);
  assert.ok((await call('search', { ...search, spec: 'filler:size=4\nx\n4' })).result.word);
});

test('a request past the limit is refused before it is sent', async () => {
  const { status, body } = await ask('/api/open', { origin, 'content-length': `${65 << 20}` }, '{}');
  assert.deepEqual([status, body], [413, 'a request may be at most 64 MiB\n']);
});
