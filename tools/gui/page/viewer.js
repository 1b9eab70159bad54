// The board with all that surrounds it. The live page adds its controls, and a saved review uses it as it is.

import { Board } from './board.js';
import { fill, html, pause } from './dom.js';
import { Graph } from './graph.js';
import { faultBadge, suggestion } from './marks.js';
import { MoveList } from './moves.js';
import { Navigation } from './navigation.js';
import { FAULTS, sharesOf, sharesText } from './score.js';
import { seatRows } from './seats.js';
import { summary } from './summary.js';
import { endOf, follow, mainLine, pathTo } from './tree.js';

const BETTER_MOVES = 8;
/** In milliseconds, between the moves of a line that is played out. */
const PACE = 900;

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
  #showings = 0;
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
   * @param {(start: TreeNode, words: string[], stop: number) => unknown} tryLine Adds a branch, and goes so far into it.
   */
  constructor(stage, go, tryLine) {
    this.go = go;
    this.tryLine = tryLine;
    this.board = new Board(stage);
    this.moves = new MoveList(go, this.#showBetter.bind(this), this.#showReason.bind(this));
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

  /** @param {TreeNode} node */
  #showBetter({ parent, notes: { review } }) {
    return parent && review && this.tryLine(parent, review.best.slice(0, BETTER_MOVES), 1);
  }

  /**
   * Plays out the line that explains a mistake, until the user goes elsewhere.
   * @param {TreeNode} node
   */
  async #showReason({ parent, notes: { review } }) {
    const [line, ticket] = [review?.reason?.line ?? [], ++this.#showings];
    if (!parent) return;
    await this.tryLine(parent, line, 1);
    this.surface.scrollIntoView({ block: 'nearest' });
    for (let made = 1; made < line.length; made++) {
      await pause(PACE);
      if (ticket !== this.#showings || this.#where()?.node !== follow(parent, line.slice(0, made))) return;
      this.go(follow(parent, line.slice(0, made + 1)));
    }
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
   * The sign of a mistake on the board, the move that was better, and the answer that punishes it.
   * @param {TreeNode} node
   * @param {Frame} frame
   * @param {Frame | undefined} before
   */
  faultMarks({ word: played, notes: { review } }, frame, before) {
    if (!review?.fault) return [];
    const { stage } = this.board;
    const better = before?.legal.find(({ word }) => word === review.best[0]);
    const [first, second] = review.reason?.line ?? [];
    const answer = first === played && frame.legal.find(({ word }) => word === second);
    return [
      answer && suggestion(stage, answer.steps, 'answer'),
      better && suggestion(stage, better.steps, 'better'),
      faultBadge(stage, frame.last, review.fault, FAULTS[review.fault].sign),
    ];
  }
}
