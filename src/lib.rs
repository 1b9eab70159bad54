//! A fast, strong engine for abstract board games.
//!
//! An [`Engine`] takes lines of the UGI protocol and answers through a callback, for any game in its [`Registry`].
//! With default features off it needs no process, file or thread, and reads the time from a [`Clock`] of yours.
//!
//! | To | Use |
//! |---|---|
//! | Play the built-in games inside your program | [`Engine`] with [`Registry::built_in`] |
//! | Add a game of your own | [`Rules`], and [`Registry::of`] or [`Registry::with`] |
//! | Make an engine program | `run`, with the feature `process` |
//! | Give it matches, tuners and the board too | `tools::run_with_engine`, with the feature `tools` |

#![cfg_attr(not(feature = "tools"), allow(dead_code, reason = "the core has parts that only the programs use"))]

mod engine;
mod eval;
#[cfg(any(feature = "tables", feature = "tools"))]
mod files;
mod game;
mod games;
mod outside;
mod protocol;
mod search;
#[cfg(test)]
mod suite;
#[cfg(feature = "tools")]
#[path = "../tools/mod.rs"]
pub mod tools;

#[cfg(feature = "process")]
pub use engine::process::run;
pub use engine::{Engine, Registry, Stopper};
pub use outside::{Outcome, Rules, RulesError, Term};
pub use search::Clock;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;
