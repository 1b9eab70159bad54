// The players with their scores, and how a game ended.

import { emblem } from './board.js';
import { capitalised, html } from './dom.js';

/**
 * @param {Story} story
 * @param {Stage} stage
 * @param {number} seat
 */
export const nameOf = (story, stage, seat) => story.players[seat]?.name || stage.sides[seat].name;

/**
 * A seat's colour in graphs and bars.
 * @param {Stage} stage
 * @param {number} seat
 */
export const dot = (stage, seat) => html('i', { class: 'side', style: { background: stage.sides[seat].colour } });

/**
 * @param {Story} story
 * @param {Stage} stage
 * @param {Frame} frame
 * @param {boolean} isOver
 */
export function seatRows(story, stage, frame, isOver) {
  return frame.scene.standings.map(({ emblem: figure, score, details }, seat) => {
    const [name, side] = [nameOf(story, stage, seat), stage.sides[seat].name];
    return html(
      'div',
      { class: `seat${frame.seat === seat && !isOver ? ' acting' : ''}` },
      emblem(stage.figures[figure]),
      html('bdi', { class: 'name', title: name }, name),
      html('span', { class: 'score' }, score),
      html(
        'span',
        { class: 'details' },
        stage.figures[figure]?.fill && dot(stage, seat),
        [name !== side && side, details].filter(Boolean).join(' · '),
      ),
      html('span', { class: 'clock', role: 'timer' }),
    );
  });
}

/**
 * Who won and why, or nothing while the game goes on.
 * @param {Story} story
 * @param {Stage} stage
 * @param {TreeNode} node
 * @param {Frame} frame
 */
export function endingText(story, stage, { ending }, { end, scene }) {
  const named = (/** @type {number} */ seat) => {
    const [side, name] = [stage.sides[seat]?.name, story.players[seat]?.name];
    return name && side ? `${side} (${name})` : side;
  };
  const result = (/** @type {number | null} */ winner) => (winner === null ? 'Draw' : `Won by ${named(winner)}`);
  if (end) {
    const scores = scene.standings.map(({ score }) => score);
    const count = scores.every((score) => Number.isFinite(Number(score))) ? ` Score: ${scores.join(' to ')}.` : '';
    return `${result(end.winner)}: ${end.reason}.${count}`;
  }
  if (!ending) return undefined;
  const cause = ending.offender ? `${stage.sides[ending.offender - 1]?.name} ${ending.reason}` : ending.reason;
  if (!ending.winner && ending.offender) return `${capitalised(cause)}, and so loses.`;
  return `${result(ending.winner ? ending.winner - 1 : null)}: ${cause}.`;
}
