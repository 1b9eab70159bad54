//! What a match's results say about strength.
//!
//! The games of one rotation share an opening, so they are not independent. A sample is therefore
//! a whole rotation, which with two seats is the usual pair of games.

mod ratings;
mod sprt;

use std::collections::BTreeMap;

pub(crate) use ratings::Meetings;
pub(crate) use sprt::{Model, Sprt, Verdict};

/// The points that one game hands out. Up to four seats can share them, and an engine's part can
/// be averaged over up to three seats, without a remainder.
pub(crate) const GAME_POINTS: u32 = 72;

/// What an empty bin counts as, so that no outcome is held impossible.
const EMPTY_BIN: f64 = 0.001;
/// Standard errors on each side of a 95% interval.
const CONFIDENCE: f64 = 1.96;

/// A value and half the width of its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// How many rotations brought an engine each number of points.
#[derive(Clone, Debug)]
pub(crate) struct Samples {
    seats: u32,
    counts: BTreeMap<u32, u64>,
}

impl Samples {
    pub fn new(seats: usize) -> Self {
        let seats = u32::try_from(seats).expect("a game has few seats");
        let half_points = (0..=2 * seats).map(|halves| (halves * GAME_POINTS / 2, 0));
        Self { seats, counts: half_points.collect() }
    }

    /// Pairs of games, counted from two losses to two wins.
    pub fn from_pairs(pairs: [u64; 5]) -> Self {
        let mut samples = Self::new(2);
        for (count, given) in samples.counts.values_mut().zip(pairs) {
            *count = given;
        }
        samples
    }

    pub fn add(&mut self, points: u32) {
        *self.counts.entry(points).or_default() += 1;
    }

    pub fn count(&self) -> u64 {
        self.counts.values().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// The five counts of pairs, which only a game for two has.
    pub fn pentanomial(&self) -> Option<Vec<u64>> {
        (self.seats == 2).then(|| self.counts.values().copied().collect())
    }

    /// The mean share of the points. Equal engines get one in `seats`.
    pub fn share(&self) -> Estimate {
        let (bins, weight) = self.distribution();
        let points: f64 = self.counts.iter().map(|(&points, &count)| f64::from(points) * count as f64).sum();
        let count: f64 = self.counts.values().map(|&count| count as f64).sum();
        let value = points / (count * f64::from(self.seats * GAME_POINTS));
        Estimate { value, error: CONFIDENCE * mean_and_deviation(&bins).1 / weight.sqrt() }
    }

    /// The 95% interval of the share. Samples that are all alike, as in a clean sweep, have no spread to go by. They
    /// get the exact binomial bound on how often another result may come.
    pub fn share_interval(&self) -> [f64; 2] {
        let (Estimate { value, error }, count) = (self.share(), self.count());
        if self.counts.values().any(|&alike| alike == count) {
            let usual = 0.025_f64.powf(1.0 / count as f64);
            [value * usual, 1.0 - (1.0 - value) * usual]
        } else {
            [(value - error).max(0.0), (value + error).min(1.0)]
        }
    }

    /// Infinite for none or all of the points.
    pub fn elo_of(&self, share: f64) -> f64 {
        400.0 * (f64::from(self.seats - 1) / (1.0 / share.clamp(0.0, 1.0) - 1.0)).log10()
    }

    /// By the spread alone. Neither number need be finite.
    pub fn elo(&self) -> Estimate {
        let Estimate { value, error } = self.share();
        Estimate { value: self.elo_of(value), error: (self.elo_of(value + error) - self.elo_of(value - error)) / 2.0 }
    }

    /// The observed frequencies, and the number of samples behind them.
    fn distribution(&self) -> (Vec<Bin>, f64) {
        let weight = |count: u64| (count as f64).max(EMPTY_BIN);
        let total: f64 = self.counts.values().copied().map(weight).sum();
        let bins = self.counts.iter().map(|(&points, &count)| Bin {
            share: f64::from(points) / f64::from(self.seats * GAME_POINTS),
            probability: weight(count) / total,
        });
        (bins.collect(), total)
    }
}

#[derive(Clone, Copy)]
struct Bin {
    share: f64,
    probability: f64,
}

fn mean_and_deviation(bins: &[Bin]) -> (f64, f64) {
    let mean: f64 = bins.iter().map(|bin| bin.probability * bin.share).sum();
    let variance: f64 = bins.iter().map(|bin| bin.probability * (bin.share - mean).powi(2)).sum();
    (mean, variance.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_third_of_the_points_is_par_with_three_seats() {
        let mut samples = Samples::new(3);
        for wins in [0, 1, 2, 1].repeat(25) {
            samples.add(wins * GAME_POINTS);
        }
        let share = samples.share();
        assert!((share.value - 1.0 / 3.0).abs() < 1e-4, "{share:?}");
        // The deviation is a third of the root of a half, and there are 100 samples.
        assert!((share.error - 0.0462).abs() < 1e-4, "{share:?}");
        assert!(samples.elo().value.abs() < 0.1);
        assert_eq!(samples.pentanomial(), None);
    }

    #[test]
    fn three_even_pairs_prove_little() {
        let [low, high] = Samples::from_pairs([0, 0, 3, 0, 0]).share_interval();
        assert!((low - 0.1462).abs() < 1e-4 && (high - 0.8538).abs() < 1e-4, "{low} {high}");
    }

    #[test]
    fn a_clean_sweep_leaves_room_for_losses() {
        let [won, lost] = [[0, 0, 0, 0, 30], [30, 0, 0, 0, 0]].map(|pairs| Samples::from_pairs(pairs).share_interval());
        assert!((won[0] - 0.8843).abs() < 1e-4 && (lost[1] - 0.1157).abs() < 1e-4, "{won:?} {lost:?}");
    }
}
