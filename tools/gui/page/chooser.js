// Turns clicks into a move, by narrowing the legal moves down step by step.

import { button, capitalised } from './dom.js';
import { shape, signOf, sweep } from './marks.js';
import { Targets, placeOf } from './targets.js';

/** @import {Board} from './board.js' */

export class Chooser {
  /** @type {Frame | null} */
  #frame = null;
  /** @type {Frame | null} */
  #abandoned = null;
  /** @type {Gesture[]} */
  #candidates = [];
  /** @type {Step[]} */
  #made = [];

  /**
   * @param {Board} board
   * @param {(word: string, shown: number) => void} onMove Also gets the number of steps that the board shows already.
   * @param {() => void} onChange
   */
  constructor(board, onMove, onChange) {
    this.board = board;
    this.onMove = onMove;
    this.onChange = onChange;
    const handlers = { press: this.#press.bind(this), enter: this.#hover.bind(this) };
    this.targets = new Targets(board, handlers);
  }

  /** @param {Frame | null} frame The position in which a person may move now. */
  offer(frame) {
    if (frame === this.#frame) return;
    // A move that the server never took may have left its first steps on the board.
    if (frame && frame === this.#abandoned) this.board.draw(frame.scene, frame.last);
    this.#abandoned = !frame && this.#made.some((step) => step.pieces) ? this.#frame : null;
    this.#frame = frame;
    this.#restart();
  }

  get hasBegun() {
    return this.#made.length > 0;
  }

  /** How many steps have changed the board, and the moves that begin with them. */
  get begun() {
    const made = this.#made.findLastIndex((step) => step.pieces) + 1;
    return { made, moves: made ? this.#candidates : (this.#frame?.legal ?? []) };
  }

  /** Takes back the steps of a move that is not finished. */
  cancel() {
    if (!this.#frame || !this.hasBegun) return;
    this.board.draw(this.#frame.scene, this.#frame.last);
    this.#restart();
    this.onChange();
  }

  /** What the player may do now, in the game's words. Nothing while a move is on its way. */
  get prompt() {
    if (!this.#frame) return undefined;
    const prompts = new Set(this.#nextSteps().map((step) => step.prompt));
    if (this.hasBegun && this.#finished().length) prompts.add('end the turn');
    return [...prompts].join(', or ') || 'choose a move';
  }

  /** A button for each move that needs no further click. */
  buttons() {
    const label = (/** @type {Gesture} */ { word }) => (this.hasBegun ? 'End turn' : capitalised(word));
    const ends = this.#finished().map((move) =>
      button(label(move), () => this.#finish(move, this.#made.length), { class: 'primary' }),
    );
    return [...ends, this.#made.some((step) => step.pieces) && button('Take back', () => this.cancel())];
  }

  endTurn() {
    const [move] = this.#finished();
    if (move) this.#finish(move, this.#made.length);
  }

  #finished() {
    return this.#candidates.filter(({ steps }) => steps.length === this.#made.length);
  }

  #nextSteps() {
    return this.#candidates.flatMap(({ steps }) => steps[this.#made.length] ?? []);
  }

  #restart() {
    this.#made = [];
    this.#candidates = this.#frame?.legal ?? [];
    this.#showTargets();
  }

  #showTargets() {
    const { places } = this.board.stage;
    // While the board has not changed, another piece or row may be chosen instead.
    const mayChange = this.hasBegun && !this.#made.some((step) => step.pieces);
    const others = mayChange ? (this.#frame?.legal ?? []).flatMap(({ steps }) => steps[0] ?? []) : [];
    const next = new Set(this.#nextSteps());
    /** @type {Map<number, import('./targets.js').Target>} */
    const targets = new Map();
    for (const step of [...next, ...others]) {
      for (const place of step.clicks.filter((click) => !targets.has(click))) {
        const sign = next.has(step) || step.act === 'choose' ? signOf(places, place, step) : undefined;
        targets.set(place, {
          place,
          sign,
          label: `${places[place].name}: ${step.prompt}`,
          isMain: place === step.clicks[0],
        });
      }
    }
    this.#hover(undefined);
    this.targets.show([...targets.values()]);
  }

  /** @param {number | undefined} place */
  #hover(place) {
    const { places } = this.board.stage;
    const step = this.#nextSteps().find(({ clicks }) => clicks.includes(place ?? -1));
    const held = this.#made
      .filter(({ act }) => act === 'lift')
      .map(({ clicks }) => shape(places[clicks[0]], { class: 'held' }));
    const changed = [...new Set(step ? [step.clicks[0], ...step.touches] : [])];
    const lit = step?.act === 'rotate' ? [sweep(places, step)] : changed.map((index) => shape(places[index], {}, 0.9));
    this.board.layers.hover.replaceChildren(...held, ...lit);
  }

  /**
   * @param {number | undefined} place
   * @param {PointerEvent} [event]
   */
  #press(place, event) {
    const [index, last] = [this.#made.length, this.#made.at(-1)];
    const fitting = this.#candidates.filter(({ steps }) => steps[index]?.clicks.includes(place ?? -1));
    if (!fitting.length) {
      if (!last || last.pieces) return;
      this.cancel();
      if (place !== last.clicks[0]) this.#press(place, event);
      return;
    }
    const step = fitting[0].steps[index];
    if (fitting.length === 1 && fitting[0].steps.length === index + 1) return this.#finish(fitting[0], index);
    this.#candidates = fitting;
    this.#made.push(step);
    if (step.pieces)
      this.board.play({ pieces: step.pieces, overlay: this.#frame?.scene.overlay ?? '' }, [...this.#made], index);
    this.#showTargets();
    this.onChange();
    if (step.act === 'lift' && event?.pointerType === 'mouse') this.#drag(step.clicks[0], event);
  }

  /**
   * @param {number} place
   * @param {PointerEvent} start
   */
  #drag(place, start) {
    const [art, dragging] = [this.board.pieces.get(place)?.art, new AbortController()];
    const scale = this.board.element.getScreenCTM()?.a ?? 1;
    const follow = (/** @type {PointerEvent} */ { clientX, clientY }) =>
      art?.setAttribute(
        'transform',
        `translate(${(clientX - start.clientX) / scale} ${(clientY - start.clientY) / scale})`,
      );
    const drop = (/** @type {PointerEvent} */ { target }) => {
      dragging.abort();
      art?.removeAttribute('transform');
      const landing = placeOf(target);
      if (!this.#nextSteps().some(({ act, clicks }) => act === 'land' && clicks[0] === landing)) return;
      this.board.dropped = landing;
      this.#press(landing);
    };
    addEventListener('pointermove', follow, dragging);
    addEventListener('pointerup', drop, dragging);
  }

  /**
   * @param {Gesture} move
   * @param {number} shown
   */
  #finish(move, shown) {
    this.offer(null);
    this.onMove(move.word, shown);
    this.onChange();
  }
}
