//! Matches between engines that run as child processes. `docs/matches.md` is the manual.

mod book;
pub(super) mod entrant;
pub(super) mod folder;
#[cfg(any(test, fuzzing))]
pub(super) mod fuzzing;
pub(super) mod halt;
pub(super) mod limit;
mod match_command;
mod match_shards;
pub(super) mod openings;
pub(super) mod process;
pub(super) mod progress;
mod referee;
mod report;
mod runner;
mod schedule;
mod screen;
mod session;
pub(super) mod shards;
mod sprt_command;
mod statistics;
mod summary;
mod tally;
pub(super) mod wire;

pub(super) use match_command::MatchArguments;
pub(super) use sprt_command::SprtArguments;
