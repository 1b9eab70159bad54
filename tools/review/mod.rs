//! Asks an engine about positions and whole games. `docs/review.md` is the manual.

mod adviser;
mod analysis;
#[cfg(feature = "tools")]
mod command;
#[cfg(feature = "tools")]
mod engine;
mod judge;
mod profile;
mod puzzle;
mod rating;
mod reason;
mod resident;
#[cfg(feature = "tools")]
mod sources;
#[cfg(feature = "tools")]
mod text;

pub(super) use adviser::{Adviser, Listener, Question};
pub(super) use analysis::Findings;
#[cfg(feature = "tools")]
pub(super) use command::AnalyzeArguments;
#[cfg(feature = "tools")]
pub(super) use engine::{Analyst, Launch};
pub(super) use judge::{Budget, Judgement, review};
pub(super) use profile::Profiles;
pub(super) use puzzle::examine;
use rating::Rating;
pub(super) use resident::Resident;
