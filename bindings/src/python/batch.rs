//! Many games in one call.

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use super::encoding::{array, Array, Encoding, Row};
use super::position::Position;
use crate::failure::{guard, Failure};
use crate::research;

/// Many games that take a step together. The seed picks their boards, where a game has many, and the random actions.
#[pyclass(sequence)]
pub struct Batch(research::Batch);

/// NumPy's usual whole numbers are read at once, and all else one by one.
#[derive(FromPyObject)]
enum Chosen<'py> {
    Array(PyReadonlyArray1<'py, i64>),
    Sequence(Vec<i64>),
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (encoding, size, *, seed = 0))]
    fn new(encoding: &Encoding, size: usize, seed: u64) -> Result<Self, Failure> {
        guard(|| research::Batch::new(encoding.0.clone(), size, seed)).map(Self)
    }

    /// Plays an action in each game: all, or if one is illegal none. A game that ends starts again.
    ///
    /// Returns each seat's reward in each game, and whether each game has ended. A winner gets 1, and the others
    /// share -1.
    fn step<'py>(
        &mut self,
        python: Python<'py>,
        actions: Chosen,
    ) -> PyResult<(Bound<'py, PyArray2<f32>>, Row<'py, bool>)> {
        let actions = match actions {
            Chosen::Array(array) => array.as_array().to_vec(),
            Chosen::Sequence(actions) => actions,
        };
        let (rewards, ended) = python.detach(|| guard(|| self.0.step(&actions)))?;
        let rewards = PyArray1::from_vec(python, rewards).reshape([ended.len(), self.0.seats()])?;
        Ok((rewards, PyArray1::from_vec(python, ended)))
    }

    /// The planes of each game.
    fn observe<'py>(&self, python: Python<'py>) -> PyResult<Array<'py, f32>> {
        let research::Batch { encoding, games, .. } = &self.0;
        encoding.planes.check()?;
        array(python, &[&[games.len()], &encoding.planes.shape()[..]].concat(), |all| {
            let mut pairs = games.iter().zip(all.chunks_exact_mut(encoding.planes.size()));
            python.detach(|| pairs.try_for_each(|(game, planes)| encoding.planes.write(&game.position, planes)))
        })
    }

    /// Whether each action is legal in each game.
    fn masks<'py>(&self, python: Python<'py>) -> PyResult<Array<'py, bool>> {
        array(python, &[self.__len__(), self.0.encoding.actions.count()], |masks| {
            self.0.check().map(|()| self.0.write_masks(masks))
        })
    }

    /// The seat to act in each game, from 1.
    fn turns<'py>(&self, python: Python<'py>) -> Row<'py, i64> {
        PyArray1::from_iter(python, self.0.games.iter().map(|game| game.position.seat() as i64 + 1))
    }

    /// A legal action for each game.
    fn random_actions<'py>(&mut self, python: Python<'py>) -> Result<Row<'py, i64>, Failure> {
        self.0.check().map(|()| PyArray1::from_vec(python, self.0.random_actions()))
    }

    fn __len__(&self) -> usize {
        self.0.games.len()
    }

    /// A copy of one game.
    fn __getitem__(&self, index: isize) -> PyResult<Position> {
        let index = if index < 0 { self.__len__().checked_add_signed(index) } else { Some(index as usize) };
        let game = index.and_then(|index| self.0.games.get(index));
        game.map(|game| Position(game.clone())).ok_or_else(|| PyIndexError::new_err("the batch has no such game"))
    }
}
