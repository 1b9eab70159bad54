//! The `ladder` command: skill levels for a player that is already made.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;

use super::{Calibration, Calibrator};
use crate::Registry;
use crate::eval::Rung;
use crate::process::system;
use crate::tools::halt::INTERRUPTED;
use crate::tools::learn::contest::Contest;
use crate::tools::learn::parse_minutes;
use crate::tools::records::Ruleset;
use crate::tools::train::contestant::plain_options;
use crate::tools::train::pool::Pool;

#[derive(clap::Args)]
pub(crate) struct LadderArguments {
    /// The game
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// How long to play
    #[arg(long, value_name = "N", value_parser = parse_minutes)]
    minutes: f64,
    /// Where to write the player with its ladder
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Any file that the option for a player takes [default: the game's built-in player]
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Drives every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl LadderArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let rules = &Ruleset::open(registry, &self.game).context("--game")?;
        let (mut options, start) = (plain_options(), rules.variant.start());
        options
            .set("EvalFile", self.from.as_deref().unwrap_or_default(), registry, &system::host())
            .context("--from")?;
        let resolved = options.resolve(&start);
        resolved.check().context("--from")?;
        let mut player = resolved.player(&start);
        player.file_kind().check(&self.out)?;

        let (pool, spinner) = (&Pool::new(self.threads), system::spinner());
        spinner.set_message("playing the levels against each other");
        let contest = Contest { registry, rules, pool, opening_moves: 0, seed: self.seed };
        let found = Calibrator { contest, player: &player }.run(Duration::from_secs_f64(60.0 * self.minutes));
        spinner.finish_and_clear();
        if pool.halt.is_raised() {
            return Ok(ExitCode::from(INTERRUPTED));
        }
        let found = found?.context("the time is too short for this game; raise --minutes")?;
        player.weights.ladder = Some(found.ladder.clone());
        player.file_kind().replace(&self.out, &player.to_bytes())?;
        writeln!(output, "level  alertness  blur  candidates    nodes")?;
        for (level, Rung { alertness, blur, candidates, nodes }) in found.ladder.0.into_iter().enumerate() {
            let [blur, candidates] = [f64::from(blur) / 100.0, f64::from(candidates) / 10.0];
            writeln!(output, "{level:>5}  {alertness:>8}%  {blur:>4.1}  {candidates:>10.1}  {nodes:>7}")?;
        }
        writeln!(output, "{}", found.summary())?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Calibration {
    pub fn summary(&self) -> String {
        let steps = self.ladder.0.len() - 1;
        format!("skill levels: about {:.0} Elo a step, from {} games", self.elo / steps as f64, self.games)
    }
}
