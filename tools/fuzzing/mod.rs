//! The entry points of the fuzzers in `fuzz/`. No ordinary build has them.
//!
//! Each gives bytes to a reader and uses what was read. It returns an error if they are refused, and panics at a
//! fault. `cargo test` replays the inputs of `tests/data/inputs.tsv` through the same functions.

mod engine;
mod games;
mod records;
mod stored;
#[cfg(all(test, feature = "tables"))]
mod tests;

pub use engine::{commands, networks, weights};
pub use games::{boards, fens, moves, specs};
pub use records::{imports, matches, records};
#[cfg(feature = "tables")]
pub use stored::tables;
pub use stored::{checkpoints, shards, training};
