//! A position that remembers how it came about.

use std::sync::{Arc, OnceLock};

use plyforge::game::{ReadFile, Spec};
use plyforge::{Move, Outcome, Position};

use crate::failure::{Failure, Kind};
use crate::registry;

pub struct Origin {
    pub spec: Spec,
    pub start: Position,
    /// Whether it is the spec's own start. A FEN may bring another board.
    pub is_usual: bool,
    places: OnceLock<Vec<String>>,
}

impl Origin {
    pub fn new(spec: Spec, start: Position, is_usual: bool) -> Arc<Self> {
        Arc::new(Self { spec, start, is_usual, places: OnceLock::new() })
    }

    /// The names of its board's places.
    pub fn places(&self) -> &[String] {
        self.places.get_or_init(|| self.start.picture().stage().places.into_iter().map(|place| place.name).collect())
    }
}

#[derive(Clone)]
pub struct Game {
    pub origin: Arc<Origin>,
    pub position: Position,
    played: Vec<Move>,
}

/// The first game's if none is given.
pub fn read_spec(spec: Option<&str>) -> Result<Spec, Failure> {
    spec.unwrap_or(registry()?.definitions()[0].name).parse().map_err(|cause| Failure::new(Kind::Spec, cause))
}

pub fn names() -> Result<Vec<&'static str>, Failure> {
    Ok(registry()?.definitions().iter().map(|definition| definition.name).collect())
}

impl Game {
    pub fn open(spec: Option<&str>, fen: Option<&str>, read: ReadFile) -> Result<Self, Failure> {
        let spec = read_spec(spec)?;
        let start = registry()?.open_with(&spec, read)?.position(fen, &[] as &[&str])?;
        Ok(Self::starting_at(Origin::new(spec, start, fen.is_none())))
    }

    pub fn starting_at(origin: Arc<Origin>) -> Self {
        Self { position: origin.start.clone(), origin, played: Vec::new() }
    }

    /// Plays words with spaces between them: all, or after an error none.
    pub fn play(&mut self, text: &str) -> Result<(), Failure> {
        let (mut position, mut moves) = (self.position.clone(), Vec::new());
        for word in text.split_whitespace() {
            for action in position.read_word(word).map_err(|error| error.within(plyforge::game::quoted(word)))? {
                position.play_unchecked(action);
                moves.push(action);
            }
        }
        if moves.is_empty() {
            return Err(Failure::new(Kind::IllegalMove, "no move is given"));
        }
        self.position = position;
        self.played.extend(moves);
        Ok(())
    }

    pub fn play_unchecked(&mut self, action: Move) {
        self.position.play_unchecked(action);
        self.played.push(action);
    }

    pub fn undo(&mut self) -> Result<(), Failure> {
        self.played.pop().ok_or_else(|| Failure::usage("there is no move to take back"))?;
        self.position = self.origin.start.clone();
        self.played.iter().for_each(|&action| self.position.play_unchecked(action));
        Ok(())
    }

    pub fn history(&self) -> Vec<String> {
        self.origin.start.write_line(&self.played)
    }

    pub fn moves(&self) -> Vec<String> {
        self.position.legal_moves().into_iter().map(|action| self.position.write_move(action)).collect()
    }

    /// As `query result` gives it.
    pub fn result(&self) -> Option<&'static str> {
        self.position.outcome().map(Outcome::word)
    }

    /// From 1.
    pub fn winner(&self) -> Option<usize> {
        match self.position.outcome()? {
            Outcome::Win(seat) => Some(seat + 1),
            Outcome::Draw => None,
        }
    }
}
