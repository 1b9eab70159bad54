//! The built-in games, and the form in which the engine and the tools hold any game.

mod annexation;
pub(crate) mod baghchal;
mod position;
#[cfg(feature = "tools")]
pub(crate) mod turns;
mod twistago;
mod variant;
mod yinsh;

pub(crate) use position::{Position, Recorded};
pub(crate) use variant::{Definition, Fixed, Setup, Variant};

pub(crate) const BUILT_IN: &[Definition] =
    &[yinsh::DEFINITION, baghchal::DEFINITION, annexation::ANNEXATION, annexation::FILLER, twistago::DEFINITION];
