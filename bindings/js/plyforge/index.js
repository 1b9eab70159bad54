// The package's door. index.d.ts describes what lies behind it.

import { compile, Core } from './core.js';
import { engineOn } from './engine.js';
import { positionOn } from './position.js';
import { searcherOn } from './searcher.js';

export { PlyforgeError } from './errors.js';

/** @param {Parameters<typeof compile>[0]} [source] */
async function open(source) {
  const module = await compile(source);
  const core = new Core(module);
  const games = core.call({ call: 'games' });
  return { games, Position: positionOn(core), Searcher: searcherOn(core, module), Engine: engineOn(module) };
}

/** @type {ReturnType<typeof open> | undefined} */
let loading;

/** @param {Parameters<typeof compile>[0]} [source] */
export function load(source) {
  if (source) return open(source);
  return (loading ??= open().catch((error) => {
    loading = undefined;
    throw error;
  }));
}
