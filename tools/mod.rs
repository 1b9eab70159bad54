//! The tools around the engine: matches, records and protocol checks.

mod arena;
#[doc(hidden)]
pub mod baseline;
mod check;
mod combined;
mod gui;
mod import;
mod records;
mod review;
mod train;

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::Registry;
use crate::engine::process::system;
pub use combined::run_with_engine;

/// Matches, records and protocol checks for engines that speak UGI
#[derive(Parser)]
#[command(name = "plyforge-tools", version)]
enum Command {
    /// Play engines against each other
    Match(Box<arena::MatchArguments>),
    /// Judge the pentanomial counts of a match
    Sprt(arena::SprtArguments),
    /// Replay the protocol's transcripts against an engine, and say what it gets wrong
    Check(check::CheckArguments),
    /// Print recorded games in another form
    Convert(records::ConvertArguments),
    /// Review games: find the mistakes, and the better moves
    Analyze(review::AnalyzeArguments),
    /// Play and analyse on a board in the browser
    Gui(gui::GuiArguments),
    /// Play games for training, join shards of them, or sum them up
    Selfplay(train::SelfplayArguments),
    /// Tune an evaluation's weights or the search's parameters
    Tune(train::TuneArguments),
    /// Train a network on files from selfplay
    Train(train::TrainArguments),
}

/// Runs the `plyforge-tools` command line, with the process's arguments, for the games in `registry`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     plyforge::tools::run(&plyforge::Registry::built_in())
/// }
/// ```
#[must_use]
pub fn run(registry: &Registry) -> ExitCode {
    system::prepare();
    let output = &mut io::stdout();
    let result = match Command::parse() {
        Command::Match(arguments) => arguments.run(registry, output),
        Command::Sprt(arguments) => arguments.run(output),
        Command::Check(arguments) => arguments.run(output),
        Command::Convert(arguments) => arguments.run(registry, output),
        Command::Analyze(arguments) => arguments.run(registry, output),
        Command::Gui(arguments) => arguments.run(registry, output),
        Command::Selfplay(arguments) => arguments.run(registry, output),
        Command::Tune(arguments) => arguments.run(registry, output),
        Command::Train(arguments) => arguments.run(registry, output),
    };
    result.unwrap_or_else(|error| {
        // A reader such as `head` has seen all that it wants.
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
            let _ = writeln!(io::stderr(), "error: {error:#}");
        }
        ExitCode::FAILURE
    })
}

/// Unlike `eprintln!`, this survives a closed standard error.
fn warn(message: fmt::Arguments) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}
