//! Evaluations that are a weighted sum of counts. One routine gives the counts, for play and for tuning.

use super::{MOST_CENTIPAWNS, WeightsFile};
use crate::game::{Cpu, Evaluation, Features, InputError, MOST_TERMS, Rules, Seat, Sink};

/// Weights are held in whole 256ths of a `cp`, so that every machine gets the same sum.
const WEIGHT_UNIT: i64 = 256;

/// One of a game's evaluations with its weights.
#[derive(Clone)]
pub struct Linear {
    /// Its place in [`Features::evaluations`].
    pub evaluation: usize,
    weights: Box<[i32; MOST_TERMS]>,
}

impl Linear {
    /// Takes the weights in `cp`, by index.
    pub fn new(evaluation: usize, values: &[f64]) -> Self {
        let mut weights = Box::new([0; MOST_TERMS]);
        for (index, value) in values.iter().enumerate() {
            weights[index] = (value * WEIGHT_UNIT as f64).round() as i32;
        }
        Self { evaluation, weights }
    }

    /// Takes the weights of a file, or says which of its terms the evaluation lacks.
    pub fn from_file(evaluations: &[Evaluation], evaluation: usize, file: &WeightsFile) -> Result<Self, InputError> {
        Ok(Self::new(evaluation, &file.values(&evaluations[evaluation])?))
    }

    /// Takes the weights that a registered game comes with.
    pub fn built_in(evaluations: &[Evaluation], evaluation: usize) -> Self {
        Self::from_file(evaluations, evaluation, &WeightsFile::built_in("", &evaluations[evaluation]))
            .expect("registration reads every built-in weights file")
    }

    /// A weight in `cp`.
    pub fn weight(&self, term: usize) -> f64 {
        f64::from(self.weights[term]) / WEIGHT_UNIT as f64
    }

    /// How good a settled, unfinished position is for `seat`, in `cp`.
    #[inline(always)]
    pub fn evaluate<G: Rules, C: Cpu>(&self, cpu: C, game: &G, state: &G::State, seat: Seat) -> i32 {
        // Out of line, so that all searchers share one copy.
        cpu.run(
            #[inline(always)]
            move || {
                let mut sum = Sum { weights: &self.weights, total: 0 };
                game.features().count(cpu, self.evaluation, state, seat, &mut sum);
                (sum.total / WEIGHT_UNIT).clamp(-i64::from(MOST_CENTIPAWNS), i64::from(MOST_CENTIPAWNS)) as i32
            },
        )
    }
}

struct Sum<'a> {
    weights: &'a [i32; MOST_TERMS],
    total: i64,
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, term: usize, count: i32) {
        self.add_ratio(term, count, 1);
    }

    #[inline(always)]
    fn add_ratio(&mut self, term: usize, count: i32, divisor: i32) {
        self.total += i64::from(self.weights[term % MOST_TERMS]) * i64::from(count) / i64::from(divisor);
    }

    #[inline(always)]
    fn negate_if(&mut self, other_seat: bool) {
        self.total *= if other_seat { -1 } else { 1 };
    }
}

/// Keeps the counts that are not zero. A term may occur more than once.
#[derive(Default)]
pub(crate) struct Recorder(pub Vec<(usize, f64)>);

impl Sink for Recorder {
    fn add(&mut self, term: usize, count: i32) {
        self.add_ratio(term, count, 1);
    }

    fn add_ratio(&mut self, term: usize, count: i32, divisor: i32) {
        if count != 0 {
            self.0.push((term, f64::from(count) / f64::from(divisor)));
        }
    }

    fn negate_if(&mut self, other_seat: bool) {
        self.0.iter_mut().filter(|_| other_seat).for_each(|(_, count)| *count = -*count);
    }
}
