// The dialogs that start play: a new game, and playing on from the position on show.

import { call } from './api.js';
import { Board } from './board.js';
import { closeDialog, openDialog } from './dialog.js';
import { button, capitalised, field, fill, html, messageOf, select } from './dom.js';
import { MATCHED, PERSON, USUAL_LEVEL, seatField } from './levels.js';
import { matchedLevel, matchedSkill } from './matching.js';
import { newStory } from './record.js';
import { load, session } from './session.js';
import { keep, recall } from './storage.js';
import { childOf, pathTo } from './tree.js';

/** Seconds, and seconds added for each move. @type {[string, string][]} */
const CLOCKS = [
  ['0+0', 'None'],
  ['15+0', '15 s'],
  ['60+1', '1 min + 1 s'],
  ['180+2', '3 min + 2 s'],
  ['300+3', '5 min + 3 s'],
  ['600+5', '10 min + 5 s'],
  ['1800+20', '30 min + 20 s'],
];
/** @type {[string, string][]} */
const THINKING = [
  ['100', '0.1 s a move'],
  ['1000', '1 s a move'],
  ['3000', '3 s a move'],
  ['10000', '10 s a move'],
];
const MOST_BOARD_BYTES = 1 << 20;

/**
 * What was chosen last time.
 * @type {{game: string, settings: Record<string, Record<string, string>>, files: Record<string, string>, levels: string[], clock: string, movetime: string}}
 */
const choices = {
  game: '',
  settings: {},
  files: {},
  levels: [PERSON, USUAL_LEVEL, USUAL_LEVEL, USUAL_LEVEL],
  clock: '0+0',
  movetime: '1000',
  ...recall('choices'),
};
const { files } = choices;

const freshSeed = () => crypto.getRandomValues(new Uint32Array(1))[0] >>> 1;
const chosenGame = () => session.welcome.games.find(({ name }) => name === choices.game) ?? session.welcome.games[0];

/**
 * @param {number} seed For a game with many boards.
 * @returns {Setup}
 */
function chosenSetup(seed) {
  const { name, settings, seeded } = chosenGame();
  const chosen = choices.settings[name] ?? {};
  const changed = settings.filter(
    ({ key, value, input }) => chosen[key] && chosen[key] !== value && (input !== 'file' || chosen[key] in files),
  );
  const keys = [...changed.map(({ key }) => `${key}=${chosen[key]}`), ...(seeded ? [`seed=${seed}`] : [])];
  const named = changed.filter(({ input }) => input === 'file').map(({ key }) => [chosen[key], files[chosen[key]]]);
  return { spec: keys.length ? `${name}:${keys.join(',')}` : name, files: Object.fromEntries(named), fen: null };
}

/**
 * Starts a game of its own, so that the one on show stays as it is.
 * @param {Setup} setup
 * @param {TreeNode[]} opening The moves that are made already.
 * @param {Pick<Match, 'levels' | 'movetime' | 'base' | 'increment'>} terms
 */
function begin(setup, opening, { levels: chosen, movetime, base, increment }) {
  const levels = chosen.map((level) => (level === MATCHED ? matchedLevel(setup.spec) : level));
  const matched = [...chosen.keys()].filter((seat) => chosen[seat] === MATCHED);
  const [story, clocks] = [newStory(setup), levels.map(() => base)];
  const isAlone = levels.filter((level) => level === PERSON).length === 1;
  const engine = session.welcome.engine.replace(/ v?[\d.]+$/, '');
  story.players = levels.map((level) => ({ name: level === PERSON ? (isAlone ? 'You' : '') : `${engine} ${level}` }));
  story.end = opening.reduce((parent, { word, seat }) => childOf(parent, word, seat), story.root);
  const times = { movetime, base, increment, clocks, history: [[...clocks]] };
  story.match = { levels, matched, seed: freshSeed(), from: opening.length, ...times };
  return load(story, 'play', story.end);
}

/** @param {Stage} stage */
function chosenTerms({ sides }) {
  const [base, increment] = choices.clock.split('+').map((seconds) => 1000 * Number(seconds));
  keep('choices', choices);
  return { levels: choices.levels.slice(0, sides.length), movetime: Number(choices.movetime), base, increment };
}

/** @param {number} seed */
async function startChosenGame(seed) {
  const setup = chosenSetup(seed);
  await begin(setup, [], chosenTerms((await call('stage', setup)).stage));
}

/** The same players from the same start. A board that was dealt at random is dealt anew. */
export function playAgain() {
  const { story, match, head } = session;
  const { setup } = story;
  if (!match) return undefined;
  const spec = setup.fen || match.from ? setup.spec : setup.spec.replace(/(?<=[:,]seed=)\d+/, `${freshSeed()}`);
  const levels = match.levels.map((level, seat) => (match.matched?.includes(seat) ? MATCHED : level));
  return begin({ ...setup, spec }, pathTo(head).slice(0, match.from), { ...match, levels });
}

/**
 * @param {Stage} stage
 * @param {string} spec
 */
function playerFields({ sides }, spec) {
  const seats = sides.map(({ name }, seat) =>
    seatField(name, choices.levels[seat], matchedSkill(spec), (level) => (choices.levels[seat] = level)),
  );
  const thinking = select(THINKING, choices.movetime, (time) => (choices.movetime = time), {
    disabled: choices.clock !== '0+0',
  });
  const clock = select(CLOCKS, choices.clock, (control) => (thinking.disabled = (choices.clock = control) !== '0+0'));
  return [
    html('div', { class: 'fields' }, ...seats),
    html('div', { class: 'fields' }, field('Clock', clock), field('Full strength thinks', thinking)),
  ];
}

export function playFromHere() {
  const { story, node, stage } = session;
  const start = () => {
    closeDialog();
    return begin(story.setup, pathTo(node), chosenTerms(stage));
  };
  openDialog(
    'Play from here',
    ...playerFields(stage, story.setup.spec),
    html('div', { class: 'row end' }, button('Play', start, { class: 'primary', autofocus: true })),
  );
}

/**
 * A file that was chosen stays chosen until it is removed.
 * @param {string} label
 * @param {string | undefined} chosen Its name.
 * @param {(name: string) => void} set
 * @param {(error: unknown) => void} onFault
 * @returns {HTMLElement}
 */
function fileField(label, chosen, set, onFault) {
  const change = (/** @type {string} */ name) => {
    element.replaceWith(fileField(label, name, set, onFault));
    set(name);
  };
  const picker = html('input', { type: 'file' });
  const read = async (/** @type {File} */ file) => {
    if (file.size > MOST_BOARD_BYTES) throw new Error(`${file.name} is larger than ${MOST_BOARD_BYTES >> 20} MiB`);
    const name = file.name.replace(/[^\w.-]/g, '_');
    files[name] = await call('decode', {}, { file });
    change(name);
  };
  picker.addEventListener('input', () => picker.files?.length && read(picker.files[0]).catch(onFault));
  const drop = () => {
    delete files[chosen ?? ''];
    change('');
  };
  const element =
    chosen && chosen in files
      ? html('div', { class: 'field' }, html('span', {}, label), button(chosen, drop, { icon: 'close', class: 'file' }))
      : field(label, picker);
  return element;
}

/**
 * @param {Setting} setting
 * @param {() => void} onChange
 * @param {(error: unknown) => void} onFault
 */
function settingField({ key, label, value, input }, onChange, onFault) {
  const chosen = (choices.settings[chosenGame().name] ??= {});
  const set = (/** @type {string} */ text) => {
    chosen[key] = text;
    onChange();
  };
  if (typeof input === 'object') return field(label, select(input.choice, chosen[key] ?? value, set));
  if (input === 'file') return fileField(label, chosen[key], set, onFault);
  const control = html('input', { type: input, value: chosen[key] ?? value });
  control.addEventListener('input', () => set(control.value.trim()));
  return field(label, control);
}

class NewGame {
  games = html('div', { class: 'choices', role: 'group', 'aria-label': 'Game' });
  preview = html('div', { class: 'sample' });
  settings = html('div', { class: 'fields' });
  players = html('div', { class: 'stack' });
  fault = html('p', { class: 'fault', role: 'alert' });
  seed = freshSeed();
  #previews = 0;

  open() {
    const study = (/** @type {'analyse' | 'edit'} */ mode) => () =>
      this.#start(() => {
        keep('choices', choices);
        return load(newStory(chosenSetup(this.seed)), mode);
      });
    const play = button('Play', () => this.#start(() => startChosenGame(this.seed)), {
      class: 'primary',
      autofocus: true,
    });
    const actions = html(
      'div',
      { class: 'row end' },
      button('Set up a position', study('edit')),
      button('Analyse', study('analyse')),
      play,
    );
    const form = html('div', { class: 'stack' }, this.settings, this.players, this.fault);
    openDialog('New game', this.games, html('div', { class: 'split' }, this.preview, form), actions).classList.add(
      'wide',
    );
    this.#choose(chosenGame().name);
  }

  /** @param {() => Promise<void>} start */
  #start(start) {
    return start().then(closeDialog, (error) => (this.fault.textContent = messageOf(error)));
  }

  /** @param {string} chosen */
  #choose(chosen) {
    choices.game = chosen;
    const tab = (/** @type {Welcome['games'][0]} */ { name, title }) =>
      button(capitalised(title), () => this.#choose(name), { 'aria-pressed': name === chosen });
    fill(this.games, session.welcome.games.map(tab));
    const [show, refuse] = [() => this.#show(), (/** @type {unknown} */ error) => this.#refuse(error)];
    fill(
      this.settings,
      chosenGame().settings.map((setting) => settingField(setting, show, refuse)),
    );
    fill(this.players, []);
    fill(this.preview, []);
    this.#show();
  }

  async #show() {
    const [setup, ticket] = [chosenSetup(this.seed), ++this.#previews];
    try {
      const [{ stage }, { scene }] = await Promise.all([call('stage', setup), call('frame', setup)]);
      if (ticket !== this.#previews) return;
      const board = new Board(stage);
      board.draw(scene);
      fill(this.preview, [board.element, html('p', { class: 'help' }, stage.guide[0])]);
      fill(this.players, playerFields(stage, setup.spec));
      this.fault.textContent = '';
    } catch (error) {
      if (ticket === this.#previews) this.#refuse(error);
    }
  }

  /** @param {unknown} error */
  #refuse(error) {
    this.fault.textContent = messageOf(error);
    fill(this.preview, []);
  }
}

export const newGame = () => new NewGame().open();
