//! `plyforge perft`.

use std::io::{Write, stderr};

use clap::Args;

use super::terminal::stdout;
use super::{PositionArguments, system};
use crate::engine::job::per_second;
use crate::engine::{Host, Registry};
use crate::search::perft::MOST_DEPTH;
use crate::search::{Control, Limits, Signals};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    /// The length of the sequences, in moves
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=i64::from(MOST_DEPTH)))]
    depth: u32,
    /// Make the last move of each sequence too, instead of only counting it
    #[arg(long)]
    no_bulk: bool,
}

pub(super) fn run(arguments: &Arguments, registry: &Registry, host: &Host) -> anyhow::Result<()> {
    let position = arguments.position.position(registry, host)?;
    let (signals, spinner) = (Signals::default(), system::spinner());
    let control = Control::new(Limits::default(), 1, &signals, &*host.clock, host.clock.now());
    let (mut written, mut left) = (Ok(()), position.legal_moves().len());
    let total = position.divide(arguments.depth, !arguments.no_bulk, &control, |word, count| {
        left -= 1;
        spinner.set_message(format!("{left} moves to go"));
        if let Err(error) = spinner.suspend(|| writeln!(stdout(), "{word}: {count}")) {
            written = Err(error);
            signals.stop();
        }
    });
    let (total, elapsed) = (total.unwrap_or(0), control.elapsed());
    spinner.finish_and_clear();
    written?;
    writeln!(stdout(), "Nodes searched: {total}")?;
    writeln!(stderr(), "{} ms, {} nps", elapsed.as_millis(), per_second(total, elapsed))?;
    Ok(())
}
