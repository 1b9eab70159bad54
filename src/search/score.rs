//! One scale for evaluations, final margins and wins at a distance, so that a larger score is always better.

use super::report::{Line, Value};
use crate::eval::MOST_CENTIPAWNS;
use crate::game::{Derived, Hints, MOST_PLIES, Move, Outcome, Rules, Seat};

/// The last depth that a search begins, which leaves room for follow-ups.
pub(super) const MOST_DEPTH: u32 = MOST_PLIES as u32 - 8;
pub(crate) const INFINITE: i32 = 32_001;
/// A win at the root. Each move on the way takes one off.
pub(crate) const WIN: i32 = 32_000;
const SLOWEST_WIN: i32 = 30_000;
/// A finished game with a lead of `n` scores this plus `n`.
const MARGIN_BASE: i32 = 20_000;

/// The score of a finished game for `seat`, `ply` moves from the root.
#[inline(always)]
pub(crate) fn finished<G: Rules>(game: &G, state: &G::State, outcome: Outcome, seat: Seat, ply: usize) -> i32 {
    if game.hints().plays_for_margin() {
        let margin = game.margin(state, seat);
        return margin.signum() * MARGIN_BASE + margin;
    }
    match outcome {
        Outcome::Win(winner) if winner == seat => WIN - ply as i32,
        Outcome::Win(_) => ply as i32 - WIN,
        Outcome::Draw => 0,
    }
}

/// Whether only finished games can lead to this score.
#[inline(always)]
pub(crate) fn is_decisive(score: i32) -> bool {
    score.abs() > MOST_CENTIPAWNS
}

#[inline(always)]
pub(crate) fn is_loss(score: i32) -> bool {
    score < -MOST_CENTIPAWNS
}

/// The moves to the end of the game, for a win or loss at a distance.
#[inline(always)]
pub(crate) fn distance(score: i32) -> Option<u32> {
    (score.abs() >= SLOWEST_WIN).then(|| (WIN - score.abs()) as u32)
}

/// The same score counted from `plies` moves later. The table counts distances from the stored position.
#[inline(always)]
pub(crate) fn advanced(score: i32, plies: i32) -> i32 {
    if score.abs() >= SLOWEST_WIN { score + score.signum() * plies } else { score }
}

/// A line with a root score. `complete` says that the score rests on finished games alone.
pub(crate) fn line<G: Rules>(game: &G, moves: Vec<Move>, score: i32, complete: bool) -> Line {
    let value = if complete && game.hints().plays_for_margin() {
        Value::Margin(score - score.signum() * MARGIN_BASE)
    } else if is_loss(score) {
        Value::Loss(distance(score))
    } else if is_decisive(score) {
        Value::Win(distance(score))
    } else if complete {
        Value::Draw
    } else {
        return Line::unproven(moves, score);
    };
    let is_won = value.centipawns() > 0;
    let value_for_all = match value {
        _ if game.seats() == 2 => Some(value),
        // Several opponents need not work together, so a score is only the least that they must allow.
        Value::Margin(_) => is_won.then_some(Value::Win(None)),
        _ => is_won.then_some(value),
    };
    Line { value: value_for_all, ..Line::proven(moves, value) }
}
