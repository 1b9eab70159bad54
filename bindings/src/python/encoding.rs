//! Positions and files of games as arrays.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods};
use plyforge::eval::expected_result;
use plyforge::process::system;
use plyforge::tools::training_games::Replayer;
use plyforge::Outcome;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::position::Position;
use crate::failure::{guard, Failure, Kind};
use crate::game::read_spec;
use crate::registry;
use crate::research::{self, Actions};

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;
pub type Row<'py, T> = Bound<'py, PyArray1<T>>;

/// An array that `fill` gets full of zeros. NumPy makes it, and so refuses one that is too large.
pub fn array<'py, T: Element>(
    python: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> Result<(), Failure>,
) -> PyResult<Array<'py, T>> {
    static ZEROS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
    let zeros = ZEROS.import(python, "numpy", "zeros")?;
    let array: Array<T> = zeros.call1((PyTuple::new(python, shape)?, T::get_dtype(python)))?.cast_into()?;
    // SAFETY: the array is new, so nothing else can reach its numbers.
    let numbers = unsafe { array.as_slice_mut() }?;
    guard(|| fill(numbers))?;
    Ok(array)
}

fn is_by_words(actions: &str) -> Result<bool, Failure> {
    plyforge::game::choose("actions", actions, &[("words", true), ("numbers", false)]).map_err(Failure::usage)
}

/// A game as numbers: planes for a position, a fixed index for each move, and the symmetries of both.
#[pyclass(frozen)]
pub struct Encoding(pub Arc<research::Encoding>);

impl Encoding {
    fn legal(&self, position: &Position) -> Result<Vec<(u32, plyforge::Move)>, Failure> {
        guard(|| self.0.check(&position.0).and_then(|()| self.0.actions.legal(&position.0.position)))
    }
}

#[pymethods]
impl Encoding {
    #[new]
    #[pyo3(signature = (spec = None, *, actions = "words"))]
    fn new(spec: Option<&str>, actions: &str) -> Result<Self, Failure> {
        guard(|| {
            let spec = read_spec(spec)?;
            let variant = registry()?.open_with(&spec, &|path| system::host().read_file(path))?;
            Ok(Self(Arc::new(research::Encoding::new(spec, &variant, is_by_words(actions)?))))
        })
    }

    fn __getnewargs_ex__(&self) -> ((String,), BTreeMap<&str, &str>) {
        let actions = if self.0.actions.words.is_some() { "words" } else { "numbers" };
        ((self.spec(),), BTreeMap::from([("actions", actions)]))
    }

    /// The game and its settings.
    #[getter]
    fn spec(&self) -> String {
        self.0.spec.to_string()
    }

    /// Of an observation: the planes, and then the rows and columns, or off a grid the places.
    #[getter]
    fn shape<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(python, self.0.planes.shape())
    }

    /// What each plane holds.
    #[getter]
    fn planes(&self) -> Vec<String> {
        self.0.planes.names.clone()
    }

    /// The name of each cell of a plane, row after row. A gap in the grid has an empty one.
    #[getter]
    fn places(&self) -> Vec<String> {
        self.0.planes.places.clone()
    }

    /// How many actions there are.
    #[getter]
    fn action_count(&self) -> usize {
        self.0.actions.count()
    }

    /// The move of each action, or None where actions are the game's own numbers.
    #[getter]
    fn words(&self) -> Option<Vec<String>> {
        self.0.actions.words.clone()
    }

    /// For each symmetry, where each cell goes and where each action goes. The first changes nothing.
    #[getter]
    fn symmetries<'py>(&self, python: Python<'py>) -> Vec<(Row<'py, i64>, Row<'py, i64>)> {
        let row = |images: &[usize]| PyArray1::from_iter(python, images.iter().map(|&image| image as i64));
        self.0.symmetries.iter().map(|[cells, actions]| (row(cells), row(actions))).collect()
    }

    /// A new game. Where there are many boards and the spec names none, the seed picks one.
    #[pyo3(signature = (seed = None))]
    fn start(&self, seed: Option<u64>) -> Result<Position, Failure> {
        guard(|| self.0.start(seed)).map(Position)
    }

    /// The planes of a position.
    fn observe<'py>(&self, python: Python<'py>, position: &Position) -> PyResult<Array<'py, f32>> {
        array(python, &self.0.planes.shape(), |planes| {
            self.0.check(&position.0).and_then(|()| self.0.planes.write(&position.0.position, planes))
        })
    }

    /// Whether each action is legal.
    fn mask<'py>(&self, python: Python<'py>, position: &Position) -> PyResult<Array<'py, bool>> {
        array(python, &[self.action_count()], |mask| {
            self.legal(position).map(|legal| legal.into_iter().for_each(|(index, _)| mask[index as usize] = true))
        })
    }

    /// The legal actions, in the order of `position.moves`. There are none once the game is over.
    fn legal_actions(&self, position: &Position) -> Result<Vec<u32>, Failure> {
        Ok(self.legal(position)?.into_iter().map(|(index, _)| index).collect())
    }

    /// Plays an action in the position.
    fn play(&self, position: &mut Position, action: i64) -> Result<(), Failure> {
        guard(|| Actions::find(&self.legal(position)?, action).map(|action| position.0.play_unchecked(action)))
    }

    /// The action of a legal move.
    fn action(&self, position: &Position, word: &str) -> Result<u32, Failure> {
        guard(|| self.0.check(&position.0).and_then(|()| self.0.actions.of_word(&position.0.position, word)))
    }

    /// The move of a legal action.
    fn word(&self, position: &Position, action: i64) -> Result<String, Failure> {
        guard(|| Ok(position.0.position.write_move(Actions::find(&self.legal(position)?, action)?)))
    }
}

/// A file from `selfplay` or `learn`, a game at a time. `read_games` is the way to use it.
#[pyclass]
pub struct GameFile {
    replayer: Replayer,
    encoding: Arc<research::Encoding>,
}

/// The observations, actions, turns, values and results, and the masks if they were asked for.
type Arrays<'py> =
    (Array<'py, f32>, Row<'py, i64>, Row<'py, i64>, Row<'py, f32>, Row<'py, f32>, Option<Array<'py, bool>>);

#[pymethods]
impl GameFile {
    #[new]
    fn new(path: PathBuf, actions: &str) -> Result<Self, Failure> {
        guard(|| {
            let replayer = Replayer::open(registry()?, &path).map_err(|cause| Failure::new(Kind::File, cause))?;
            let (spec, variant) = replayer.game();
            let encoding = Arc::new(research::Encoding::new(spec.clone(), variant, is_by_words(actions)?));
            Ok(Self { replayer, encoding })
        })
    }

    #[getter]
    fn encoding(&self) -> Encoding {
        Encoding(self.encoding.clone())
    }

    fn next_game<'py>(&mut self, python: Python<'py>, masks: bool) -> PyResult<Option<Arrays<'py>>> {
        let game = guard(|| self.replayer.next_game().map_err(|cause| Failure::new(Kind::File, cause)))?;
        let Some((samples, outcome)) = game else { return Ok(None) };
        let research::Encoding { planes, actions, .. } = &*self.encoding;
        planes.check()?;
        let observations = array(python, &[&[samples.len()], &planes.shape()[..]].concat(), |all| {
            let mut pairs = samples.iter().zip(all.chunks_exact_mut(planes.size()));
            pairs.try_for_each(|(sample, own)| planes.write(&sample.position, own))
        })?;
        let fill_masks = |all: &mut [bool]| {
            for (sample, mask) in samples.iter().zip(all.chunks_exact_mut(actions.count())) {
                actions.legal(&sample.position)?.into_iter().for_each(|(index, _)| mask[index as usize] = true);
            }
            Ok(())
        };
        let masks = masks.then(|| array(python, &[samples.len(), actions.count()], fill_masks)).transpose()?;
        let played = samples.iter().map(|sample| actions.of_word(&sample.position, &sample.word).map(i64::from));
        let result = |position: &plyforge::Position| match outcome {
            Outcome::Win(winner) => f32::from(winner == position.seat()),
            Outcome::Draw => 1.0 / position.seats() as f32,
        };
        let value = |score: Option<i32>| score.map_or(f32::NAN, |score| expected_result(score.into()) as f32);
        Ok(Some((
            observations,
            PyArray1::from_vec(python, guard(|| played.collect())?),
            PyArray1::from_iter(python, samples.iter().map(|sample| sample.position.seat() as i64 + 1)),
            PyArray1::from_iter(python, samples.iter().map(|sample| value(sample.score))),
            PyArray1::from_iter(python, samples.iter().map(|sample| result(&sample.position))),
            masks,
        )))
    }
}
