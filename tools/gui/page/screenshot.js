// A screenshot of Filler becomes a draft in the editor.

import { call } from './api.js';
import { closeDialog } from './dialog.js';
import { readGrid } from './grid.js';
import { newStory } from './record.js';
import { load, session } from './session.js';

const GAME = 'filler';
/** In pixels. A picture is read at this size, at which a phone's cells are still twenty wide. */
const LONGEST_SIDE = 600;

/** @param {Blob} file */
async function pixelsOf(file) {
  const picture = await createImageBitmap(file).catch((cause) => {
    throw new Error('this browser cannot read the picture. Save it as PNG or JPEG', { cause });
  });
  const scale = Math.min(LONGEST_SIDE / Math.max(picture.width, picture.height), 1);
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext('2d'));
  canvas.drawImage(picture, 0, 0, width, height);
  picture.close();
  return canvas.getImageData(0, 0, width, height);
}

/** @param {Blob} file */
export async function openScreenshot(file) {
  if (!session.welcome.games.some(({ name }) => name === GAME)) throw new Error('it is a picture, and not a game');
  const cells = readGrid(await pixelsOf(file));
  if (!cells) throw new Error('the picture shows no whole Filler board of 8 by 7 cells');
  const story = newStory({ spec: GAME, files: {}, fen: null });
  /** @type {{stage: Stage, draft: Draft}} */
  const { stage, draft } = await call('stage', story.setup);
  story.draft = {
    ...draft,
    pieces: cells.map(({ letter }, place) => [place, stage.figures.findIndex(({ key }) => key === letter)]),
    unsure: [...cells.keys()].filter((place) => !cells[place].isSure),
  };
  await load(story, 'edit');
  closeDialog();
}
