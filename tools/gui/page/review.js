// Has the engine review the game, and shows how far it has got.

import { call } from './api.js';
import { button, html, select } from './dom.js';
import { employ } from './engine.js';
import { changed, positionOf, session } from './session.js';
import { keep, recall } from './storage.js';
import { mainLine } from './tree.js';

/** @type {[string, string][]} */
const BUDGETS = [
  ['gametime 3000', '3 s for the game'],
  ['gametime 15000', '15 s for the game'],
  ['gametime 60000', '1 min for the game'],
  ['gametime 300000', '5 min for the game'],
  ['movetime 100', '0.1 s a move'],
  ['movetime 1000', '1 s a move'],
  ['movetime 5000', '5 s a move'],
];

let budget = recall('budget') ?? BUDGETS[1][0];
/**
 * It works from the last move back, so `left` is also where it would go on.
 * @type {{story: Story, line: TreeNode[], left: number, next?: () => unknown, more: number} | undefined}
 */
let running;

/** How many moves are left to a review that was stopped. */
function unfinished() {
  const line = mainLine(session.story).slice(1);
  return line.at(-1)?.notes.review ? line.findLastIndex((node) => !node.notes.review) + 1 : 0;
}

/**
 * @param {(() => unknown) | undefined} next What follows if it is not stopped.
 * @param {number} more How many games wait after this one.
 */
export function reviewThen(next, more) {
  const line = mainLine(session.story).slice(1);
  running = line.length ? { story: session.story, line, left: unfinished() || line.length, next, more } : undefined;
  session.mode = 'analyse';
  changed();
}

export const startReview = () => reviewThen(undefined, 0);

export function stopReview() {
  running = undefined;
}

/** Keeps the engine at the review, and says whether there is one. */
export function keepReviewing() {
  if (running?.story !== session.story || session.mode !== 'analyse') stopReview();
  const review = running;
  if (!review) return false;
  employ(`review ${review.line.at(-1)?.id}`, async (signal) => {
    const [kind, time] = budget.split(' ');
    const part = kind === 'gametime' ? review.left / review.line.length : 1;
    const onNews = (/** @type {{index: number, judgement: Judgement}} */ { index, judgement }) => {
      review.line[index].notes.review = judgement;
      review.left = index;
      review.story.edits++;
      changed();
    };
    const rest = positionOf(review.line[review.left - 1] ?? review.story.root, review.story);
    const later = review.line[review.left]?.notes.review;
    await call('review', { ...rest, later, [kind]: Math.ceil(time * part) }, { signal, onNews });
    stopReview();
    changed();
    // What follows needs the engine for a job of its own.
    review.next?.();
  });
  return true;
}

export const isReviewing = () => running !== undefined;

const progress = html('progress', { 'aria-label': 'Review' });
const more = html('span', { class: 'help' });
const stop = button('Stop', () => {
  stopReview();
  changed();
});
const start = button('Review', startReview, { class: 'primary' });
const time = select(BUDGETS, budget, (choice) => keep('budget', (budget = choice)), {
  'aria-label': 'Time for the review',
});
export const reviewControls = html('div', { class: 'row' }, time, start, progress, more, stop);

export function drawReviewControls() {
  time.hidden = start.hidden = Boolean(running);
  progress.hidden = stop.hidden = !running;
  start.disabled = mainLine(session.story).length < 2;
  start.textContent = unfinished() ? 'Go on' : 'Review';
  more.hidden = !running?.more;
  more.textContent = `${running?.more} more`;
  if (running) progress.value = 1 - running.left / running.line.length;
}
