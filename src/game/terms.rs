//! The parts of an evaluation that is a weighted sum of counts.

/// The most weights of one evaluation.
pub const MOST_TERMS: usize = 512;

/// Something that an evaluation counts, with the weight that the tuners start from.
///
/// Weights are in `cp`: a lead of 100 stands for an expected result of 64%, and one of 400 for 91%. Names are spelled
/// like [`Rules::NAME`](super::Rules::NAME).
///
/// ```
/// use plyforge::Term;
///
/// // Index 0 is `tempo`, and 1 to 3 are `rank_0` to `rank_2`.
/// const TERMS: &[Term] = &[Term::new("tempo", 15.0), Term::row("rank", &[10.0, 30.0, 90.0])];
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub(crate) name: &'static str,
    weights: Weights,
}

#[derive(Clone, Copy, Debug)]
enum Weights {
    One(f64),
    Row(&'static [f64]),
    Score,
}

impl Term {
    /// The evaluation of a game that has no terms.
    pub(super) const SCORE_ALONE: &[Self] = &[Self { name: "score", weights: Weights::Score }];

    /// A term with one weight.
    pub const fn new(name: &'static str, weight: f64) -> Self {
        Self { name, weights: Weights::One(weight) }
    }

    /// A term that takes an index for each of its weights, such as one for each square.
    pub const fn row(name: &'static str, weights: &'static [f64]) -> Self {
        Self { name, weights: Weights::Row(weights) }
    }

    pub(crate) const fn weights(&self) -> &[f64] {
        match &self.weights {
            Weights::One(weight) => std::slice::from_ref(weight),
            Weights::Row(weights) => weights,
            Weights::Score => &[100.0],
        }
    }

    /// How many weights these terms have in all.
    pub(crate) const fn total(mut terms: &[Self]) -> usize {
        let mut total = 0;
        while let [first, rest @ ..] = terms {
            (total, terms) = (total + first.weights().len(), rest);
        }
        total
    }
}

/// Declares `TERMS`, whose weights are zero until a file gives them, and a constant with each term's index.
///
/// ```
/// plyforge::terms! { TEMPO, RINGS[3], MARKERS }
///
/// assert_eq!((TERMS.len(), TEMPO, RINGS, MARKERS), (3, 0, 1, 4));
/// ```
#[macro_export]
macro_rules! terms {
    ($($(#[$description:meta])* $name:ident $([$size:expr])?),* $(,)?) => {
        const TERMS: &[$crate::Term] =
            &[$($crate::Term::row(stringify!($name), &[0.0; $crate::terms!(@size $($size)?)])),*];
        $crate::terms!(@indexes 0; $($(#[$description])* $name $([$size])?,)*);
    };
    (@size) => { 1 };
    (@size $size:expr) => { $size };
    (@indexes $index:expr;) => {};
    (@indexes $index:expr; $(#[$description:meta])* $name:ident $([$size:expr])?, $($rest:tt)*) => {
        $(#[$description])*
        const $name: usize = $index;
        $crate::terms!(@indexes $name + $crate::terms!(@size $($size)?); $($rest)*);
    };
}

/// One of a game's linear evaluations.
pub struct Evaluation {
    /// Its name in the Eval option.
    pub name: &'static str,
    /// At most [`MOST_TERMS`] weights in all.
    pub terms: &'static [Term],
    /// The text of a weights file, whose weights replace those of the terms.
    pub weights: Option<&'static str>,
}

impl Evaluation {
    /// The name of each weight, by index: `tempo`, `rings_0`, `rings_1`.
    pub fn term_names(&self) -> Vec<String> {
        let names = |term: &Term| {
            let (name, size) = (term.name.to_ascii_lowercase(), term.weights().len());
            (0..size).map(move |index| if size == 1 { name.clone() } else { format!("{name}_{index}") })
        };
        self.terms.iter().flat_map(names).collect()
    }

    pub(super) fn is_score_alone(&self) -> bool {
        matches!(self.terms, [Term { weights: Weights::Score, .. }])
    }
}

/// Receives the counts of a position. In play it sums them, and for the tuners it records them.
pub trait Sink {
    /// Adds to the count of the weight with this index.
    fn add(&mut self, term: usize, count: i32);

    /// Adds a count that is a fraction, such as a mean. The divisor is above zero.
    fn add_ratio(&mut self, term: usize, count: i32, divisor: i32);

    /// Negates all counts so far if they were made for the other of two seats.
    fn negate_if(&mut self, other_seat: bool);
}
