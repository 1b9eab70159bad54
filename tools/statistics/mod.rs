//! What a match's results say about strength.
//!
//! The games of one rotation share an opening, so they are not independent. A sample is therefore
//! a whole rotation, which with two seats is the usual pair of games.

mod sprt;

use std::collections::BTreeMap;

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
        let (bins, count) = self.distribution();
        let (value, deviation) = mean_and_deviation(&bins);
        Estimate { value, error: CONFIDENCE * deviation / count.sqrt() }
    }

    /// The 95% interval of the share. A clean sweep has no spread to go by, so it gets the exact binomial bound.
    pub fn share_interval(&self) -> [f64; 2] {
        let (Estimate { value, error }, count) = (self.share(), self.count());
        let least_for_a_sweep = 0.025_f64.powf(1.0 / count as f64);
        if self.counts[&(self.seats * GAME_POINTS)] == count {
            [least_for_a_sweep, 1.0]
        } else if self.counts[&0] == count {
            [0.0, 1.0 - least_for_a_sweep]
        } else {
            [(value - error).max(0.0), (value + error).min(1.0)]
        }
    }

    /// The error is infinite when the share's interval reaches none or all of the points.
    pub fn elo(&self) -> Estimate {
        let opponents = f64::from(self.seats - 1);
        let elo = |share: f64| 400.0 * (opponents / (1.0 / share.clamp(0.0, 1.0) - 1.0)).log10();
        let Estimate { value, error } = self.share();
        Estimate { value: elo(value), error: (elo(value + error) - elo(value - error)) / 2.0 }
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
    fn a_clean_sweep_has_no_upper_bound() {
        let elo = Samples::from_pairs([0, 0, 0, 0, 10]).elo();
        assert!(elo.value > 1000.0 && elo.value.is_finite() && elo.error.is_infinite(), "{elo:?}");
    }

    #[test]
    fn a_clean_sweep_leaves_room_for_losses() {
        let [won, lost] = [[0, 0, 0, 0, 30], [30, 0, 0, 0, 0]].map(|pairs| Samples::from_pairs(pairs).share_interval());
        assert!((won[0] - 0.8843).abs() < 1e-4 && (lost[1] - 0.1157).abs() < 1e-4, "{won:?} {lost:?}");
    }
}
