//! `plyforge solve`.

use std::io::{Write, stderr};
use std::time::Duration;

use anyhow::ensure;
use clap::Args;

use super::terminal::stdout;
use super::{PositionArguments, system};
use crate::game::Outcome;
use crate::play::{Host, Options, Position, Registry, Searcher};
use crate::search::{Limits, Line, Value};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    /// Find one best move only, which is quicker
    #[arg(long)]
    best: bool,
    /// Give up after this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 60_000)]
    movetime: u64,
    /// Set an engine option, such as Hash=1024 or TablePath=DIR
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
}

pub(super) fn run(arguments: &Arguments, registry: &Registry, host: &Host) -> anyhow::Result<()> {
    let position = arguments.position.position(registry, host)?;
    ensure!(position.seats() == 2, "solve is for two seats, and this game has {}", position.seats());
    if let Some(outcome) = position.outcome() {
        return Ok(writeln!(stdout(), "value {}", describe(Some(final_value(&position, outcome))))?);
    }
    let lines = solve(arguments, &position, registry, host)?;
    // One win decides the position, and a margin leads only once it is the best. Anything else needs every value.
    let decided = lines.iter().all(|line| line.value.is_some())
        || matches!(lines[0].value, Some(Value::Win(_) | Value::Margin(_)));
    let value = lines[0].value.filter(|_| decided);
    writeln!(stdout(), "value {}", describe(value))?;
    for line in &lines {
        writeln!(stdout(), "{} {}", position.write_move(line.moves[0]), describe(line.value))?;
    }
    if lines.iter().any(|line| line.value.is_none()) {
        let limit = arguments.movetime;
        writeln!(stderr(), "This position is too large to finish in {limit} ms. --movetime allows more time.")?;
    }
    Ok(())
}

/// A line for each move that is asked for, the best first.
fn solve(arguments: &Arguments, position: &Position, registry: &Registry, host: &Host) -> anyhow::Result<Vec<Line>> {
    let options = Options { table_path: host.table_path.clone(), ..Options::default() };
    let options = super::read_options(&arguments.option, options, registry, host)?;
    let (moves, mut searcher) = (position.legal_moves(), Searcher::on(host.clone()));
    let wanted = if arguments.best { 1 } else { moves.len() };
    searcher.set_options(Options { lines: wanted, ..options })?;

    let spinner = system::spinner();
    let search = searcher.prepare(position, Limits::movetime(Duration::from_millis(arguments.movetime))).solving();
    let search = search.on_notice(|notice| drop(spinner.suspend(|| writeln!(stderr(), "{}", notice.text))));
    let search = search.on_progress(|analysis| {
        let known = analysis.lines.iter().filter(|line| line.value.is_some()).count();
        let (depth, nodes) = (analysis.depth, analysis.nodes);
        spinner.set_message(format!("depth {depth}, {nodes} positions, {known} of {wanted} moves solved"));
    });
    let mut lines = search.run()?.lines;
    spinner.finish_and_clear();

    for line in &mut lines {
        // Where the margin counts, a bare win is only part of the answer.
        line.value.take_if(|value| position.plays_for_margin() && !matches!(value, Value::Margin(_)));
    }
    let missing: Vec<_> =
        moves.into_iter().filter(|&action| lines.iter().all(|line| line.moves[0] != action)).collect();
    lines.extend(missing.into_iter().map(|action| Line::of(action, 0)));
    lines.truncate(wanted);
    Ok(lines)
}

fn final_value(position: &Position, outcome: Outcome) -> Value {
    let (seat, scores) = (position.seat(), position.scores());
    match outcome {
        _ if position.plays_for_margin() => Value::Margin(scores[seat] - scores[1 - seat]),
        Outcome::Draw => Value::Draw,
        Outcome::Win(winner) if winner == seat => Value::Win(Some(0)),
        Outcome::Win(_) => Value::Loss(Some(0)),
    }
}

fn describe(value: Option<Value>) -> String {
    match value.map(|value| (value, value.mate())) {
        Some((value, Some(moves))) => format!("{value} {}", moves.abs()),
        Some((value, None)) => value.to_string(),
        None => "unknown".to_owned(),
    }
}
