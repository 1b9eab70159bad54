//! A fast, strong engine for abstract board games.
//!
//! With default features off it needs no process, file or thread, and reads the time from a [`Clock`] of yours.
//!
//! | To | Use |
//! |---|---|
//! | Put an opponent in your app | [`Position`] and [`Searcher`] |
//! | Speak the UGI protocol inside your program | [`Engine`] |
//! | Add a game of your own | [`Rules`] and the other parts in [`game`], with [`Registry::of`] and [`testing::check`] |
//! | Make an engine program | `run`, with the feature `process` |
//! | Give it matches, tuners and the board too | `tools::run_with_engine`, with the feature `tools` |

mod built_in;
mod engine;
pub mod eval;
#[cfg(feature = "process")]
pub mod files;
pub mod game;
pub mod games;
pub mod play;
#[cfg(feature = "process")]
pub mod process;
pub mod protocol;
pub mod search;
#[cfg(test)]
mod suite;
#[cfg(feature = "records")]
#[path = "../tools/mod.rs"]
pub mod tools;

pub use engine::Engine;
pub use game::{Algorithm, Board, Level, Move, Outcome, Pieces, Rules, Seat, Stake, Term};
pub use play::{
    Analysis, Definition, Error, Options, Position, Registry, RulesError, Searcher, Stopper, Variant, testing,
};
#[cfg(feature = "process")]
pub use process::run;
pub use search::{Clock, GameClock, Limits, Line, Score, Value};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;
