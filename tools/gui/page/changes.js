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
function changedFrame(before, { pieces, overlay, last, rest }) {
  const [old, tokens] = [before?.scene.pieces ?? [], before?.scene.overlay.split(/(?<=[>M])/) ?? []];
  const markup = overlay.map((part) => (typeof part === 'string' ? part : tokens.slice(...part).join('')));
  return {
    ...rest,
    legal: [],
    scene: { ...rest.scene, pieces: changedPieces(old, pieces), overlay: markup.join('') },
    last: last.map((step) => ({ ...step, pieces: step.pieces ? changedPieces(old, step.pieces) : undefined })),
  };
}

/** The index of the position before it, the move from there, and what that changes. @typedef {[number, string, FrameChanges]} Stop */

/** One frame in this many is kept. All of a long game on a large board would fill the memory. */
const STRIDE = 16;

/**
 * A function that gives the frame after a list of moves. Its legal moves are those that the file goes on with.
 * @param {Stop[]} stops The start comes first.
 */
export function framesOf(stops) {
  const kept = new Map([[0, changedFrame(undefined, stops[0][2])]]);
  const onward = stops.map(() => /** @type {Map<string, number>} */ (new Map()));
  stops.forEach(([from, word], index) => index && onward[from].set(word, index));
  return (/** @type {string[]} */ words) => {
    const path = [0];
    for (const word of words) path.push(onward[path[path.length - 1]].get(word) ?? 0);
    const nearest = path.findLastIndex((stop) => kept.has(stop));
    let frame = /** @type {Frame} */ (kept.get(path[nearest]));
    for (let depth = nearest + 1; depth < path.length; depth++) {
      frame = changedFrame(frame, stops[path[depth]][2]);
      if (depth % STRIDE === 0) kept.set(path[depth], frame);
    }
    const stepsTo = (/** @type {number} */ stop) => stops[stop][2].last.map((step) => ({ ...step, pieces: undefined }));
    return { ...frame, legal: [...onward[path[words.length]]].map(([word, stop]) => ({ word, steps: stepsTo(stop) })) };
  };
}
