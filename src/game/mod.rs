//! What the author of a game writes: [`Rules`], and the parts that a game may add to them.
//!
//! | Part | Gives | Joined to the rules by |
//! |---|---|---|
//! | [`Board`] | A drawn, clickable, editable board | [`Rules::board`] |
//! | [`Term`] | A linear evaluation | [`Rules::TERMS`] |
//! | [`Stake`] | The words in which a review explains mistakes | [`Rules::STAKES`] |
//! | [`Features`] | Several evaluations, and a network's inputs | [`Rules::features`] |
//! | [`Hints`] | Pruning, quiescence, null moves, margin play and levels | [`Rules::hints`] |
//! | [`Shortcuts`] | Faster ways to list and play moves | [`Rules::shortcuts`] |
//! | [`scene::Picture`] | Art and gestures beyond the drawn board | [`Rules::picture`] |
//! | [`records::RecordFormats`] | The formats in which its players write games down | [`Definition`](crate::Definition) |
//! | [`Oracle`](crate::search::Oracle) | Tables, a solver, or a classic player's rule | [`Definition`](crate::Definition) |

mod bits;
mod board;
pub mod cpu;
mod derived;
mod error;
mod features;
mod hints;
mod inputs;
pub(crate) mod key;
mod levels;
mod notation;
mod parameters;
mod pieces;
mod random;
pub mod records;
mod rules;
pub mod scene;
mod shortcuts;
mod sketch;
mod spec;
mod stakes;
mod terms;
pub mod text;

pub use bits::{Bits, ones};
pub use board::{Board, Kind, Spot};
pub use cpu::{Cpu, Portable};
pub use derived::Derived;
pub use error::{InputError, choose, quoted};
pub use features::Features;
pub use hints::{HISTORY_SLOTS, Hints, MOST_TRAITS};
pub use inputs::{Inputs, Layout, MOST_COUNTS, MOST_WORDS, Teacher};
pub use levels::{Algorithm, Level, Plan};
pub use notation::{pack_runs, unpack_runs};
pub use parameters::Parameters;
pub use pieces::Pieces;
pub use random::{Random, fold, mix};
pub use rules::Rules;
pub use shortcuts::Shortcuts;
pub(crate) use sketch::Sketch;
pub use spec::{ReadFile, Spec};
pub use stakes::Stake;
pub use terms::{Evaluation, MOST_TERMS, Sink, Term};

#[doc(inline)]
pub use crate::{dispatch, parts, refuse, terms};

/// A player's index, from 0. The protocol counts seats from 1.
pub type Seat = usize;

/// A game has from two to this many seats.
pub const MOST_SEATS: usize = 4;

/// One decision, in an encoding of the game's own.
pub type Move = u16;

/// Stands for "no move" in tables, so no game may use it.
pub const NO_MOVE: Move = Move::MAX;

/// The furthest that alpha-beta looks ahead, in moves.
pub const MOST_PLIES: usize = 128;

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This seat, counted from 0, has won.
    Win(Seat),
    /// Nobody has won.
    Draw,
}

impl Outcome {
    /// As the protocol's `query result` gives it: `draw`, or `p1win` to `p4win`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Win(seat) => ["p1win", "p2win", "p3win", "p4win"][seat],
            Self::Draw => "draw",
        }
    }

    /// The highest score wins, and a shared lead is a draw.
    #[inline(always)]
    pub fn of_scores(scores: &[i32]) -> Self {
        let best = scores.iter().max();
        let mut leaders = (0..scores.len()).filter(|&seat| Some(&scores[seat]) == best);
        match (leaders.next(), leaders.next()) {
            (Some(seat), None) => Self::Win(seat),
            _ => Self::Draw,
        }
    }
}
