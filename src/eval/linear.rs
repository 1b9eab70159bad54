//! Evaluations that are a weighted sum of counts. One routine gives the counts, for play and for tuning.

use super::{Features, MOST_CENTIPAWNS, WeightsFile};
use crate::game::{Cpu, InputError, Seat};

pub(crate) const MOST_TERMS: usize = 512;
/// Weights are held in whole 256ths of a `cp`, so that every machine gets the same sum.
const WEIGHT_UNIT: i64 = 256;

/// A weight, or a row of `size` weights, with a name.
pub(crate) struct Term {
    pub name: &'static str,
    pub size: usize,
}

/// Declares `TERMS` and a constant with each term's index: `terms! { TEMPO, RINGS[3] }`.
macro_rules! terms {
    ($($(#[$description:meta])* $name:ident $([$size:expr])?),* $(,)?) => {
        const TERMS: &[$crate::eval::Term] =
            &[$($crate::eval::Term { name: stringify!($name), size: terms!(@size $($size)?) }),*];
        terms!(@indexes 0; $($(#[$description])* $name $([$size])?,)*);
    };
    (@size) => { 1 };
    (@size $size:expr) => { $size };
    (@indexes $index:expr;) => {};
    (@indexes $index:expr; $(#[$description:meta])* $name:ident $([$size:expr])?, $($rest:tt)*) => {
        $(#[$description])*
        const $name: usize = $index;
        terms!(@indexes $name + terms!(@size $($size)?); $($rest)*);
    };
}
pub(crate) use terms;

/// One of a game's evaluations.
pub(crate) struct Evaluation {
    /// Its name in the Eval option.
    pub name: &'static str,
    /// At most 512 weights in all.
    pub terms: &'static [Term],
    /// The text of its built-in [`WeightsFile`].
    pub weights: &'static str,
}

impl Evaluation {
    /// The name of each weight, by index: `tempo`, `rings_0`, `rings_1`.
    pub fn term_names(&self) -> Vec<String> {
        let names = |term: &Term| {
            let (name, size) = (term.name.to_ascii_lowercase(), term.size);
            (0..size).map(move |index| if size == 1 { name.clone() } else { format!("{name}_{index}") })
        };
        self.terms.iter().flat_map(names).collect()
    }

    pub fn built_in(&self) -> WeightsFile {
        self.weights.parse().expect("the tests read every built-in weights file")
    }
}

/// Receives the counts of a position.
pub(crate) trait Sink {
    fn add(&mut self, term: usize, count: i32);

    /// Adds a count that is a fraction, such as a mean. The divisor is above zero.
    fn add_ratio(&mut self, term: usize, count: i32, divisor: i32);

    /// Negates all counts so far if they were made for the other of two seats.
    fn negate_if(&mut self, other_seat: bool);
}

/// One of a game's evaluations with its weights.
#[derive(Clone)]
pub(crate) struct Linear {
    /// Its place in [`Features::EVALUATIONS`].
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

    pub fn from_file(evaluations: &[Evaluation], evaluation: usize, file: &WeightsFile) -> Result<Self, InputError> {
        Ok(Self::new(evaluation, &file.values(&evaluations[evaluation])?))
    }

    pub fn built_in(evaluations: &[Evaluation], evaluation: usize) -> Self {
        Self::from_file(evaluations, evaluation, &evaluations[evaluation].built_in())
            .expect("the tests read every built-in weights file")
    }

    /// A weight in `cp`.
    pub fn weight(&self, term: usize) -> f64 {
        f64::from(self.weights[term]) / WEIGHT_UNIT as f64
    }

    /// How good a settled, unfinished position is for `seat`, in `cp`.
    #[inline(always)]
    pub fn evaluate<G: Features, C: Cpu>(&self, cpu: C, game: &G, state: &G::State, seat: Seat) -> i32 {
        // Out of line, so that all searchers share one copy.
        cpu.run(
            #[inline(always)]
            move || {
                let mut sum = Sum { weights: &self.weights, total: 0 };
                game.features(cpu, self.evaluation, state, seat, &mut sum);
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
