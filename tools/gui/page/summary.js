// How well each seat played, by a review.

import { html } from './dom.js';
import { FAULTS } from './score.js';
import { dot, nameOf } from './seats.js';
import { lineFrom } from './tree.js';

/**
 * A click on a count goes to the next such move.
 * @param {Story} story
 * @param {Stage} stage
 * @param {TreeNode} current
 * @param {(node: TreeNode) => void} go
 */
export function summary(story, stage, current, go) {
  const reviewed = lineFrom(story.root).filter((node) => node.parent && node.notes.review);
  if (!reviewed.length) return [];
  return stage.sides.map((_, seat) => {
    const own = reviewed.filter((node) => node.seat === seat);
    const loss = own.reduce((sum, node) => sum + (node.notes.review?.loss ?? 0), 0) / Math.max(own.length, 1);
    const counts = Object.entries(FAULTS).map(([fault, { plural }]) => {
      const found = own.filter((node) => node.notes.review?.fault === fault);
      const onclick = () => go(found.find((node) => node.depth > current.depth) ?? found[0]);
      const attributes = { class: found.length ? fault : '', disabled: !found.length, onclick };
      const label = `${stage.sides[seat].name}: ${found.length} ${plural}`;
      return html('button', { ...attributes, 'aria-label': label }, html('b', {}, `${found.length}`), plural);
    });
    const mean = html(
      'span',
      { class: 'mean', title: 'Expected result lost by the average move' },
      `${(loss * 100).toFixed(1)}% a move`,
    );
    const head = html('div', { class: 'who' }, dot(stage, seat), html('bdi', {}, nameOf(story, stage, seat)), mean);
    return html('div', { class: 'tally' }, head, ...counts);
  });
}
