//! The searches, which know no game by name. What is public here is what they take and give, and what an [`Oracle`]
//! works with. [`Searcher`](crate::Searcher) runs them.

mod alphabeta;
mod control;
mod helpers;
mod limits;
pub(crate) mod maxn;
mod mcts;
mod memory;
mod path;
pub(crate) mod perft;
mod presentation;
mod reference;
mod report;
mod run;
pub(crate) mod score;
mod skill;
mod task;
mod transposition;
mod variety;

pub(crate) use control::Signals;
pub use control::{Clock, Control, Meter};
pub(crate) use helpers::Helpers;
pub use helpers::helper_thread;
pub use limits::{GameClock, Limits};
pub use memory::Memory;
pub use report::{Event, Line, Report, Score, Value};
pub(crate) use run::search;
pub(crate) use task::{Answer, Request};
pub use task::{Oracle, Settings, Task};
