//! What can go wrong with the tables.

use std::io;
use std::path::{Path, PathBuf};

/// Why a file's contents cannot be trusted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Damage {
    #[error("it is not a file of Plyforge's tables")]
    Foreign,
    #[error("it has format version {0}, which this release does not know")]
    Version(u32),
    #[error("it is cut off after {found} bytes")]
    CutOff { found: u64 },
    #[error("it is damaged ({found} bytes long instead of {expected})")]
    Overlong { found: u64, expected: u64 },
    #[error("it is damaged (wrong checksum near byte {0})")]
    Checksum(usize),
    #[error("it is damaged (its parts do not fit together)")]
    Malformed,
    #[error("it solves a smaller game than Bagh-Chal")]
    Miniature,
    #[error("the value of {0} does not follow from those of its moves")]
    Contradiction(String),
}

impl Damage {
    /// A build replaces only what it knows as tables.
    fn first_step(&self) -> &'static str {
        if *self == Self::Foreign { "once it is moved away, " } else { "" }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum TableError {
    #[error("there are no Bagh-Chal tables in {}; `plyforge tables build` makes them", .0.display())]
    Missing(PathBuf),
    #[error("cannot use {}: {damage}; {}`plyforge tables build` makes it anew", path.display(), damage.first_step())]
    Damaged { path: PathBuf, damage: Damage },
    #[error("cannot {action} {}: {cause}", path.display())]
    System { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Write(#[from] io::Error),
    #[error("the tables need {needed} MB of free space, and {} has {free} MB", folder.display())]
    NoRoom { folder: PathBuf, needed: u64, free: u64 },
    #[error("another process is building the tables in {}", .0.display())]
    Busy(PathBuf),
}

impl TableError {
    pub(super) fn system(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::System { action, path: path.to_owned(), cause }
    }

    pub(super) fn damaged(path: &Path) -> impl FnOnce(Damage) -> Self {
        move |damage| Self::Damaged { path: path.to_owned(), damage }
    }
}
