//! Each seat's expected result in a game for three or four, when all play for themselves.

use super::greedy::Greedy;
use crate::eval::expected_result;
use crate::game::{Derived, MOST_SEATS, Rules, Seat};

/// Expected results by seat, which add up to 1.
pub(super) type Shares = [f64; MOST_SEATS];

/// Further on, greedy play strays too far from good play to tell more.
const MOST_POSITIONS: usize = 12;
/// The most evaluations for one forecast, so that it costs little beside a search.
const MOST_WORK: usize = 120;
/// How much of a gap between two seats' evaluations is a gap in their odds. It is less than the whole, since a lead
/// raises one evaluation and lowers the other. Fitted to self-play.
const SHARPNESS: f64 = 0.8;

/// The mean of the seats' chances in `state` and in the positions that greedy play leads to. One position alone would
/// favour whoever has just moved, and overlook the replies.
pub(super) fn shares<G: Rules>(greedy: &mut Greedy<G>, mut state: G::State, has_time: &dyn Fn() -> bool) -> Shares {
    let (mut sums, mut count) = (chances(greedy, &state), 1);
    while count < MOST_POSITIONS && greedy.work + greedy.game.legal_moves(&state).len() < MOST_WORK && has_time() {
        // A finished game stays, and so counts for more the sooner it comes.
        state = greedy.next(&state).unwrap_or(state);
        sums.iter_mut().zip(chances(greedy, &state)).for_each(|(sum, chance)| *sum += chance);
        count += 1;
    }
    sums.map(|sum| sum / count as f64)
}

/// Of a linear evaluation only the gaps between the seats count, so it does not matter what they give an even game.
fn chances<G: Rules>(greedy: &mut Greedy<G>, state: &G::State) -> Shares {
    let (seats, mut odds) = (greedy.game.seats(), Shares::default());
    if let Some(shares) = greedy.network_shares(state) {
        return shares;
    }
    let worths: Vec<i32> = (0..seats).map(|seat| greedy.worth(state, seat)).collect();
    let best = worths.iter().copied().fold(i32::MIN, i32::max);
    for (odds, worth) in odds.iter_mut().zip(worths) {
        *odds = 10_f64.powf(SHARPNESS * f64::from(worth - best) / 400.0);
    }
    let total: f64 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

/// Whole thousandths in which `seat` has what its score stands for, and the others the rest in proportion.
pub(super) fn per_thousand(shares: &[f64], seat: Seat, centipawns: i32) -> Vec<u32> {
    /// Keeps the proportions defined when no other seat has a chance.
    const LEAST: f64 = 1e-9;
    let own = (1000.0 * expected_result(centipawns.into())).round();
    let weight = |other: Seat| if other == seat { 0.0 } else { shares[other] + LEAST };
    let scale = (1000.0 - own) / (0..shares.len()).map(weight).sum::<f64>();
    // Rounding the running sums, not the parts, loses no thousandth.
    let up_to = |end: Seat| (scale * (0..end).map(weight).sum::<f64>()).round() as u32;
    (0..shares.len()).map(|other| if other == seat { own as u32 } else { up_to(other + 1) - up_to(other) }).collect()
}
