// The moves of a game and its branches.

let nodes = 0;

/** @returns {TreeNode} */
export function newRoot() {
  return { id: nodes++, word: '', seat: -1, depth: 0, turn: 0, parent: null, children: [], notes: {} };
}

/**
 * The child with this move, which is added as the last branch if it is new.
 * @param {TreeNode} parent
 * @param {string} word
 * @param {number} seat
 */
export function childOf(parent, word, seat) {
  let child = parent.children.find((other) => other.word === word);
  if (!child) {
    const turn = parent.turn + Number(seat !== parent.seat);
    child = { ...newRoot(), word, seat, parent, depth: parent.depth + 1, turn };
    parent.children.push(child);
    parent.actor = seat;
  }
  return child;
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

/** @param {TreeNode} node */
export function makeMainLine(node) {
  for (const step of pathTo(node)) {
    remove(step);
    step.parent?.children.unshift(step);
  }
}

/** @param {TreeNode} node */
export function remove(node) {
  if (node.parent) node.parent.children = node.parent.children.filter((child) => child !== node);
}
