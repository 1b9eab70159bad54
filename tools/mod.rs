//! The tools around the engine. The feature `records` gives the parts that need no process, and `tools` all of them.

#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports, reason = "the commands use the rest"))]

#[cfg(feature = "tools")]
mod arena;
#[cfg(feature = "tools")]
mod chart;
#[cfg(feature = "tools")]
mod check;
#[cfg(feature = "tools")]
mod combined;
#[cfg(feature = "tools")]
mod command;
#[cfg(feature = "tools")]
mod difference;
#[cfg(feature = "tools")]
mod entrant;
#[cfg(all(feature = "tools", any(test, fuzzing)))]
pub mod fuzzing;
pub mod gui;
#[cfg(feature = "tools")]
mod halt;
mod import;
#[cfg(feature = "tools")]
mod learn;
#[cfg(feature = "tools")]
mod limit;
#[cfg(feature = "tools")]
mod openings;
#[cfg(feature = "tools")]
mod process;
#[cfg(feature = "tools")]
mod progress;
mod records;
mod review;
#[cfg(feature = "tools")]
mod shards;
#[cfg(feature = "tools")]
mod statistics;
#[cfg(feature = "tools")]
mod train;
pub mod training_games;
#[cfg(feature = "tools")]
mod wire;
#[cfg(feature = "tools")]
mod words;

use std::fmt;
use std::io::Write;
#[cfg(not(feature = "process"))]
use std::io::stderr;

#[cfg(feature = "tools")]
pub use self::{combined::run_with_engine, command::run};
#[cfg(feature = "process")]
use crate::process::terminal::stderr;

/// Unlike `eprintln!`, this survives a closed standard error.
fn warn(message: fmt::Arguments) {
    let _ = writeln!(stderr(), "warning: {message}");
}
