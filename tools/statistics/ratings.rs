//! Ratings for many engines, from one fit to all of their games.
//!
//! A seat expects a share of the points in proportion to 10^(rating/400), which with two seats is the Bradley-Terry
//! model. The ratings are the likeliest under it. Their errors come from the spread of whole rotations around what
//! the ratings expect (the sandwich estimate), so draws and lopsided openings narrow them as they do for two engines.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::LN_10;

use super::{CONFIDENCE, Estimate, GAME_POINTS};

/// Rotations for each engine that are added to the real ones and swept by every seat alike. They keep the rating of
/// an engine that won or lost everything finite, and its interval wide.
const PRIOR: f64 = 0.5;
const MOST_STEPS: usize = 200;
const TINY: f64 = 1e-9;

/// The engine in each seat of a rotation, and the points that it took for each seat that it held.
type Lineup = Vec<(usize, u32)>;
type Matrix = Vec<Vec<f64>>;

/// How many rotations ended in each way.
#[derive(Default)]
pub(crate) struct Meetings(BTreeMap<Lineup, u64>);

impl Meetings {
    pub fn add(&mut self, mut lineup: Lineup) {
        lineup.sort_unstable();
        *self.0.entry(lineup).or_default() += 1;
    }

    /// In Elo, with a mean of zero. None until games link every engine to every other.
    pub fn ratings(&self, engines: usize) -> Option<Vec<Estimate>> {
        let (samples, mut strengths) = (self.with_prior(engines), vec![0.0; engines]);
        for _ in 0..MOST_STEPS {
            let Slope { gradient, curvature, spread } = Slope::at(&strengths, &samples);
            let inverse = invert(curvature)?;
            let step = times(&inverse, &gradient);
            let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
            if longest < TINY {
                let estimate = |(strength, row): (&f64, &Vec<f64>)| Estimate {
                    value: 400.0 / LN_10 * strength,
                    error: 400.0 / LN_10 * CONFIDENCE * dot(row, &times(&spread, row)).sqrt(),
                };
                return Some(strengths.iter().zip(&inverse).map(estimate).collect());
            }
            // Newton's method, with steps that are too short to overshoot.
            strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += part / longest.max(1.0));
        }
        None
    }

    fn with_prior(&self, engines: usize) -> Vec<(Lineup, f64)> {
        let mut samples: Vec<_> = self.0.iter().map(|(lineup, &count)| (lineup.clone(), count as f64)).collect();
        let tables: BTreeSet<Vec<usize>> =
            self.0.keys().map(|lineup| lineup.iter().map(|&(engine, _)| engine).collect()).collect();
        for table in &tables {
            let seats = table.len();
            let weight = PRIOR * engines as f64 / (tables.len() * seats * seats) as f64;
            for winner in 0..seats {
                let points = |seat: usize| if seat == winner { seats as u32 * GAME_POINTS } else { 0 };
                samples.push(((0..seats).map(|seat| (table[seat], points(seat))).collect(), weight));
            }
        }
        samples
    }
}

/// The log-likelihood around some strengths.
struct Slope {
    gradient: Vec<f64>,
    /// With a constant added, which holds the mean of the strengths at zero.
    curvature: Matrix,
    /// The covariance of the gradient.
    spread: Matrix,
}

impl Slope {
    fn at(strengths: &[f64], samples: &[(Lineup, f64)]) -> Self {
        let square = |value: f64| vec![vec![value; strengths.len()]; strengths.len()];
        let mut slope = Self { gradient: vec![0.0; strengths.len()], curvature: square(1.0), spread: square(0.0) };
        for (lineup, weight) in samples {
            let total: f64 = lineup.iter().map(|&(engine, _)| strengths[engine].exp()).sum();
            let seats = lineup.iter().map(|&(engine, points)| {
                let expected = strengths[engine].exp() / total;
                (engine, expected, f64::from(points) / f64::from(lineup.len() as u32 * GAME_POINTS) - expected)
            });
            for (engine, expected, surprise) in seats.clone() {
                slope.gradient[engine] += weight * surprise;
                slope.curvature[engine][engine] += weight * expected;
                for (other, other_expected, other_surprise) in seats.clone() {
                    slope.curvature[engine][other] -= weight * expected * other_expected;
                    slope.spread[engine][other] += weight * surprise * other_surprise;
                }
            }
        }
        slope
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss-Jordan elimination. None unless the matrix is positive definite.
fn invert(mut matrix: Matrix) -> Option<Matrix> {
    for place in 0..matrix.len() {
        let pivot = Some(std::mem::replace(&mut matrix[place][place], 1.0)).filter(|&pivot| pivot > TINY)?;
        let scaled: Vec<f64> = matrix[place].iter().map(|entry| entry / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[place]);
            row.iter_mut().zip(&scaled).for_each(|(entry, part)| *entry -= factor * part);
        }
        matrix[place] = scaled;
    }
    Some(matrix)
}

#[cfg(test)]
mod tests {
    use super::super::Samples;
    use super::*;
    use crate::game::Random;

    #[test]
    fn two_engines_get_half_of_their_usual_elo_and_error() {
        let (pairs, mut meetings) = ([340, 540, 630, 640, 750], Meetings::default());
        for (halves, count) in (0..).zip(pairs) {
            (0..count).for_each(|_| meetings.add(vec![(0, 36 * halves), (1, 36 * (4 - halves))]));
        }
        let (rating, usual) = (meetings.ratings(2).unwrap()[0], Samples::from_pairs(pairs).elo());
        assert!((2.0 * rating.value - usual.value).abs() < 0.05, "{rating:?} {usual:?}");
        assert!((2.0 * rating.error - usual.error).abs() < 0.05, "{rating:?} {usual:?}");
        assert_eq!(meetings.ratings(3), None, "the third has not played");
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_true_rating() {
        const TRUTH: [f64; 4] = [200.0, 50.0, -100.0, -150.0];
        let chain: &[&[usize]] = &[&[0, 1], &[1, 2], &[2, 3]];
        for tables in [chain, &[&[0, 1, 2], &[0, 1, 3], &[0, 2, 3], &[1, 2, 3]]] {
            let (mut random, mut held) = (Random::new(1), 0);
            for _ in 0..250 {
                let mut meetings = Meetings::default();
                for table in tables.repeat(50) {
                    let tickets = |seat: usize| (100.0 * 10_f64.powf(TRUTH[table[seat]] / 400.0)).round() as usize;
                    let urn: Vec<_> = (0..table.len()).flat_map(|seat| vec![seat; tickets(seat)]).collect();
                    let mut lineup: Lineup = table.iter().map(|&engine| (engine, 0)).collect();
                    for _ in table {
                        lineup[urn[random.below(urn.len())]].1 += GAME_POINTS;
                    }
                    meetings.add(lineup);
                }
                let ratings = meetings.ratings(4).unwrap();
                held += ratings.iter().zip(TRUTH).filter(|(fit, truth)| (fit.value - truth).abs() < fit.error).count();
            }
            assert!((920..=980).contains(&held), "{held} of 1000 at {tables:?}");
        }
    }
}
