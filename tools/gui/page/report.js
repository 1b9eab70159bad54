// The script of a saved review. Every position is in the file.

import { addressFields, addressedMoves, writeAddress } from './address.js';
import { framesOf } from './changes.js';
import { capitalised, fill, html, select } from './dom.js';
import { profilePanels } from './profiles.js';
import { readRecord } from './record.js';
import { figure, valueOf } from './score.js';
import { endingText } from './seats.js';
import { childOf, pathTo, wordsTo } from './tree.js';
import { Viewer } from './viewer.js';

/** @import {Stop} from './changes.js' */

/**
 * @typedef {object} ReviewedGame
 * @property {GameRecord} record
 * @property {Stage} stage
 * @property {Stop[]} frames
 */

/** @type {ReviewedGame[]} */
const games = [];
/** @type {Profile[]} */
let players = [];
for (const element of document.querySelectorAll('script[type="application/json"]')) {
  // A kill may have cut the last game short, which leaves nothing after it.
  if (!element.nextSibling) break;
  const game = JSON.parse(element.textContent ?? '');
  if (game.players) ({ players } = game);
  else games.push({ ...game, stage: { ...games.at(-1)?.stage, ...game.stage } });
}
let game = games[0];
let story = readRecord(game.record);
let frameAt = framesOf(game.frames);
let current = story.root;
const viewer = new Viewer(game.stage, show, tryLine);

/**
 * The moves become a branch, as far as the file has them.
 * @param {TreeNode} start
 * @param {string[]} words
 * @param {number} stop How many of them lead to the position to show.
 */
function tryLine(start, words, stop = words.length) {
  let last = start;
  for (const word of words) {
    const { seat, legal } = frameAt(wordsTo(last));
    if (!legal.some((move) => move.word === word)) break;
    const better = last.children.find(({ notes }) => notes.review?.best[0] === word)?.notes.review;
    last = childOf(last, word, seat);
    last.notes.score ??= better?.before;
  }
  show(pathTo(last)[start.depth + stop - 1] ?? last);
}

/** @param {TreeNode} node */
function describe(node) {
  const [value, review] = [valueOf(node), node.notes.review];
  const move = node.parent ? `${node.turn}. ${node.word}` : 'Start';
  const why = review?.reason ? `: it ${review.reason.text}` : '';
  const remark = review?.fault
    ? `. ${capitalised(review.fault)}${why}; better was ${review.best.slice(0, 3).join(' ')}`
    : '';
  return `${move}${value ? ` (${figure(value, game.stage)})` : ''}${remark}`;
}

/** @param {TreeNode} node */
function show(node) {
  const frame = frameAt(wordsTo(node));
  const before = node.parent && node.notes.review?.fault ? frameAt(wordsTo(node.parent)) : undefined;
  if (node.parent === current) viewer.board.play(frame.scene, frame.last);
  else viewer.board.draw(frame.scene, frame.last);
  current = node;
  viewer.render({ story, node, frame });
  viewer.showValue(valueOf(node));
  fill(viewer.board.layers.marks, viewer.faultMarks(node, frame, before));
  fill(viewer.status, [html('p', { role: 'status' }, endingText(story, game.stage, node, frame) ?? describe(node))]);
  writeAddress(games.length > 1 ? { game: `${games.indexOf(game) + 1}` } : {}, story, node);
}

/** @param {URLSearchParams} fields */
function open(fields) {
  game = games[Number(fields.get('game')) - 1] ?? games[0];
  story = readRecord(game.record);
  frameAt = framesOf(game.frames);
  viewer.setStage(game.stage);
  fill(viewer.title, [html('h1', {}, game.stage.title)]);
  chooser.value = `${games.indexOf(game)}`;
  tryLine(story.root, addressedMoves(fields, story));
}

/**
 * @param {number} number
 * @param {number} move
 */
function go(number, move) {
  open(new URLSearchParams({ game: `${number}`, move: `${move}` }));
  scrollTo(0, 0);
}

/** @type {[string, string][]} */
const choices = games.map(({ record, stage }, index) => [
  `${index}`,
  `${index + 1}. ${record.players?.map(({ name }) => name).join(' – ') || stage.title}`,
]);
const chooser = select(choices, '0', (index) => go(Number(index) + 1, 0), { 'aria-label': 'Game' });
document.body.append(
  html('header', {}, html('span', { class: 'brand' }, 'Plyforge review'), games.length > 1 && chooser),
  viewer.element,
  html(
    'section',
    { class: 'card profiles', hidden: !players.length },
    html('h2', {}, 'Players'),
    ...profilePanels(players, go),
  ),
);
addEventListener('hashchange', () => open(addressFields()));
open(addressFields());
