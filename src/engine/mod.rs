//! The engine: options, the core that runs commands, and the process around it.

mod registry;

pub use registry::Registry;
