// Sets up a position by painting pieces. The server turns the draft into a FEN, and says what is wrong with it.

import { call } from './api.js';
import { emblem } from './board.js';
import { button, capitalised, field, fill, html, icon, select } from './dom.js';
import { newStory } from './record.js';
import { load, positionOf, session } from './session.js';
import { playFromHere } from './setup.js';
import { setAside } from './storage.js';
import { Targets, placeOf } from './targets.js';

/** @import {Board} from './board.js' */

const ERASER = -1;

export class Editor {
  element = html('div', { class: 'editor' });
  fen = '';
  /** Why the draft cannot be played from. @type {string | null} */
  fault = null;
  /** @type {Map<number, number>} */
  #pieces = new Map();
  /** @type {Omit<Draft, 'pieces'>} */
  #rest = { seat: 0, counters: [] };
  #brush = 0;
  /** What a drag paints. @type {number | undefined} */
  #stroke;
  #drafts = 0;
  #listening = new AbortController();

  /**
   * @param {Board} board
   * @param {() => void} onChange
   */
  constructor(board, onChange) {
    const { signal } = this.#listening;
    this.board = board;
    this.onChange = onChange;
    this.setup = session.story.setup;
    /** On a board of coloured cells, none can be empty. */
    this.isFilled = board.stage.figures.some((figure) => figure.fill);
    this.targets = new Targets(board, { press: this.#press.bind(this), enter: this.#enter.bind(this) });
    board.element.addEventListener('keydown', (event) => this.#type(event));
    addEventListener('pointerup', () => (this.#stroke = undefined), { signal });
    this.#take(positionOf(session.node));
  }

  close() {
    this.#listening.abort();
    this.#drafts++;
    this.element.remove();
  }

  /** @param {object} position */
  async #take(position) {
    const { pieces, ...rest } = /** @type {Draft} */ ((await call('stage', position)).draft);
    if (this.#listening.signal.aborted) return;
    [this.#pieces, this.#rest] = [new Map(pieces), rest];
    const places = [...this.board.stage.places.entries()].filter(([, { editable }]) => editable);
    this.targets.show(places.map(([place, { name }]) => ({ place, label: name, isMain: true })));
    this.#drawPanel();
    await this.#update();
  }

  async #update() {
    const [pieces, ticket] = [[...this.#pieces], ++this.#drafts];
    this.board.draw({ pieces, overlay: '' });
    const { fen, fault } = await call('draft', { ...this.setup, draft: { pieces, ...this.#rest } });
    if (ticket !== this.#drafts) return;
    [this.fen, this.fault] = [fen, fault];
    for (const control of this.element.querySelectorAll('.finish button'))
      control.toggleAttribute('disabled', Boolean(fault));
    this.onChange();
  }

  /**
   * @param {number} place
   * @param {number} figure
   */
  #paint(place, figure) {
    if (figure !== ERASER) this.#pieces.set(place, figure);
    else if (!this.isFilled) this.#pieces.delete(place);
    this.#update();
  }

  /**
   * @param {number | undefined} place
   * @param {PointerEvent} [event]
   */
  #press(place, event) {
    if (place === undefined) return;
    const figure = this.#pieces.get(place) === this.#brush && !this.isFilled ? ERASER : this.#brush;
    this.#stroke = event && figure;
    this.#paint(place, figure);
    this.targets.focus(place);
  }

  /**
   * @param {number | undefined} place
   * @param {PointerEvent} [event]
   */
  #enter(place, event) {
    if (event && place !== undefined && this.#stroke !== undefined) this.#paint(place, this.#stroke);
  }

  /**
   * A piece's letter paints it and moves on, so a board can be typed in row by row.
   * @param {KeyboardEvent} event
   */
  #type(event) {
    const [place, { figures }] = [placeOf(event.target), this.board.stage];
    const figure = figures.findIndex(({ key }) => key === (this.isFilled ? event.key.toLowerCase() : event.key));
    if (place === undefined || event.ctrlKey || event.metaKey) return;
    if (figure === ERASER && !['Delete', 'Backspace'].includes(event.key)) return;
    event.preventDefault();
    this.#paint(place, figure);
    const next = event.key === 'Backspace' ? place - 1 : place + Number(figure !== ERASER);
    this.targets.focus(this.board.stage.places[next]?.editable ? next : place);
  }

  #brushes() {
    const pick = (/** @type {number} */ figure, /** @type {string} */ name, /** @type {string} */ key) => {
      const onclick = () => {
        this.#brush = figure;
        this.#drawPanel();
      };
      const attributes = {
        onclick,
        'aria-pressed': this.#brush === figure,
        'aria-label': capitalised(name),
        title: capitalised(name),
      };
      return html(
        'button',
        attributes,
        figure === ERASER ? icon('close') : emblem(this.board.stage.figures[figure]),
        html('kbd', {}, key),
      );
    };
    const pieces = this.board.stage.figures.map(({ name, key }, figure) => key && pick(figure, name, key));
    return html('div', { class: 'brushes' }, ...pieces, !this.isFilled && pick(ERASER, 'nothing', 'Del'));
  }

  #fields() {
    const { sides, counters } = this.board.stage;
    const setter = (/** @type {(value: number) => void} */ set) => (/** @type {string} */ value) => {
      set(Number(value));
      this.#update();
    };
    const seat = select(
      sides.map(({ name }, index) => [`${index}`, name]),
      `${this.#rest.seat}`,
      setter((value) => (this.#rest.seat = value)),
    );
    const counts = counters.map(([label, most], index) => {
      const numbers = Array.from(
        { length: most + 1 },
        (_, count) => /** @type {[string, string]} */ ([`${count}`, `${count}`]),
      );
      return field(
        label,
        select(
          numbers,
          `${this.#rest.counters[index]}`,
          setter((value) => (this.#rest.counters[index] = value)),
        ),
      );
    });
    return html('div', { class: 'fields' }, field('To move', seat), ...counts);
  }

  #drawPanel() {
    const clear = () => {
      this.#pieces.clear();
      this.#update();
    };
    const restart = button('Start position', () =>
      this.#take({ ...this.setup, fen: this.isFilled ? this.setup.fen : null }),
    );
    const analyse = button('Analyse position', () => this.#finish(), { class: 'primary' });
    fill(this.element, [
      html('h2', {}, 'Set up a position'),
      this.#brushes(),
      html(
        'p',
        { class: 'help' },
        'Choose a piece, then click or drag on the board. Or click a place and type the letters, one place after another.',
      ),
      this.#fields(),
      html('div', { class: 'row' }, restart, !this.isFilled && button('Clear board', clear)),
      html(
        'div',
        { class: 'row finish' },
        analyse,
        button('Play from here', () => this.#finish().then((done) => done && playFromHere())),
      ),
    ]);
  }

  async #finish() {
    await this.#update();
    if (this.fault) return false;
    setAside();
    await load(newStory({ ...this.setup, fen: this.fen }), 'analyse');
    return true;
  }
}
