// The engine's panel: its verdict, and its best lines with a small board for the move under the pointer.

import { choices, choose, goDeeper, isDone, tryLine } from './analysis.js';
import { call } from './api.js';
import { Board } from './board.js';
import { button, fill, html, select } from './dom.js';
import { trouble } from './engine.js';
import { suggestion } from './marks.js';
import { analysedValue, figure, proof, sharesOf, sharesText } from './score.js';
import { positionOf, session } from './session.js';

/** A line that is this much worse in expected result gets no mark on the board. */
const MOST_LAG = 0.12;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 2 });

const shownLines = () => (choices.isOn ? (session.node.notes.analysis?.lines.slice(0, choices.lines) ?? []) : []);

export function lineMarks() {
  const { stage, frame } = session;
  const worth = (/** @type {Score} */ score) => sharesOf({ score, seat: frame.seat }, stage)[frame.seat] ?? 0;
  const close = shownLines().filter(({ score }, _, [best]) => worth(best.score) - worth(score) <= MOST_LAG);
  const marks = close.map(({ moves }, rank) => {
    const move = frame.legal.find(({ word }) => word === moves[0]);
    return move && suggestion(stage, move.steps, rank === 0 ? 'best' : 'other');
  });
  return marks.reverse();
}

export class EnginePanel {
  #switch = html('input', {
    type: 'checkbox',
    role: 'switch',
    'aria-label': 'Engine analysis',
    title: 'Engine analysis (L)',
  });
  #verdict = html('strong', { class: 'verdict' });
  #about = html('div', { class: 'about' });
  #lines = html('div', { class: 'lines' });
  #preview = html('div', { class: 'preview' });
  /** The position whose lines are under the pointer. They hold still, so that they can be clicked. @type {TreeNode | undefined} */
  #held;
  #previews = 0;
  #isBusy = false;

  constructor() {
    /** @type {[string, string][]} */
    const counts = [1, 2, 3, 4, 5].map((count) => [`${count}`, count === 1 ? '1 line' : `${count} lines`]);
    const count = select(counts, `${choices.lines}`, (lines) => choose({ lines: Number(lines) }), {
      'aria-label': 'Number of lines',
    });
    const head = html('div', { class: 'head' }, this.#switch, this.#verdict, this.#about, count);
    this.element = html('div', { class: 'engine' }, head, this.#lines, this.#preview);
    this.#switch.addEventListener('change', () => choose({ isOn: this.#switch.checked }));
    this.#lines.addEventListener('pointerleave', () => {
      this.#release();
      this.render();
    });
  }

  #release() {
    this.#held = undefined;
    this.#previews++;
    this.#preview.replaceChildren();
  }

  /** @param {boolean} isBusy The engine is at a review. */
  render(isBusy = this.#isBusy) {
    this.#isBusy = isBusy;
    const { stage, node, frame } = session;
    const value = choices.isOn ? analysedValue(node) : undefined;
    this.#switch.checked = choices.isOn;
    this.#verdict.textContent = value ? figure(value, stage) : '';
    const whose = value && stage.sides.length > 2 ? `For ${stage.sides[value.seat].name}` : session.welcome.engine;
    const exact = value && proof(value, stage);
    fill(this.#about, [
      html('span', { class: exact ? 'exact' : '' }, exact ?? whose),
      html('span', {}, ...this.#progress(Boolean(exact))),
    ]);
    if (this.#held === node) return;
    this.#release();
    // Empty rows keep the move list from jumping while the engine starts.
    const rows = Array.from({ length: choices.isOn ? choices.lines : 0 }, (_, rank) => shownLines()[rank]);
    fill(
      this.#lines,
      rows.map((line) => html('div', { class: 'line' }, ...(line && !frame.end ? this.#line(line) : []))),
    );
  }

  /** @param {boolean} isExact */
  #progress(isExact) {
    const analysis = session.node.notes.analysis;
    if (trouble()) return ['The engine has stopped'];
    if (this.#isBusy) return ['Reviewing the game…'];
    if (!choices.isOn) return ['Analysis is off'];
    if (session.frame.end) return ['The game is over'];
    if (!analysis) return ['Thinking…'];
    const speed = COMPACT.format((1000 * analysis.nodes) / Math.max(analysis.milliseconds, 1));
    if (!isDone()) return [`Depth ${analysis.depth} · ${speed} n/s`];
    return [`Depth ${analysis.depth} `, !isExact && button('Go deeper', goDeeper, { class: 'link' })];
  }

  /** @param {Analysis['lines'][0]} line */
  #line({ score, moves }) {
    const { stage, node, frame } = session;
    const value = { score, seat: frame.seat };
    const words = moves.map((word, index) => {
      const onpointerenter = (/** @type {PointerEvent} */ event) =>
        event.pointerType === 'mouse' && this.#peek(moves.slice(0, index + 1));
      const onclick = () => tryLine(node, moves.slice(0, index + 1));
      return html('button', { class: 'move', tabindex: index === 0 ? 0 : -1, onclick, onpointerenter }, word);
    });
    return [html('b', { title: proof(value, stage) ?? sharesText(value, stage) }, figure(value, stage)), ...words];
  }

  /** @param {string[]} words */
  async #peek(words) {
    const [{ stage, node }, ticket] = [session, ++this.#previews];
    const position = positionOf(node);
    this.#held = node;
    /** @type {Frame} */
    const frame = await call('frame', { ...position, moves: [...position.moves, ...words] });
    if (ticket !== this.#previews) return;
    const board = new Board(stage);
    board.draw(frame.scene, frame.last);
    this.#preview.replaceChildren(board.element);
  }
}
