// What the reviews say about each player: accuracy by phase, the trend over games, and the mistakes that recur.

import { button, capitalised, counted, html } from './dom.js';

/** How many mistakes of a kind are pointed to, and how many players are unfolded. */
const [EXAMPLES, UNFOLDED] = [6, 2];

/** @param {number | null} accuracy */
const percent = (accuracy) => `${Math.round(accuracy ?? 0)}%`;

/** @param {[string, number]} phase */
function phaseRow([name, accuracy]) {
  const meter = html('meter', { max: 100, value: accuracy, 'aria-label': name });
  return [html('span', {}, capitalised(name)), meter, html('b', {}, percent(accuracy))];
}

/**
 * @param {Profile} profile
 * @param {(game: number, move: number) => unknown} go
 */
function trendOf({ games, trend }, go) {
  const bars = games.map(({ game, accuracy }) => {
    const title = `Game ${game}: ${percent(accuracy)}`;
    return html('button', {
      title,
      'aria-label': title,
      onclick: () => go(game, 0),
      style: { height: percent(Math.max(accuracy, 5)) },
    });
  });
  const halves = trend && `${percent(trend[0])} in the earlier half, ${percent(trend[1])} in the later.`;
  return [
    html('h3', {}, 'Game by game'),
    html('div', { class: 'trend' }, ...bars),
    halves && html('p', { class: 'help' }, halves),
  ];
}

/**
 * @param {Profile['kinds'][0]} kind
 * @param {(game: number, move: number) => unknown} go
 */
function kindRow({ kind, places }, go) {
  const links = places
    .slice(0, EXAMPLES)
    .map(({ game, turn, move }) => button(`Game ${game}, turn ${turn}`, () => go(game, move), { class: 'link' }));
  return html('li', {}, html('b', {}, `${places.length} × ${kind}`), html('div', { class: 'row' }, ...links));
}

/**
 * The player with the most games comes first.
 * @param {Profile[]} profiles
 * @param {(game: number, move: number) => unknown} go Both count from 1, and move 0 is the start.
 * @param {(profile: Profile) => unknown} [tryAgain]
 */
export function profilePanels(profiles, go, tryAgain) {
  return profiles
    .toSorted((one, other) => other.games.length - one.games.length)
    .map((profile, rank) => {
      const { name, title, accuracy, phases, games, kinds } = profile;
      const about = ` ${counted(games.length, 'game')} of ${title}, accuracy ${percent(accuracy)}`;
      const mistakes = kinds.length
        ? html('ul', {}, ...kinds.map((kind) => kindRow(kind, go)))
        : html('p', {}, 'None found.');
      const parts = [
        html('h3', {}, 'Accuracy by phase'),
        html('div', { class: 'phases' }, ...phases.flatMap(phaseRow)),
        ...(games.length > 1 ? trendOf(profile, go) : []),
        html('h3', {}, 'Mistakes'),
        mistakes,
        tryAgain &&
          kinds.length > 0 &&
          html(
            'div',
            { class: 'row' },
            button('Try again', () => tryAgain(profile), { class: 'primary' }),
          ),
      ];
      const head = html('summary', {}, html('bdi', {}, name), about);
      return html('details', { class: 'profile', open: rank < UNFOLDED }, head, html('div', {}, ...parts));
    });
}
