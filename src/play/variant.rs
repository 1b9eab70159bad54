//! From a game spec to positions.

use std::sync::Arc;

use super::error::one_line;
use super::{Error, Position};
use crate::game::{InputError, MOST_SEATS, Pieces, ReadFile, Rules, Seat, Spec, refuse};

/// Makes the positions of one spec. Only a game whose FENs bring boards of their own needs to implement it, for
/// [`Definition::open`](crate::Definition::open).
pub trait Setup: Send + Sync {
    /// The position in which a game begins.
    fn start(&self) -> Position;

    /// The position of a FEN, whose fields are parted by single spaces.
    fn read_fen(&self, fen: &str) -> Result<Position, InputError>;
}

/// The setup of a game whose spec fixes the board.
pub(super) struct Fixed<R: Rules> {
    game: Arc<R>,
    position: fn(Arc<R>, R::State) -> Position,
}

impl<R: Rules> Fixed<R> {
    pub fn open(
        spec: &Spec,
        read: ReadFile,
        position: fn(Arc<R>, R::State) -> Position,
    ) -> Result<Arc<dyn Setup>, InputError> {
        let game = Arc::new(R::open(spec, read)?);
        if !(2..=MOST_SEATS).contains(&game.seats()) {
            refuse!("a game needs 2 to {MOST_SEATS} seats, and this has {}", game.seats());
        }
        Ok(Arc::new(Self { game, position }))
    }
}

impl<R: Rules> Setup for Fixed<R> {
    fn start(&self) -> Position {
        (self.position)(self.game.clone(), self.game.start())
    }

    fn read_fen(&self, fen: &str) -> Result<Position, InputError> {
        Ok((self.position)(self.game.clone(), self.game.read_fen(fen).map_err(InputError)?))
    }
}

/// A game with the settings of one spec.
#[derive(Clone)]
pub struct Variant {
    pub(super) setup: Arc<dyn Setup>,
    /// A hash of the spec and its files.
    pub(super) identity: u64,
}

impl Variant {
    /// The position in which a game begins.
    pub fn start(&self) -> Position {
        Position { variant: self.identity, ..self.setup.start() }
    }

    /// The position of a FEN, or of the word `startpos`.
    pub fn read_fen(&self, fen: &str) -> Result<Position, Error> {
        let fen = one_line(fen);
        if fen.eq_ignore_ascii_case("startpos") {
            return Ok(self.start());
        }
        let position = self.setup.read_fen(&fen).map_err(|cause| Error::Fen(one_line(cause)))?;
        Ok(Position { variant: self.identity, ..position })
    }

    /// The position with these pieces on the game's board and this seat to act, if it can be played from.
    pub fn arrange(&self, pieces: &Pieces, seat: Seat) -> Result<Position, Error> {
        let fen = self.start().history.arrange(pieces, seat);
        self.read_fen(&fen.ok_or_else(|| Error::Fen("the game sets up no position from pieces".to_owned()))?)
    }

    /// The start or a FEN, with moves played from it.
    pub fn position(&self, fen: Option<&str>, moves: &[impl AsRef<str>]) -> Result<Position, Error> {
        let mut position = self.read_fen(fen.unwrap_or("startpos")).map_err(|error| error.within("bad FEN"))?;
        position.play_words(moves)?;
        Ok(position)
    }

    /// A position from one string: a FEN or `startpos`, perhaps followed by `moves ...`.
    pub fn set_up(&self, setup: &str) -> Result<Position, Error> {
        let (fen, moves) = setup.split_once(" moves ").unwrap_or((setup, ""));
        self.position(Some(fen), &moves.split_whitespace().collect::<Vec<_>>())
    }
}
