// The script of a review that `analyze --html` wrote. Every position is in the file.

import { capitalised, fill, html, select } from './dom.js';
import { readRecord } from './record.js';
import { figure, valueOf } from './score.js';
import { endingText } from './seats.js';
import { Viewer } from './viewer.js';

/** @type {{record: GameRecord, stage: Stage, frames: Frame[]}[]} */
const games = JSON.parse(document.getElementById('games')?.textContent ?? '[]');
let game = games[0];
let story = readRecord(game.record);
let current = story.root;
const viewer = new Viewer(game.stage, show, (node) => show(node.parent ?? node));

/** @param {TreeNode} node */
function describe(node) {
  const [value, review] = [valueOf(node), node.notes.review];
  const move = node.parent ? `${node.turn}. ${node.word}` : 'Start';
  const remark = review?.fault ? `. ${capitalised(review.fault)}; better was ${review.best.slice(0, 3).join(' ')}` : '';
  return `${move}${value ? ` (${figure(value, game.stage)})` : ''}${remark}`;
}

/** @param {TreeNode} node */
function show(node) {
  const [frame, before] = [game.frames[node.depth], game.frames[node.depth - 1]];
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
