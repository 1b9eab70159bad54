//! The `completions` command of both programs.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Args, Command};
use clap_complete::Shell;

use super::terminal::stdout;
use crate::Registry;

/// Print a script with which a shell completes these commands
#[derive(Args)]
pub struct Arguments {
    /// The shell that is to read the script
    shell: Shell,
}

impl Arguments {
    /// Prints the script for a program's whole command line.
    pub fn run(&self, command: Command, registry: &Registry) -> anyhow::Result<()> {
        let name = command.get_name().to_owned();
        // With a hyphen in the name, the generator's script for Bash completes nothing after a subcommand.
        let stand_in = if self.shell == Shell::Bash { name.replace('-', "_") } else { name.clone() };
        let games: Vec<_> = registry.definitions().iter().map(|game| game.name).collect();
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut offering_games(command, &games), &stand_in, &mut script);
        let script = String::from_utf8(script)?.replace(&format!(" {stand_in}\n"), &format!(" {name}\n"));
        Ok(stdout().write_all(script.as_bytes())?)
    }
}

/// Only the script gets this list, since a spec may be more than a name.
fn offering_games(command: Command, games: &[&'static str]) -> Command {
    let offer = |argument: clap::Arg| match argument.get_long() {
        Some("game") => argument.value_parser(PossibleValuesParser::new(games)),
        _ => argument,
    };
    command.mut_args(offer).mut_subcommands(|inner| offering_games(inner, games))
}
