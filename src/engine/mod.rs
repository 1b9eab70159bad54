//! The protocol as a thin layer over [`crate::play`].

mod core;
mod describe;
mod job;

pub use self::core::Engine;
#[cfg(feature = "process")]
pub(crate) use job::{Job, per_second};
