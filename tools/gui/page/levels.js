// Who may have a seat: a person, a skill level such as `skill 7`, or a classic player.

import { field, html, select } from './dom.js';

export const PERSON = 'person';
/** Stands for a skill level until the game begins. */
export const MATCHED = 'match';
export const FULL_SKILL = 20;
const [DIAL, USUAL_SKILL] = ['skill', 6];

/** @param {number} skill */
export const skillLevel = (skill) => (skill < FULL_SKILL ? `${DIAL} ${skill}` : 'max');

export const USUAL_LEVEL = skillLevel(USUAL_SKILL);

/** @param {string} level */
export const skillOf = (level) => (level.startsWith(DIAL) ? Number(level.slice(DIAL.length)) : undefined);

/**
 * @param {string} side
 * @param {string} level
 * @param {number} matched The skill that "Match me" stands for now.
 * @param {(level: string) => void} set
 */
export function seatField(side, level, matched, set) {
  /** @type {[string, string][]} */
  const players = [
    [PERSON, 'Person'],
    [DIAL, 'Engine by level'],
    [MATCHED, `Match me (level ${matched})`],
    ['max', 'Full strength'],
    ['random', 'Random mover'],
    ['easy', 'Classic easy'],
    ['medium', 'Classic medium'],
    ['hard', 'Classic hard'],
  ];
  const value = skillOf(level) ?? USUAL_SKILL;
  const slider = html('input', { type: 'range', min: 0, max: FULL_SKILL, value, 'aria-label': `Level of ${side}` });
  const number = html('output');
  const dial = html('div', { class: 'dial' }, slider, number);
  const update = () => {
    dial.hidden = kind.value !== DIAL;
    number.value = slider.value;
    set(dial.hidden ? kind.value : skillLevel(slider.valueAsNumber));
  };
  const kind = select(players, skillOf(level) === undefined ? level : DIAL, update);
  slider.addEventListener('input', update);
  update();
  return html('div', { class: 'player' }, field(side, kind), dial);
}
