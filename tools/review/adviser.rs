//! What is asked of an engine, wherever it runs.

use anyhow::Result;

use super::Findings;
use crate::protocol::Go;
use crate::tools::import::ReplayedGame;

pub(crate) struct Question<'a> {
    pub game: &'a ReplayedGame,
    /// They lead from the game's start to the position.
    pub moves: &'a [String],
    /// It must have a `movetime`, a clock or a number of nodes.
    pub go: Go,
    pub level: &'a str,
    pub skill_level: u8,
    pub lines: usize,
    pub seed: u32,
}

pub(crate) trait Listener: Sync {
    /// The engine is ready, and has been told to search.
    fn begin(&self) {}
    fn hear(&self, _analysis: &Findings) {}
    fn is_gone(&self) -> bool {
        false
    }
}

pub(crate) trait Adviser {
    /// The legal move that the engine chooses, and its last lines. The position must not be a finished game.
    fn ask(&mut self, question: &Question, listener: &dyn Listener) -> Result<(String, Findings)>;
}
