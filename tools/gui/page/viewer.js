// The board with all that surrounds it. The live page adds its controls, and a saved review uses it as it is.

import { Board } from './board.js';
import { fill, html } from './dom.js';
import { Graph } from './graph.js';
import { faultBadge, suggestion } from './marks.js';
import { MoveList } from './moves.js';
import { Navigation } from './navigation.js';
import { FAULTS, sharesOf, sharesText } from './score.js';
import { seatRows } from './seats.js';
import { summary } from './summary.js';
import { endOf, mainLine, pathTo } from './tree.js';

/**
 * @typedef {object} Sight
 * @property {Story} story
 * @property {TreeNode} node
 * @property {Frame} frame
 * @property {TreeNode} [head] While a game is played, its latest position. Nothing is shown that would give it away.
 */

export class Viewer {
  /** @type {Sight | undefined} */
  #sight;
  /** Where the user has asked to go, which may be ahead of what is drawn. @type {TreeNode | undefined} */
  wanted;
  title = html('div', { class: 'title' });
  seats = html('div', { class: 'seats' });
  note = html('p', { class: 'note' });
  gauge = html('div', { class: 'gauge', role: 'meter', 'aria-label': 'Expected result' });
  surface = html('div', { class: 'surface' });
  status = html('div', { class: 'status' });
  summary = html('div', { class: 'summary' });
  review = html('section', { class: 'card review' }, html('h2', {}, 'Review'), this.summary);
  left = html(
    'div',
    { class: 'left' },
    html('section', { class: 'card game' }, this.title, this.seats, this.note),
    this.review,
  );

  /**
   * @param {Stage} stage
   * @param {(node: TreeNode) => void} go
   * @param {(node: TreeNode) => void} showBetter
   */
  constructor(stage, go, showBetter) {
    this.go = go;
    this.board = new Board(stage);
    this.moves = new MoveList(go, showBetter);
    this.graph = new Graph(go);
    this.navigation = new Navigation(() => this.#where(), go);
    this.right = html(
      'section',
      { class: 'card right' },
      this.moves.element,
      this.graph.element,
      this.navigation.element,
    );
    const centre = html(
      'div',
      { class: 'centre' },
      html('div', { class: 'table' }, this.gauge, this.surface),
      this.status,
    );
    this.element = html('main', {}, this.left, centre, this.right);
    this.setStage(stage);
  }

  /** @param {Stage} stage */
  setStage(stage) {
    this.board = new Board(stage);
    this.surface.replaceChildren(this.board.element);
    this.element.style.setProperty('--ratio', `${stage.bounds[2] / stage.bounds[3]}`);
  }

  #where() {
    if (!this.#sight || !this.navigation.element.checkVisibility()) return undefined;
    const { story } = this.#sight;
    const node = this.wanted ?? this.#sight.node;
    const main = mainLine(story);
    return { line: main.includes(node) ? main : [story.root, ...pathTo(endOf(node))], node };
  }

  /** @param {Sight} sight */
  render(sight) {
    const { story, node, frame, head } = (this.#sight = sight);
    const { stage } = this.board;
    fill(this.seats, seatRows(story, stage, frame, node));
    this.note.textContent = frame.scene.note;
    this.moves.render(story, node, stage, !head);
    this.graph.render(head ? [] : mainLine(story), node, stage);
    this.navigation.render(this.#where()?.line ?? [], node);
    fill(this.summary, summary(story, stage, node, this.go));
  }

  /**
   * The bar has a part for each seat, the first at the bottom.
   * @param {Value | undefined} value
   */
  showValue(value) {
    const [{ stage }, { gauge }] = [this.board, this];
    const { sides } = stage;
    if (gauge.childElementCount !== sides.length) gauge.replaceChildren(...sides.map(() => html('div')));
    gauge.classList.toggle('unknown', !value);
    const shares = value ? sharesOf(value, stage) : sides.map(() => 1 / sides.length);
    const unknown = shares.filter((share) => share === undefined).length;
    const rest = shares.reduce((/** @type {number} */ left, share) => left - (share ?? 0), 1);
    for (const [seat, part] of gauge.querySelectorAll('div').entries()) {
      part.style.flexGrow = `${shares[seat] ?? rest / unknown}`;
      part.style.background = shares[seat] === undefined ? 'var(--faint)' : sides[seat].colour;
    }
    gauge.title = value ? `Expected result: ${sharesText(value, stage)}` : '';
    gauge.setAttribute('aria-valuetext', gauge.title);
    gauge.setAttribute('aria-valuenow', `${Math.round(100 * (shares[0] ?? 0))}`);
  }

  /**
   * The sign of a mistake on the board, and the move that was better.
   * @param {TreeNode} node
   * @param {Frame} frame
   * @param {Frame | undefined} before
   */
  faultMarks({ notes: { review } }, frame, before) {
    if (!review?.fault) return [];
    const { stage } = this.board;
    const better = before?.legal.find(({ word }) => word === review.best[0]);
    return [
      better && suggestion(stage, better.steps, 'better'),
      faultBadge(stage, frame.last, review.fault, FAULTS[review.fault].sign),
    ];
  }
}
