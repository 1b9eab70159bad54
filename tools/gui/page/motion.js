// Animates one step of a move. The board takes its new state at once, so an animation can be dropped at any time.

/** @import {Board} from './board.js' */

const GLIDE = 260;
const ROTATION = 340;
const FLIP = 260;
/** More changes than this would not run smoothly. */
const MOST_ANIMATED = 500;

/**
 * For each place whose piece a step carries off: where it goes, and the keyframes that bring it there.
 * @param {Place[]} places
 * @param {Step} step
 * @param {Step | undefined} previous
 * @returns {Map<number, {to: number, frames: Keyframe[]}>}
 */
function journeys(places, { act, clicks: [click], touches }, previous) {
  const offset = (/** @type {number} */ from, /** @type {number} */ to, sign = 1) =>
    `translate(${sign * (places[from].x - places[to].x)}px, ${sign * (places[from].y - places[to].y)}px)`;
  if (act === 'land' && previous) {
    const frames = [{ transform: offset(previous.clicks[0], click) }, { transform: 'none' }];
    return new Map([[previous.clicks[0], { to: click, frames }]]);
  }
  return new Map(
    (act === 'rotate' ? touches : []).map((from, index) => {
      const to = touches[(index + 1) % touches.length];
      // The second rotation keeps the piece upright.
      const turned = (/** @type {number} */ angle) => ({
        transform: `${offset(click, to)} rotate(${-angle}deg) ${offset(click, to, -1)} rotate(${angle}deg)`,
      });
      return [from, { to, frames: [turned(360 / touches.length), turned(0)] }];
    }),
  );
}

/**
 * Shows a piece that is gone, until the returned element's last animation has hidden it.
 * @param {Board} board
 * @param {number} place
 * @param {number} figure
 * @param {Keyframe} end
 * @param {KeyframeAnimationOptions} timing
 */
function ghost(board, place, figure, end, timing) {
  const { art, holder } = board.stamp(place, figure);
  board.layers.ghosts.append(holder);
  art.animate([end], { fill: 'forwards', ...timing }).onfinish = () => holder.remove();
  return art;
}

/**
 * @param {Board} board
 * @param {number} place
 * @param {number | undefined} old The figure that stood there.
 * @param {number} delay
 */
function change(board, place, old, delay) {
  const [piece, polygon] = [board.pieces.get(place), board.fills.get(place)];
  const colours = old === undefined ? null : board.stage.figures[old].fill;
  /** @type {KeyframeAnimationOptions} */
  const timing = { duration: FLIP, delay, fill: 'backwards', easing: 'ease-out' };
  if (polygon && colours) {
    polygon.animate([{ fill: colours[0], stroke: colours[1], offset: 0 }], timing);
  } else if (old === undefined) {
    piece?.art.animate([{ transform: 'scale(0.3)', opacity: 0, offset: 0 }], { ...timing, delay: 0 });
  } else if (piece) {
    ghost(board, place, old, { transform: 'scaleX(0)' }, { duration: FLIP / 2, delay, easing: 'ease-in' });
    piece.art.animate([{ transform: 'scaleX(0)', offset: 0 }], {
      ...timing,
      duration: FLIP / 2,
      delay: delay + FLIP / 2,
    });
  } else {
    ghost(board, place, old, { transform: 'scale(1.5)', opacity: 0 }, { duration: FLIP, delay });
  }
}

/**
 * @param {Board} board
 * @param {Step} step
 * @param {Step | undefined} previous
 * @param {Piece[]} pieces The board after the step.
 * @returns {number} The milliseconds until the next step may follow.
 */
export function animateStep(board, step, previous, pieces) {
  const { places, bounds } = board.stage;
  const before = new Map([...board.pieces].map(([place, { figure }]) => [place, figure]));
  const timing = { duration: step.act === 'rotate' ? ROTATION : GLIDE, easing: 'ease-in-out' };
  const wasDragged = step.act === 'land' && board.dropped === step.clicks[0];
  board.dropped = undefined;
  board.setPieces(pieces);
  const carried = [...journeys(places, step, previous)].map(([from, way]) => ({
    ...way,
    from,
    figure: before.get(from),
  }));
  for (const { from } of carried) before.delete(from);
  for (const { to, frames, figure } of carried) {
    const piece = board.pieces.get(to);
    if (figure === undefined) continue;
    if (piece?.figure === figure) {
      before.set(to, figure);
      board.layers.pieces.append(piece.holder);
      if (!wasDragged) piece.art.animate(frames, timing);
    } else {
      ghost(board, to, figure, { transform: 'scale(0)' }, { duration: FLIP, delay: timing.duration }).animate(
        frames,
        timing,
      );
    }
  }
  const changed = [...new Set([...before.keys(), ...board.pieces.keys()])].filter(
    (place) => places[place].editable && before.get(place) !== board.pieces.get(place)?.figure,
  );
  const origin = places[previous?.act === 'lift' ? previous.clicks[0] : (step.touches[0] ?? step.clicks[0])];
  for (const place of changed.length <= MOST_ANIMATED ? changed : []) {
    const distance = Math.hypot(places[place].x - origin.x, places[place].y - origin.y);
    change(board, place, before.get(place), (distance / bounds[2]) * 2 * GLIDE);
  }
  return timing.duration + 40;
}
