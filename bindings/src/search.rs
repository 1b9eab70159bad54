//! Searches, with options by name and moves as words.

use std::sync::Arc;

use plyforge::eval::expected_result;
use plyforge::play::Host;
use plyforge::{Analysis, Limits, Options, Position, Searcher, Stopper, Value};
use serde::Serialize;

use crate::failure::Failure;
use crate::registry;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub best_move: String,
    pub lines: Vec<Line>,
    pub depth: u32,
    pub nodes: u64,
    pub milliseconds: f64,
}

#[derive(Clone, Serialize)]
pub struct Line {
    pub moves: Vec<String>,
    pub centipawns: i32,
    pub expected: f64,
    pub mate: Option<i32>,
    pub exact: Option<String>,
    pub shares: Option<Vec<f64>>,
}

impl Report {
    fn of(analysis: &Analysis, position: &Position) -> Self {
        let line = |line: &plyforge::Line| {
            let shares: Option<Vec<_>> =
                line.shares.as_ref().map(|shares| shares.iter().map(|&share| f64::from(share) / 1000.0).collect());
            Line {
                moves: position.write_line(&line.moves),
                centipawns: line.centipawns,
                expected: shares.as_ref().map_or(expected_result(line.centipawns.into()), |all| all[position.seat()]),
                mate: line.value.and_then(Value::mate),
                exact: line.value.map(|value| value.to_string()),
                shares,
            }
        };
        Self {
            best_move: position.write_move(analysis.best_move()),
            lines: analysis.lines.iter().map(line).collect(),
            depth: analysis.depth,
            nodes: analysis.nodes,
            milliseconds: 1000.0 * analysis.elapsed.as_secs_f64(),
        }
    }
}

/// Sets an option by the protocol's name for it.
pub fn set(options: &mut Options, name: &str, value: &str, host: &Host) -> Result<(), Failure> {
    Ok(options.set(name, value, registry()?, host)?)
}

/// Takes the bytes of any file that EvalFile takes, with the same checks. No bytes bring the built-in player back.
pub fn set_player(options: &mut Options, bytes: Option<&[u8]>, host: &Host) -> Result<(), Failure> {
    let Some(bytes) = bytes.map(<[u8]>::to_vec) else { return set(options, "EvalFile", "", host) };
    set(options, "EvalFile", "player", &Host { files: Some(Arc::new(move |_| Ok(bytes.clone()))), ..host.clone() })
}

pub struct Order<'a> {
    pub position: &'a Position,
    pub limits: Limits,
    /// The words of the moves to choose from. None means all.
    pub among: Option<Vec<&'a str>>,
    pub stopper: &'a Stopper,
    /// Whether the caller has kept a way to end it.
    pub is_stoppable: bool,
    pub progress: Option<&'a (dyn Fn(Report) + Sync)>,
}

impl Order<'_> {
    pub fn run(&self, searcher: &mut Searcher) -> Result<Report, Failure> {
        let Self { position, limits, stopper, .. } = *self;
        if !self.is_stoppable && position.outcome().is_none() && searcher.resolve(position).capped(limits).is_endless()
        {
            return Err(Failure::usage("a search needs a limit, such as nodes or a time, or a way to stop it"));
        }
        if self.among.as_ref().is_some_and(Vec::is_empty) {
            return Err(Failure::usage("`among` has no move to choose from"));
        }
        let mut among = Vec::new();
        for word in self.among.iter().flatten() {
            let first = position.read_word(word).map_err(|error| error.within(plyforge::game::quoted(word)))?[0];
            among.extend(Some(first).filter(|action| !among.contains(action)));
        }
        // The program watches every search, and this one must do just the same work.
        let watch =
            |analysis: &Analysis| self.progress.into_iter().for_each(|tell| tell(Report::of(analysis, position)));
        let analysis = searcher.prepare(position, limits).among(&among).stopped_by(stopper).on_progress(watch).run()?;
        Ok(Report::of(&analysis, position))
    }
}
