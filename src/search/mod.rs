//! The searchers, which know no game by name, and what they share.

mod alphabeta;
mod control;
mod limits;
pub(crate) mod maxn;
mod mcts;
mod memory;
mod path;
pub(crate) mod perft;
mod player;
mod presentation;
mod reference;
mod report;
mod run;
pub(crate) mod score;
mod transposition;

pub use control::Clock;
pub(crate) use control::{Control, Meter, Signals, helper_thread};
pub(crate) use limits::{GameClock, Limits};
pub(crate) use memory::Memory;
pub(crate) use player::{Level, Plan, Player, Request, Searcher, Settings, Task};
pub(crate) use report::{Event, Line, Report, Value};
pub(crate) use run::search;
