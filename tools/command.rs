//! The command line of `plyforge-tools`.

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::{arena, check, gui, import, learn, review, train};
use crate::Registry;
use crate::process::{completions, describe, terminal};

/// Matches, reviews, training and a board in the browser, for GAMES
#[derive(Parser)]
#[command(name = "plyforge-tools", version)]
pub(super) enum Command {
    /// Play engines against each other
    Match(Box<arena::MatchArguments>),
    /// Judge the pentanomial counts of a match
    Sprt(arena::SprtArguments),
    /// Replay the protocol's transcripts against an engine, and say what it gets wrong
    Check(check::CheckArguments),
    /// Print recorded games in another form
    Convert(import::ConvertArguments),
    /// Review games: find the mistakes, and the better moves
    Analyze(review::AnalyzeArguments),
    /// Play and analyse on a board in the browser
    Gui(gui::GuiArguments),
    /// Learn a player from the rules alone, by playing itself
    Learn(learn::LearnArguments),
    /// Space a player's skill levels evenly, by games between them
    Ladder(learn::LadderArguments),
    /// Play games for training, join shards of them, or sum them up
    Selfplay(train::SelfplayArguments),
    /// Tune an evaluation's weights or the search's parameters
    Tune(train::TuneArguments),
    /// Train a network on files from selfplay
    Train(train::TrainArguments),
    /// Print a script with which a shell completes these commands
    Completions(completions::Arguments),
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
    let run = |matches| Command::from_arg_matches(&matches)?.run(registry, &mut terminal::stdout());
    terminal::run(describe(Command::command(), registry), run)
}

impl Command {
    pub fn run(self, registry: &Registry, output: &mut dyn Write) -> anyhow::Result<ExitCode> {
        match self {
            Self::Match(arguments) => arguments.run(registry, output),
            Self::Sprt(arguments) => arguments.run(output),
            Self::Check(arguments) => arguments.run(output),
            Self::Convert(arguments) => arguments.run(registry, output),
            Self::Analyze(arguments) => arguments.run(registry, output),
            Self::Gui(arguments) => arguments.run(registry, output),
            Self::Learn(arguments) => arguments.run(registry, output),
            Self::Ladder(arguments) => arguments.run(registry, output),
            Self::Selfplay(arguments) => arguments.run(registry, output),
            Self::Tune(arguments) => arguments.run(registry, output),
            Self::Train(arguments) => arguments.run(registry, output),
            Self::Completions(arguments) => {
                arguments.run(describe(Self::command(), registry), registry).map(|()| ExitCode::SUCCESS)
            }
        }
    }
}
