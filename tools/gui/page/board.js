// Draws any game from its stage and scenes.

import { html, pause, svg, wantsStillness } from './dom.js';
import { lastMove } from './marks.js';
import { animateStep } from './motion.js';

/** @type {Set<string>} */
const loadedArt = new Set();

/** @param {Stage} stage */
function loadArt({ art }) {
  if (loadedArt.has(art)) return;
  loadedArt.add(art);
  const shelf = html('div', { class: 'art', 'aria-hidden': true });
  // Art, backdrops and overlays are written by the games themselves, and hold nothing that a user wrote.
  shelf.innerHTML = art;
  document.body.append(shelf);
}

/**
 * A figure by itself, for a list or a button.
 * @param {Figure | undefined} figure
 */
export function emblem(figure) {
  const plate = svg('circle', { r: 54, fill: figure?.fill?.[0] ?? '#8493a3' });
  const art = figure && svg('use', { href: `#${figure.art}`, transform: `scale(${figure.fill ? 1.6 : 1.1})` });
  return svg('svg', { class: 'emblem', viewBox: '-54 -54 108 108', 'aria-hidden': true }, plate, art);
}

export class Board {
  layers = {
    backdrop: svg('g', { 'aria-hidden': true }),
    fills: svg('g', { class: 'fills' }),
    last: svg('g', { class: 'last' }),
    pieces: svg('g', { class: 'pieces' }),
    ghosts: svg('g'),
    overlay: svg('g', { 'aria-hidden': true }),
    hover: svg('g', { class: 'hover' }),
    targets: svg('g', { class: 'targets' }),
    marks: svg('g', { class: 'marks' }),
  };
  element = svg('svg', { class: 'board', role: 'group' }, ...Object.values(this.layers));
  /** @type {Map<number, {figure: number, art: SVGUseElement, holder: SVGGElement}>} */
  pieces = new Map();
  /** @type {Map<number, SVGPolygonElement>} */
  fills = new Map();
  /** Where the user has just dragged a piece, which need not glide there again. @type {number | undefined} */
  dropped;
  /** Rises with every drawing, which ends an animation that is still under way. */
  #drawings = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    loadArt(stage);
    this.element.setAttribute('viewBox', stage.bounds.join(' '));
    this.element.setAttribute('aria-label', `${stage.title} board`);
    this.layers.backdrop.innerHTML = stage.backdrop;
  }

  /**
   * @param {number} place
   * @param {number} figure
   */
  stamp(place, figure) {
    const { x, y, scale } = this.stage.places[place];
    const art = svg('use', { href: `#${this.stage.figures[figure].art}` });
    return { figure, art, holder: svg('g', { transform: `translate(${x} ${y}) scale(${scale / 100})` }, art) };
  }

  /**
   * Changes only what differs, since a board may have thousands of pieces.
   * @param {Piece[]} pieces
   */
  setPieces(pieces) {
    const wanted = new Map(pieces);
    this.layers.ghosts.replaceChildren();
    for (const [place, { figure, holder }] of this.pieces) {
      if (wanted.get(place) === figure) continue;
      holder.remove();
      this.pieces.delete(place);
      if (wanted.has(place)) continue;
      this.fills.get(place)?.remove();
      this.fills.delete(place);
    }
    for (const [place, figure] of pieces) {
      if (this.pieces.has(place)) continue;
      const piece = this.stamp(place, figure);
      this.pieces.set(place, piece);
      this.layers.pieces.append(piece.holder);
      this.#fill(place, this.stage.figures[figure]);
    }
  }

  /**
   * @param {number} place
   * @param {Figure} figure
   */
  #fill(place, { fill }) {
    if (!fill) return;
    const { outline = [], scale } = this.stage.places[place];
    let polygon = this.fills.get(place);
    if (!polygon) {
      polygon = svg('polygon', { points: outline.join(' '), 'stroke-width': scale / 20 });
      this.fills.set(place, polygon);
      this.layers.fills.append(polygon);
    }
    polygon.setAttribute('fill', fill[0]);
    polygon.setAttribute('stroke', fill[1]);
  }

  /**
   * @param {Pick<Scene, 'pieces' | 'overlay'>} scene
   * @param {Step[]} last The move that led to it.
   */
  draw(scene, last = []) {
    this.#drawings++;
    for (const animation of this.element.getAnimations({ subtree: true })) animation.cancel();
    this.setPieces(scene.pieces);
    this.#decorate(scene.overlay, last);
  }

  /**
   * Shows a move being made, from the position that is drawn now.
   * @param {Pick<Scene, 'pieces' | 'overlay'>} scene
   * @param {Step[]} steps
   * @param {number} shown How many of the steps the board shows already.
   */
  async play(scene, steps, shown = 0) {
    if (wantsStillness() || shown >= steps.length) return this.draw(scene, steps);
    const drawing = ++this.#drawings;
    this.layers.last.replaceChildren(...lastMove(this.stage, steps));
    for (let index = shown; index < steps.length && drawing === this.#drawings; index++) {
      const isLast = index === steps.length - 1;
      const pieces = isLast ? scene.pieces : steps[index].pieces;
      if (isLast) this.#decorate(scene.overlay, steps);
      if (pieces) await pause(animateStep(this, steps[index], steps[index - 1], pieces));
    }
  }

  /**
   * @param {string} overlay
   * @param {Step[]} last
   */
  #decorate(overlay, last) {
    this.layers.overlay.innerHTML = overlay;
    this.layers.last.replaceChildren(...lastMove(this.stage, last));
  }
}
