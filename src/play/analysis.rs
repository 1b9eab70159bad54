//! What a search has found.

use std::time::Duration;

use crate::game::Move;
use crate::search::{Line, Report, Score};

/// What a search has found, on the way or in the end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    /// The best first, and at least one. [`Options::lines`](super::Options::lines) says how many are wanted.
    pub lines: Vec<Line>,
    /// The turns that the search has looked ahead.
    pub depth: u32,
    /// The most moves that it has looked ahead anywhere.
    pub selective_depth: u32,
    /// The positions that it has reached.
    pub nodes: u64,
    /// The time that it has taken.
    pub elapsed: Duration,
    /// Thousandths of its memory in use.
    pub fullness: u32,
}

impl Analysis {
    pub(super) fn of(report: &Report) -> Self {
        let Report { depth, selective_depth, nodes, elapsed, fullness, lines } = *report;
        Self { lines: lines.to_vec(), depth, selective_depth, nodes, elapsed, fullness }
    }

    /// The move to play.
    pub fn best_move(&self) -> Move {
        self.lines[0].moves[0]
    }

    /// What that move is worth to the seat that makes it.
    pub fn score(&self) -> Score {
        self.lines[0].score()
    }
}
