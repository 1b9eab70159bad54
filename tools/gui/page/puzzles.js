// "Try again": a player's mistakes as puzzles. One is set only if a deeper search still calls it a mistake.

import { call } from './api.js';
import { Board } from './board.js';
import { Chooser } from './chooser.js';
import { closeDialog, openDialog } from './dialog.js';
import { button, capitalised, counted, fill, html, messageOf } from './dom.js';
import { suggestion } from './marks.js';

/** @typedef {{record: GameRecord, index: number}} Mistake */
/**
 * @typedef {object} Puzzle
 * @property {Setup & {moves: string[], movetime?: number}} position
 * @property {string} played
 * @property {Judgement} judgement Of the played move, by the deeper search.
 * @property {Frame} frame
 * @property {Chooser} chooser
 * @property {number} tries
 */

class Lesson {
  surface = html('div', { class: 'puzzle' });
  message = html('p', { role: 'status' });
  prompt = html('p', { class: 'help' });
  buttons = html('div', { class: 'row end' });
  tally = { set: 0, solved: 0, dropped: 0 };
  /** Ends the search that is under way. */
  #search = new AbortController();

  /** @param {Mistake[]} waiting */
  constructor(waiting) {
    this.waiting = waiting;
    const dialog = openDialog('Try again', this.surface, this.message, this.prompt, this.buttons);
    dialog.addEventListener('close', () => this.#search.abort());
  }

  /**
   * @param {string} text
   * @param {import('./dom.js').Child[]} buttons
   */
  #say(text, buttons = [], prompt = '') {
    [this.message.textContent, this.prompt.textContent] = [text, prompt];
    fill(this.buttons, buttons);
  }

  /**
   * @param {() => Promise<void>} work
   * @returns {Promise<void>}
   */
  async #attempt(work) {
    await work().catch((error) => {
      if (!this.#search.signal.aborted)
        this.#say(`${messageOf(error)}.`, [button('Ask again', () => this.#attempt(work))]);
    });
  }

  /**
   * @param {Puzzle['position']} position
   * @param {string} word
   * @returns {Promise<{isGood: boolean, judgement: Judgement}>}
   */
  #examine(position, word) {
    return call('examine', { ...position, moves: [...position.moves, word] }, this.#search);
  }

  next() {
    return this.#attempt(async () => {
      fill(this.surface, []);
      this.#say('Checking the next mistake with a deeper search…');
      for (; this.waiting.length; this.waiting.shift(), this.tally.dropped++) {
        if (await this.#set(this.waiting[0])) return void this.waiting.shift();
      }
      const { set, solved, dropped } = this.tally;
      const result = set
        ? `You solved ${solved} of ${counted(set, 'puzzle')} at the first try.`
        : 'There is no puzzle.';
      const rest = dropped ? `Left out: ${counted(dropped, 'mistake')} that a deeper search did not confirm.` : '';
      return this.#say(result, [button('Done', closeDialog, { class: 'primary' })], rest);
    });
  }

  /** @param {Mistake} mistake */
  async #set({ record: { spec, files = {}, opening, moves }, index }) {
    const [before, { move: played, review }] = [moves.slice(0, index).map(({ move }) => move), moves[index]];
    const position = { spec, files, fen: opening?.fen ?? null, moves: before, movetime: review?.movetime };
    const { judgement } = await this.#examine(position, played);
    if (!judgement.fault) return false;
    const [{ stage }, frame] = await Promise.all([call('stage', position), call('frame', position)]);
    const board = new Board(stage);
    let text = '';
    const answer = (/** @type {string} */ word) => this.#attempt(() => this.#answer(puzzle, word, ask));
    const chooser = new Chooser(board, answer, () => chooser.prompt && this.#offer(puzzle, text));
    /** @type {Puzzle} */
    const puzzle = { position, played, judgement, frame, chooser, tries: 0 };
    const ask = (/** @type {string} */ question) => {
      board.draw(frame.scene, frame.last);
      chooser.offer(frame);
      this.#offer(puzzle, (text = question));
    };
    this.tally.set++;
    fill(this.surface, [board.element]);
    ask(`${stage.sides[frame.seat].name} played ${played} here. Find a better move.`);
    return true;
  }

  /**
   * @param {Puzzle} puzzle
   * @param {string} text
   */
  #offer(puzzle, text) {
    const { chooser, frame, judgement, played } = puzzle;
    const reveal = () => {
      const [best] = judgement.best;
      const steps = frame.legal.find(({ word }) => word === best)?.steps ?? [];
      chooser.cancel();
      chooser.offer(null);
      fill(chooser.board.layers.marks, [suggestion(chooser.board.stage, steps, 'better')]);
      this.#end(`${best} was better. ${played} ${judgement.reason?.text}.`);
    };
    this.#say(text, [...chooser.buttons(), button('Show the answer', reveal)], `${capitalised(chooser.prompt ?? '')}.`);
  }

  /**
   * @param {Puzzle} puzzle
   * @param {string} word
   * @param {(question: string) => void} askAgain
   */
  async #answer(puzzle, word, askAgain) {
    const { position, played, judgement, chooser } = puzzle;
    this.#say(`Checking ${word}…`);
    /** @type {Frame} */
    const { scene, last } = await call('frame', { ...position, moves: [...position.moves, word] });
    chooser.board.draw(scene, last);
    const isBest = word === judgement.best[0];
    const verdict = isBest || word === played ? { isGood: isBest, judgement } : await this.#examine(position, word);
    puzzle.tries++;
    const why = verdict.judgement.reason?.text ?? 'is not bad, but there is better';
    if (!verdict.isGood) return askAgain(`${word} ${why}. Try another move.`);
    if (puzzle.tries === 1) this.tally.solved++;
    return this.#end(`Right: ${word} is ${isBest ? 'the best move' : `about as good as ${judgement.best[0]}`}.`);
  }

  /** @param {string} text */
  #end(text) {
    const next = button(this.waiting.length ? 'Next' : 'Finish', () => this.next(), { class: 'primary' });
    this.#say(text, [next]);
    next.focus();
  }
}

/** @param {Mistake[]} mistakes */
export const startPuzzles = (mistakes) => new Lesson(mistakes).next();
