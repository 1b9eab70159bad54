//! The module `_native` of the Python package. `python/plyforge/_native.pyi` has its types.

#![allow(clippy::needless_pass_by_value, reason = "PyO3 hands arguments over")]

mod batch;
mod encoding;
mod engine;
mod errors;
mod position;
mod searcher;

use pyo3::prelude::*;

use crate::failure::Failure;

/// The names of the games in this package. The first is the default.
#[pyfunction]
fn games() -> Result<Vec<&'static str>, Failure> {
    crate::game::names()
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    errors::add_to(module)?;
    module.add_function(wrap_pyfunction!(games, module)?)?;
    module.add_class::<position::Position>()?;
    module.add_class::<searcher::Searcher>()?;
    module.add_class::<searcher::Stopper>()?;
    module.add_class::<searcher::Analysis>()?;
    module.add_class::<searcher::Line>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<encoding::Encoding>()?;
    module.add_class::<encoding::GameFile>()?;
    module.add_class::<batch::Batch>()
}

/// Holds on to the first exception of a callback or a signal's handler, so that it is raised once the work has ended.
#[derive(Default)]
struct Interruption(Option<PyErr>);

impl Interruption {
    /// Returns whether to go on.
    fn hear(&mut self, callback: impl FnOnce(Python) -> PyResult<()>) -> bool {
        self.0 = Python::attach(|python| python.check_signals().and_then(|()| callback(python))).err();
        self.0.is_none()
    }

    fn or<T>(self, result: Result<T, Failure>) -> PyResult<T> {
        self.0.map_or_else(|| Ok(result?), Err)
    }
}
