// Finds the board in a picture of the phone game Filler, and reads its colours.

const [COLUMNS, ROWS] = [8, 7];
/** Each colour's letter, and the hues in degrees that it takes under the game's shading. Red lies across 360. */
const HUES = Object.entries({ r: [340, 372], y: [40, 64], g: [74, 135], b: [192, 224], p: [248, 288] });
const BLACK = 'k';
/** Out of 255. Black cells are a dark grey, lighter than a phone's own black and darker than the board's shadow. */
const [LEAST_CHROMA, DARKEST_CELL, LIGHTEST_BLACK] = [36, 34, 140];
/** Paint that lies within so many pixels belongs together, so lines between the cells do no harm. */
const REACH = 4;
const SMALLEST_CELL = 5;
const SAME_SHADE = 6;
/** How much of a cell's middle must have its colour for it to be sure. */
const SURE_SHARE = 0.85;

/** @typedef {{letter: string, isSure: boolean}} Paint */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/**
 * @param {Uint8ClampedArray} pixel
 * @returns {Paint | undefined}
 */
function paintOf([red, green, blue, opacity]) {
  const most = Math.max(red, green, blue);
  const chroma = most - Math.min(red, green, blue);
  if (opacity < 128) return undefined;
  if (chroma < LEAST_CHROMA)
    return most >= DARKEST_CELL && most <= LIGHTEST_BLACK ? { letter: BLACK, isSure: true } : undefined;
  const [sector, rise] = most === red ? [6, green - blue] : most === green ? [2, blue - red] : [4, red - green];
  const hue = ((60 * (sector + rise / chroma) - 25) % 360) + 25;
  const gaps = HUES.map(([, [from, to]]) => Math.max(from - hue, hue - to, 0));
  const gap = Math.min(...gaps);
  return { letter: HUES[gaps.indexOf(gap)][0], isSure: gap === 0 };
}

/**
 * Where most of some coordinates lie, without what only touches the board.
 * @param {number[]} coordinates
 */
function span(coordinates) {
  /** @type {number[]} */
  const counts = [];
  for (const coordinate of coordinates) counts[coordinate] = (counts[coordinate] ?? 0) + 1;
  const least = counts.reduce((most, count) => Math.max(most, count)) / 2;
  const first = counts.findIndex((count) => count >= least);
  return [first, counts.findLastIndex((count) => count >= least) - first + 1];
}

/**
 * The box of each stretch of paint.
 * @param {(Paint | undefined)[]} paints
 * @param {number} width
 * @returns {Box[]}
 */
function stretches(paints, width) {
  const [waiting, boxes] = [paints.map(Boolean), /** @type {Box[]} */ ([])];
  for (let seed = waiting.indexOf(true); seed >= 0; seed = waiting.indexOf(true, seed)) {
    const found = [seed];
    waiting[seed] = false;
    for (const pixel of found) {
      for (let step = -REACH; step <= REACH; step++) {
        const column = (pixel % width) + step;
        for (const next of [pixel + step * width, column >= 0 && column < width ? pixel + step : pixel]) {
          if (!waiting[next]) continue;
          waiting[next] = false;
          found.push(next);
        }
      }
    }
    const [across, down] = [found.map((pixel) => pixel % width), found.map((pixel) => Math.floor(pixel / width))];
    const [[left, wide], [top, high]] = [span(across), span(down)];
    boxes.push({ left, top, width: wide, height: high });
  }
  return boxes;
}

/**
 * @param {(Paint | undefined)[]} paints
 * @param {number} width
 * @param {Box} box
 * @param {number} cell
 * @returns {Paint}
 */
function readCell(paints, width, box, cell) {
  const parts = [0.25, 0.35, 0.45, 0.55, 0.65, 0.75];
  const columns = parts.map((part) => Math.floor(box.left + (((cell % COLUMNS) + part) * box.width) / COLUMNS));
  const rows = parts.map((part) => Math.floor(box.top + ((Math.floor(cell / COLUMNS) + part) * box.height) / ROWS));
  const samples = rows.flatMap((row) => columns.map((column) => paints[row * width + column]));
  const groups = [BLACK, ...HUES.map(([letter]) => letter)].map((letter) => ({
    letter,
    own: samples.filter((sample) => sample?.letter === letter),
  }));
  const { letter, own } = groups.reduce((best, group) => (group.own.length > best.own.length ? group : best));
  return { letter, isSure: own.filter((sample) => sample?.isSure).length >= SURE_SHARE * samples.length };
}

/**
 * Only a player's own area has neighbours of one colour. Elsewhere something lies over the board.
 * @param {Paint[]} cells
 * @returns {Paint[]}
 */
function doubtTwins(cells) {
  const twinsOf = (/** @type {number} */ cell) =>
    [cell - COLUMNS, cell + COLUMNS, cell % COLUMNS ? cell - 1 : -1, (cell + 1) % COLUMNS ? cell + 1 : -1].filter(
      (next) => cells[next]?.letter === cells[cell].letter,
    );
  const owned = new Set([COLUMNS - 1, COLUMNS * (ROWS - 1)]);
  for (const cell of owned) for (const twin of twinsOf(cell)) owned.add(twin);
  return cells.map(({ letter, isSure }, cell) => ({
    letter,
    isSure: isSure && (owned.has(cell) || !twinsOf(cell).length),
  }));
}

/**
 * @param {(Paint | undefined)[]} paints
 * @param {number} width
 */
function findBoard(paints, width) {
  const isBoardShaped = (/** @type {Box} */ box) =>
    box.width >= COLUMNS * SMALLEST_CELL && Math.abs((box.width * ROWS) / (box.height * COLUMNS) - 1) < 0.06;
  const boxes = stretches(paints, width).filter(isBoardShaped);
  return boxes
    .sort((one, other) => other.width - one.width)
    .map((box) => doubtTwins(Array.from({ length: COLUMNS * ROWS }, (_, cell) => readCell(paints, width, box, cell))))
    .find((cells) => {
      const sure = cells.filter(({ isSure }) => isSure);
      return 3 * sure.length >= 2 * cells.length && new Set(sure.map(({ letter }) => letter)).size > 1;
    });
}

/**
 * The cells row by row from the top left, or nothing if the picture shows no board.
 * @param {ImageData} picture
 */
export function readGrid({ data, width, height }) {
  const pixelAt = (/** @type {number} */ place) => data.subarray(4 * place, 4 * place + 4);
  const paints = Array.from({ length: width * height }, (_, place) => paintOf(pixelAt(place)));
  // A background in one of the game's colours hides the board's edge.
  const background = pixelAt(width * (height >> 1));
  const standsOut = (/** @type {number} */ place) =>
    pixelAt(place).some((part, index) => Math.abs(part - background[index]) > SAME_SHADE);
  const foreground = () => paints.map((paint, place) => (standsOut(place) ? paint : undefined));
  return findBoard(paints, width) ?? findBoard(foreground(), width);
}
