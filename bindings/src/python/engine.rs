//! The protocol.

use pyo3::prelude::*;

use super::position::Position;
use super::Interruption;
use crate::attendant::SharedEngine;
use crate::failure::{alone, guard, Failure};
use crate::game::{Game, Origin};

/// The engine behind the protocol, with no process.
#[pyclass(frozen)]
pub struct Engine(SharedEngine);

#[pymethods]
impl Engine {
    #[new]
    fn new() -> Result<Self, Failure> {
        guard(SharedEngine::new).map(Self)
    }

    /// Runs one line to its end, and returns the lines of the answer. `reply` gets each as it comes.
    ///
    /// Meanwhile only the line "stop" is taken, from any thread.
    #[pyo3(signature = (line, reply = None))]
    fn execute(&self, python: Python, line: &str, reply: Option<Py<PyAny>>) -> PyResult<Vec<String>> {
        let (mut interruption, mut lines) = (Interruption::default(), Vec::new());
        let hear = |news: Option<String>| {
            lines.extend(news.clone());
            interruption.hear(|python| match news.zip(reply.as_ref()) {
                Some((news, reply)) => reply.call1(python, (news,)).map(drop),
                None => Ok(()),
            })
        };
        let result = python.detach(|| self.0.execute(line, hear));
        interruption.or(result).map(|()| lines)
    }

    /// A copy of the position that "go" would search. It knows of repetitions, but its history starts here.
    #[getter]
    fn position(&self) -> Result<Position, Failure> {
        let engine = alone(&self.0.engine)?;
        Ok(Position(Game::starting_at(Origin::new(engine.game().clone(), engine.position().clone(), false))))
    }
}
