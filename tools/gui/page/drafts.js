// A position that is being set up is a game of its own in the list, so that neither it nor the game before it is lost.

import { call } from './api.js';
import { allCards } from './database.js';
import { remember } from './history.js';
import { placeOfGame, resume } from './library.js';
import { newStory } from './record.js';
import { changed, load, session, setMode } from './session.js';

/**
 * @param {Draft} before
 * @param {Draft} draft
 * @param {boolean} isNewStep A drag is undone as a whole.
 */
export function changeDraft(before, draft, isNewStep) {
  const old = session.story;
  const isBlank = !old.end && !old.setup.fen && !old.root.children.length && !old.past.length && !old.future.length;
  if (!old.draft && !isBlank) {
    const story = { ...newStory(old.setup), origin: placeOfGame(old)?.id };
    Object.assign(session, { story, node: story.root });
  }
  const { story } = session;
  if (isNewStep || !story.draft) remember(story, JSON.stringify(before));
  else story.edits++;
  story.draft = draft;
  changed();
}

/**
 * @param {Story} story
 * @returns {Promise<Setup>}
 */
export async function draftedSetup({ setup, draft }) {
  const { fen, fault } = await call('draft', { ...setup, draft });
  if (fault) throw new Error(`the position is kept among your games as a draft, but cannot be played yet: ${fault}`);
  return { ...setup, fen };
}

/**
 * Leaves the editor for the position that it shows.
 * @returns {Promise<void>}
 */
export async function finishDraft() {
  const { story } = session;
  if (!story.draft) return setMode('analyse');
  const [{ edits }, setup] = [story, await draftedSetup(story)];
  if (story !== session.story || !story.draft) return undefined;
  if (story.edits !== edits) return finishDraft();
  Object.assign(story, newStory(setup), { draft: undefined, edits: edits + 1 });
  return load(story, 'analyse');
}

/** Goes back to the game that the draft was begun from. */
export async function leaveDraft() {
  const card = (await allCards()).find(({ id }) => id === session.story.origin);
  if (!card) throw new Error('that game is no longer among your games');
  await resume(card);
}
