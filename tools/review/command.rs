//! The `analyze` command.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};

use super::{Budget, Engine, Judgement, Launch, Listener, review};
use crate::Registry;
use crate::tools::files;
use crate::tools::gui::{Report, picture};
use crate::tools::import::{Game, Reader};

const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub(crate) struct AnalyzeArguments {
    /// A file of games in any known format, a match's folder, or - for standard input
    file: PathBuf,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
    /// Seconds for each game, shared among its moves
    #[arg(long, value_name = "SECONDS", conflicts_with = "movetime", value_parser = read_seconds)]
    time: Option<Duration>,
    /// Review only this game of the file, counted from 1
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
    /// The game that the file must hold, and its settings where the file gives none
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// Print a line of JSON for each game instead of text
    #[arg(long)]
    json: bool,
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
    pub game: Game,
    pub sides: Vec<&'static str>,
    pub moves: Vec<Played>,
}

struct Patient;

impl Listener for Patient {}

impl AnalyzeArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let games = self.read_games(registry)?;
        let mut engine = Engine::new(Launch::read(self.engine.as_deref())?);
        if let Some(path) = &self.html {
            self.check_target(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let budget = self.time.map_or(Budget::Move(Duration::from_millis(self.movetime.into())), Budget::Game);
        let mut report = Report::default();
        for (index, game) in games.into_iter().enumerate() {
            let reviewed = Reviewed::new(&mut engine, game, budget)?;
            // After every game, so that an interrupted run leaves what it has done.
            let saved = self.html.as_ref().map_or(Ok(()), |path| {
                let judgements = reviewed.moves.iter().map(|played| &played.judgement);
                report.add(&reviewed.game, judgements, &reviewed.to_string())?;
                files::replace(path, report.html().as_bytes())
            });
            if self.json {
                writeln!(output, "{}", reviewed.json(&engine.name()?))?;
            } else {
                write!(output, "{}{reviewed}", if index > 0 { "\n" } else { "" })?;
            }
            // A full disk must not cost the printed review too.
            saved?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// All of them first, so that a fault in the file shows before the long work.
    fn read_games(&self, registry: &Registry) -> Result<Vec<Game>> {
        let (mut games, mut count) = (Vec::new(), 0);
        let read = Reader::new(registry, self.game.as_deref())?.each_game(&self.file, |game| {
            count += 1;
            games.extend(self.number.is_none_or(|number| number.get() == count).then_some(game));
            Ok(())
        });
        if self.number.is_none() || games.is_empty() {
            read?;
        }
        ensure!(!games.is_empty(), "--number is too large: the last game of {} is number {count}", self.file.display());
        Ok(games)
    }

    fn check_target(&self, path: &PathBuf) -> Result<()> {
        let is_input = path.canonicalize().is_ok_and(|path| self.file.canonicalize().is_ok_and(|file| file == path));
        ensure!(!is_input, "it is the file that holds the games");
        std::fs::File::options().create(true).append(true).open(path)?;
        Ok(())
    }
}

impl Reviewed {
    fn new(engine: &mut Engine, game: Game, budget: Budget) -> Result<Self> {
        let progress = ProgressBar::new(game.moves.len() as u64).with_finish(ProgressFinish::AndClear);
        let mut judgements = Vec::new();
        review(engine, &game, budget, &Patient, |_, judgement| {
            judgements.push(judgement);
            progress.inc(1);
        })?;
        let mut moves: Vec<Played> = Vec::new();
        for (position, judgement) in game.positions()?.iter().zip(judgements.into_iter().rev()) {
            let seat = position.seat();
            let turn = moves.last().map_or(1, |last| last.turn + usize::from(last.seat != seat));
            moves.push(Played { turn, seat, judgement });
        }
        let sides = picture(&*game.start).stage().sides.iter().map(|side| side.name).collect();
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

    fn json(&self, engine: &str) -> Value {
        let rounded = |share: f64| (share * 1000.0).round() / 1000.0;
        let player = |seat: usize| {
            let ([inaccuracies, mistakes, blunders], loss) = self.summary(seat);
            let name = self.game.record.players.get(seat).map_or("", |player| &player.name);
            json!({"name": name, "side": self.sides[seat], "inaccuracies": inaccuracies, "mistakes": mistakes,
                   "blunders": blunders, "mean_loss": rounded(loss)})
        };
        let entry = |(played, word): (&Played, &String)| {
            let Judgement { best, before, after, loss, fault } = &played.judgement;
            json!({"turn": played.turn, "seat": played.seat + 1, "move": word, "best": best, "before": before,
                   "after": after, "expected": rounded(after.expected()), "loss": loss, "fault": fault})
        };
        json!({
            "version": JSON_VERSION, "spec": self.game.record.spec, "fen": self.game.fen, "engine": engine,
            "players": (0..self.sides.len()).map(player).collect::<Vec<_>>(),
            "moves": self.moves.iter().zip(&self.game.moves).map(entry).collect::<Vec<_>>(),
            "ending": self.game.record.ending,
        })
    }
}
