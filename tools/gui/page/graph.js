// The expected result through the game: one area for two seats, and a line each for more.

import { fill, html, svg } from './dom.js';
import { FAULTS, figure, sharesOf, sharesText, valueOf } from './score.js';

const [WIDTH, HEIGHT, MARGIN] = [360, 96, 5];

export class Graph {
  #chart = svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': 'Graph of the evaluation' });
  #tip = html('span', { class: 'tip' });
  element = html('div', { class: 'graph' }, this.#chart, this.#tip);
  /** @type {TreeNode[]} */
  #line = [];
  /** @type {Stage | undefined} */
  #stage;

  /** @param {(node: TreeNode) => void} go */
  constructor(go) {
    const nodeAt = (/** @type {MouseEvent} */ event) => {
      const { left, width } = this.#chart.getBoundingClientRect();
      const part = (((event.clientX - left) / width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      return this.#line[Math.round(Math.min(Math.max(part, 0), 1) * (this.#line.length - 1))];
    };
    this.#chart.addEventListener('click', (event) => go(nodeAt(event)));
    this.#chart.addEventListener('mousemove', (event) => this.#describe(nodeAt(event)));
    this.#chart.addEventListener('mouseleave', () => this.#tip.replaceChildren());
  }

  /** @param {TreeNode} node */
  #describe(node) {
    const [value, fault] = [valueOf(node), node.notes.review?.fault];
    const move = node.parent ? `${node.turn}. ${node.word}${fault ? FAULTS[fault].sign : ''}` : 'Start';
    const stage = this.#stage;
    const worth = value && stage && (stage.sides.length > 2 ? sharesText : figure)(value, stage);
    this.#tip.textContent = worth ? `${move}  ${worth}` : move;
  }

  /**
   * @param {TreeNode[]} line The game, with its start.
   * @param {TreeNode} current
   * @param {Stage} stage
   */
  render(line, current, stage) {
    [this.#line, this.#stage] = [line, stage];
    const across = (/** @type {TreeNode} */ node) => MARGIN + (node.depth / (line.length - 1)) * (WIDTH - 2 * MARGIN);
    const isDuel = stage.sides.length === 2;
    const down = (/** @type {number} */ share) => MARGIN + (1 - share) * (HEIGHT - 2 * MARGIN);
    const points = line.flatMap((node) => {
      const value = valueOf(node);
      if (!value) return [];
      const shares = sharesOf(value, stage);
      return [{ node, shares, x: across(node), y: down(shares[isDuel ? 0 : value.seat] ?? 0) }];
    });
    // A few positions that were looked at make no graph.
    this.element.hidden = points.length < 2 || (points.length < line.length / 2 && !line.at(-1)?.notes.review);
    if (this.element.hidden) return;
    const path = (/** @type {{x: number, y: number}[]} */ some) =>
      `M${some.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}`;
    const curves = stage.sides.map(({ colour }, seat) => {
      const own = points.flatMap(({ x, shares: { [seat]: share } }) =>
        share === undefined ? [] : { x, y: down(share) },
      );
      if (!isDuel) return own.length > 0 && svg('path', { class: 'curve', d: path(own), stroke: colour });
      return svg('path', { d: `${path(points)}V${seat === 0 ? HEIGHT : 0}H${points[0].x}Z`, fill: colour });
    });
    const faults = points.map(
      ({ node: { notes }, x, y }) =>
        notes.review?.fault && svg('circle', { class: notes.review.fault, cx: x, cy: y, r: 3.5 }),
    );
    const cursor =
      line[current.depth] === current && svg('path', { class: 'cursor', d: `M${across(current)} 0V${HEIGHT}` });
    const even = svg('path', { class: 'even', d: `M0 ${down(1 / stage.sides.length)}H${WIDTH}` });
    fill(this.#chart, [...curves, even, cursor, ...faults]);
  }
}
