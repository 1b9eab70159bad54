// Stepping through a game, by buttons and by keys.

import { button, html } from './dom.js';
import { branchOf } from './tree.js';

/**
 * The first move of the next branch beside the one that a node starts or lies on.
 * @param {TreeNode} node
 * @param {number} offset
 */
function sibling(node, offset) {
  const fork = (node.parent?.children.length ?? 0) > 1 ? node : branchOf(node);
  const choices = fork?.parent?.children ?? [];
  return fork && choices.at((choices.indexOf(fork) + offset) % choices.length);
}

/**
 * Whether a key is meant for a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export function isForOthers(event) {
  const isInField = event.target instanceof Element && event.target.closest('input, select, textarea, dialog') !== null;
  return isInField || event.ctrlKey || event.metaKey || event.altKey;
}

export class Navigation {
  /**
   * @param {() => {line: TreeNode[], node: TreeNode} | undefined} where The line on show with its start, and the
   *   position that is on show or about to be.
   * @param {(node: TreeNode) => void} go
   */
  constructor(where, go) {
    /** @type {Record<string, ((line: TreeNode[], node: TreeNode) => TreeNode | undefined) | undefined>} */
    const ways = {
      Home: (line) => line[0],
      ArrowLeft: (line, node) => line[node.depth - 1],
      ArrowRight: (line, node) => line[node.depth + 1],
      End: (line) => line.at(-1),
      ArrowUp: (_, node) => sibling(node, -1),
      ArrowDown: (_, node) => sibling(node, 1),
    };
    const step = (/** @type {string} */ key) => {
      const place = where();
      const target = place && ways[key]?.(place.line, place.node);
      if (target) go(target);
      return target;
    };
    this.buttons = [
      button('To the start', () => step('Home'), { icon: 'first', class: 'bare' }),
      button('Previous move', () => step('ArrowLeft'), { icon: 'previous', class: 'bare' }),
      button('Next move', () => step('ArrowRight'), { icon: 'next', class: 'bare' }),
      button('To the end', () => step('End'), { icon: 'last', class: 'bare' }),
    ];
    this.element = html('div', { class: 'navigation' }, ...this.buttons);
    addEventListener('keydown', (event) => {
      if (!isForOthers(event) && step(event.key)) event.preventDefault();
    });
  }

  /**
   * @param {TreeNode[]} line
   * @param {TreeNode} node
   */
  render(line, node) {
    // A disabled button would drop the keyboard's focus.
    for (const [index, control] of this.buttons.entries()) {
      control.setAttribute('aria-disabled', String(node === (index < 2 ? line[0] : line.at(-1))));
    }
  }
}
