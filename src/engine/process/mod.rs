//! The `plyforge` program: its command line, and the protocol on standard input and output.

mod bench;
pub(crate) mod completions;
mod lines;
mod perft;
mod session;
mod solve;
pub(crate) mod system;
#[cfg(feature = "tables")]
mod tables;
pub(crate) mod terminal;

use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use super::{Engine, Host, Registry};
use crate::game::Spec;
use crate::games::Position;

#[derive(Parser)]
#[command(name = "plyforge", version, args_conflicts_with_subcommands = true)]
/// An engine for abstract board games. Without a command, it speaks UGI on standard input and output.
pub(crate) struct CommandLine {
    /// The game to start with, such as yinsh, baghchal or yinsh:rows=1
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    #[command(subcommand)]
    command: Option<Program>,
}

#[derive(Subcommand)]
enum Program {
    /// Search fixed positions, to time the engine and to recognise a build by its node count
    Bench(bench::Arguments),
    /// Count the move sequences of a given length
    Perft(perft::Arguments),
    /// Find the exact value of a position and of each move
    Solve(solve::Arguments),
    /// Build, check or count the tables that play Bagh-Chal perfectly
    #[cfg(feature = "tables")]
    Tables(tables::Arguments),
    /// Print a script with which a shell completes these commands
    Completions(completions::Arguments),
}

/// A position on a command line.
#[derive(Args)]
struct PositionArguments {
    /// The game, such as yinsh, baghchal or yinsh:rows=1
    #[arg(long, value_name = "SPEC")]
    game: Spec,
    /// The position, if not the start
    #[arg(long, num_args = 1..)]
    fen: Vec<String>,
    /// Moves to play first
    #[arg(long, num_args = 0.., value_name = "MOVE")]
    moves: Vec<String>,
}

impl PositionArguments {
    fn position(&self, registry: &Registry, host: &Host) -> anyhow::Result<Box<dyn Position>> {
        let variant = registry.open(&self.game, &|path| host.read_file(path))?;
        let fen = (!self.fen.is_empty()).then(|| self.fen.join(" "));
        let moves: Vec<&str> = self.moves.iter().flat_map(|words| words.split_whitespace()).collect();
        Ok(variant.position(fen.as_deref(), &moves)?)
    }
}

/// Runs the `plyforge` program with these games.
#[must_use]
pub fn run(registry: Registry) -> ExitCode {
    terminal::run(|command_line: CommandLine| {
        let host = system::host();
        match command_line.command {
            Some(Program::Bench(arguments)) => bench::run(&arguments, &registry, &host),
            Some(Program::Perft(arguments)) => perft::run(&arguments, &registry, &host),
            Some(Program::Solve(arguments)) => solve::run(&arguments, &registry, &host),
            #[cfg(feature = "tables")]
            Some(Program::Tables(arguments)) => tables::run(&arguments),
            Some(Program::Completions(arguments)) => arguments.run(CommandLine::command(), &registry),
            None => speak(command_line.game.as_deref(), Engine::with_host(registry, host)),
        }?;
        Ok(ExitCode::SUCCESS)
    })
}

fn speak(game: Option<&str>, mut engine: Engine) -> anyhow::Result<()> {
    if let Some(game) = game {
        engine.set_option("Game", game)?;
    }
    session::run(engine)
}
