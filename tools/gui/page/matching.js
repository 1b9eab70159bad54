// "Match me": a skill level for each kind of game, which rises with the player's wins and falls with the losses.

import { FULL_SKILL, PERSON, skillLevel } from './levels.js';
import { notify } from './dialog.js';
import { session } from './session.js';
import { keep, recall } from './storage.js';

/** The step halves whenever the results turn, so the level is found in a few games and then stays near. */
const FIRST = { skill: 6, step: 4, way: 0 };
/** All tabs share it. @type {['localStorage']} */
const PLACES = ['localStorage'];

/** @param {string} spec */
const nameIn = (spec) => spec.split(':')[0];

/**
 * @param {string} spec
 * @returns {typeof FIRST}
 */
const standingIn = (spec) => recall('matching', PLACES)?.[nameIn(spec)] ?? FIRST;

/** @param {string} spec */
export const matchedSkill = (spec) => Math.round(standingIn(spec).skill);

/** @param {string} spec */
export const matchedLevel = (spec) => skillLevel(matchedSkill(spec));

/** Counts the first result of a whole game that one person has played. */
export function followResult() {
  const { match, head, story } = session;
  if (!match?.matched?.length || match.isCounted || !head.ending || match.from || story.setup.fen) return;
  match.isCounted = true;
  const [{ spec }, own, { winner }] = [story.setup, match.levels.indexOf(PERSON), head.ending];
  const hasLeft = story.departures.some(({ seat }) => seat === own + 1);
  if (own < 0 || own !== match.levels.lastIndexOf(PERSON) || !(winner || hasLeft)) return;
  const [before, way] = [standingIn(spec), winner === own + 1 ? 1 : -1];
  const step = before.way === -way ? Math.max(before.step / 2, 1) : before.step;
  // Among equals, each of several opponents wins as often as the player.
  const change = way > 0 ? step : -step / (match.levels.length - 1);
  const skill = Math.min(Math.max(before.skill + change, 0), FULL_SKILL);
  keep('matching', { ...recall('matching', PLACES), [nameIn(spec)]: { skill, step, way } }, PLACES);
  notify(`Match me: your next game is at level ${Math.round(skill)}.`);
}
