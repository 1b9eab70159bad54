// What is drawn on the board about a move: arrows, rings and highlights.

import { svg } from './dom.js';

/**
 * A place's own shape.
 * @param {Place} place
 * @param {import('./dom.js').Attributes} attributes
 * @param {number} size The share of its radius, for a round place.
 */
export function shape({ x, y, radius, outline }, attributes = {}, size = 1) {
  if (outline) return svg('polygon', { points: outline.join(' '), ...attributes });
  return svg('circle', { cx: x, cy: y, r: radius * size, ...attributes });
}

/**
 * An arrow around a place, clockwise.
 * @param {Place} place
 * @param {number} radius
 */
function roundArrow({ x, y }, radius) {
  const transform = `translate(${x} ${y}) scale(${radius / 20})`;
  const arc = svg('path', { class: 'line', d: 'M14 14A20 20 0 1 1 12-16', 'stroke-width': radius > 30 ? 5 : 7 });
  return svg('g', { transform }, arc, svg('path', { class: 'solid', d: 'M23-5L4-9L18-25Z' }));
}

/**
 * A disc around a step's place that takes in all that it rotates.
 * @param {Place[]} places
 * @param {Step} step
 * @param {import('./dom.js').Attributes} attributes
 */
export function sweep(places, { clicks, touches }, attributes = {}) {
  const { x, y } = places[clicks[0]];
  const reach = (/** @type {Place} */ place) => Math.hypot(place.x - x, place.y - y) + place.radius * 0.87;
  return svg('circle', {
    cx: x,
    cy: y,
    r: Math.max(0, ...touches.map((touched) => reach(places[touched]))),
    ...attributes,
  });
}

/**
 * @param {Place} from
 * @param {Place} to
 * @param {number} width
 */
function arrow(from, to, width) {
  const [length, angle] = [Math.hypot(to.x - from.x, to.y - from.y), Math.atan2(to.y - from.y, to.x - from.x)];
  const [half, neck] = [width / 2, length - width * 2.4];
  const outline = `M14 ${-half}H${neck}V${-3.2 * half}L${length} 0L${neck} ${3.2 * half}V${half}H14a${half} ${half} 0 0 1 0 ${-width}`;
  return svg('path', {
    class: 'solid',
    d: outline,
    transform: `translate(${from.x} ${from.y}) rotate(${(angle * 180) / Math.PI})`,
  });
}

/** @param {Place} place */
function cross({ x, y, radius }) {
  const arm = radius * 0.36;
  const path = `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
  return svg('path', { class: 'line', d: path, 'stroke-width': radius / 5 });
}

/**
 * A bright line in a dark casing, which shows on any piece and any board.
 * @param {SVGElement} line
 * @param {number} width
 */
function cased(line, width) {
  const casing = /** @type {SVGElement} */ (line.cloneNode());
  casing.setAttribute('class', 'line casing');
  casing.setAttribute('stroke-width', `${width + 7}`);
  line.setAttribute('class', 'line');
  line.setAttribute('stroke-width', `${width}`);
  return [casing, line];
}

/**
 * One outline around places that lie in a line, in their order. Around a single place it is a circle.
 * @param {Place[]} places
 */
function loop(places) {
  const [from, to, radius] = [places[0], places[places.length - 1], Math.max(46, places[0].radius * 0.92)];
  const [length, angle] = [Math.hypot(to.x - from.x, to.y - from.y), Math.atan2(to.y - from.y, to.x - from.x)];
  const bend = `a${radius} ${radius} 0 0 1 0`;
  return svg('path', {
    d: `M0 ${-radius}h${length}${bend} ${2 * radius}h${-length}${bend} ${-2 * radius}Z`,
    transform: `translate(${from.x} ${from.y}) rotate(${(angle * 180) / Math.PI})`,
  });
}

/**
 * What shows that a step can be made at one of its places.
 * @param {Place[]} places
 * @param {number} click
 * @param {Step} step
 */
export function signOf(places, click, { act, clicks, touches }) {
  const place = places[click];
  if (act === 'rotate') return svg('g', { class: 'rotate' }, shape(place, {}, 0.31), roundArrow(place, 11));
  if (act === 'take') {
    if (click !== clicks[0]) return undefined;
    const taken = touches.map((touched) => places[touched]);
    const crosses = taken.map((each) => svg('g', { class: 'cross' }, ...cased(cross(each), 8)));
    return svg('g', { class: 'take' }, ...cased(loop(taken), 9), ...crosses);
  }
  if (place.outline) return undefined;
  if (act === 'choose') return svg('g', { class: 'choose' }, ...cased(loop([place]), 9));
  if (act === 'lift') return shape(place, { class: 'lift' }, 0.98);
  return shape(place, { class: touches.length ? 'dot turns' : 'dot' }, 0.22);
}

/**
 * A move that is suggested.
 * @param {Stage} stage
 * @param {Step[]} steps
 * @param {'best' | 'other' | 'better' | 'answer'} kind
 */
export function suggestion({ places }, steps, kind) {
  const parts = steps.flatMap(({ act, clicks, touches }, index) => {
    const place = places[clicks[0]];
    const ring = (/** @type {Place} */ { x, y, radius, scale, outline }) =>
      svg('circle', {
        class: outline ? 'line halo' : 'line',
        cx: x,
        cy: y,
        r: radius * 0.78,
        'stroke-width': scale / (outline ? 14 : 10),
      });
    if (act === 'lift') return [];
    if (act === 'land') return [arrow(places[steps[index - 1].clicks[0]], place, kind === 'other' ? 11 : 16)];
    // A later rotation may be around the same place.
    if (act === 'rotate') return [roundArrow(place, index === 0 ? 40 : 22)];
    if (act === 'take') return touches.map((touched) => cross(places[touched]));
    return [place, ...(kind === 'other' ? [] : touches.map((touched) => places[touched]))].map(ring);
  });
  return svg('g', { class: `mark ${kind}` }, ...parts);
}

/**
 * @param {Stage} stage
 * @param {Step[]} steps
 */
export function lastMove({ places }, steps) {
  return steps.flatMap((step) => {
    const { act, clicks, touches } = step;
    if (act === 'rotate') return [sweep(places, step, { class: 'rotated' })];
    const changed = act === 'take' || act === 'choose' ? touches : [clicks[0]];
    return changed.map((place) => shape(places[place], { class: act }, 1.02));
  });
}

/**
 * Asks about a place whose piece is only a guess.
 * @param {Place} place
 */
export function doubtBadge({ x, y, radius, name }) {
  const attributes = { class: 'badge mistake', role: 'img', 'aria-label': `Unsure: ${name}` };
  const transform = `translate(${x} ${y}) scale(${radius / 28})`;
  return svg('g', { ...attributes, transform }, svg('circle', { r: 21 }), svg('text', { dy: '.35em' }, '?'));
}

/**
 * The sign of a mistake, at the place where the move ended.
 * @param {Stage} stage
 * @param {Step[]} steps
 * @param {Fault} fault
 * @param {string} sign
 */
export function faultBadge({ places, bounds }, steps, fault, sign) {
  const place = places[steps.at(-1)?.clicks[0] ?? -1];
  if (!place) return null;
  const transform = `translate(${place.x + place.radius * 0.7} ${place.y - place.radius * 0.7}) scale(${bounds[3] / 1000})`;
  return svg('g', { class: `badge ${fault}`, transform }, svg('circle', { r: 21 }), svg('text', { dy: '.35em' }, sign));
}
