//! From a game spec to positions.

use std::sync::Arc;

use super::{Position, Recorded};
use crate::game::records::RecordFormats;
use crate::game::{InputError, ReadFile, Spec};
use crate::search::Player;

type Open = fn(&Spec, ReadFile) -> Result<Arc<dyn Variant>, InputError>;

/// A game's entry in the registry.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub name: &'static str,
    /// The keys that its specs may have. A key `seed` must pick among equally good start positions.
    pub keys: &'static [&'static str],
    pub open: Open,
    /// What `bench` searches: a spec, a FEN or `startpos` with optional `moves ...`, and a depth.
    pub bench: &'static [(&'static str, &'static str, u32)],
    pub records: RecordFormats,
}

/// A game with the settings of one spec.
pub(crate) trait Variant: Send + Sync {
    fn start(&self) -> Box<dyn Position>;

    /// The position of a FEN, whose fields are parted by single spaces. It may bring a board of its own.
    fn read_fen(&self, fen: &str) -> Result<Box<dyn Position>, InputError>;
}

/// A game whose spec fixes the board.
pub(crate) trait Setup: Player {
    fn start(&self) -> Self::State;

    fn read_fen(&self, fen: &str) -> Result<Self::State, InputError>;
}

/// The variant of a game whose spec fixes the board.
pub(crate) struct Fixed<G>(Arc<G>);

impl<G: Setup> Fixed<G> {
    pub fn variant(game: G) -> Arc<dyn Variant> {
        Arc::new(Self(Arc::new(game)))
    }
}

impl<G: Setup> Variant for Fixed<G> {
    fn start(&self) -> Box<dyn Position> {
        Recorded::boxed(self.0.clone(), self.0.start())
    }

    fn read_fen(&self, fen: &str) -> Result<Box<dyn Position>, InputError> {
        Ok(Recorded::boxed(self.0.clone(), self.0.read_fen(fen)?))
    }
}

impl dyn Variant {
    /// A position from one string: a FEN or `startpos`, perhaps followed by `moves ...`.
    #[cfg(any(test, feature = "process"))]
    pub fn set_up(&self, setup: &str) -> Result<Box<dyn Position>, InputError> {
        let (fen, moves) = setup.split_once(" moves ").unwrap_or((setup, ""));
        self.position(Some(fen), &moves.split_whitespace().collect::<Vec<_>>())
    }

    /// The start or a FEN, with moves played from it.
    pub fn position(&self, fen: Option<&str>, moves: &[impl AsRef<str>]) -> Result<Box<dyn Position>, InputError> {
        let fen = fen.map(|fen| fen.split_whitespace().collect::<Vec<_>>().join(" "));
        let mut position = match fen.filter(|fen| !fen.eq_ignore_ascii_case("startpos")) {
            Some(fen) => self.read_fen(&fen).map_err(|error| error.within("bad FEN"))?,
            None => self.start(),
        };
        position.play_words(moves)?;
        Ok(position)
    }
}
