//! The short search that tells a lopsided opening from an even one.

use std::time::Duration;

use anyhow::Result;

use crate::engine::Options;
use crate::games::Position;
use crate::search::{Limits, Memory, Request, Settings, Signals};
use crate::tools::records::Rules;

const NODES: u64 = 2000;

pub(super) struct Screen {
    settings: Settings,
    memory: Memory,
}

impl Screen {
    pub fn new(rules: &Rules) -> Result<Self> {
        let options = Options { table_path: None, ..Options::new(rules.spec.clone()) };
        Ok(Self { settings: options.resolve(&*rules.variant.start()).settings, memory: Memory::new(1)? })
    }

    /// The score for the seat to act. It depends on the position alone: nothing is remembered, and time stands still.
    pub fn centipawns(&mut self, position: &dyn Position) -> i32 {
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
