//! The searchers, which know no game by name, and what they share.

mod control;
mod limits;
mod memory;
pub(crate) mod perft;
mod player;
mod report;
pub(crate) mod score;
pub(crate) mod table;

pub use control::Clock;
pub(crate) use control::{Control, Meter, Signals};
pub(crate) use limits::{GameClock, Limits};
pub(crate) use memory::Memory;
pub(crate) use player::{Level, Plan, Player, Request, Searcher, Settings, Task};
pub(crate) use report::{Event, Line, Report, Value};

/// Searches an unfinished position. Returns at least one line, the best first.
pub(crate) fn search<G: Player>(task: &Task<G>, memory: &mut Memory) -> Vec<Line> {
    task.game.answer(task, memory).unwrap_or_else(|| vec![Line::of(task.moves[0], 0)])
}
