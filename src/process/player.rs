//! `plyforge player`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::terminal::stdout;
use crate::game::Spec;
use crate::play::{Host, Options, Registry};

#[derive(Args)]
pub(super) struct Arguments {
    /// The game
    #[arg(long, value_name = "SPEC")]
    game: Spec,
    /// Set an engine option, such as EvalFile=FILE, Eval=tuned or Parameters=reduction=40
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
    /// Also write the player to this file, which EvalFile takes
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, registry: &Registry, host: &Host) -> anyhow::Result<()> {
    let start = registry.open_with(&arguments.game, &|path| host.read_file(path))?.start();
    let resolved = super::read_options(&arguments.option, Options::default(), registry, host)?.resolve(&start);
    resolved.check()?;
    let (evaluation, mut parameters) =
        (resolved.settings.evaluator.name(start.evaluations()), resolved.settings.parameters);
    if let Some(path) = &arguments.out {
        let player = resolved.player(&start);
        player.file_kind().replace(path, &player.to_bytes())?;
    }
    writeln!(stdout(), "Eval {evaluation}")?;
    for (key, range, value) in parameters.fields() {
        writeln!(stdout(), "{key:<20}{value:>5}    from {} to {}", range.start(), range.end())?;
    }
    Ok(())
}
