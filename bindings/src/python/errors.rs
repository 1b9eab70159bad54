//! The exceptions. Each is a `plyforge.Error`, and also what Python's own code would raise.

use pyo3::exceptions::{PyException, PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyTuple, PyType};

use crate::failure::{Failure, Kind};

static CLASSES: PyOnceLock<Vec<(Kind, Py<PyType>)>> = PyOnceLock::new();

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    let python = module.py();
    let add = |name: &str, bases: &[&Bound<PyType>], about: &str| -> PyResult<Py<PyType>> {
        let contents = (name, PyTuple::new(python, bases)?, [("__doc__", about)].into_py_dict(python)?);
        let class = python.get_type::<PyType>().call1(contents)?.cast_into::<PyType>()?;
        module.add(name, &class).map(|()| class.unbind())
    };
    let error = add("Error", &[&python.get_type::<PyException>()], "A call was refused, and has changed nothing.")?;
    let value = &python.get_type::<PyValueError>();
    let kinds = [
        (Kind::UnknownGame, "UnknownGameError", value, "A spec names a game that this package lacks."),
        (Kind::Spec, "SpecError", value, "A spec's settings are wrong, or a file that it names."),
        (Kind::Fen, "FenError", value, "A FEN cannot be played from."),
        (Kind::IllegalMove, "IllegalMoveError", value, "A word or an action is no legal move."),
        (Kind::GameOver, "GameOverError", value, "There is nothing to play or search."),
        (Kind::Option, "OptionError", value, "An option or a player is wrong, or does not fit the game."),
        (Kind::Usage, "UsageError", value, "The call makes no sense as it was made."),
        (Kind::File, "FileError", &python.get_type::<PyOSError>(), "A file cannot be read, or is damaged."),
        (Kind::Resources, "ResourcesError", &python.get_type::<PyMemoryError>(), "Memory or threads cannot be had."),
        (Kind::Rules, "RulesError", &python.get_type::<PyRuntimeError>(), "The game's own code has failed."),
    ];
    let class = |(kind, name, usual, about)| Ok((kind, add(name, &[error.bind(python), usual], about)?));
    let _ = CLASSES.set(python, kinds.into_iter().map(class).collect::<PyResult<_>>()?);
    Ok(())
}

impl From<Failure> for PyErr {
    fn from(Failure { kind, message }: Failure) -> Self {
        Python::attach(|python| {
            let class = CLASSES.get(python).into_iter().flatten().find(|(known, _)| *known == kind);
            Self::from_type(class.expect("the module has a class for each kind").1.bind(python).clone(), message)
        })
    }
}
