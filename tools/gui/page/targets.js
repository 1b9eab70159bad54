// The places that can be chosen now, by pointer or by keyboard.

import { svg } from './dom.js';
import { shape } from './marks.js';

/** @import {Board} from './board.js' */
/**
 * @typedef {object} Target
 * @property {number} place
 * @property {string} label
 * @property {boolean} isMain The keyboard visits only the main place of a step.
 * @property {SVGElement} [sign] What shows that it can be chosen.
 *
 * @typedef {object} Handlers
 * @property {(place: number | undefined, event?: PointerEvent) => void} press Also for a press beside every target.
 *   The event is given only for a mouse, whose button is still down.
 * @property {(place: number | undefined, event?: PointerEvent) => void} enter The pointer or the focus is now here.
 */

/** @type {Record<string, Point | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {EventTarget | null} element */
export function placeOf(element) {
  const place = element instanceof SVGElement ? element.dataset.place : undefined;
  return place === undefined ? undefined : Number(place);
}

export class Targets {
  /** @type {Map<number, SVGElement>} */
  #main = new Map();
  /** Where the keyboard was last, so that the next turn starts nearby. */
  #cursor = 0;

  /**
   * @param {Board} board
   * @param {Handlers} handlers
   */
  constructor(board, handlers) {
    this.board = board;
    const element = board.element;
    element.tabIndex = -1;
    // A mouse presses at once, so that it can drag. A finger or a pen may be scrolling, so only its tap counts.
    let isMouse = false;
    element.addEventListener('pointerdown', (event) => {
      isMouse = event.pointerType === 'mouse';
      if (isMouse && event.button === 0) handlers.press(placeOf(event.target), event);
    });
    element.addEventListener('click', (event) => {
      if (!isMouse) handlers.press(placeOf(event.target));
      isMouse = false;
    });
    // A click must not take the arrow keys away from the move list.
    element.addEventListener('mousedown', (event) => event.preventDefault());
    element.addEventListener('pointerover', (event) => handlers.enter(placeOf(event.target), event));
    element.addEventListener('pointerleave', () => handlers.enter(undefined));
    element.addEventListener('focusin', (event) => handlers.enter(placeOf(event.target)));
    element.addEventListener('keydown', (event) => this.#key(event, handlers));
  }

  /** @param {Target[]} targets */
  show(targets) {
    const { element, layers, stage } = this.board;
    const hadFocus = element.contains(document.activeElement);
    this.#main.clear();
    // Where two overlap, the smaller one must lie on top.
    const sorted = targets.toSorted((one, other) => stage.places[other.place].radius - stage.places[one.place].radius);
    const areas = sorted.map(({ place, label, isMain }) => {
      const named = isMain ? { role: 'button', tabindex: -1, 'aria-label': label } : {};
      const area = shape(stage.places[place], { class: 'target', 'data-place': place, ...named });
      if (isMain) this.#main.set(place, area);
      return area;
    });
    layers.targets.replaceChildren(svg('g', { class: 'signs' }, ...targets.map(({ sign }) => sign)), ...areas);
    const nearest = this.#nearest(Math.hypot);
    if (nearest !== undefined) this.#main.get(nearest)?.setAttribute('tabindex', '0');
    if (hadFocus) this.focus(nearest);
  }

  /** Brings the keyboard to the board. */
  enter() {
    this.focus(this.#nearest(Math.hypot));
  }

  /** @param {number | undefined} place Without one that can be chosen, the board itself holds the focus. */
  focus(place) {
    const area = this.#main.get(place ?? -1);
    if (area && place !== undefined) {
      this.board.layers.targets.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
      area.setAttribute('tabindex', '0');
      this.#cursor = place;
    }
    (area ?? this.board.element).focus({ preventScroll: true });
  }

  /** @param {(across: number, down: number) => number} cost Of the way from the cursor to a place. */
  #nearest(cost) {
    const { places } = this.board.stage;
    let [best, least] = [/** @type {number | undefined} */ (undefined), Infinity];
    for (const place of this.#main.keys()) {
      const price = cost(places[place].x - places[this.#cursor].x, places[place].y - places[this.#cursor].y);
      if (price < least) [best, least] = [place, price];
    }
    return best;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Handlers} handlers
   */
  #key(event, handlers) {
    const [place, direction] = [placeOf(event.target), DIRECTIONS[event.key]];
    if (place === undefined) return;
    this.#cursor = place;
    if (direction) {
      this.focus(this.#neighbour(place, direction));
    } else if (event.key === 'Enter' || event.key === ' ') {
      handlers.press(place);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * Left and right go through every target in turn, so that none is out of reach. Up and down go to the nearest.
   * @param {number} place
   * @param {Point} direction
   */
  #neighbour(place, [right, down]) {
    if (down) {
      return this.#nearest((x, y) => (y * down > 0 ? Math.abs(y) + 2 * Math.abs(x) : Infinity)) ?? place;
    }
    const { places } = this.board.stage;
    const row = (/** @type {number} */ other) => Math.round(places[other].y / 25);
    const order = [...this.#main.keys()].sort((one, other) =>
      places[one].outline ? one - other : row(one) - row(other) || places[one].x - places[other].x,
    );
    return order.at((order.indexOf(place) + right) % order.length);
  }
}
