// The position on show in the address: `move` counts the moves of the game, and `then` lists those of a branch.

import { lineFrom, pathTo } from './tree.js';

/** Browsers limit how often an address may change. */
const DELAY = 200;
let timer = 0;

/** @param {Story} story */
const ownLine = ({ root, end }) => (end ? [root, ...pathTo(end)] : lineFrom(root));

export const addressFields = () => new URLSearchParams(location.hash.slice(1));

/**
 * @param {Record<string, string>} game What names the game.
 * @param {Story} story
 * @param {TreeNode} node
 */
export function writeAddress(game, story, node) {
  const [path, line, before] = [pathTo(node), ownLine(story), location.hash];
  const branch = path.filter((step) => line[step.depth] !== step).map(({ word }) => word);
  const fields = new URLSearchParams({ ...game, move: `${path.length - branch.length}` });
  if (branch.length) fields.set('then', branch.join(' '));
  clearTimeout(timer);
  // An address that the user has entered in the meantime is still to be read.
  timer = window.setTimeout(() => location.hash === before && history.replaceState(null, '', `#${fields}`), DELAY);
}

/**
 * The moves that lead to an address's position.
 * @param {URLSearchParams} fields
 * @param {Story} story
 */
export function addressedMoves(fields, story) {
  const shared = ownLine(story).slice(1, Math.max(Number(fields.get('move')) || 0, 0) + 1);
  return [...shared.map(({ word }) => word), ...(fields.get('then')?.split(' ') ?? [])];
}
