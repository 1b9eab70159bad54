// The script of a review that `analyze --html` wrote. Every position is in the file.

import { changedFrame, framesOf } from './changes.js';
import { capitalised, fill, html, select } from './dom.js';
import { readRecord } from './record.js';
import { figure, valueOf } from './score.js';
import { endingText } from './seats.js';
import { childOf } from './tree.js';
import { Viewer } from './viewer.js';

/** @import {FrameChanges} from './changes.js' */

/**
 * @typedef {object} ReviewedGame
 * @property {GameRecord} record
 * @property {Stage} stage
 * @property {FrameChanges[]} frames
 * @property {(FrameChanges | null)[]} betters For each move that has a fault, what the better one would have changed.
 */

/** @type {ReviewedGame[]} */
const games = [];
for (const element of document.querySelectorAll('script[type="application/json"]')) {
  // A kill may have cut the last game short, which leaves nothing after it.
  if (!element.nextSibling) break;
  const game = JSON.parse(element.textContent ?? '');
  games.push({ ...game, stage: { ...games.at(-1)?.stage, ...game.stage } });
}
let game = games[0];
let story = readRecord(game.record);
let frameAt = framesOf(game.frames);
let current = story.root;
const viewer = new Viewer(game.stage, show, showBetter);

/**
 * The better move becomes a branch beside the one that was played.
 * @param {TreeNode} node
 */
function showBetter({ parent, seat, notes: { review } }) {
  if (!parent || !review) return;
  const better = childOf(parent, review.best[0], seat);
  better.notes.score = review.before;
  show(better);
}

/** @param {TreeNode} node */
function describe(node) {
  const [value, review] = [valueOf(node), node.notes.review];
  const move = node.parent ? `${node.turn}. ${node.word}` : 'Start';
  const remark = review?.fault ? `. ${capitalised(review.fault)}; better was ${review.best.slice(0, 3).join(' ')}` : '';
  return `${move}${value ? ` (${figure(value, game.stage)})` : ''}${remark}`;
}

/** @param {TreeNode} node */
function show(node) {
  const changes = game.betters[node.depth - 1];
  const better = changes && changedFrame(frameAt(node.depth - 1), changes);
  const frame = better && node !== node.parent?.children[0] ? better : frameAt(node.depth);
  const before = better ? { ...better, legal: [{ word: node.notes.review?.best[0] ?? '', steps: better.last }] } : undefined;
  if (node.parent === current) viewer.board.play(frame.scene, frame.last);
  else viewer.board.draw(frame.scene, frame.last);
  current = node;
  viewer.render({ story, node, frame });
  viewer.showValue(valueOf(node));
  fill(viewer.board.layers.marks, viewer.faultMarks(node, frame, before));
  fill(viewer.status, [html('p', { role: 'status' }, endingText(story, game.stage, node, frame) ?? describe(node))]);
}

/** @param {string} index */
function open(index) {
  game = games[Number(index)];
  story = readRecord(game.record);
  frameAt = framesOf(game.frames);
  viewer.setStage(game.stage);
  fill(viewer.title, [html('h1', {}, game.stage.title)]);
  show(story.root);
}

/** @type {[string, string][]} */
const choices = games.map(({ record, stage }, index) => [
  `${index}`,
  `${index + 1}. ${record.players?.map(({ name }) => name).join(' – ') || stage.title}`,
]);
const chooser = games.length > 1 && select(choices, '0', open, { 'aria-label': 'Game' });
document.body.append(html('header', {}, html('span', { class: 'brand' }, 'Plyforge review'), chooser), viewer.element);
open('0');
