//! A game's entry in a registry.

use std::path::Path;
use std::sync::Arc;

use super::variant::Fixed;
use super::{Position, Setup};
use crate::game::records::RecordFormats;
use crate::game::{InputError, ReadFile, Rules, Spec};
use crate::search::Oracle;

type Open = fn(&Spec, ReadFile) -> Result<Arc<dyn Setup>, InputError>;

/// A game's entry in a [`Registry`](super::Registry), with what the programs know of it beyond its rules.
///
/// ```
/// # use plyforge::{Definition, Registry, Rules, RulesError};
/// # fn registry<Hex: Rules>() -> Result<Registry, RulesError> {
/// Registry::defining(Definition { samples: &["hex:size=5"], ..Definition::of::<Hex>() })
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Definition {
    /// Its name in specs. Two definitions may give one game two names, each with its own defaults.
    pub name: &'static str,
    /// The keys that its specs may have.
    pub keys: &'static [&'static str],
    /// Reads a spec with no other keys.
    pub open: Open,
    /// Specs that the [test kit](crate::testing) and the fuzzers try, beside the default one.
    pub samples: &'static [&'static str],
    /// What `bench` searches: a spec, a FEN or `startpos` with optional `moves ...`, and a depth.
    pub bench: &'static [(&'static str, &'static str, u32)],
    /// How its players write games down.
    pub records: RecordFormats,
    /// What the `tables` command does, if the game's [`Oracle`] reads files from the folder of the TablePath option.
    pub tables: Option<Tables>,
}

impl Definition {
    /// The entry that the rules alone give.
    pub const fn of<R: Rules>() -> Self {
        Self::opened_by::<R>(|spec, read| Fixed::<R>::open(spec, read, Position::of))
    }

    /// The same for a game that may answer in a search's place.
    pub const fn with_oracle<R: Oracle>() -> Self {
        Self::opened_by::<R>(|spec, read| Fixed::<R>::open(spec, read, Position::with_oracle))
    }

    /// The same for a game with a [`Setup`] of its own.
    pub const fn opened_by<R: Rules>(open: Open) -> Self {
        Self {
            name: R::NAME,
            keys: R::SETTINGS,
            open,
            samples: &[],
            bench: &[],
            records: RecordFormats::PLAIN,
            tables: None,
        }
    }

    /// The default spec, and then the samples.
    pub fn specs(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.samples.iter().copied())
    }
}

/// A game's part in the `tables` command.
#[derive(Clone, Copy)]
pub struct Tables {
    /// What building them does and takes, for `--help`.
    pub about: &'static str,
    /// Does what the user has asked for, and gives the text to print.
    pub tend: fn(&TableWork) -> Result<String, InputError>,
}

/// One run of the `tables` command.
pub struct TableWork<'a> {
    /// What to do.
    pub action: TableAction,
    /// Where the tables are, or are to be.
    pub folder: &'a Path,
    /// How many threads may be used.
    pub threads: usize,
    /// The memory that the machine can give, where that is known.
    pub free_bytes: Option<u64>,
    /// Takes the steps that are done, and the steps in all.
    pub progress: &'a dyn Fn(u64, u64),
}

/// What the `tables` command is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "process", derive(clap::Subcommand))]
pub enum TableAction {
    /// Work the tables out
    Build,
    /// Check every checksum, and a sample of the values against those of their moves
    Verify,
    /// Print how many positions are won, drawn and lost
    Stats,
}
