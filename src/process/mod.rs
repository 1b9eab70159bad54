//! The engine as a program: its command line, and the protocol on standard input and output. The public modules are
//! what the tools' program has in common with it.

mod bench;
pub mod completions;
mod help;
mod lines;
mod perft;
mod player;
mod session;
mod solve;
pub mod system;
#[cfg(feature = "tables")]
mod tables;
pub mod terminal;

use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::Engine;
use crate::game::Spec;
use crate::play::{Host, Options, Position, Registry};
pub use help::describe;

#[derive(Parser)]
#[command(name = "plyforge", version, args_conflicts_with_subcommands = true)]
/// An engine for GAMES. Without a command, it speaks UGI on standard input and output.
struct CommandLine {
    /// The game to start with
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
    /// List a player's search parameters, and write it to a file
    Player(player::Arguments),
    /// Build, check or count the tables for perfect play
    #[cfg(feature = "tables")]
    Tables(tables::Arguments),
    /// Print a script with which a shell completes these commands
    Completions(completions::Arguments),
}

/// A position on a command line.
#[derive(Args)]
struct PositionArguments {
    /// The game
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
    fn position(&self, registry: &Registry, host: &Host) -> anyhow::Result<Position> {
        let variant = registry.open_with(&self.game, &|path| host.read_file(path))?;
        let fen = (!self.fen.is_empty()).then(|| self.fen.join(" "));
        let moves: Vec<&str> = self.moves.iter().flat_map(|words| words.split_whitespace()).collect();
        Ok(variant.position(fen.as_deref(), &moves)?)
    }
}

/// The engine's commands and arguments, before [`describe`].
pub fn command() -> clap::Command {
    CommandLine::command()
}

/// Runs the `plyforge` program with these games.
pub fn run(registry: Registry) -> ExitCode {
    let command = describe(command(), &registry);
    terminal::run(command.clone(), |matches| {
        let (command_line, host) = (CommandLine::from_arg_matches(&matches)?, system::host());
        match command_line.command {
            Some(Program::Bench(arguments)) => bench::run(&arguments, &registry, &host),
            Some(Program::Perft(arguments)) => perft::run(&arguments, &registry, &host),
            Some(Program::Solve(arguments)) => solve::run(&arguments, &registry, &host),
            Some(Program::Player(arguments)) => player::run(&arguments, &registry, &host),
            #[cfg(feature = "tables")]
            Some(Program::Tables(arguments)) => tables::run(&arguments, &registry, &host),
            Some(Program::Completions(arguments)) => arguments.run(command, &registry),
            None => speak(command_line.game.as_deref(), Engine::with_host(registry, host)),
        }?;
        Ok(ExitCode::SUCCESS)
    })
}

/// The options with each `NAME=VALUE` set.
fn read_options(words: &[String], mut options: Options, registry: &Registry, host: &Host) -> anyhow::Result<Options> {
    for word in words {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        options.set(name, value, registry, host)?;
    }
    Ok(options)
}

fn speak(game: Option<&str>, mut engine: Engine) -> anyhow::Result<()> {
    if let Some(game) = game {
        engine.set_option("Game", game)?;
    }
    session::run(engine)
}
