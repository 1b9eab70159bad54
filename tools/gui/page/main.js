// Starts the page, and draws it again whenever the session changes.

import { analyse, choices, choose, travel, tryLine } from './analysis.js';
import { welcome } from './api.js';
import { Chooser } from './chooser.js';
import { drawClocks, running, stopClock } from './clock.js';
import { coachControls, drawCoachControls } from './coach.js';
import { isDown, isReachable } from './connection.js';
import { actions, drawActions, drawFen, drawTabs, dropComplaint, fenCard, header, moveField } from './controls.js';
import { hasRefused } from './database.js';
import { notify, shownDialog } from './dialog.js';
import { button, capitalised, fill, html, messageOf } from './dom.js';
import { Editor } from './editor.js';
import { failure, rest, trouble, tryAgain } from './engine.js';
import { drawExplorer, explorer, keepExploring } from './explorer.js';
import { openGames, takeFiles } from './files.js';
import { listGames } from './games.js';
import { showHelp } from './help.js';
import { flush, keepGame, keepSoon, namesGame, openAddress, resumeLast, showUnkept } from './library.js';
import { EnginePanel, lineMarks } from './lines.js';
import { hasLink, openLink } from './link.js';
import { suggestion } from './marks.js';
import { followResult } from './matching.js';
import { isForOthers } from './navigation.js';
import { askForHint, awaitsPerson, conduct, hintFor, isOver, isPerson, makeMove, watchClock } from './play.js';
import { newStory } from './record.js';
import { drawReviewControls, isReviewing, keepReviewing, reviewControls } from './review.js';
import { saveGame } from './saving.js';
import { analysedValue, valueOf } from './score.js';
import { endingText } from './seats.js';
import { changed, knownFrame, onChange, session, show, wanted } from './session.js';
import { newGame } from './setup.js';
import { openEntries, shelfControls } from './shelf.js';
import { redo, undo } from './takeback.js';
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
  viewer = new Viewer(session.stage, (node) => this.go(node), tryLine);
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
    viewer.left.append(explorer, fenCard);
    viewer.review.append(reviewControls, coachControls);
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
    drawClocks(this.viewer.seats, mode === 'play' ? match : undefined);
    drawTabs();
    drawActions(() => this.#askForHint());
    drawReviewControls();
    drawCoachControls();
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
    if (node !== this.drawn && this.chooser) dropComplaint();
    if (!this.chooser) return;
    if (node.parent === this.drawn) this.viewer.board.play(frame.scene, frame.last, shown);
    else if (node !== this.drawn) this.viewer.board.draw(frame.scene, frame.last);
    else if (!mayMove()) this.chooser.cancel();
    this.drawn = node;
    this.chooser.offer(mayMove() ? frame : null);
  }

  #employEngine() {
    if (session.mode !== 'play') stopClock();
    if (keepReviewing() || keepExploring()) return;
    if (session.mode === 'play') conduct();
    else if (session.mode === 'analyse') analyse(() => this.#hearAnalysis());
    else rest();
  }

  #hearAnalysis() {
    this.drawAnalysis();
    keepSoon();
  }

  #askForHint() {
    // A piece that is only picked up leaves every move open.
    if (!this.chooser?.begun.made) this.chooser?.cancel();
    return this.chooser && askForHint(this.chooser.begun);
  }

  /** The move that was hinted at, and the steps of it that are still to be made. */
  #hint() {
    const begun = this.chooser?.begun;
    const hinted = begun && hintFor(begun);
    return hinted && { word: hinted.word, steps: hinted.steps.slice(begun.made), isBegun: begun.made > 0 };
  }

  /** @param {'past' | 'future'} way */
  #travel(way) {
    if (this.editor) return this.editor.travel(way);
    if (this.chooser?.hasBegun) return way === 'past' && this.chooser.cancel();
    return session.mode === 'play' ? (way === 'past' ? undo() : redo()) : travel(way);
  }

  #statusText() {
    const { mode, story, stage, node, frame, head } = session;
    if (trouble()) return `${trouble()}.`;
    if (this.editor)
      return this.editor.fault ? `Not playable yet: ${this.editor.fault}.` : 'This position can be played.';
    const [ending, side] = [endingText(story, stage, node, frame), stage.sides[frame.seat].name];
    if (ending) return ending;
    if (mode === 'play' && node !== head) return 'This is an earlier position.';
    if (mode === 'play' && !isPerson(frame.seat)) return `${side}: thinking…`;
    if (!this.chooser?.prompt) return this.message.textContent ?? '';
    const hint = this.#hint();
    const advice = hint ? ` Hint: ${hint.isBegun && !hint.steps.length ? 'end the turn' : hint.word}` : '';
    return `${side}: ${this.chooser.prompt}.${advice}`;
  }

  drawStatus() {
    const { mode, node, frame, head } = session;
    const text = capitalised(this.#statusText());
    if (this.message.textContent !== text) this.message.textContent = text;
    const isEnd = mode !== 'edit' && Boolean(node.ending);
    this.viewer.status.classList.toggle('over', isEnd && !trouble());
    this.viewer.status.classList.toggle('wrong', Boolean(trouble() ?? this.editor?.fault));
    const back =
      mode === 'play' &&
      node !== head &&
      button(isOver() ? 'To the end of the game' : 'Back to the game', () => show(head));
    const retry = failure && !isDown && button('Try again', tryAgain, { class: 'primary' });
    fill(this.buttons, [retry, back, ...(this.chooser?.buttons() ?? [])]);
    this.typed.hidden = isEnd || mode === 'edit';
    drawFen(this.editor?.fen || frame.fen);
    this.drawAnalysis();
  }

  drawAnalysis() {
    const { mode, stage, node, frame } = session;
    const { viewer } = this;
    const hinted = this.#hint();
    const marks = {
      play: () => [hinted && suggestion(stage, hinted.steps, 'best')],
      analyse: () =>
        this.chooser?.hasBegun ? [] : [...lineMarks(), ...viewer.faultMarks(node, frame, knownFrame(node.parent))],
      edit: () => this.editor?.marks() ?? [],
    };
    fill(viewer.board.layers.marks, marks[mode]());
    if (mode !== 'analyse') return;
    this.engine.render(isReviewing());
    drawExplorer();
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
        (() => best && !this.chooser?.begun.made && move(best.word)),
      l: mode === 'analyse' && (() => choose({ isOn: !choices.isOn })),
      h: () => this.#askForHint(),
      u: () => this.#travel('past'),
      n: newGame,
      g: listGames,
      o: openGames,
      s: saveGame,
      '?': showHelp,
    };
    const key = event.key.toLowerCase();
    const way = key === 'y' || event.shiftKey ? 'future' : 'past';
    const isInText = event.target instanceof Element && event.target.matches('input:not([type=checkbox]), textarea');
    const isTravel = (event.ctrlKey || event.metaKey) && ['y', 'z'].includes(key) && !isInText && !shownDialog();
    // In the editor a letter is meant for the board, wherever the focus is.
    const isShortcut = !isForOthers(event) && (mode !== 'edit' || ['escape', 'b', '?'].includes(key));
    const action = isTravel ? () => this.#travel(way) : isShortcut && !event.defaultPrevented && keys[key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/** @param {Page} page */
function listen(page) {
  onChange(followResult);
  onChange(keepGame);
  onChange(() => page.draw());
  addEventListener('pagehide', flush);
  addEventListener('hashchange', () => (hasLink() ? openLink() : namesGame() && openAddress()));
  addEventListener('beforeunload', (event) => hasRefused() && event.preventDefault());
  document.addEventListener('visibilitychange', changed);
  addEventListener('keydown', (event) => page.press(event));
  takeFiles();
  setInterval(() => {
    watchClock();
    drawClocks(page.viewer.seats, session.mode === 'play' ? session.match : undefined);
    if (running) keepSoon();
  }, 100);
}

addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  notify(`${messageOf(event.reason)}.`);
  isReachable();
});

session.welcome = await welcome();
const isResumed = await resumeLast().catch((error) => notify(`The last game cannot be shown. ${messageOf(error)}.`));
if (!isResumed) await showUnkept(newStory({ spec: session.welcome.games[0].name, files: {}, fen: null }));
listen(new Page());
changed();
// After a reload the tab's own record of its place is newer than its address.
const isReload = performance.getEntriesByType('navigation').some((entry) => 'type' in entry && entry.type === 'reload');
if (hasLink()) openLink();
else if (namesGame() && !isReload) openAddress();
else if (session.welcome.given) openEntries(session.welcome.given, 'The file on the command line', true);
else if (!isResumed) newGame();
