//! What a position is worth to each seat.

use crate::eval::expected_result;
use crate::game::{Derived, Hints, MOST_SEATS, Outcome, Rules};

pub(crate) type Shares = [i64; MOST_SEATS];

pub(super) const WIN: i64 = 1 << 48;
/// What evaluations share out. It is less than a win, so that no guess beats one.
const CHANCES: i64 = WIN - (WIN >> 6);
/// For each opponent who is behind.
const PLACE: i64 = WIN >> 10;
/// For each point of a finished game's margin, counted from the worst that there can be.
const POINT: i64 = WIN >> 24;
const WORST_MARGIN: i32 = -4096;
/// Evaluations are held to this, which keeps every chance above zero.
const SUREST: i32 = 4000;

/// The shares of a finished game. Of two equal wins the sooner is worth more.
pub(crate) fn final_shares<G: Rules>(game: &G, state: &G::State, outcome: Outcome, ply: usize) -> Shares {
    let mut shares = place_shares(game, state);
    for (seat, share) in shares.iter_mut().enumerate().take(game.seats()) {
        let points = POINT * i64::from(game.margin(state, seat).clamp(WORST_MARGIN, -WORST_MARGIN) - WORST_MARGIN);
        *share += match outcome {
            Outcome::Win(winner) if winner == seat && game.hints().plays_for_margin() => WIN + points - ply as i64,
            Outcome::Win(winner) if winner == seat => WIN - ply as i64,
            Outcome::Win(_) => points,
            Outcome::Draw => WIN / game.seats() as i64 + points,
        };
    }
    shares
}

/// The shares of an unfinished game: each seat's expected result, scaled to a common sum.
#[inline(always)]
pub(crate) fn guessed_shares<G: Rules>(game: &G, state: &G::State, evaluations: [i32; MOST_SEATS]) -> Shares {
    let (mut shares, mut chances) = (place_shares(game, state), [0.0; MOST_SEATS]);
    for seat in 0..game.seats() {
        chances[seat] = expected_result(evaluations[seat].clamp(-SUREST, SUREST).into());
    }
    let scale = CHANCES as f64 / chances.iter().sum::<f64>();
    for (share, chance) in shares.iter_mut().zip(chances) {
        *share += (chance * scale) as i64;
    }
    shares
}

#[inline(always)]
fn place_shares<G: Rules>(game: &G, state: &G::State) -> Shares {
    let (standings, mut shares) = (game.hints().standings(state), [0; MOST_SEATS]);
    let standings = &standings[..game.seats()];
    for (share, own) in shares.iter_mut().zip(standings) {
        *share = PLACE * standings.iter().filter(|&other| other < own).count() as i64;
    }
    shares
}

/// No two seats' shares add up to more than this.
pub(super) fn whole(seats: usize) -> i64 {
    WIN + PLACE * (2 * seats as i64 - 3) + POINT * i64::from(-4 * WORST_MARGIN)
}
