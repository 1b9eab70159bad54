// The work of `build`: compiles a crate, and lays out the package and the site.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';

const HERE = import.meta.dirname;
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:; img-src 'self' data:; " +
  "base-uri 'none'; form-action 'none'";
/** The deepest search needs more stack than the usual mebibyte. */
const FLAGS = '["-Ctarget-feature=+simd128", "-Clink-arg=-zstack-size=8388608"]';

/** @param {string} message */
function fail(message) {
  console.error(`error: ${message}`);
  return process.exit(1);
}

/** @param {string[]} words */
function cargo(...words) {
  const manifest = ['--manifest-path', join(process.argv[3], 'Cargo.toml')];
  // Flags from the environment would take the place of ours.
  const env = { ...process.env, RUSTFLAGS: undefined, CARGO_ENCODED_RUSTFLAGS: undefined };
  const { status, stdout } = spawnSync('cargo', [...words, ...manifest], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  if (status !== 0) fail(`cargo ${words[0]} has failed`);
  return `${stdout}`.trim().split('\n').map((line) => JSON.parse(line));
}

/** @returns {string} The module's path. */
function compile() {
  const messages = cargo(
    ...['rustc', '--release', '--lib', '--crate-type', 'cdylib', '--target', 'wasm32-unknown-unknown'],
    ...['--features', 'plyforge-bindings/javascript', '--message-format', 'json-render-diagnostics'],
    ...['--config', `target.wasm32-unknown-unknown.rustflags=${FLAGS}`, '--config', 'profile.release.strip=true'],
  );
  return messages.flatMap(({ filenames = [] }) => filenames).findLast((name) => name.endsWith('.wasm'));
}

/** @param {string} folder */
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => statSync(join(folder, name)).isFile());

/**
 * @param {string} path
 * @param {(text: string) => string} change
 */
const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

const [library, site] = ['package', 'site'].map((name) => resolve(process.argv[2], name));
for (const [folder, mark] of [
  [library, 'plyforge.wasm'],
  [site, 'plyforge/plyforge.wasm'],
]) {
  if (existsSync(folder) && readdirSync(folder).length && !existsSync(join(folder, mark)))
    fail(`${folder} holds files that are not from an earlier build; move them, or choose another folder`);
}

const [{ targets, name: crate, version, description, license }] = cargo('read-manifest');
const name = targets.some((/** @type {{name: string}} */ target) => target.name === 'plyforge') ? 'plyforge' : crate;
const wasm = compile();
for (const folder of [library, join(site, 'plyforge')]) {
  cpSync(wasm, join(folder, 'plyforge.wasm'));
  cpSync(join(HERE, 'plyforge'), folder, { recursive: true });
  cpSync(join(HERE, '../../LICENSE'), join(folder, 'LICENSE'));
}
const manifest = {
  ...{ name, version, description: description ?? undefined, license: license ?? undefined },
  ...{ type: 'module', types: 'index.d.ts', engines: { node: '>=20.19' } },
  exports: { '.': { types: './index.d.ts', default: './index.js' }, './plyforge.wasm': './plyforge.wasm' },
};
writeFileSync(join(library, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);

// The site is the program's page, with other answers to its calls.
const page = [join(HERE, '../../tools/gui/page'), join(HERE, 'site')];
for (const folder of page) cpSync(folder, site, { recursive: true });
for (const types of ['types.d.ts', 'plyforge/index.d.ts']) rmSync(join(site, types));
const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
rewrite(join(site, 'index.html'), (text) => text.replace('<title>', `${policy}\n  <title>`));

const ours = [...page.flatMap(filesIn), ...filesIn(join(site, 'plyforge')).map((file) => join('plyforge', file))];
const files = [...new Set(ours)].filter((file) => /(?<!^offline)\.(js|css|html|svg|wasm)$/.test(file)).sort();
const hash = files.reduce((sum, file) => sum.update(readFileSync(join(site, file))), createHash('sha256'));
const build = { version: hash.digest('hex').slice(0, 16), files: files.map((file) => file.replaceAll(sep, '/')) };
rewrite(join(site, 'offline.js'), (text) => text.replace(/^const BUILD = .*/m, `const BUILD = ${JSON.stringify(build)};`));
console.log(`the package is in ${library}, and the page in ${site}`);
