//! Fitting a network to games, for `train` and `learn`.

mod factors;
mod lessons;
mod model;
mod passes;
mod shapes;
mod trainer;
mod views;

pub(crate) use lessons::{Block, Lessons, Teaching};
pub(crate) use model::Model;
pub(crate) use shapes::{fits_a_file, shapes};
pub(crate) use trainer::{Adam, Schedule, Trainer};
