//! What a search finds.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::game::Move;

/// A proven value for the seat to act. Distances count every move to the end of the game, where they are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// It wins however the others play.
    Win(Option<u32>),
    /// Nobody wins.
    Draw,
    /// Another seat wins.
    Loss(Option<u32>),
    /// Its final lead, in a game that is played for the margin.
    Margin(i32),
}

impl Value {
    /// The `cp` shown for a proven result, at which the expected result rounds to 1.
    const DECISIVE: i32 = 2000;

    /// The `cp` that the protocol shows for it.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Win(_) => Self::DECISIVE,
            Self::Draw => 0,
            Self::Loss(_) => -Self::DECISIVE,
            Self::Margin(margin) => margin.signum() * Self::DECISIVE + margin,
        }
    }

    /// The number of moves to the end, negative when losing.
    pub fn mate(self) -> Option<i32> {
        match self {
            Self::Win(moves) => moves.map(|moves| moves as i32),
            Self::Loss(moves) => moves.map(|moves| -(moves as i32)),
            Self::Draw | Self::Margin(_) => None,
        }
    }
}

/// The value without its distance: `win`, `draw`, `loss` or `+4`.
impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Win(_) => formatter.write_str("win"),
            Self::Draw => formatter.write_str("draw"),
            Self::Loss(_) => formatter.write_str("loss"),
            Self::Margin(margin) => write!(formatter, "{margin:+}"),
        }
    }
}

/// What a move is worth to the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// An estimate. The expected result is about 1 / (1 + 10^(-cp/400)): see [`crate::eval::expected_result`].
    Centipawns(i32),
    /// A proof.
    Exact(Value),
}

/// A move, what it is worth to the seat that makes it, and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Legal in this order, and never empty.
    pub moves: Vec<Move>,
    /// The expected result, on the scale of [`crate::eval::expected_result`].
    pub centipawns: i32,
    /// The searcher's own figure, which with three or four seats is only good for ranking moves.
    pub rating: i32,
    /// Only what holds however the others play.
    pub value: Option<Value>,
    /// Wins, draws and losses per thousand.
    pub wdl: Option<[u32; 3]>,
    /// With three or four seats: each seat's expected result per thousand, in seat order.
    pub shares: Option<Vec<u32>>,
}

impl Line {
    /// Its proof, or else its estimate.
    pub fn score(&self) -> Score {
        self.value.map_or(Score::Centipawns(self.centipawns), Score::Exact)
    }

    /// One move with an estimate.
    pub fn of(action: Move, centipawns: i32) -> Self {
        Self::unproven(vec![action], centipawns)
    }

    /// Moves with an estimate.
    pub fn unproven(moves: Vec<Move>, centipawns: i32) -> Self {
        Self { moves, centipawns, rating: centipawns, value: None, wdl: None, shares: None }
    }

    /// Moves with a proof.
    pub fn proven(moves: Vec<Move>, value: Value) -> Self {
        Self { value: Some(value), ..Self::unproven(moves, value.centipawns()) }
    }
}

/// The state of a search after a finished step.
pub struct Report<'a> {
    pub(crate) depth: u32,
    pub(crate) selective_depth: u32,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
    /// Thousandths of the memory in use.
    pub(crate) fullness: u32,
    /// The best first.
    pub(crate) lines: &'a [Line],
}

/// What a search tells its caller on the way. Only the caller's own thread reports.
pub enum Event<'a> {
    /// See [`Task::report`](super::Task::report).
    Progress(Report<'a>),
    /// Something that the user should know.
    Notice(&'a str),
    /// Something that went wrong without stopping the search.
    Fault(&'a str),
}
