//! The text of the protocol, in both directions. It knows no game.

mod command;
mod go;
mod peer;
mod reply;

pub(crate) use command::{Command, Dialect, Query};
pub(crate) use go::Go;
pub(crate) use peer::Peer;
pub(crate) use reply::{Info, OptionKind, Reply, Score};

/// A longer line is refused.
pub(crate) const MOST_LINE_BYTES: usize = 1 << 20;
