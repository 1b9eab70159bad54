//! `selfplay join`: shards into one file.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use ahash::AHashSet;
use anyhow::{Context, Result, bail};

use super::header_difference;
use crate::files::FileKind;
use crate::tools::training_games::{Reader, Writer};

/// Games take long to play, so not even a file of them is replaced.
const JOINED: FileKind = FileKind { name: "a file of games", start: None };

#[derive(clap::Args)]
pub(super) struct JoinArguments {
    /// Files from selfplay with the same game and players, in any order. A game that occurs twice is kept once
    #[arg(value_name = "FILE", required = true)]
    shards: Vec<PathBuf>,
    /// The file to write, which must not exist
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl JoinArguments {
    pub fn run(&self, output: &mut dyn Write) -> Result<ExitCode> {
        let header = Reader::open(&self.shards[0])?.header;
        let mut ordered = Vec::new();
        for path in &self.shards {
            let mut reader = Reader::open(path)?;
            if let Some(difference) = header_difference(&reader.header, &header)? {
                bail!("{} holds other games than {} ({difference})", path.display(), self.shards[0].display());
            }
            ordered.push((reader.next_game()?.map(|game| (game.seed, game.number)), path));
        }
        ordered.sort();

        let made = self.out.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.with_context(|| format!("cannot write {}", self.out.display()))?;
        // Half a file would pass for a whole one.
        let draft = JOINED.draft(&self.out)?;
        let (mut writer, mut seen) = (Writer::new(&self.out, draft.file.try_clone()?), AHashSet::default());
        writer.begin(&header)?;
        for (_, path) in &ordered {
            let mut reader = Reader::open(path)?;
            while let Some(game) = reader.next_game()? {
                if seen.insert((game.seed, game.number)) {
                    writer.append(&game)?;
                }
            }
        }
        draft.commit()?;
        writeln!(output, "{} games in {}", seen.len(), self.out.display())?;
        Ok(ExitCode::SUCCESS)
    }
}
