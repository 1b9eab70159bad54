// Starts the page, and draws it again whenever the session changes.

import { analyse, choices, choose, showBetter, tryLine } from './analysis.js';
import { welcome } from './api.js';
import { Chooser } from './chooser.js';
import { drawClocks, stopClock } from './clock.js';
import { actions, drawActions, drawFen, drawTabs, fenCard, header, moveField } from './controls.js';
import { notify } from './dialog.js';
import { button, capitalised, fill, html, messageOf } from './dom.js';
import { Editor } from './editor.js';
import { rest } from './engine.js';
import { openEntries, openFile, openGames, saveGame, shelfControls } from './files.js';
import { showHelp } from './help.js';
import { EnginePanel, lineMarks } from './lines.js';
import { suggestion } from './marks.js';
import { isForOthers } from './navigation.js';
import { PERSON, askForHint, awaitsPerson, conduct, hint, isOver, makeMove, undo, watchClock } from './play.js';
import { newStory } from './record.js';
import { drawReviewControls, isReviewing, keepReviewing, reviewControls } from './review.js';
import { analysedValue, valueOf } from './score.js';
import { endingText } from './seats.js';
import { changed, knownFrame, load, onChange, session, show, wanted } from './session.js';
import { newGame } from './setup.js';
import { keepGame, recall, restoreGame } from './storage.js';
import { pathTo } from './tree.js';
import { Viewer } from './viewer.js';

const mayMove = () => session.mode === 'analyse' || (awaitsPerson() && session.node === session.head);

/**
 * @param {string} word
 * @param {number} shown
 */
function move(word, shown = 0) {
  if (!mayMove()) throw new Error('it is not your move');
  return session.mode === 'play' ? makeMove(word, shown) : tryLine(session.node, [word], 1, shown);
}

class Page {
  viewer = new Viewer(session.stage, (node) => this.go(node), showBetter);
  engine = new EnginePanel();
  message = html('p', { role: 'status' });
  buttons = html('div', { class: 'row' });
  typed = moveField(move);
  /** @type {Chooser | undefined} */
  chooser;
  /** @type {Editor | undefined} */
  editor;
  /** What the board shows. @type {TreeNode | undefined} */
  drawn;

  constructor() {
    const { viewer } = this;
    viewer.left.append(fenCard);
    viewer.review.append(reviewControls);
    viewer.status.append(this.message, this.buttons, this.typed);
    viewer.right.prepend(this.engine.element);
    viewer.right.append(actions);
    document.body.prepend(header, viewer.element);
  }

  /** @param {TreeNode} node */
  go(node) {
    // While a game is played, its other branches stay out of sight.
    if (session.mode === 'play' && node.parent && !pathTo(session.head).includes(node)) return;
    this.viewer.wanted = node;
    show(node);
  }

  draw() {
    const { mode, story, stage, node, frame, head, match } = session;
    document.body.dataset.mode = mode;
    document.title = `${stage.title} · Plyforge`;
    this.viewer.wanted = wanted;
    this.#drawBoard();
    this.#employEngine();
    this.viewer.render({ story, node, frame, head: mode === 'play' ? head : undefined });
    fill(this.viewer.title, [html('h1', { title: story.setup.spec }, stage.title), shelfControls()]);
    drawClocks(this.viewer.seats, mode === 'play' ? match : null);
    drawTabs();
    drawActions();
    drawReviewControls();
    this.drawStatus();
  }

  #drawBoard() {
    const { mode, stage, node, frame, shown } = session;
    // The editor and the chooser each listen to the board, so each gets a board of its own.
    if (stage !== this.viewer.board.stage || !(mode === 'edit' ? this.editor : this.chooser)) {
      this.editor?.close();
      this.viewer.setStage(stage);
      const [{ board }, redraw] = [this.viewer, () => this.drawStatus()];
      this.editor = mode === 'edit' ? new Editor(board, redraw) : undefined;
      this.chooser = mode === 'edit' ? undefined : new Chooser(board, move, redraw);
      if (this.editor) this.viewer.right.append(this.editor.element);
      this.drawn = undefined;
    }
    if (!this.chooser) return;
    if (node.parent === this.drawn) this.viewer.board.play(frame.scene, frame.last, shown);
    else if (node !== this.drawn) this.viewer.board.draw(frame.scene, frame.last);
    else if (!mayMove()) this.chooser.cancel();
    this.drawn = node;
    this.chooser.offer(mayMove() ? frame : null);
  }

  #employEngine() {
    if (session.mode !== 'play') stopClock();
    if (keepReviewing()) return;
    if (session.mode === 'play') conduct();
    else if (session.mode === 'analyse') analyse(() => this.drawAnalysis());
    else rest();
  }

  #statusText() {
    const { mode, story, stage, node, frame, head, match } = session;
    if (this.editor)
      return this.editor.fault ? `Not playable yet: ${this.editor.fault}.` : 'This position can be played.';
    const [ending, side] = [endingText(story, stage, node, frame), stage.sides[frame.seat].name];
    if (ending) return ending;
    if (mode === 'play' && node !== head) return 'This is an earlier position.';
    if (mode === 'play' && match?.levels[frame.seat] !== PERSON) return `${side}: thinking…`;
    if (!this.chooser?.prompt) return this.message.textContent ?? '';
    const advice = mode === 'play' && hint?.node === node && hint.word ? ` Hint: ${hint.word}` : '';
    return `${side}: ${this.chooser.prompt}.${advice}`;
  }

  drawStatus() {
    const { mode, node, frame, head } = session;
    const text = capitalised(this.#statusText());
    if (this.message.textContent !== text) this.message.textContent = text;
    const isEnd = mode !== 'edit' && Boolean(node.ending);
    this.viewer.status.classList.toggle('over', isEnd);
    this.viewer.status.classList.toggle('wrong', Boolean(this.editor?.fault));
    const back =
      mode === 'play' &&
      node !== head &&
      button(isOver() ? 'To the end of the game' : 'Back to the game', () => show(head));
    fill(this.buttons, [back, ...(this.chooser?.buttons() ?? [])]);
    this.typed.hidden = isEnd || mode === 'edit';
    drawFen(this.editor?.fen || frame.fen);
    this.drawAnalysis();
  }

  drawAnalysis() {
    const { mode, stage, node, frame } = session;
    const { viewer } = this;
    const hinted = hint?.node === node && frame.legal.find(({ word }) => word === hint?.word);
    const marks = {
      play: () => [hinted && suggestion(stage, hinted.steps, 'best')],
      analyse: () =>
        this.chooser?.hasBegun ? [] : [...lineMarks(), ...viewer.faultMarks(node, frame, knownFrame(node.parent))],
      edit: () => [],
    };
    fill(viewer.board.layers.marks, marks[mode]());
    if (mode !== 'analyse') return;
    this.engine.render(isReviewing());
    const winner = frame.end?.winner;
    const result = frame.end && { score: { exact: winner === null ? 'draw' : 'win' }, seat: winner ?? 0 };
    viewer.showValue(result ?? (choices.isOn ? analysedValue(node) : undefined) ?? valueOf(node));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { mode, node, frame } = session;
    const best = frame.legal.find(({ word }) => word === node.notes.analysis?.lines[0]?.moves[0]);
    const leave = () => document.activeElement instanceof SVGElement && document.activeElement.blur();
    /** @type {Record<string, false | undefined | (() => unknown)>} */
    const keys = {
      escape: () => (this.chooser?.hasBegun ? this.chooser.cancel() : leave()),
      b: () => (this.chooser ?? this.editor)?.targets.enter(),
      m: () => this.typed.focus(),
      e: () => this.chooser?.endTurn(),
      ' ':
        mode === 'analyse' &&
        !(event.target instanceof HTMLButtonElement && event.target.matches(':focus-visible')) &&
        (() => best && move(best.word)),
      l: mode === 'analyse' && (() => choose({ isOn: !choices.isOn })),
      h: askForHint,
      u: mode === 'play' && undo,
      n: newGame,
      o: openGames,
      s: saveGame,
      '?': showHelp,
    };
    const action = !isForOthers(event) && !event.defaultPrevented && keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/** @param {Page} page */
function listen(page) {
  let timer = 0;
  onChange(() => {
    page.draw();
    clearTimeout(timer);
    timer = window.setTimeout(() => keepGame('game'), 200);
  });
  addEventListener('pagehide', () => keepGame('game'));
  document.addEventListener('visibilitychange', changed);
  addEventListener('keydown', (event) => page.press(event));
  addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  });
  setInterval(() => {
    watchClock();
    drawClocks(page.viewer.seats, session.mode === 'play' ? session.match : null);
  }, 100);
}

addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  notify(`${messageOf(event.reason)}.`);
});

session.welcome = await welcome();
const kept = recall('game');
const isRestored =
  kept &&
  (await restoreGame(kept).then(
    () => true,
    (error) => notify(`The last game cannot be shown. ${messageOf(error)}.`),
  ));
if (!isRestored) await load(newStory({ spec: session.welcome.games[0].name, files: {}, fen: null }), 'analyse');
listen(new Page());
changed();
if (session.welcome.given) openEntries(session.welcome.given);
else if (!isRestored) newGame();
