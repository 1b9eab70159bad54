//! What one engine's results say.

use serde::Serialize;

use super::tally::{Results, Standing};
use crate::tools::statistics::{Sprt, Verdict};

/// Estimates rest on whole rotations of new games. They are absent before the first, and where they are unbounded.
#[derive(Serialize)]
pub(crate) struct Strength {
    #[serde(flatten)]
    pub results: Results,
    pub rotations: u64,
    pub share: Option<f64>,
    pub share_interval: Option<[f64; 2]>,
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    pub elo_interval: [Option<f64>; 2],
    pub pentanomial: Option<Vec<u64>>,
}

impl Strength {
    pub fn of(Standing { results, samples }: &Standing) -> Self {
        let rotations = samples.count();
        let (share, share_interval) =
            (rotations > 0).then(|| (samples.share().value, samples.share_interval())).unzip();
        let elo = |share: f64| Some(samples.elo_of(share)).filter(|elo| elo.is_finite());
        let [low, high] = share_interval.map_or([None; 2], |interval| interval.map(elo));
        Self {
            results: *results,
            rotations,
            share,
            share_interval,
            elo: share.and_then(elo),
            elo_error: low.zip(high).map(|(low, high)| (high - low) / 2.0),
            elo_interval: [low, high],
            pentanomial: samples.pentanomial(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Test {
    #[serde(flatten)]
    pub sprt: Sprt,
    pub llr: f64,
    pub llr_bounds: [f64; 2],
    pub verdict: Verdict,
}

impl Test {
    pub fn of(sprt: Sprt, llr: f64) -> Self {
        Self { sprt, llr, llr_bounds: [-Sprt::BOUND, Sprt::BOUND], verdict: Sprt::verdict(llr) }
    }
}
