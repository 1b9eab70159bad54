// The expected result through the game: one area for two seats, and a line each for more.

import { fill, html, svg } from './dom.js';
import { FAULTS, figure, share, valueOf } from './score.js';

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
    this.#tip.textContent = value && this.#stage ? `${move}  ${figure(value, this.#stage)}` : move;
  }

  /**
   * @param {TreeNode[]} line The game, with its start.
   * @param {TreeNode} current
   * @param {Stage} stage
   */
  render(line, current, stage) {
    [this.#line, this.#stage] = [line, stage];
    const across = (/** @type {TreeNode} */ node) => MARGIN + (node.depth / (line.length - 1)) * (WIDTH - 2 * MARGIN);
    const points = line.flatMap((node) => {
      const value = valueOf(node);
      return value
        ? [{ node, seat: value.seat, x: across(node), y: MARGIN + (1 - share(value, stage)) * (HEIGHT - 2 * MARGIN) }]
        : [];
    });
    // A few positions that were looked at make no graph.
    this.element.hidden = points.length < 2 || (points.length < line.length / 2 && !line.at(-1)?.notes.review);
    if (this.element.hidden) return;
    const path = (/** @type {typeof points} */ some) =>
      `M${some.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}`;
    const curves = stage.sides.map(({ colour }, seat) => {
      const own = points.filter((point) => point.seat === seat);
      if (stage.sides.length > 2)
        return own.length > 0 && svg('path', { class: 'curve', d: path(own), stroke: colour });
      return svg('path', { d: `${path(points)}V${seat === 0 ? HEIGHT : 0}H${points[0].x}Z`, fill: colour });
    });
    const faults = points.map(
      ({ node: { notes }, x, y }) =>
        notes.review?.fault && svg('circle', { class: notes.review.fault, cx: x, cy: y, r: 3.5 }),
    );
    const cursor =
      line[current.depth] === current && svg('path', { class: 'cursor', d: `M${across(current)} 0V${HEIGHT}` });
    fill(this.#chart, [...curves, svg('path', { class: 'even', d: `M0 ${HEIGHT / 2}H${WIDTH}` }), cursor, ...faults]);
  }
}
