//! The `analyze` command.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};

use super::judge::rounded;
use super::sources::{Source, Sources};
use super::text::Summary;
use super::{Analyst, Budget, Judgement, Launch, Listener, Profiles, review};
use crate::Registry;
use crate::process::system;
use crate::tools::gui::ReportFile;
use crate::tools::import::{Reader, ReplayedGame};

const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub(crate) struct AnalyzeArguments {
    /// Files of games in any known format, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
    /// Seconds for each game, shared among its moves
    #[arg(long, value_name = "SECONDS", conflicts_with = "movetime", value_parser = read_seconds)]
    time: Option<Duration>,
    /// Nodes for each move instead of a time, which gives the same review on every run
    #[arg(long, value_name = "N", conflicts_with_all = ["movetime", "time"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    nodes: Option<u32>,
    /// Review only this game of each file, counted from 1
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
    /// The game that the file must hold, and its settings where the file gives none
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// Print a line of JSON for each game instead of text
    #[arg(long)]
    json: bool,
    /// Print only each player's summary. With --json, that is a line for each player
    #[arg(long)]
    summary: bool,
    /// Also write the review as one HTML file that needs nothing else
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Another engine: its path, or words as for `match`, such as 'option.Threads=4'
    #[arg(long, value_name = "ENGINE")]
    engine: Option<String>,
}

fn read_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && *seconds <= 1e6);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "it must be above 0 and at most 1000000".to_owned())
}

pub(super) struct Played {
    /// From 1. A turn is all that one seat does in a row.
    pub turn: usize,
    pub seat: usize,
    pub judgement: Judgement,
}

pub(super) struct Reviewed {
    pub game: ReplayedGame,
    pub sides: Vec<&'static str>,
    pub moves: Vec<Played>,
}

struct Patient;

impl Listener for Patient {}

impl AnalyzeArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let mut report = self.html.as_deref().map(ReportFile::new).transpose()?;
        let reader = Reader::new(registry, self.game.as_deref())?;
        let mut sources = Sources::read(&reader, &self.paths, self.html.as_deref(), self.number)?;
        let mut engine = Analyst::new(Launch::read(self.engine.as_deref())?);
        let budget = self.nodes.map(Budget::Nodes).or(self.time.map(Budget::Game));
        let budget = budget.unwrap_or(Budget::Move(Duration::from_millis(self.movetime.into())));
        let (mut profiles, mut count, are_many) = (Profiles::default(), 0, sources.list.len() > 1);
        sources.each(registry, |source, game| {
            let reviewed = Reviewed::new(&mut engine, game, budget)?;
            let judgements = || reviewed.moves.iter().map(|played| &played.judgement);
            count += 1;
            profiles.add(count, &reviewed.game, judgements().map(Some))?;
            let saved = report
                .as_mut()
                .map_or(Ok(()), |report| report.add(&reviewed.game, judgements(), &reviewed.to_string()));
            match self {
                Self { summary: true, .. } => {}
                Self { json: true, .. } => writeln!(output, "{}", reviewed.json(&engine.name()?, source))?,
                _ if are_many => writeln!(output, "Game {count}: {source}\n{reviewed}")?,
                _ => writeln!(output, "{reviewed}")?,
            }
            // A full disk must not cost the printed review too.
            saved
        })?;
        let profiles = profiles.with_trends();
        self.sum_up(&profiles, &sources.list, output)?;
        report.map_or(Ok(()), |report| report.finish(&profiles))?;
        ensure!(
            sources.faults == 0,
            "{} of the games and files cannot be read, as said above; the rest are reviewed",
            sources.faults
        );
        Ok(ExitCode::SUCCESS)
    }

    fn sum_up(&self, profiles: &Profiles, sources: &[Source], output: &mut dyn Write) -> Result<()> {
        if !self.json {
            return Ok(write!(output, "{}", Summary { profiles, sources })?);
        }
        for profile in profiles.0.iter().filter(|_| self.summary) {
            let mut line = json!(profile);
            for (entry, showing) in line["games"].as_array_mut().into_iter().flatten().zip(&profile.games) {
                entry["source"] = json!(sources[showing.game - 1]);
            }
            line["version"] = JSON_VERSION.into();
            writeln!(output, "{line}")?;
        }
        Ok(())
    }
}

impl Reviewed {
    fn new(engine: &mut Analyst, game: ReplayedGame, budget: Budget) -> Result<Self> {
        let progress = ProgressBar::new(game.moves.len() as u64).with_finish(ProgressFinish::AndClear);
        let mut judgements = Vec::new();
        review(engine, &*system::host().clock, &game, budget, None, &Patient, |_, judgement| {
            judgements.push(judgement);
            progress.inc(1);
        })?;
        let mut moves: Vec<Played> = Vec::new();
        for (position, judgement) in game.positions()?.iter().zip(judgements.into_iter().rev()) {
            let seat = position.seat();
            let turn = moves.last().map_or(1, |last| last.turn + usize::from(last.seat != seat));
            moves.push(Played { turn, seat, judgement });
        }
        let sides = game.start.picture().stage().sides.iter().map(|side| side.name).collect();
        Ok(Self { game, sides, moves })
    }

    /// How many of each fault a seat made, and its mean loss.
    pub fn summary(&self, seat: usize) -> ([usize; 3], f64) {
        let (mut faults, mut loss, mut count) = ([0; 3], 0.0, 0_u32);
        for Played { judgement, .. } in self.moves.iter().filter(|played| played.seat == seat) {
            judgement.fault.into_iter().for_each(|fault| faults[fault as usize] += 1);
            (loss, count) = (loss + judgement.loss, count + 1);
        }
        (faults, loss / f64::from(count.max(1)))
    }

    fn json(&self, engine: &str, source: &Source) -> Value {
        let player = |seat: usize| {
            let ([inaccuracies, mistakes, blunders], loss) = self.summary(seat);
            let name = self.game.record.players.get(seat).map_or("", |player| &player.name);
            json!({"name": name, "side": self.sides[seat], "inaccuracies": inaccuracies, "mistakes": mistakes,
                   "blunders": blunders, "mean_loss": rounded(loss)})
        };
        let entry = |(played, word): (&Played, &String)| {
            let Judgement { best, before, after, loss, points, fault, reason, .. } = &played.judgement;
            json!({"turn": played.turn, "seat": played.seat + 1, "move": word, "best": best, "before": before,
                   "after": after, "expected": rounded(after.expected(self.sides.len())), "loss": loss,
                   "points": points, "fault": fault, "reason": reason})
        };
        json!({
            "version": JSON_VERSION, "source": source, "spec": self.game.record.spec, "fen": self.game.fen, "engine": engine,
            "players": (0..self.sides.len()).map(player).collect::<Vec<_>>(),
            "moves": self.moves.iter().zip(&self.game.moves).map(entry).collect::<Vec<_>>(),
            "ending": self.game.record.ending,
        })
    }
}
