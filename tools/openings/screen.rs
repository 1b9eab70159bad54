//! Tells a lopsided opening from an even one.

use std::time::Duration;

use anyhow::Result;

use crate::engine::Options;
use crate::games::Position;
use crate::search::{Limits, Memory, Request, Settings, Signals};
use crate::tools::records::Ruleset;

/// Enough to see a hanging piece or a walled-in corner. Four times as many nodes judge boards hardly better.
const NODES: u64 = 500;

pub(super) struct Screen {
    settings: Settings,
    memory: Memory,
}

impl Screen {
    pub fn new(rules: &Ruleset) -> Result<Self> {
        let options = Options { table_path: None, ..Options::new(rules.spec.clone()) };
        Ok(Self { settings: options.resolve(&*rules.variant.start()).settings, memory: Memory::new(1)? })
    }

    /// How far a settled, unfinished position is from even, in `cp`.
    pub fn tilt(&mut self, position: &dyn Position) -> i32 {
        if position.seats() == 2 {
            return self.search(position).abs();
        }
        // A search would take every other seat for an enemy, and call any position lost.
        let scores = (0..position.seats()).map(|seat| position.evaluate(&self.settings.evaluator, seat));
        (scores.clone().max().unwrap_or(0) - scores.min().unwrap_or(0)) / 2
    }

    /// The result depends on the position alone: nothing is remembered, and time stands still.
    fn search(&mut self, position: &dyn Position) -> i32 {
        self.memory.clear();
        let request = Request {
            settings: &self.settings,
            limits: Limits { nodes: Some(NODES), ..Limits::default() },
            only: &[],
            signals: &Signals::default(),
            clock: &|| Duration::ZERO,
            started: Duration::ZERO,
            listener: &|_| {},
        };
        position.search(&request, &mut self.memory).first().map_or(0, |line| line.centipawns)
    }
}
