//! The generalized sequential probability ratio test.

use std::f64::consts::LN_10;
use std::fmt;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{Bin, Samples, mean_and_deviation};

/// No two engines that need a test lie further apart.
const WIDEST_BOUND: f64 = 1000.0;
const MOST_REFINEMENTS: usize = 100;
const SETTLED: f64 = 1e-12;

/// What the bounds of a test measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Model {
    /// Elo scaled by the spread of the results, so that a test's length does not depend on draws
    #[default]
    Normalized,
    /// Elo as the expected score
    Logistic,
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Passed,
    Failed,
    Undecided,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Undecided => "undecided",
        })
    }
}

/// A test of "the candidate is `elo1` stronger" against "it is only `elo0` stronger".
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Sprt {
    pub model: Model,
    pub elo0: f64,
    pub elo1: f64,
}

impl Sprt {
    /// The log-likelihood ratio at which either mistake has a chance of 5%: ln 19.
    pub const BOUND: f64 = 2.944;

    pub fn new(model: Model, elo0: f64, elo1: f64, seats: usize) -> Result<Self> {
        let test = Self { model, elo0, elo1 };
        let empty = Samples::new(seats);
        let (uniform, _) = empty.distribution();
        for elo in [elo0, elo1] {
            ensure!(elo.abs() <= WIDEST_BOUND, "an SPRT bound must be within {WIDEST_BOUND} Elo of zero");
            let gaps = test.gaps(elo, f64::from(empty.seats), &uniform);
            ensure!(
                tilt(&uniform, &gaps).is_some(),
                "{elo} Elo is too wide a bound for the {model} model; try --model logistic"
            );
        }
        ensure!(elo0 < elo1, "elo0 ({elo0}) must be below elo1 ({elo1})");
        Ok(test)
    }

    pub fn llr(&self, samples: &Samples) -> f64 {
        if samples.count() == 0 {
            return 0.0;
        }
        let (observed, count) = samples.distribution();
        let [null, alternative] =
            [self.elo0, self.elo1].map(|elo| self.likeliest(elo, f64::from(samples.seats), &observed));
        let terms =
            observed.iter().zip(null).zip(alternative).map(|((seen, null), alternative)| {
                seen.probability * (alternative.probability / null.probability).ln()
            });
        count * terms.sum::<f64>()
    }

    pub fn verdict(llr: f64) -> Verdict {
        if llr >= Self::BOUND {
            Verdict::Passed
        } else if llr <= -Self::BOUND {
            Verdict::Failed
        } else {
            Verdict::Undecided
        }
    }

    /// The distribution with this Elo that best explains what was observed.
    fn likeliest(&self, elo: f64, seats: f64, observed: &[Bin]) -> Vec<Bin> {
        let even = 1.0 / observed.iter().map(|_| 1.0).sum::<f64>();
        let mut current: Vec<Bin> = observed.iter().map(|&bin| Bin { probability: even, ..bin }).collect();
        for _ in 0..MOST_REFINEMENTS {
            let Some(next) = tilt(observed, &self.gaps(elo, seats, &current)) else { break };
            let settled =
                next.iter().zip(&current).all(|(new, old)| (new.probability - old.probability).abs() < SETTLED);
            current = next;
            if settled {
                break;
            }
        }
        current
    }

    /// For each bin, a number whose mean is zero exactly when the hypothesis holds. The normalized
    /// model's condition is not linear, so it is taken at the `current` guess.
    fn gaps(&self, elo: f64, seats: f64, current: &[Bin]) -> Vec<f64> {
        let (mean, deviation) = mean_and_deviation(current);
        let gap = |share: f64| match self.model {
            Model::Logistic => share - 1.0 / (1.0 + (seats - 1.0) * 10_f64.powf(-elo / 400.0)),
            Model::Normalized => {
                let lead = seats.sqrt() * elo * LN_10 / 800.0;
                let distance = (share - mean) / deviation;
                share - 1.0 / seats - lead * deviation / 2.0 * (1.0 + distance * distance)
            }
        };
        current.iter().map(|bin| gap(bin.share)).collect()
    }
}

/// The distribution nearest to `observed` in which `gaps` average zero, if there is any.
fn tilt(observed: &[Bin], gaps: &[f64]) -> Option<Vec<Bin>> {
    let least = gaps.iter().copied().fold(f64::INFINITY, f64::min);
    let most = gaps.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if least >= 0.0 || most <= 0.0 {
        return None;
    }
    let tilted = |slope: f64| {
        observed
            .iter()
            .zip(gaps)
            .map(move |(&bin, gap)| Bin { probability: bin.probability / (1.0 + slope * gap), ..bin })
    };
    // Between these poles the mean gap falls from plus to minus infinity, so bisection is safe.
    let (mut low, mut high) = (-1.0 / most, -1.0 / least);
    for _ in 0..64 {
        let middle = f64::midpoint(low, high);
        let mean_gap: f64 = tilted(middle).zip(gaps).map(|(bin, gap)| bin.probability * gap).sum();
        if mean_gap > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(tilted(f64::midpoint(low, high)).collect())
}

#[cfg(test)]
mod tests {
    use super::super::GAME_POINTS;
    use super::*;
    use crate::game::Random;

    #[test]
    fn bounds_that_mean_nothing_are_refused() {
        for (elo0, elo1) in [(5.0, 0.0), (0.0, 0.0), (0.0, f64::NAN), (0.0, 400.0), (f64::NEG_INFINITY, 0.0)] {
            assert!(Sprt::new(Model::Normalized, elo0, elo1, 2).is_err(), "{elo0} {elo1}");
        }
        assert!(Sprt::new(Model::Logistic, 0.0, 400.0, 2).is_ok());
    }

    /// How many of 60 simulated tests pass when the candidate wins `percent` of its games.
    fn passes(model: Model, seats: usize, percent: usize) -> usize {
        let test = Sprt::new(model, 0.0, 60.0, seats).unwrap();
        let mut random = Random::new(7);
        let mut run = || {
            let mut samples = Samples::new(seats);
            loop {
                for _ in 0..10 {
                    samples.add((0..seats).filter(|_| random.below(100) < percent).map(|_| GAME_POINTS).sum());
                }
                match Sprt::verdict(test.llr(&samples)) {
                    Verdict::Undecided => {}
                    verdict => return verdict,
                }
            }
        };
        (0..60).filter(|_| run() == Verdict::Passed).count()
    }

    #[test]
    fn equal_engines_fail_and_stronger_ones_pass_with_any_number_of_seats() {
        for model in [Model::Normalized, Model::Logistic] {
            for (seats, equal, stronger) in [(2, 50, 60), (4, 25, 34)] {
                assert!(passes(model, seats, equal) <= 7, "{model}, {seats} seats");
                assert!(passes(model, seats, stronger) >= 53, "{model}, {seats} seats");
            }
        }
    }
}
