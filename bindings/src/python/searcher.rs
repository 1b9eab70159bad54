//! Searches.

use std::time::Duration;

use parking_lot::Mutex;
use plyforge::process::system;
use plyforge::{GameClock, Limits};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::position::Position;
use super::Interruption;
use crate::attendant::attend;
use crate::failure::{alone, guard, Failure};
use crate::search::{self, Order, Report};

/// Python's names for the options that the protocol calls otherwise.
const NAMES: [(&str, &str); 4] =
    [("skill_level", "Skill Level"), ("lines", "MultiPV"), ("move_overhead", "Move Overhead"), ("evaluation", "Eval")];

/// Finds moves in any game, and keeps what it has learned for the next search. It takes what `configure` takes.
#[pyclass(frozen)]
pub struct Searcher(Mutex<plyforge::Searcher>);

/// Ends a search from any thread, or from its progress callback. It stays stopped, so make one for each search.
#[pyclass(frozen)]
pub struct Stopper(plyforge::Stopper);

/// What a search has found.
#[pyclass(frozen, get_all)]
pub struct Analysis {
    best_move: String,
    lines: Vec<Line>,
    depth: u32,
    nodes: u64,
    seconds: f64,
}

/// A move, its worth to the seat that makes it, and the play that is expected to follow.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub struct Line {
    moves: Vec<String>,
    centipawns: i32,
    expected: f64,
    mate: Option<i32>,
    exact: Option<String>,
    shares: Option<Vec<f64>>,
}

impl From<Report> for Analysis {
    fn from(Report { best_move, lines, depth, nodes, milliseconds }: Report) -> Self {
        let line = |search::Line { moves, centipawns, expected, mate, exact, shares }| Line {
            moves,
            centipawns,
            expected,
            mate,
            exact,
            shares,
        };
        Self { best_move, lines: lines.into_iter().map(line).collect(), depth, nodes, seconds: milliseconds / 1000.0 }
    }
}

#[pymethods]
impl Analysis {
    fn __repr__(&self) -> String {
        let Self { best_move, lines, depth, nodes, .. } = self;
        format!("<Analysis {best_move}, expected {:.3}, depth {depth}, {nodes} nodes>", lines[0].expected)
    }
}

#[pymethods]
impl Line {
    fn __repr__(&self) -> String {
        format!("<Line {}, expected {:.3}>", self.moves.join(" "), self.expected)
    }
}

#[pymethods]
impl Stopper {
    #[new]
    fn new() -> Self {
        Self(plyforge::Stopper::default())
    }

    /// Makes the search answer with its best move so far.
    fn stop(&self) {
        self.0.stop();
    }
}

/// Time that has run out counts as none, as on a clock.
fn time(name: &str, seconds: f64) -> Result<Duration, Failure> {
    const YEAR: f64 = 31_536_000.0;
    Duration::try_from_secs_f64(seconds.clamp(0.0, YEAR)).map_err(|_| Failure::usage(format!("{name} is not a number")))
}

#[pymethods]
impl Searcher {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let searcher = Self(Mutex::new(guard(|| Ok(plyforge::Searcher::on(system::host())))?));
        searcher.configure(options).map(|()| searcher)
    }

    /// Sets options, such as `skill_level=8`, `level="easy"`, `seed=7`, `hash=256` or `player=BYTES`.
    #[pyo3(signature = (**options))]
    fn configure(&self, options: Option<&Bound<PyDict>>) -> PyResult<()> {
        let (mut searcher, host) = (alone(&self.0)?, system::host());
        let mut chosen = searcher.options().clone();
        for (name, value) in options.into_iter().flatten() {
            let name: String = name.extract()?;
            if name == "player" {
                let bytes: Option<std::borrow::Cow<[u8]>> = value.extract()?;
                guard(|| search::set_player(&mut chosen, bytes.as_deref(), &host))?;
            } else {
                let known = NAMES.iter().find(|(own, _)| *own == name);
                let name = known.map_or_else(|| name.replace('_', ""), |(_, name)| (*name).to_owned());
                let value = if value.is_none() { String::new() } else { value.str()?.extract()? };
                guard(|| search::set(&mut chosen, &name, &value, &host))?;
            }
        }
        Ok(guard(|| Ok(searcher.set_options(chosen)?))?)
    }

    /// Forgets what searches have learned.
    fn new_game(&self) -> Result<(), Failure> {
        alone(&self.0).map(|mut searcher| searcher.new_game())
    }

    /// Searches until the first limit is reached. Other threads run meanwhile, and Ctrl-C works.
    ///
    /// `clock` and `increment` are seconds on the clock of the seat to act, of which the search takes its own share.
    /// `among` has the moves to choose from. `progress` gets an `Analysis` after each depth.
    #[pyo3(signature = (
        position, *, nodes = None, seconds = None, depth = None, mate = None, clock = None, increment = 0.0,
        moves_to_go = None, among = None, progress = None, stopper = None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn search(
        &self,
        position: &Bound<Position>,
        nodes: Option<u64>,
        seconds: Option<f64>,
        depth: Option<u32>,
        mate: Option<u32>,
        clock: Option<f64>,
        increment: f64,
        moves_to_go: Option<u32>,
        among: Option<Vec<String>>,
        progress: Option<Py<PyAny>>,
        stopper: Option<&Bound<Stopper>>,
    ) -> PyResult<Analysis> {
        let (python, position) = (position.py(), &position.try_borrow()?.0.position.clone());
        let searcher = &mut *alone(&self.0)?;
        let (increment, overhead) = (time("increment", increment)?, searcher.options().overhead);
        let clock = clock.map(|seconds| time("clock", seconds)).transpose()?;
        let moves_to_go = moves_to_go.filter(|&moves| moves > 0);
        let limits = Limits {
            depth: depth.map(|depth| depth.max(1)),
            nodes,
            movetime: seconds.map(|seconds| time("seconds", seconds)).transpose()?,
            clock: clock.map(|remaining| GameClock { remaining, increment, moves_to_go, overhead }),
            mate: mate.map(|moves| moves.max(1)),
        };
        let (is_watched, is_stoppable) = (progress.is_some(), progress.is_some() || stopper.is_some());
        let stopper = &stopper.map(|stopper| stopper.get().0.clone()).unwrap_or_default();
        let work = |tell: &(dyn Fn(Report) + Sync)| {
            let among = among.as_ref().map(|words| words.iter().map(String::as_str).collect());
            Order { position, limits, among, stopper, is_stoppable, progress: is_watched.then_some(tell) }.run(searcher)
        };
        let mut interruption = Interruption::default();
        let hear = |news: Option<Report>| {
            interruption.hear(|python| match news.zip(progress.as_ref()) {
                Some((news, progress)) => progress.call1(python, (Analysis::from(news),)).map(drop),
                None => Ok(()),
            })
        };
        let report = python.detach(|| attend(stopper, work, hear));
        interruption.or(report).map(Analysis::from)
    }
}
