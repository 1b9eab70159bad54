//! Self-play and the tuners, which play their games in this process. `docs/training.md` is the manual.

mod calibration;
pub(super) mod contestant;
pub(super) mod network;
pub(super) mod play;
pub(super) mod pool;
pub(crate) mod ranking;
pub(super) mod selfplay;
mod targets;
mod tune;

pub(super) use selfplay::SelfplayArguments;
pub(super) use tune::{TrainArguments, TuneArguments};

use anyhow::{Context, Result};

/// Reads a number from 0 to 1.
fn parse_share(text: &str) -> Result<f64> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).context("give a number from 0 to 1, such as 0.1")
}
