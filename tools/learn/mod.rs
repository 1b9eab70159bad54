//! The `learn` command: from a game's rules to a player. `docs/learning.md` is the manual.

mod contest;
mod delegate;
mod folder;
mod ladder;
mod pace;
mod pupil;
mod report;
mod run;
mod school;
mod trials;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::value_parser;

use super::halt::INTERRUPTED;
use super::records::Ruleset;
use super::train::pool::Pool;
use crate::Registry;
use folder::Folder;
pub(crate) use ladder::LadderArguments;
use run::Run;

/// A year.
const MOST_MINUTES: f64 = 525_600.0;

#[derive(clap::Args)]
pub(crate) struct LearnArguments {
    /// The game
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// How long to learn, in all. With --resume, the time so far counts
    #[arg(long, value_name = "N", value_parser = parse_minutes)]
    minutes: f64,
    /// The folder for best.player, report.html and the games
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Start from nothing but the rules, or from a player's file [default: the game's built-in player]
    #[arg(long, value_name = "scratch|FILE")]
    from: Option<String>,
    /// Go on with the run in DIR
    #[arg(long)]
    resume: bool,
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Have this command play the games, such as 'tools/cluster/run --scheduler HOST:PORT'. It gets the words of selfplay
    #[arg(long, value_name = "COMMAND")]
    selfplay_with: Option<String>,
    /// Drives every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

fn parse_minutes(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|&minutes| minutes > 0.0 && minutes <= MOST_MINUTES)
        .context("give a number above 0, up to a year")
}

impl LearnArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let rules = Ruleset::open(registry, &self.game).context("--game")?;
        let sight = rules.variant.start().sight().with_context(|| {
            format!("{} does not describe its board, so a network has nothing to see; give its Rules a `board` and `pieces`", rules.spec)
        })?;
        crate::testing::check_board(&rules.variant)?;
        let pool = Pool::new(self.threads);
        let mut run = Run::open(self, registry, &rules, &sight, &pool)?;
        let rounds = run.journal.rounds.len();
        while !pool.halt.is_raised() && run.round(output)? {}
        if !pool.halt.is_raised() {
            run.space_the_levels(output)?;
        }
        let (best, report) = (self.out.join(Folder::BEST), self.out.join(Folder::REPORT));
        let hint = match (pool.halt.is_raised(), run.journal.rounds.len() == rounds) {
            (true, _) => "; add --resume to go on",
            (_, true) => "; the time was already used, so raise --minutes to go on",
            _ => "",
        };
        writeln!(output, "the best player is {}, and the report {}{hint}", best.display(), report.display())?;
        Ok(ExitCode::from(if pool.halt.is_raised() { INTERRUPTED } else { 0 }))
    }
}
