//! Makes a command line's help describe the program that it is in.

use std::path::Path;

use clap::{Arg, Command};

use crate::Registry;

/// Gives a command the name that it was started by, and the registry's games: in place of the word `GAMES`, beside each
/// `--game`, and in what is said of tables. Where no game has tables, nothing is. A lone game needs no `--game`.
pub fn describe(command: Command, registry: &Registry) -> Command {
    let started_as = std::env::args_os().next().unwrap_or_default();
    let is_plain = |name: &&str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    let name = Path::new(&started_as).file_stem().and_then(|name| name.to_str()).filter(is_plain);
    let name = name.unwrap_or(command.get_name()).to_owned();
    let games = registry.definitions().iter().map(|game| game.name).collect::<Vec<_>>().join(", ");
    let about = command.get_about().map(ToString::to_string).unwrap_or_default().replace("GAMES", &games);
    let sample = registry.definitions().iter().find_map(|game| game.samples.first());
    let games = sample.map_or(games.clone(), |sample| format!("{games}, or a spec such as {sample}"));
    let tables: Vec<_> = registry.definitions().iter().filter_map(|game| Some(game.tables?.about)).collect();
    let only = if let [game] = registry.definitions() { Some(game.name) } else { None };
    with_games(command.name(name).about(about), &games, only, &tables.join(". "))
}

fn with_games(command: Command, games: &str, only: Option<&'static str>, tables: &str) -> Command {
    let argument = |argument: Arg| match (argument.get_long(), argument.get_help()) {
        (Some("game"), Some(help)) => {
            let (help, default) = (format!("{help} [games: {games}]"), only.filter(|_| argument.is_required_set()));
            default.into_iter().fold(argument.help(help), |argument, name| argument.required(false).default_value(name))
        }
        (Some("tables"), _) => argument.hide(tables.is_empty()),
        _ => argument,
    };
    let command = match command.get_name() {
        "tables" => command.hide(tables.is_empty()).mut_subcommand("build", |build| build.about(tables.to_owned())),
        _ => command,
    };
    command.mut_args(argument).mut_subcommands(|inner| with_games(inner, games, only, tables))
}
