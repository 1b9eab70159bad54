// How well each seat played, by a review.

import { capitalised, counted, html } from './dom.js';
import { FAULTS } from './score.js';
import { dot, nameOf } from './seats.js';
import { mainLine } from './tree.js';

/**
 * A click on a count goes to the next such move.
 * @param {Story} story
 * @param {Stage} stage
 * @param {TreeNode} current
 * @param {(node: TreeNode) => void} go
 */
export function summary(story, stage, current, go) {
  const line = mainLine(story).slice(1);
  const reviewed = line.filter((node) => node.notes.review);
  if (!reviewed.length) return [];
  const isPartial = reviewed.length < line.length;
  const tallies = stage.sides.map(({ name: side }, seat) => {
    const left = (!story.isDiverted && story.departures.find((other) => other.seat === seat + 1)) || undefined;
    const own = reviewed.filter((node) => node.seat === seat && node.depth <= (left?.after ?? Infinity));
    const loss = own.reduce((sum, node) => sum + (node.notes.review?.loss ?? 0), 0) / Math.max(own.length, 1);
    const counts = Object.entries(FAULTS).map(([fault, { plural }]) => {
      const found = own.filter((node) => node.notes.review?.fault === fault);
      const onclick = () => go(found.find((node) => node.depth > current.depth) ?? found[0]);
      const attributes = { class: found.length ? fault : '', disabled: !found.length, onclick };
      const noun = found.length === 1 ? capitalised(fault) : plural;
      const label = `${side}: ${found.length} ${noun}${isPartial ? ' so far' : ''}`;
      // That none was found in a part of the game says nothing about the whole.
      const count = isPartial ? (found.length ? `${found.length}+` : '–') : `${found.length}`;
      return html('button', { ...attributes, 'aria-label': label }, html('b', {}, count), noun);
    });
    const mean = html(
      'span',
      { class: 'mean', title: 'Expected result lost by the average move' },
      `${(loss * 100).toFixed(1)}% a move`,
    );
    const name = story.isDiverted ? side : nameOf(story, stage, seat);
    const head = html('div', { class: 'who' }, dot(stage, seat), html('bdi', {}, name), !isPartial && mean);
    return html('div', { class: 'tally' }, head, ...counts);
  });
  const part = `Only ${reviewed.length} of ${counted(line.length, 'move')} reviewed so far.`;
  return [isPartial && html('p', { class: 'help partial' }, part), ...tallies];
}
