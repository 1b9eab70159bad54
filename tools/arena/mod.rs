//! Matches between engines that run as child processes. `docs/matches.md` is the manual.

mod folder;
#[cfg(any(test, fuzzing))]
pub(super) mod fuzzing;
mod match_command;
mod match_shards;
mod referee;
mod repeats;
mod report;
mod runner;
mod schedule;
mod session;
mod sprt_command;
mod strength;
mod summary;
mod tally;

pub(super) use match_command::MatchArguments;
pub(super) use sprt_command::SprtArguments;
