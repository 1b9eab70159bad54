// The move list: the game in a column for each seat, with its branches and a review's remarks between the rows.

import { button, capitalised, fill, html } from './dom.js';
import { FAULTS } from './score.js';
import { dot } from './seats.js';
import { lineFrom, mainLine, pathTo } from './tree.js';

export class MoveList {
  element = html('div', { class: 'moves', role: 'group', 'aria-label': 'Moves' });
  /** @type {Map<TreeNode, HTMLElement>} */
  #buttons = new Map();
  /** The players' own moves, where others are listed in their place. @type {Set<TreeNode> | undefined} */
  #played;

  /**
   * @param {(node: TreeNode) => void} go
   * @param {(node: TreeNode) => void} showBetter Goes to the line that was better than a node's move.
   * @param {(node: TreeNode) => void} showReason Plays out the line that shows what is wrong with it.
   */
  constructor(go, showBetter, showReason) {
    this.go = go;
    this.showBetter = showBetter;
    this.showReason = showReason;
  }

  /**
   * @param {Story} story
   * @param {TreeNode} current
   * @param {Stage} stage
   * @param {boolean} annotated Whether branches and remarks are shown.
   */
  render(story, current, stage, annotated) {
    const [line, { end, isDiverted }] = [mainLine(story).slice(1), story];
    this.#played = end && isDiverted ? new Set(pathTo(end)) : undefined;
    const seats = stage.sides.length;
    const columns = seats === 3 ? 3 : 2;
    /** @type {HTMLElement[]} */
    const cells = [];
    /** @type {HTMLElement[]} */
    let asides = [];
    this.#buttons.clear();
    for (const node of line) {
      if (node.seat !== node.parent?.seat) {
        const parts = [
          html('span', { class: 'number' }, `${node.turn}`),
          seats > 2 && dot(stage, node.seat),
          html('div'),
        ];
        cells.push(
          ...asides,
          html('div', { class: 'turn', style: { 'grid-column': `${(node.seat % columns) + 1}` } }, ...parts),
        );
        asides = [];
      }
      cells.at(-1)?.lastElementChild?.append(this.#move(node, annotated));
      if (annotated) asides.push(...this.#remark(node), ...this.#branches(node));
    }
    this.element.style.setProperty('--columns', `${columns}`);
    if (annotated) asides.push(...(line.at(-1) ?? story.root).children.map((first) => this.#branch(first)));
    if (end && isDiverted) {
      const link = button('Go to the game’s end', () => this.go(end), { class: 'link' });
      cells.unshift(html('div', { class: 'aside diverted' }, 'Moves in italics were not played. ', link));
    }
    const rows = [...cells, ...asides];
    fill(this.element, rows.length ? rows : [html('p', { class: 'empty' }, 'No moves yet')]);
    this.#reveal(this.#buttons.get(current));
  }

  /** @param {HTMLElement | undefined} element Only the list scrolls, never the page. */
  #reveal(element) {
    element?.setAttribute('aria-current', 'true');
    const [list, top] = [this.element, element?.offsetTop ?? 0];
    if (top < list.scrollTop + 30 || top > list.scrollTop + list.clientHeight - 60)
      list.scrollTop = top - list.clientHeight / 2;
  }

  /**
   * @param {TreeNode} node
   * @param {boolean} annotated
   */
  #move(node, annotated) {
    const fault = annotated ? node.notes.review?.fault : null;
    const tried = this.#played && !this.#played.has(node) ? ' tried' : '';
    const attributes = { class: `move ${fault ?? ''}${tried}`, tabindex: -1, onclick: () => this.go(node) };
    const element = html('button', attributes, node.word, fault && FAULTS[fault].sign);
    this.#buttons.set(node, element);
    return element;
  }

  /** @param {TreeNode} node */
  #remark(node) {
    const review = node.notes.review;
    if (!review?.fault) return [];
    const better = html('button', { class: 'move', onclick: () => this.showBetter(node) }, review.best[0]);
    const { points, loss } = review;
    const lead = points ? `${points} ${points === 1 ? 'point' : 'points'}` : `${(loss * 100).toFixed(1)}%`;
    const verdict = html('b', { class: review.fault }, `${capitalised(review.fault)}.`);
    const attributes = { class: 'link reason', title: 'Show the line on the board' };
    const why = review.reason && button(`It ${review.reason.text}.`, () => this.showReason(node), attributes);
    return [html('div', { class: 'aside remark' }, verdict, ' ', why, ' ', better, ` was better by ${lead}.`)];
  }

  /**
   * The moves that could have been played in a node's place.
   * @param {TreeNode} node
   * @returns {HTMLElement[]}
   */
  #branches(node) {
    if (node.parent?.children[0] !== node) return [];
    return node.parent.children.slice(1).map((first) => this.#branch(first));
  }

  /** @param {TreeNode} first */
  #branch(first) {
    const parts = lineFrom(first).flatMap((step) => {
      const number =
        (step === first || step.seat !== step.parent?.seat) && html('span', { class: 'number' }, `${step.turn}.`);
      return [number, this.#move(step, true), ' ', ...(step === first ? [] : this.#branches(step))];
    });
    return html('div', { class: 'aside branch' }, ...parts);
  }
}
