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
 * @param {TreeNode} node
 */
export function seatRows(story, stage, frame, { ending, depth }) {
  const isOver = Boolean(frame.end ?? ending);
  return frame.scene.standings.map(({ emblem: figure, score, details }, seat) => {
    const [name, side] = [nameOf(story, stage, seat), stage.sides[seat].name];
    const left = story.departures.find((other) => other.seat === seat + 1 && other.after <= depth);
    return html(
      'div',
      { class: `seat${left ? ' out' : ''}${frame.seat === seat && !isOver ? ' acting' : ''}` },
      emblem(stage.figures[figure]),
      html('bdi', { class: 'name', title: name }, name),
      html('span', { class: 'score' }, score),
      html(
        'span',
        { class: 'details' },
        stage.figures[figure]?.fill && dot(stage, seat),
        [name !== side && side, left?.reason, details].filter(Boolean).join(' · '),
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
export function endingText(story, stage, node, { end, scene }) {
  const { ending } = node;
  const named = (/** @type {number} */ seat) => {
    const [side, name] = [stage.sides[seat]?.name, story.players[seat]?.name];
    return name && side && node === story.end ? `${side} (${name})` : side;
  };
  const result = (/** @type {number | null} */ winner) => (winner === null ? 'Draw' : `Won by ${named(winner)}`);
  if (end) {
    // A seat that has left cannot win, whatever the board says.
    const stated = story.departures.length && node === story.end ? ending : undefined;
    const winner = stated ? (stated.winner ? stated.winner - 1 : null) : end.winner;
    const scores = scene.standings.map(({ score }) => Number(score));
    const others = scores.filter((_, seat) => seat !== winner).sort((one, other) => other - one);
    const ranked = winner === null ? others : [scores[winner], ...others];
    const count = scores.every(Number.isFinite) ? ` Score: ${ranked.join(' to ')}.` : '';
    return `${result(winner)}: ${stated?.reason ?? end.reason}.${count}`;
  }
  if (!ending) return undefined;
  const cause = ending.offender ? `${stage.sides[ending.offender - 1]?.name} ${ending.reason}` : ending.reason;
  if (!ending.winner && ending.offender) return `${capitalised(cause)}, and so loses.`;
  return `${result(ending.winner ? ending.winner - 1 : null)}: ${cause}.`;
}
