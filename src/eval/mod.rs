//! Judging a position without searching it.

mod linear;
mod weights;

pub(crate) use linear::{Evaluation, Features, Linear, MOST_TERMS, Recorder, Sink, Term, terms};
pub(crate) use weights::{LARGEST_WEIGHT, WeightsFile};

use crate::game::{Cpu, Game, Seat};

/// No evaluation is further from zero than this. Proven scores lie beyond it.
pub(crate) const MOST_CENTIPAWNS: i32 = 15_000;

pub(crate) trait Evaluator<G: Game>: Sync {
    /// How good a settled, unfinished position is for `seat`, in `cp`.
    fn evaluate<C: Cpu>(&self, cpu: C, game: &G, state: &G::State, seat: Seat) -> i32;
}

/// The expected result, from 0 to 1, that a score in `cp` stands for.
#[inline(always)]
pub(crate) fn expected_result(centipawns: f64) -> f64 {
    1.0 / (1.0 + (centipawns * (-std::f64::consts::LN_10 / 400.0)).exp())
}

/// The reverse of [`expected_result`].
pub(crate) fn centipawns(expected: f64) -> i32 {
    let expected = expected.clamp(1e-4, 1.0 - 1e-4);
    (400.0 * (expected / (1.0 - expected)).log10()).round() as i32
}
