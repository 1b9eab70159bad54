//! How promising each move is before it has been tried, by its rank.

use crate::eval::Ranking;
use crate::game::{Cpu, Move, Rules};
use crate::search::task::Task;

/// No move is less likely than the best by more than so many halvings.
const MOST_HALVINGS: f32 = 8.0;

/// Whether this search has priors. Playouts go without, as the classic players do.
#[inline(always)]
pub(super) fn are_used<G: Rules>(task: &Task<G>) -> bool {
    task.settings.parameters.prior_step > 0 && !task.settings.playouts
}

/// Puts each move's share of the whole in place of what `priors` holds, or nothing if they are not used.
#[inline(always)]
pub(super) fn list<G: Rules, C: Cpu>(cpu: C, task: &Task<G>, state: &G::State, moves: &[Move], priors: &mut Vec<f32>) {
    priors.clear();
    if !are_used(task) {
        return;
    }
    let (ranking, step) = (
        Ranking::of_moves(task.settings.ranking.as_deref(), cpu, task.game, state),
        task.settings.parameters.prior_step as f32,
    );
    for &action in moves {
        priors.push(ranking(action) as f32 / step);
    }
    let best = priors.iter().copied().fold(f32::MIN, f32::max);
    for prior in priors.iter_mut() {
        *prior = power_of_two((*prior - best).max(-MOST_HALVINGS));
    }
    let total: f32 = priors.iter().sum();
    for prior in priors {
        *prior /= total;
    }
}

/// About 2 to the power, made as the bits of a float so that every machine gets the same.
#[inline(always)]
fn power_of_two(exponent: f32) -> f32 {
    f32::from_bits(1f32.to_bits().wrapping_add_signed((exponent * (1 << 23) as f32) as i32))
}
