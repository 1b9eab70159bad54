// The buttons and fields around the board.

import { deleteFromHere } from './analysis.js';
import { call } from './api.js';
import { notify } from './dialog.js';
import { button, fill, html } from './dom.js';
import { copy, openGames, saveGame } from './files.js';
import { showHelp } from './help.js';
import { askForHint, awaitsPerson, hint, isOver, resign, resigner, undo, undoable } from './play.js';
import { newStory } from './record.js';
import { startReview } from './review.js';
import { changed, load, positionOf, session, setMode } from './session.js';
import { newGame, playFromHere } from './setup.js';
import { keepGame, recall, restoreGame, setAside } from './storage.js';
import { branchOf, makeMainLine } from './tree.js';

const TABS = {
  play: button('Play', () => (session.match ? setMode('play') : session.frame.end ? newGame() : playFromHere())),
  analyse: button('Analyse', () => setMode('analyse')),
  edit: button('Edit', () => setMode('edit')),
};

export const header = html(
  'header',
  {},
  html('span', { class: 'brand' }, html('img', { src: 'icon.svg', alt: '' }), html('span', {}, 'Plyforge')),
  html('nav', { class: 'choices', 'aria-label': 'Mode' }, ...Object.values(TABS)),
  html(
    'div',
    { class: 'commands' },
    button('New game', newGame, { icon: 'plus' }),
    button('Open', openGames, { icon: 'open' }),
    button('Save', saveGame, { icon: 'save' }),
    button('How to play', showHelp, { icon: 'help' }),
  ),
);

export function drawTabs() {
  for (const [mode, tab] of Object.entries(TABS)) tab.setAttribute('aria-pressed', String(mode === session.mode));
  TABS.edit.disabled = !session.stage.figures.length;
}

/** The position at which Resign was pressed once. @type {TreeNode | undefined} */
let doubted;

function playActions() {
  const back = button('Undo', undo, { icon: 'undo', disabled: !undoable() });
  if (isOver()) return [back, button('Review', startReview, { class: 'primary' }), button('Play again', newGame)];
  const doubt = () => {
    doubted = session.head;
    changed();
  };
  const isSure = doubted === session.head;
  const surrender = { icon: /** @type {const} */ ('flag'), disabled: resigner() === undefined, 'aria-label': 'Resign' };
  return [
    back,
    button(hint?.node === session.head && !hint.word ? 'Thinking…' : 'Hint', askForHint, {
      icon: 'hint',
      disabled: !awaitsPerson(),
      'aria-label': 'Hint',
    }),
    isSure ? button('Sure?', resign, { ...surrender, class: 'danger' }) : button('Resign', doubt, surrender),
  ];
}

function analysisActions() {
  const { node, frame } = session;
  const promote = () => {
    makeMainLine(node);
    changed();
  };
  const erase = async () => {
    keepGame('previous');
    await deleteFromHere();
    notify(
      'The moves are deleted.',
      button('Bring them back', () => restoreGame(recall('previous'))),
    );
  };
  return [
    button('Play from here', playFromHere, { disabled: Boolean(frame.end) }),
    button('Make main line', promote, { disabled: !branchOf(node) }),
    button('Delete', erase, { disabled: !node.parent, title: 'Delete this move and all that follows it' }),
  ];
}

export const actions = html('div', { class: 'row actions' });
export const drawActions = () => fill(actions, session.mode === 'play' ? playActions() : analysisActions());

const fen = html('textarea', { rows: 3, 'aria-label': 'FEN', spellcheck: 'false', autocapitalize: 'off' });
let shownFen = '';

async function loadFen() {
  const story = newStory({ ...session.story.setup, fen: fen.value.trim() });
  story.setup.fen = (await call('frame', story.setup)).fen;
  setAside();
  await load(story, session.mode === 'edit' ? 'edit' : 'analyse');
  fen.value = shownFen;
}

fen.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey) return;
  event.preventDefault();
  loadFen();
});

export const fenCard = html(
  'section',
  { class: 'card fen' },
  html('h2', {}, 'FEN'),
  fen,
  html(
    'div',
    { class: 'row' },
    button('Copy', () => copy(fen.value), { icon: 'copy' }),
    button('Load', loadFen),
  ),
);

/** @param {string} text What the user has typed stays until the position changes. */
export function drawFen(text) {
  if (text !== shownFen) fen.value = shownFen = text;
}

/** @param {(word: string) => unknown} makeMove Gets a legal move. */
export function moveField(makeMove) {
  const input = html('input', {
    class: 'typed',
    placeholder: 'Type a move',
    'aria-label': 'Type a move',
    spellcheck: 'false',
    autocapitalize: 'off',
  });
  input.addEventListener('keydown', async ({ key }) => {
    const [typed, { node, frame }] = [input.value.trim(), session];
    if (key === 'Escape') input.blur();
    if (key !== 'Enter' || !typed) return;
    const position = positionOf(node);
    // The rules know the other spellings of a move, and why one is illegal.
    /** @type {string[]} */
    const words = await call('spell', { ...position, moves: [...position.moves, typed] });
    if (frame !== session.frame) return;
    input.value = '';
    for (const word of words.slice(node.depth)) await makeMove(word);
  });
  return input;
}
