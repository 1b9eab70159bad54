//! The text of the protocol, in both directions. It knows no game.

#![expect(missing_docs, reason = "the names are the protocol's own words, which its manual explains")]

mod command;
mod go;
mod peer;
mod reply;

pub use command::{Command, Dialect, Query};
pub use go::Go;
pub(crate) use peer::Peer;
pub use reply::{Info, InfoScore, Proof, Reply};

/// A longer line is refused.
pub const MOST_LINE_BYTES: usize = 1 << 20;
