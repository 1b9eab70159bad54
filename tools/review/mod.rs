//! Asks an engine about positions and whole games. `docs/review.md` is the manual.

mod analysis;
mod command;
mod engine;
mod judge;
mod rating;
mod text;

pub(super) use analysis::Findings;
pub(super) use command::AnalyzeArguments;
pub(super) use engine::{Analyst, Launch, Listener, Question};
pub(super) use judge::{Budget, Judgement, review};
pub(super) use rating::Rating;
