//! The engine: its options, the core that runs commands, and the process around it.

mod core;
mod describe;
mod host;
mod job;
mod options;
#[cfg(feature = "process")]
pub(crate) mod process;
mod registry;
mod settings;

pub use self::core::{Engine, Stopper};
pub(crate) use host::Host;
pub(crate) use options::Options;
pub use registry::Registry;
