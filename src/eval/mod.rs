//! Judging a position without searching it.

mod judge;
mod ladder;
mod linear;
pub mod network;
mod player;
mod ranking;
mod weights;

pub use judge::{Evaluator, Judge};
pub use ladder::{FULL_SKILL, Ladder, Rung, Slope};
pub use linear::Linear;
pub(crate) use linear::Recorder;
pub use network::Network;
pub use player::PlayerFile;
pub use ranking::Ranking;
pub(crate) use weights::LARGEST_WEIGHT;
pub use weights::WeightsFile;

/// No evaluation is further from zero than this. Proven scores lie beyond it.
pub const MOST_CENTIPAWNS: i32 = 15_000;

/// The expected result, from 0 to 1, that a score in `cp` stands for.
#[inline(always)]
pub fn expected_result(centipawns: f64) -> f64 {
    1.0 / (1.0 + (centipawns * (-std::f64::consts::LN_10 / 400.0)).exp())
}

/// The reverse of [`expected_result`].
pub fn centipawns(expected: f64) -> i32 {
    let expected = expected.clamp(1e-4, 1.0 - 1e-4);
    (400.0 * (expected / (1.0 - expected)).log10()).round() as i32
}
