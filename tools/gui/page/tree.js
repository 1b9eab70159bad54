// The moves of a game and its branches.

let nodes = 0;

/** @returns {TreeNode} */
export function newRoot() {
  return { id: nodes++, word: '', seat: -1, depth: 0, turn: 0, parent: null, children: [], notes: {} };
}

/**
 * The child with this move. A new one is not yet among its parent's children, so a move that fails leaves no trace.
 * @param {TreeNode} parent
 * @param {string} word
 * @param {number} seat
 * @returns {TreeNode}
 */
export function sprout(parent, word, seat) {
  const [depth, turn] = [parent.depth + 1, parent.turn + Number(seat !== parent.seat)];
  return parent.children.find((child) => child.word === word) ?? { ...newRoot(), word, seat, parent, depth, turn };
}

/**
 * Makes a sprout the last branch of its parent, unless the move is there by now.
 * @param {TreeNode} parent
 * @param {TreeNode} node
 */
export function attach(parent, node) {
  const known = parent.children.find((child) => child.word === node.word);
  if (known) return known;
  parent.children.push(node);
  [node.parent, parent.actor] = [parent, node.seat];
  return node;
}

/**
 * The child with this move, which is added as the last branch if it is new.
 * @param {TreeNode} parent
 * @param {string} word
 * @param {number} seat
 */
export const childOf = (parent, word, seat) => attach(parent, sprout(parent, word, seat));

/**
 * A node and all below it, each before its children.
 * @param {TreeNode} top
 */
export function allFrom(top) {
  const [all, waiting] = [/** @type {TreeNode[]} */ ([]), [top]];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    all.push(node);
    waiting.push(...node.children.toReversed());
  }
  return all;
}

/**
 * The moves from the start up to a node.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [];
  for (let step = node; step.parent; step = step.parent) path.push(step);
  return path.reverse();
}

/** @param {TreeNode} node */
export const wordsTo = (node) => pathTo(node).map((step) => step.word);

/**
 * A node and all that continues its line.
 * @param {TreeNode} node
 */
export function lineFrom(node) {
  const line = [node];
  for (let next = node.children[0]; next; next = next.children[0]) line.push(next);
  return line;
}

/** @param {TreeNode} node */
export const endOf = (node) => lineFrom(node).at(-1) ?? node;

/**
 * The line that is listed and reviewed, with its start. What was only tried beyond a game's end is no part of it.
 * @param {Story} story
 */
export const mainLine = ({ root, end, isDiverted }) => (end && !isDiverted ? [root, ...pathTo(end)] : lineFrom(root));

/**
 * Whether the players themselves reached a position.
 * @param {Story} story
 * @param {TreeNode} node
 */
export const isPlayed = ({ root, end }, node) => Boolean(end && (node === root || pathTo(end).includes(node)));

/**
 * The node that a list of moves leads to, as far as the tree has them.
 * @param {TreeNode} root
 * @param {string[]} words
 */
export function follow(root, words) {
  let node = root;
  for (const word of words) {
    const next = node.children.find((child) => child.word === word);
    if (!next) break;
    node = next;
  }
  return node;
}

/**
 * The first move of the branch that a node lies on. The main line has none.
 * @param {TreeNode} node
 */
export const branchOf = (node) => pathTo(node).findLast((step) => step.parent?.children[0] !== step);

/**
 * Only the order of the lines changes, never what was played.
 * @param {Story} story
 * @param {TreeNode} node
 */
export function makeMainLine(story, node) {
  story.isDiverted = Boolean(story.end) && !isPlayed(story, node);
  for (const step of pathTo(story.end && !story.isDiverted ? story.end : node)) {
    remove(step);
    step.parent?.children.unshift(step);
  }
}

/** @param {TreeNode} node */
export function remove(node) {
  if (node.parent) node.parent.children = node.parent.children.filter((child) => child !== node);
}
