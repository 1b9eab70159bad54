//! A fast, strong engine for abstract board games.

mod engine;
mod eval;
mod game;
mod games;
mod search;

pub use engine::Registry;
pub use search::Clock;
