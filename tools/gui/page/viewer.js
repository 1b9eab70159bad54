// The board with all that surrounds it. The live page adds its controls, and a saved review uses it as it is.

import { Board } from './board.js';
import { fill, html } from './dom.js';
import { Graph } from './graph.js';
import { faultBadge, suggestion } from './marks.js';
import { MoveList } from './moves.js';
import { Navigation } from './navigation.js';
import { FAULTS, share } from './score.js';
import { seatRows } from './seats.js';
import { summary } from './summary.js';
import { endOf, lineFrom, pathTo } from './tree.js';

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
  gauge = html('div', { class: 'gauge', role: 'meter', 'aria-label': 'Expected result' }, html('div'));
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
    const { story, head } = this.#sight;
    const node = this.wanted ?? this.#sight.node;
    return { line: [story.root, ...pathTo(head ?? endOf(node))], node };
  }

  /** @param {Sight} sight */
  render(sight) {
    const { story, node, frame, head } = (this.#sight = sight);
    const { stage } = this.board;
    fill(this.seats, seatRows(story, stage, frame, Boolean(frame.end ?? node.ending)));
    this.note.textContent = frame.scene.note;
    this.moves.render(pathTo(head ?? endOf(story.root)), node, stage, !head);
    this.graph.render(head ? [] : lineFrom(story.root), node, stage);
    this.navigation.render(this.#where()?.line ?? [], node);
    fill(this.summary, summary(story, stage, node, this.go));
  }

  /**
   * The bar fills from below with the first seat's share, or with more than two seats with the value's own.
   * @param {Value | undefined} value
   */
  showValue(value) {
    const { stage } = this.board;
    const isDuel = stage.sides.length === 2;
    this.gauge.classList.toggle('unknown', !value);
    this.gauge.style.setProperty('--own', stage.sides[isDuel ? 0 : (value?.seat ?? 0)].colour);
    this.gauge.style.setProperty('--other', isDuel ? stage.sides[1].colour : '#30333a');
    if (!value) return;
    const percent = Math.round(100 * share(value, stage));
    this.gauge.style.setProperty('--share', `${percent}%`);
    this.gauge.setAttribute('aria-valuenow', `${percent}`);
    this.gauge.title = `Expected result for ${stage.sides[isDuel ? 0 : value.seat].name}: ${percent}%`;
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
