//! The `convert` command.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::{GameRecord, Rules, jsonl, read_text};
use crate::Registry;
use crate::game::quoted;
use crate::protocol::Command;
use crate::tools::warn;

const LARGEST_FILE_MEBIBYTES: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// The moves of each game, its opening included
    Moves,
    /// The position command that sets up each game's end
    Position,
    /// Records, a line a game
    Jsonl,
}

#[derive(clap::Args)]
pub(crate) struct ConvertArguments {
    /// A file of records, a match's folder, or - for standard input
    file: PathBuf,
    /// What to print, a line a game
    #[arg(long, value_name = "FORM")]
    to: Target,
    /// The game that the file must hold
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

impl ConvertArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let expected = self.game.as_ref().map(|spec| Rules::open(registry, spec)).transpose().context("--game")?;
        let path = if self.file.is_dir() { self.file.join(GameRecord::FILE_NAME) } else { self.file.clone() };
        let text = read_text(&path, LARGEST_FILE_MEBIBYTES)?;
        let mut output = BufWriter::new(output);
        let (mut games, mut from_fens) = (0, 0);
        for (line, json) in jsonl::split(&text) {
            let place = || format!("{}, line {line}", path.display());
            if games > 0 && json.as_ref().is_err_and(serde_json::Error::is_eof) {
                warn(format_args!("{}: the last record is cut short, and is left out", place()));
                break;
            }
            let record = json.context("this is no game record").and_then(GameRecord::from_json).with_context(place)?;
            let converted = self.convert(registry, &record, expected.as_ref()).with_context(place)?;
            output.write_all(converted.as_bytes())?;
            games += 1;
            from_fens += usize::from(record.opening.fen.is_some());
        }
        output.flush()?;
        ensure!(games > 0, "{} holds no game", path.display());
        if self.to == Target::Moves && from_fens > 0 {
            warn(format_args!("{from_fens} of {games} games start from a FEN, which only --to position shows"));
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Replays the game, so that only legal moves in the protocol's spelling come out.
    fn convert(&self, registry: &Registry, record: &GameRecord, expected: Option<&Rules>) -> Result<String> {
        let rules = Rules::of_record(registry, record)?;
        let (mut position, fen) = rules.set_up(record.opening.fen.as_deref())?;
        if let Some(expected) = expected {
            let is_same = expected.variant.start().game_name() == position.game_name();
            ensure!(is_same, "the game is {}, not {}", quoted(&record.spec), expected.spec);
        }
        // `startpos` would not say which of the boards is meant.
        let fen = fen.or_else(|| rules.has_seeded_boards().then(|| position.fen()));
        let moves = super::play_and_spell(&mut *position, &record.all_moves())?;
        Ok(match self.to {
            Target::Moves => moves.join(" ") + "\n",
            Target::Position => format!("{}\n", Command::Position { fen, moves }),
            Target::Jsonl => record.to_line(),
        })
    }
}
