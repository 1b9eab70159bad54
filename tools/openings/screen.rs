//! Tells a lopsided opening from an even one.

use std::time::Duration;

use anyhow::Result;

use crate::{Limits, Options, Position, Searcher};

/// Enough to see a hanging piece or a walled-in corner. Four times as many nodes judge boards hardly better.
const NODES: u64 = 500;

pub(super) struct Screen(Searcher);

impl Screen {
    pub fn new() -> Result<Self> {
        let mut searcher = Searcher::new(|| Duration::ZERO);
        searcher.set_options(Options { hash_mebibytes: 1, ..Options::default() })?;
        Ok(Self(searcher))
    }

    /// How far a settled, unfinished position is from even, in `cp`. That depends on the position alone: nothing is
    /// remembered, and time stands still.
    pub fn tilt(&mut self, position: &Position) -> Result<i32> {
        if position.seats() == 2 {
            self.0.new_game();
            return Ok(self.0.search(position, Limits::nodes(NODES))?.lines[0].centipawns.abs());
        }
        let evaluator = &self.0.resolve(position).settings.evaluator;
        let scores = (0..position.seats()).map(|seat| position.evaluate(evaluator, seat));
        Ok((scores.clone().max().unwrap_or(0) - scores.min().unwrap_or(0)) / 2)
    }
}
