//! A board in the browser. `docs/gui.md` is the manual.

mod api;
#[cfg(feature = "tools")]
mod command;
#[cfg(feature = "tools")]
mod engines;
mod explorer;
mod frame;
mod page;
mod report;
pub(super) mod saved;
#[cfg(feature = "tools")]
mod secret;
#[cfg(feature = "tools")]
mod server;
mod sheet;
mod staff;

pub use api::{Api, Caller};
#[cfg(feature = "tools")]
pub(super) use command::GuiArguments;
#[cfg(feature = "tools")]
pub(super) use report::ReportFile;
