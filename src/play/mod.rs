//! What an app calls: games from a [`Registry`], their [`Position`]s, and a [`Searcher`] for them.

mod analysis;
mod board_check;
mod declaration;
mod definition;
mod error;
mod history;
mod host;
mod options;
mod perft;
mod position;
mod registry;
mod searcher;
mod settings;
pub mod testing;
mod trial;
mod variant;

pub use analysis::Analysis;
pub use definition::{Definition, TableAction, TableWork, Tables};
pub use error::{Error, RulesError, attempt};
pub use host::{Host, MOST_FILE_BYTES};
pub use options::{OptionKind, Options};
pub use position::Position;
pub use registry::Registry;
pub use searcher::{Notice, Search, Searcher, Stopper};
pub use settings::{Misfit, Resolved};
pub use variant::{Setup, Variant};
