// Builds the frames of a saved review, which holds only what each move changes. tools/gui/report/changes.rs writes it.

/** @typedef {{swaps: Record<number, number | undefined>, places: [number, number | null][]}} PieceChanges */

/**
 * @typedef {object} FrameChanges
 * @property {PieceChanges} pieces
 * @property {(string | [number, number])[]} overlay New text, and ranges of the old tokens.
 * @property {(Omit<Step, 'pieces'> & {pieces: PieceChanges | null})[]} last
 * @property {Frame} rest Without the three above.
 */

/**
 * @param {Piece[]} pieces
 * @param {PieceChanges} changes
 */
function changedPieces(pieces, { swaps, places }) {
  const figures = new Map(pieces.map(([place, figure]) => [place, swaps[figure] ?? figure]));
  for (const [place, figure] of places) {
    if (figure === null) figures.delete(place);
    else figures.set(place, figure);
  }
  return [...figures];
}

/**
 * @param {Frame | undefined} before
 * @param {FrameChanges} changes
 * @returns {Frame}
 */
export function changedFrame(before, { pieces, overlay, last, rest }) {
  const [old, tokens] = [before?.scene.pieces ?? [], before?.scene.overlay.split(/(?<=[>M])/) ?? []];
  const markup = overlay.map((part) => (typeof part === 'string' ? part : tokens.slice(...part).join('')));
  return {
    ...rest,
    legal: [],
    scene: { ...rest.scene, pieces: changedPieces(old, pieces), overlay: markup.join('') },
    last: last.map((step) => ({ ...step, pieces: step.pieces ? changedPieces(old, step.pieces) : undefined })),
  };
}

/** One frame in this many is kept. All of a long game on a large board would fill the memory. */
const STRIDE = 16;

/**
 * A function that gives the frame after any number of moves.
 * @param {FrameChanges[]} line
 */
export function framesOf(line) {
  const kept = [changedFrame(undefined, line[0])];
  return (/** @type {number} */ depth) => {
    const nearest = Math.min(Math.floor(depth / STRIDE), kept.length - 1);
    let frame = kept[nearest];
    for (let next = nearest * STRIDE + 1; next <= depth; next++) {
      frame = changedFrame(frame, line[next]);
      if (next % STRIDE === 0) kept.push(frame);
    }
    return frame;
  };
}
