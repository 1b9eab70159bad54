//! Positions.

use plyforge::process::system;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::failure::{guard, Failure};
use crate::game::Game;

/// A game in progress, from a spec such as "twistago:players=3" and its start or a FEN.
#[pyclass]
pub struct Position(pub Game);

type Arguments = (String, Option<String>, Vec<String>);

impl Position {
    fn ask<T>(&self, question: impl FnOnce(&Game) -> T) -> Result<T, Failure> {
        guard(|| Ok(question(&self.0)))
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (spec = None, fen = None, moves = None))]
    fn new(spec: Option<&str>, fen: Option<&str>, moves: Option<Vec<String>>) -> Result<Self, Failure> {
        guard(|| {
            let mut game = Game::open(spec, fen, &|path| system::host().read_file(path))?;
            moves.filter(|moves| !moves.is_empty()).iter().try_for_each(|moves| game.play(&moves.join(" ")))?;
            Ok(Self(game))
        })
    }

    /// Plays one move, or several with spaces between them: all, or after an error none.
    fn play(&mut self, moves: &str) -> Result<(), Failure> {
        guard(|| self.0.play(moves))
    }

    /// Takes the last move back.
    fn undo(&mut self) -> Result<(), Failure> {
        guard(|| self.0.undo())
    }

    /// A position of its own, with the same history.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The game and its settings.
    #[getter]
    fn spec(&self) -> String {
        self.0.origin.spec.to_string()
    }

    /// The legal moves.
    #[getter]
    fn moves(&self) -> Result<Vec<String>, Failure> {
        self.ask(Game::moves)
    }

    /// The moves that were played.
    #[getter]
    fn history(&self) -> Result<Vec<String>, Failure> {
        self.ask(Game::history)
    }

    /// How many play.
    #[getter]
    fn seats(&self) -> Result<usize, Failure> {
        self.ask(|game| game.position.seats())
    }

    /// The seat to act, from 1. Seats need not alternate.
    #[getter]
    fn turn(&self) -> Result<usize, Failure> {
        self.ask(|game| game.position.seat() + 1)
    }

    /// Whether the next move is a follow-up within a turn.
    #[getter]
    fn is_mid_turn(&self) -> Result<bool, Failure> {
        self.ask(|game| !game.position.is_settled())
    }

    /// The position on one line, without its history.
    #[getter]
    fn fen(&self) -> Result<String, Failure> {
        self.ask(|game| game.position.fen())
    }

    /// Each seat's points by the game's own count.
    #[getter]
    fn scores(&self) -> Result<Vec<i32>, Failure> {
        self.ask(|game| game.position.scores())
    }

    /// None while the game goes on. Then "draw", or "p1win" to "p4win".
    #[getter]
    fn result(&self) -> Result<Option<&'static str>, Failure> {
        self.ask(Game::result)
    }

    /// The seat that has won, from 1.
    #[getter]
    fn winner(&self) -> Result<Option<usize>, Failure> {
        self.ask(Game::winner)
    }

    /// Why the game is over.
    #[getter]
    fn ending(&self) -> Result<Option<&'static str>, Failure> {
        self.ask(|game| game.position.ending())
    }

    fn __str__(&self) -> Result<String, Failure> {
        self.ask(|game| game.position.diagram())
    }

    fn __repr__(&self) -> Result<String, Failure> {
        Ok(format!("Position({:?}, fen={:?})", self.spec(), self.fen()?))
    }

    fn __reduce__<'py>(&self, python: Python<'py>) -> Result<(Bound<'py, PyType>, Arguments), Failure> {
        let arguments = self.ask(|game| (self.spec(), Some(game.origin.start.fen()), game.history()))?;
        Ok((python.get_type::<Self>(), arguments))
    }
}
