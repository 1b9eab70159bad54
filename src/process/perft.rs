//! `plyforge perft`.

use std::io::{Write, stderr};

use clap::Args;

use super::terminal::stdout;
use super::{PositionArguments, system};
use crate::engine::per_second;
use crate::play::{Host, Registry, Stopper};
use crate::search::perft::MOST_DEPTH;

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
    let (stopper, spinner, started) = (Stopper::default(), system::spinner(), host.clock.now());
    let (mut written, mut left) = (Ok(()), position.legal_moves().len());
    let total = position.perft(arguments.depth, !arguments.no_bulk, &stopper, |action, count| {
        left -= 1;
        spinner.set_message(format!("{left} moves to go"));
        if let Err(error) = spinner.suspend(|| writeln!(stdout(), "{}: {count}", position.write_move(action))) {
            written = Err(error);
            stopper.stop();
        }
    });
    let (total, elapsed) = (total?.unwrap_or(0), host.clock.now().saturating_sub(started));
    spinner.finish_and_clear();
    written?;
    writeln!(stdout(), "Nodes searched: {total}")?;
    writeln!(stderr(), "{} ms, {} nps", elapsed.as_millis(), per_second(total, elapsed))?;
    Ok(())
}
