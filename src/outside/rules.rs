//! What the author of a game writes.

use std::fmt::Debug;
use std::hash::Hash;

/// A game of your own: perfect information, no chance after the start, and two to four seats.
///
/// Give it to a [`Registry`](crate::Registry), and the protocol, the searchers and the tools all serve it. A value of
/// this type holds the settings, and [`Default`] gives the usual ones. Seats count from 0 here, and from 1 in the
/// protocol. A move is any number below 65,535, in an encoding of your own. A game is drawn after 10,000 moves.
///
/// Searches are compiled once more for processors with AVX2 and POPCNT, which reaches only the methods that are
/// inlined. Later releases add to this trait only items with a default.
///
/// ```
/// use plyforge::{Engine, Outcome, Registry, Rules};
///
/// /// Take one, two or three sticks. Whoever takes the last one wins.
/// #[derive(Default)]
/// struct Sticks;
///
/// impl Rules for Sticks {
///     /// The sticks that are left, and the seat to act.
///     type State = (u16, usize);
///
///     const NAME: &str = "sticks";
///
///     fn start(&self) -> Self::State {
///         (10, 0)
///     }
///     fn seat(&self, &(_, seat): &Self::State) -> usize {
///         seat
///     }
///     fn outcome(&self, &(left, seat): &Self::State) -> Option<Outcome> {
///         (left == 0).then_some(Outcome::Win(1 - seat))
///     }
///     fn moves(&self, &(left, _): &Self::State, visit: impl FnMut(u16)) {
///         (1..=left.min(3)).for_each(visit);
///     }
///     fn apply(&self, state: &mut Self::State, taken: u16) {
///         *state = (state.0 - taken, 1 - state.1);
///     }
///     fn write_move(&self, _: &Self::State, taken: u16) -> String {
///         format!("x{taken}")
///     }
///     fn write_fen(&self, &(left, seat): &Self::State) -> String {
///         format!("{left} {}", seat + 1)
///     }
///     fn read_fen(&self, fen: &str) -> Result<Self::State, String> {
///         match fen.split_once(' ').map(|(left, seat)| (left.parse(), seat)) {
///             Some((Ok(left), seat @ ("1" | "2"))) => Ok((left, usize::from(seat == "2"))),
///             _ => Err("give the sticks and the seat, such as 10 1".into()),
///         }
///     }
/// }
///
/// let start = std::time::Instant::now();
/// let mut engine = Engine::new(Registry::of::<Sticks>()?, move || start.elapsed());
/// let mut last = String::new();
/// engine.execute("go nodes 10000", |reply| last = reply.to_owned());
/// assert_eq!(last, "bestmove x2");
/// # Ok::<(), plyforge::RulesError>(())
/// ```
pub trait Rules: Default + Send + Sync + 'static {
    /// A position, with the seat to act. Searches copy it for every move, so keep it small.
    ///
    /// Positions that hash alike count as the same, in the table and for repetition. Implement [`Hash`] by hand to
    /// leave out a field that has no bearing on play, or to write a key that [`Self::apply`] keeps up to date.
    type State: Copy + Eq + Hash + Debug + Send + Sync;

    /// The name in game specs and weights files: lower-case letters, digits and `_`, with a letter first.
    const NAME: &'static str;

    /// The keys that a spec such as `name:players=3` may have, spelled like [`Self::NAME`]. See [`Self::set`].
    ///
    /// A key `seed` must take any `u64`, and pick among equally good start positions. Matches and self-play draw it.
    const SETTINGS: &'static [&'static str] = &[];

    /// The terms of the evaluation, with at most 512 weights in all. See [`Self::count_terms`].
    ///
    /// With terms the engine searches by alpha-beta. Without, it uses MCTS with random playouts, and a searcher that
    /// needs an evaluation counts 100 `cp` for each point of [`Self::score`].
    const TERMS: &'static [Term] = &[];

    /// The text of a tuner's `weights.txt`, to build in. Its weights replace those of [`Self::TERMS`], and its search
    /// parameters the usual ones.
    const WEIGHTS: Option<&'static str> = None;

    /// Whether the third occurrence of a position is a draw.
    const REPETITION_DRAWS: bool = false;

    /// Takes one of [`Self::SETTINGS`] from a spec. They come in the order of that list.
    ///
    /// # Errors
    ///
    /// What is wrong with the value, for the user to read.
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        Err(format!("the game lists {key} but does not implement `set`, so it cannot take {value}"))
    }

    /// From 2 to 4.
    fn seats(&self) -> usize {
        2
    }

    /// The position in which a game begins.
    fn start(&self) -> Self::State;

    /// Who acts. In a finished game, who would have been next. Seats need not alternate.
    fn seat(&self, state: &Self::State) -> usize;

    /// How the game has ended, if it has. Repetition is not your concern.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// Visits each legal move of an unfinished game once. There must be one: a seat that cannot move needs a move
    /// that passes, or an [`Outcome`].
    fn moves(&self, state: &Self::State, visit: impl FnMut(u16));

    /// Plays a legal move.
    fn apply(&self, state: &mut Self::State, action: u16);

    /// Whether the next move is a follow-up within a turn, such as the removal after a mill. A follow-up costs no
    /// depth, and the position before it is never evaluated, so any chain of them must be short.
    fn is_mid_turn(&self, _state: &Self::State) -> bool {
        false
    }

    /// A seat's points by the game's own count. Hosts show them, and with more than two seats they decide the places
    /// behind the winner.
    fn score(&self, _state: &Self::State, _seat: usize) -> i16 {
        0
    }

    /// A legal move as one word, which no other legal move shares. Letter case does not count.
    fn write_move(&self, state: &Self::State, action: u16) -> String;

    /// The position on one line, which must not hold the word `moves`.
    fn write_fen(&self, state: &Self::State) -> String;

    /// The reverse of [`Self::write_fen`]. Fields come parted by single spaces.
    ///
    /// # Errors
    ///
    /// What is wrong with the text, for the user to read. It may be anything, so refuse every position that the other
    /// methods cannot handle.
    fn read_fen(&self, fen: &str) -> Result<Self::State, String>;

    /// The board drawn in text, for the `d` command and the browser.
    fn diagram(&self, state: &Self::State) -> String {
        self.write_fen(state)
    }

    /// Calls `add(index, count)` for what `seat` has in an unfinished game. The index counts the weights of
    /// [`Self::TERMS`] from 0, and counts for the same index add up.
    ///
    /// A seat's evaluation is the sum of its counts times their weights, less the mean of the other seats' sums.
    fn count_terms(&self, _state: &Self::State, _seat: usize, _add: impl FnMut(usize, i32)) {}

    /// Guesses how good a legal move is, from -4,000 to 4,000, so that alpha-beta tries the best first. What the
    /// search has learned adds up to 1,024 either way. A move of 2,000 or more is never reduced or pruned.
    fn rank(&self, _state: &Self::State, _action: u16) -> i32 {
        0
    }
}

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// This seat, counted from 0, has won.
    Win(usize),
    /// Nobody has won.
    Draw,
}

/// Something that an evaluation counts, with the weight that the tuners start from.
///
/// Weights are in `cp`: a lead of 100 stands for an expected result of 64%, and one of 400 for 91%. Names are spelled
/// like [`Rules::NAME`].
///
/// ```
/// use plyforge::Term;
///
/// // Index 0 is `tempo`, and 1 to 3 are `rank_0` to `rank_2`.
/// const TERMS: &[Term] = &[Term::new("tempo", 15.0), Term::row("rank", &[10.0, 30.0, 90.0])];
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub(super) name: &'static str,
    weights: Weights,
}

#[derive(Clone, Copy, Debug)]
enum Weights {
    One(f64),
    Row(&'static [f64]),
}

impl Term {
    /// A term with one weight.
    #[must_use]
    pub const fn new(name: &'static str, weight: f64) -> Self {
        Self { name, weights: Weights::One(weight) }
    }

    /// A term that takes an index for each of its weights, such as one for each square.
    #[must_use]
    pub const fn row(name: &'static str, weights: &'static [f64]) -> Self {
        Self { name, weights: Weights::Row(weights) }
    }

    pub(super) const fn weights(&self) -> &[f64] {
        match &self.weights {
            Weights::One(weight) => std::slice::from_ref(weight),
            Weights::Row(weights) => weights,
        }
    }

    /// How many weights these terms have in all.
    pub(super) const fn total(mut terms: &[Self]) -> usize {
        let mut total = 0;
        while let [first, rest @ ..] = terms {
            (total, terms) = (total + first.weights().len(), rest);
        }
        total
    }
}
