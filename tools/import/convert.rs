//! The `convert` command.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::native::export;
use super::{Reader, ReplayedGame};
use crate::Registry;
use crate::protocol::Command;
use crate::tools::warn;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// The moves of each game, its opening included
    Moves,
    /// The position command that sets up each game's end
    Position,
    /// Records, a line a game
    Jsonl,
    /// The notation of the game's own players, where it has one
    Native,
}

#[derive(clap::Args)]
pub(crate) struct ConvertArguments {
    /// A file of games in any known format, a match's folder, or - for standard input
    file: PathBuf,
    /// What to print, a line a game
    #[arg(long, value_name = "FORM")]
    to: Target,
    /// The game that the file must hold, and its settings where the file gives none
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

impl ConvertArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let mut output = BufWriter::new(output);
        let (mut games, mut from_fens) = (0, 0);
        Reader::new(registry, self.game.as_deref())?.each_game(&self.file, |game| {
            games += 1;
            from_fens += usize::from(game.fen.is_some());
            Ok(output.write_all(self.convert(game, games)?.as_bytes())?)
        })?;
        output.flush()?;
        if self.to == Target::Moves && from_fens > 0 {
            warn(format_args!("{from_fens} of {games} games start from a FEN, which --to moves does not show"));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn convert(&self, game: ReplayedGame, number: usize) -> Result<String> {
        Ok(match self.to {
            Target::Moves => game.moves.join(" ") + "\n",
            Target::Position => {
                // `startpos` would not say which of the boards is meant.
                let fen = game.fen.or_else(|| game.rules.has_seeded_boards().then(|| game.start.fen()));
                format!("{}\n", Command::Position { fen, moves: game.moves })
            }
            Target::Jsonl => game.record.to_line(),
            Target::Native => {
                let export = export(&game)?;
                export.dispute.inspect(|dispute| warn(format_args!("game {number}: {dispute}")));
                export.text
            }
        })
    }
}
