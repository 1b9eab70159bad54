// Scores as people read them. With two seats they are from the first one's view. With more, each seat has a share.

/** @type {Record<Fault, {sign: string, plural: string}>} */
export const FAULTS = {
  inaccuracy: { sign: '?!', plural: 'Inaccuracies' },
  mistake: { sign: '?', plural: 'Mistakes' },
  blunder: { sign: '??', plural: 'Blunders' },
};

/**
 * 1, 0 or -1 where the result is proven.
 * @param {Score} score
 */
function provenSign({ exact, mate }) {
  const named = ['loss', 'draw', 'win'].indexOf(exact ?? '');
  const sign = named < 0 ? Math.sign(Number(exact ?? mate)) : named - 1;
  return Number.isNaN(sign) ? undefined : sign;
}

/**
 * A win is 1, and a draw is shared by all seats.
 * @param {Score} score
 * @param {number} seats
 */
function expected(score, seats) {
  const sign = provenSign(score);
  return sign === undefined ? 1 / (1 + 10 ** (-(score.cp ?? 0) / 400)) : [0, 1 / seats, 1][sign + 1];
}

/**
 * @param {Value} value
 * @param {Stage} stage
 */
const viewSign = ({ seat }, stage) => (stage.sides.length === 2 && seat === 1 ? -1 : 1);

/**
 * Each seat's expected result. An engine that gives no shares may leave the other seats' unknown.
 * @param {Value} value
 * @param {Stage} stage
 * @returns {(number | undefined)[]}
 */
export function sharesOf({ score, seat }, { sides }) {
  if (score.shares?.length === sides.length) return score.shares.map((share) => share / 1000);
  const [own, sign] = [expected(score, sides.length), provenSign(score)];
  const isKnown = sides.length === 2 || (sign !== undefined && sign >= 0);
  return sides.map((_, other) => (other === seat ? own : isKnown ? (1 - own) / (sides.length - 1) : undefined));
}

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/**
 * The known shares in words.
 * @param {Value} value
 * @param {Stage} stage
 */
export const sharesText = (value, stage) =>
  sharesOf(value, stage)
    .flatMap((share, seat) => (share === undefined ? [] : `${stage.sides[seat].name} ${percent(share)}`))
    .join(', ');

/**
 * @param {number} number
 * @param {number} digits
 */
const signed = (number, digits) => `${number < 0 ? '−' : '+'}${Math.abs(number).toFixed(digits)}`;

/**
 * @param {Value} value
 * @param {Stage} stage
 */
export function figure(value, stage) {
  const [{ cp, mate, exact }, view, sign] = [value.score, viewSign(value, stage), provenSign(value.score)];
  if (sign === undefined && stage.sides.length > 2) return percent(sharesOf(value, stage)[value.seat] ?? 0);
  if (sign === undefined) return signed((view * (cp ?? 0)) / 100, 2);
  if (sign === 0) return 'Draw';
  if (mate) return `#${view * mate < 0 ? '−' : ''}${Math.abs(mate)}`;
  if (Number(exact)) return signed(view * Number(exact), 0);
  return (stage.sides.length === 2 ? ['0–1', '1–0'] : ['Loss', 'Win'])[Number(view * sign > 0)];
}

/**
 * What is proven, in words.
 * @param {Value} value
 * @param {Stage} stage
 */
export function proof({ score, seat }, { sides }) {
  const sign = provenSign(score);
  if (sign === undefined) return undefined;
  if (sign === 0) return 'Exact: a draw with best play';
  const [moves, margin] = [Math.abs(score.mate ?? 0), Math.abs(Number(score.exact))];
  const distance = moves ? ` in ${moves} ${moves === 1 ? 'move' : 'moves'}` : '';
  const outcome = sign > 0 || sides.length === 2 ? 'a win' : 'a loss';
  const side = sides[sign < 0 && sides.length === 2 ? 1 - seat : seat].name;
  return `Exact: ${outcome} for ${side}${margin ? ` by ${margin}` : distance}`;
}

/**
 * The value of a position by its own analysis.
 * @param {TreeNode} node
 * @returns {Value | undefined}
 */
export function analysedValue({ notes, actor }) {
  const score = notes.analysis?.lines[0]?.score;
  return score && actor !== undefined ? { score, seat: actor } : undefined;
}

/**
 * The value of a position by a review, by the engine that played the move, or else by its analysis.
 * @param {TreeNode} node
 * @returns {Value | undefined}
 */
export function valueOf(node) {
  const [score, next] = [node.notes.review?.after ?? node.notes.score, node.children[0]];
  if (score && node.parent) return { score, seat: node.seat };
  return next?.notes.review ? { score: next.notes.review.before, seat: next.seat } : analysedValue(node);
}
