// The dialogs that start play: a new game, and playing on from the position on show.

import { call } from './api.js';
import { Board } from './board.js';
import { closeDialog, openDialog } from './dialog.js';
import { button, capitalised, field, fill, html, messageOf, select } from './dom.js';
import { PERSON } from './play.js';
import { newStory } from './record.js';
import { load, session } from './session.js';
import { keep, recall, setAside } from './storage.js';

/** @type {[string, string][]} */
const PLAYERS = [
  [PERSON, 'Person'],
  ['random', 'Random mover'],
  ['easy', 'Easy engine'],
  ['medium', 'Medium engine'],
  ['hard', 'Hard engine'],
  ['max', 'Full strength'],
];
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
 * @type {{game: string, settings: Record<string, Record<string, string>>, levels: string[], clock: string, movetime: string}}
 */
const choices = {
  game: '',
  settings: {},
  levels: [PERSON, 'medium', 'medium', 'medium'],
  clock: '0+0',
  movetime: '1000',
  ...recall('choices'),
};
/** @type {Record<string, string>} */
const files = {};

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
 * @param {Story} story
 * @param {TreeNode} node
 * @param {number} seats
 */
function begin(story, node, seats) {
  const [base, increment] = choices.clock.split('+').map((seconds) => 1000 * Number(seconds));
  const [levels, clocks] = [choices.levels.slice(0, seats), Array(seats).fill(base)];
  const isAlone = levels.filter((level) => level === PERSON).length === 1;
  const engine = session.welcome.engine.replace(/ v?[\d.]+$/, '');
  story.players = levels.map((level) => ({ name: level === PERSON ? (isAlone ? 'You' : '') : `${engine} ${level}` }));
  node.ending = undefined;
  keep('choices', choices);
  const times = { movetime: Number(choices.movetime), base, increment, clocks, history: [[...clocks]] };
  return load(story, 'play', { node, match: { levels, seed: freshSeed(), from: node.depth, ...times } });
}

/** The last choices again, with a new seed. */
export async function startChosenGame(seed = freshSeed()) {
  const story = newStory(chosenSetup(seed));
  const { stage } = await call('stage', story.setup);
  setAside();
  await begin(story, story.root, stage.sides.length);
}

/** @param {Stage} stage */
function playerFields({ sides }) {
  const seats = sides.map(({ name }, seat) =>
    field(
      name,
      select(PLAYERS, choices.levels[seat], (level) => (choices.levels[seat] = level)),
    ),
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
    setAside();
    return begin(story, node, stage.sides.length);
  };
  openDialog(
    'Play from here',
    ...playerFields(stage),
    html('div', { class: 'row end' }, button('Play', start, { class: 'primary', autofocus: true })),
  );
}

/**
 * A board file as editors save it.
 * @param {File} file
 */
async function readText(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_BOARD_BYTES).arrayBuffer());
  const encoding =
    bytes[0] === 0xff || bytes[1] === 0 ? 'utf-16le' : bytes[0] === 0xfe || bytes[0] === 0 ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

/**
 * @param {Setting} setting
 * @param {() => void} onChange
 */
function settingField({ key, label, value, input }, onChange) {
  const chosen = (choices.settings[chosenGame().name] ??= {});
  const set = (/** @type {string} */ text) => {
    chosen[key] = text;
    onChange();
  };
  if (typeof input === 'object') return field(label, select(input.choice, chosen[key] ?? value, set));
  const control = html('input', { type: input, value: input === 'text' ? (chosen[key] ?? value) : undefined });
  if (input === 'file') delete chosen[key];
  control.addEventListener('input', async () => {
    const file = control.files?.[0];
    const name = file?.name.replace(/[^\w.-]/g, '_');
    if (file && name) files[name] = await readText(file);
    set(name ?? control.value.trim());
  });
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
        setAside();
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
    fill(
      this.settings,
      chosenGame().settings.map((setting) => settingField(setting, () => this.#show())),
    );
    fill(this.players, []);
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
      fill(this.players, playerFields(stage));
      this.fault.textContent = '';
    } catch (error) {
      if (ticket === this.#previews) this.fault.textContent = messageOf(error);
    }
  }
}

export const newGame = () => new NewGame().open();
