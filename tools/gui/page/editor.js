// Sets up a position by painting pieces. The server turns the draft into a FEN, and says what is wrong with it.

import { call } from './api.js';
import { emblem } from './board.js';
import { notify, withdraw } from './dialog.js';
import { button, capitalised, counted, field, fill, html, icon, select } from './dom.js';
import { changeDraft, finishDraft, leaveDraft } from './drafts.js';
import { takeStep } from './history.js';
import { doubtBadge } from './marks.js';
import { changed, positionOf, session } from './session.js';
import { playFromHere } from './setup.js';
import { Targets, placeOf } from './targets.js';

/** @import {Board} from './board.js' */

const ERASER = -1;
/** What people type between rows. */
const SEPARATORS = ['Enter', ' ', '/', ','];

export class Editor {
  element = html('div', { class: 'editor' });
  fen = '';
  /** Why the draft cannot be played from. @type {string | null} */
  fault = null;
  /** @type {Draft} */
  #draft = { pieces: [], seat: 0, counters: [] };
  #brush = 0;
  /** What a drag paints. @type {number | undefined} */
  #stroke;
  /** Whether letters are being typed, and whether they have reached the last place. @type {'typing' | 'full' | undefined} */
  #typing;
  #complaint = '';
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
    board.element.addEventListener('keydown', (event) => this.#type(event), { capture: true });
    addEventListener('pointerup', () => (this.#stroke = undefined), { signal });
    this.#open();
  }

  close() {
    this.#listening.abort();
    this.#drafts++;
    this.element.remove();
  }

  async #open() {
    const draft = session.story.draft ?? (await call('stage', positionOf(session.node))).draft;
    if (this.#listening.signal.aborted) return;
    const places = [...this.board.stage.places.entries()].filter(([, { editable }]) => editable);
    this.targets.show(places.map(([place, { name }]) => ({ place, label: name, isMain: true })));
    await this.#show(draft);
  }

  /** @param {Draft} draft */
  async #show(draft) {
    const ticket = ++this.#drafts;
    this.#draft = draft;
    this.board.draw({ pieces: draft.pieces, overlay: '' });
    this.#drawPanel();
    const { fen, fault } = await call('draft', { ...this.setup, draft });
    if (ticket !== this.#drafts) return;
    [this.fen, this.fault] = [fen, fault];
    for (const control of this.element.querySelectorAll('.finish button'))
      control.toggleAttribute('disabled', Boolean(fault));
    this.onChange();
  }

  /** The places that a picture has left unsure. */
  marks() {
    return this.#draft.unsure?.map((place) => doubtBadge(this.board.stage.places[place])) ?? [];
  }

  /** @param {Partial<Draft>} change */
  #change(change, isNewStep = true) {
    const draft = { ...this.#draft, ...change };
    if (JSON.stringify(draft) === JSON.stringify(this.#draft)) return undefined;
    changeDraft(this.#draft, draft, isNewStep);
    return this.#show(draft);
  }

  /** @param {'past' | 'future'} way */
  travel(way) {
    const { story } = session;
    if (!story.draft) return;
    takeStep(story, way, (step) => {
      story.draft = JSON.parse(step);
      return JSON.stringify(this.#draft);
    });
    this.#typing &&= 'typing';
    this.#show(story.draft);
    changed();
  }

  /**
   * @param {number} place
   * @param {number} figure
   */
  #paint(place, figure, isNewStep = true) {
    const pieces = new Map(this.#draft.pieces);
    if (figure !== ERASER) pieces.set(place, figure);
    else if (!this.isFilled) pieces.delete(place);
    this.#change({ pieces: [...pieces], unsure: this.#draft.unsure?.filter((other) => other !== place) }, isNewStep);
  }

  /**
   * @param {number | undefined} place
   * @param {PointerEvent} [event]
   */
  #press(place, event) {
    if (place === undefined) return;
    const figure = new Map(this.#draft.pieces).get(place) === this.#brush && !this.isFilled ? ERASER : this.#brush;
    [this.#stroke, this.#typing] = [event && figure, undefined];
    this.#paint(place, figure);
    this.targets.focus(place);
  }

  /**
   * @param {number | undefined} place
   * @param {PointerEvent} [event]
   */
  #enter(place, event) {
    if (event && place !== undefined && this.#stroke !== undefined) this.#paint(place, this.#stroke, false);
  }

  /**
   * A piece's letter paints it and moves on, so a board can be typed in row by row.
   * @param {KeyboardEvent} event
   */
  #type(event) {
    const [place, { key }, { figures, places }] = [placeOf(event.target), event, this.board.stage];
    if (place === undefined || event.ctrlKey || event.metaKey) return;
    if (key.startsWith('Arrow')) this.#typing = undefined;
    const isSeparator = SEPARATORS.includes(key);
    // Before any letter, Enter and Space paint as a click does.
    if (isSeparator ? !this.#typing : key.length > 1 && key !== 'Delete' && key !== 'Backspace') return;
    event.preventDefault();
    event.stopPropagation();
    const figure = figures.findIndex((other) => other.key === (this.isFilled ? key.toLowerCase() : key));
    const next = places.findIndex(({ editable }, index) => editable && index > place);
    const previous = places.findLastIndex(({ editable }, index) => editable && index < place);
    if (isSeparator) return;
    if (key.length > 1) {
      const target = key === 'Backspace' && this.#typing && this.#typing !== 'full' ? previous : place;
      this.#paint(target, ERASER);
      this.targets.focus(
        key === 'Backspace' && !this.#typing && previous >= 0 ? previous : target < 0 ? place : target,
      );
      this.#typing &&= 'typing';
    } else if (figure === ERASER) {
      this.#complain(
        `No piece has the letter ${key}. The letters are ${figures.flatMap((other) => other.key ?? []).join(' ')}.`,
      );
    } else if (this.#typing === 'full') {
      this.#complain('There are more letters than places, so the last were left out.');
    } else {
      if (!this.#typing) withdraw(this.#complaint);
      this.#typing = next < 0 ? 'full' : 'typing';
      this.#paint(place, figure);
      this.targets.focus(next < 0 ? place : next);
    }
  }

  /** @param {string} text */
  #complain(text) {
    notify((this.#complaint = text));
  }

  #brushes() {
    const pick = (/** @type {number} */ figure, /** @type {string} */ name, /** @type {string} */ key) => {
      const onclick = () => {
        [this.#brush, this.#typing] = [figure, undefined];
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
    const seat = select(
      sides.map(({ name }, index) => [`${index}`, name]),
      `${this.#draft.seat}`,
      (value) => this.#change({ seat: Number(value) }),
    );
    const counts = counters.map(([label, most], index) => {
      const numbers = Array.from(
        { length: most + 1 },
        (_, count) => /** @type {[string, string]} */ ([`${count}`, `${count}`]),
      );
      const set = (/** @type {string} */ value) =>
        this.#change({ counters: this.#draft.counters.with(index, Number(value)) });
      return field(label, select(numbers, `${this.#draft.counters[index]}`, set));
    });
    return html('div', { class: 'fields' }, field('To move', seat), ...counts);
  }

  #drawPanel() {
    const { draft, origin, past, future } = session.story;
    const start = { ...this.setup, fen: this.isFilled ? this.setup.fen : null };
    const restart = async () => this.#change({ ...(await call('stage', start)).draft, unsure: undefined });
    const [disabled, { unsure }] = [Boolean(this.fault), this.#draft];
    const doubts = unsure?.length
      ? `The picture left ${counted(unsure.length, 'cell')} unsure. Paint each one that has a question mark. `
      : '';
    fill(this.element, [
      html('h2', {}, 'Set up a position'),
      unsure && html('p', { class: 'doubts' }, `${doubts}A picture does not say who is to move, so check that too.`),
      this.#brushes(),
      html(
        'p',
        { class: 'help' },
        'Choose a piece, then click or drag on the board. Or click a place and type the letters, one place after another.',
      ),
      this.#fields(),
      html(
        'div',
        { class: 'row' },
        button('Undo', () => this.travel('past'), { icon: 'undo', class: 'bare', disabled: !draft || !past.length }),
        button('Redo', () => this.travel('future'), {
          icon: 'redo',
          class: 'bare',
          disabled: !draft || !future.length,
        }),
        button('Start position', restart),
        !this.isFilled && button('Clear board', () => this.#change({ pieces: [] })),
      ),
      html(
        'div',
        { class: 'row finish' },
        button('Analyse position', finishDraft, { class: 'primary', disabled }),
        button('Play from here', () => finishDraft().then(playFromHere), { disabled }),
      ),
      draft && origin && button('Back to the game', leaveDraft, { class: 'link' }),
    ]);
  }
}
