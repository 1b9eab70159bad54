//! The one trait that every game implements.

use std::fmt::Debug;
use std::hash::Hash;

use super::derived::Usual;
use super::scene::Picture;
use super::{
    Board, Derived, Features, Hints, InputError, Move, Outcome, Pieces, ReadFile, Seat, Shortcuts, Spec, Stake, Term,
    key, quoted,
};

/// A game with perfect information, no chance after the start, and two to four seats.
///
/// Give it to a [`Registry`](crate::Registry), and the protocol, the searchers and the tools all serve it. A value of
/// this type holds the settings, and [`Default`] gives the usual ones. Seats count from 0 here, and from 1 in the
/// protocol. A move is any number below 65,535, in an encoding of your own.
///
/// Only the items without a default are needed. The [module's page](super) lists what a game may add.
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

    /// What players count, the most important first. Reviews explain mistakes in these words, and the skill levels take
    /// care not to give the first away. See [`Self::tally`].
    const STAKES: &'static [Stake] = &[Stake::POINTS];

    /// Whether the third occurrence of a position is a draw.
    const REPETITION_DRAWS: bool = false;

    /// The bytes of a player to build in: any file that the EvalFile option takes.
    const PLAYER: Option<&'static [u8]> = None;

    /// A game is drawn this many moves after its start or its FEN, since a random playout knows no repetition and
    /// must end. `None` promises that the rules alone end every game.
    const MOST_MOVES: Option<usize> = Some(10_000);

    /// The player that is built in, for a game that has one for each board or number of seats.
    fn player(&self) -> Option<&'static [u8]> {
        Self::PLAYER
    }

    /// Takes one of [`Self::SETTINGS`] from a spec. They come in the order of that list.
    ///
    /// # Errors
    ///
    /// What is wrong with the value, for the user to read.
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        Err(format!("the game lists {key} but does not implement `set`, so it cannot take {value}"))
    }

    /// The game of a spec, whose keys are all among [`Self::SETTINGS`]. Write this in place of [`Self::set`] where
    /// settings depend on each other, or name files.
    ///
    /// # Errors
    ///
    /// What is wrong with the settings, for the user to read.
    fn open(spec: &Spec, _read: ReadFile) -> Result<Self, InputError> {
        let mut rules = Self::default();
        for (key, value) in Self::SETTINGS.iter().filter_map(|&key| Some((key, spec.get(key)?))) {
            rules.set(key, value).map_err(|cause| InputError(cause).within(quoted(&format!("{key}={value}"))))?;
        }
        Ok(rules)
    }

    /// From 2 to 4.
    #[inline(always)]
    fn seats(&self) -> usize {
        2
    }

    /// The position in which a game begins.
    fn start(&self) -> Self::State;

    /// Who acts. In a finished game, who would have been next. Seats need not alternate.
    fn seat(&self, state: &Self::State) -> Seat;

    /// How the game has ended, if it has. Repetition is not your concern.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// Visits each legal move of an unfinished game once. There must be one: a seat that cannot move needs a move
    /// that passes, or an [`Outcome`].
    fn moves(&self, state: &Self::State, visit: impl FnMut(Move));

    /// Plays a legal move.
    fn apply(&self, state: &mut Self::State, action: Move);

    /// Whether the next move is a follow-up within a turn, such as the removal after a mill. A follow-up costs no
    /// depth, and the position before it is never evaluated, so any chain of them must be short.
    #[inline(always)]
    fn is_mid_turn(&self, _state: &Self::State) -> bool {
        false
    }

    /// A seat's points by the game's own count. Hosts show them, and with more than two seats they decide the places
    /// behind the winner.
    #[inline(always)]
    fn score(&self, _state: &Self::State, _seat: Seat) -> i16 {
        0
    }

    /// How many a seat has won or lost so far of the stake with this index in [`Self::STAKES`].
    fn tally(&self, state: &Self::State, _stake: usize, seat: Seat) -> i32 {
        self.score(state, seat).into()
    }

    /// The name of this part of the game, such as "placement", for a player's summary. The moves that have none are
    /// split evenly into opening, middle game and endgame.
    fn phase(&self, _state: &Self::State) -> Option<&'static str> {
        None
    }

    /// A well-mixed hash of a position that is the same on every machine. If you write it yourself, positions on
    /// different boards must differ in it too.
    #[inline(always)]
    fn key(&self, state: &Self::State) -> u64 {
        key::of(state, key::of(&Self::NAME, 0))
    }

    /// A legal move as one word, which no other legal move shares. Letter case does not count.
    fn write_move(&self, state: &Self::State, action: Move) -> String;

    /// The legal moves that a word in lower case stands for in an unfinished game: one, unless the game's players
    /// write a whole turn as a word. Write this to take other spellings, or to say why a move is illegal.
    ///
    /// # Errors
    ///
    /// Why there is no such move. The caller names the word.
    fn read_word(&self, state: &Self::State, word: &str) -> Result<Vec<Move>, InputError> {
        let is_named = |&action: &Move| self.write_move(state, action).eq_ignore_ascii_case(word);
        let found = self.legal_moves(state).into_iter().find(is_named);
        found.map(|action| vec![action]).ok_or_else(|| InputError("it is not a legal move here".to_owned()))
    }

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

    /// Why a finished game is over, such as "five goats taken".
    fn ending(&self, _state: &Self::State) -> &'static str {
        "by the rules"
    }

    /// Calls `add(index, count)` for what `seat` has in an unfinished game. The index counts the weights of
    /// [`Self::TERMS`] from 0, and counts for the same index add up.
    ///
    /// A seat's evaluation is the sum of its counts times their weights, less the mean of the other seats' sums.
    #[inline(always)]
    fn count_terms(&self, _state: &Self::State, _seat: Seat, _add: impl FnMut(usize, i32)) {}

    /// Guesses how good a legal move is, from -4,000 to 4,000, so that alpha-beta tries the best first. What the
    /// search has learned adds up to 1,024 either way. A move of 2,000 or more is never reduced or pruned.
    #[inline(always)]
    fn rank(&self, _state: &Self::State, _action: Move) -> i32 {
        0
    }

    /// The places, how they lie, and the kinds of piece. A game that has one also writes [`Self::pieces`] and
    /// [`Self::arrange`].
    fn board(&self) -> Option<Board> {
        None
    }

    /// Says what stands where on the [`Self::board`].
    fn pieces(&self, _state: &Self::State, _pieces: &mut Pieces) {}

    /// The reverse of [`Self::pieces`], for the editor. The pieces may be any, at most one to a place. The position
    /// is only written as a FEN, and [`Self::read_fen`] then says whether it can be played from.
    fn arrange(&self, _pieces: &Pieces, _seat: Seat) -> Option<Self::State> {
        None
    }

    /// Art and gestures of the game's own, in place of those that follow from the [`Self::board`].
    fn picture<'a>(&'a self, _state: &'a Self::State) -> Option<Box<dyn Picture + 'a>> {
        None
    }

    /// The game as [`Hints`]. One that implements them writes this with [`parts!`](crate::parts).
    #[inline(always)]
    fn hints(&self) -> &impl Hints<Self> {
        Usual::of(self)
    }

    /// The game as [`Features`]. One that implements them writes this with [`parts!`](crate::parts).
    #[inline(always)]
    fn features(&self) -> &impl Features<Self> {
        Usual::of(self)
    }

    /// The game as [`Shortcuts`]. One that implements them writes this with [`parts!`](crate::parts).
    #[inline(always)]
    fn shortcuts(&self) -> &impl Shortcuts<Self> {
        Usual::of(self)
    }
}

/// Within `impl Rules`, joins the parts that the same type implements: any of `hints`, `features` and `shortcuts`.
///
/// `plyforge::parts!(hints);` stands for `fn hints(&self) -> &impl Hints<Self> { self }`.
#[macro_export]
macro_rules! parts {
    ($($part:ident),+) => { $($crate::parts!(@ $part);)+ };
    (@ hints) => { $crate::parts!(@ hints Hints); };
    (@ features) => { $crate::parts!(@ features Features); };
    (@ shortcuts) => { $crate::parts!(@ shortcuts Shortcuts); };
    (@ $method:ident $part:ident) => {
        #[inline(always)]
        fn $method(&self) -> &impl $crate::game::$part<Self> {
            self
        }
    };
}
