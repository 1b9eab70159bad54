//! The engine and the tools as one program, for a crate with games of its own.

use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use clap::{CommandFactory, FromArgMatches};

use super::entrant::IS_ENGINE_TOO;
use crate::Registry;
use crate::process::{self, completions, terminal};

/// Runs one program with the commands of both `plyforge` and `plyforge-tools`, for the games in `registry`.
///
/// Without a command it speaks the protocol. Where a tool needs an engine and none is named, it starts this program
/// again, so the two never disagree about the rules.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     plyforge::tools::run_with_engine(plyforge::Registry::built_in())
/// }
/// ```
#[must_use]
pub fn run_with_engine(registry: Registry) -> ExitCode {
    let (engine, tools) = (process::command(), super::command::Command::command());
    let is_tool = |name: &str| engine.find_subcommand(name).is_none();
    let added = tools.get_subcommands().filter(|tool| is_tool(tool.get_name()));
    // This reading serves `--help` and errors, with all the commands in one list.
    let both = engine.clone().subcommands(added.map(|tool| tool.clone().display_order(usize::from(u8::MAX))));
    let both = process::describe(both, &registry);
    terminal::run(both.clone(), |matches| match matches.subcommand() {
        Some(("completions", words)) => {
            completions::Arguments::from_arg_matches(words)?.run(both, &registry).map(|()| ExitCode::SUCCESS)
        }
        Some((name, _)) if is_tool(name) => {
            IS_ENGINE_TOO.store(true, Relaxed);
            Ok(super::run(&registry))
        }
        _ => Ok(crate::run(registry)),
    })
}
