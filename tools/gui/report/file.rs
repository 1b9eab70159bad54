//! The file of `analyze --html`, which grows by a game at a time.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::{Report, START};
use crate::files::FileKind;
use crate::tools::import::ReplayedGame;
use crate::tools::records::{GameRecord, MoveRecord};
use crate::tools::review::{Judgement, Profiles};

const REVIEW: FileKind = FileKind { name: "a review from analyze", start: Some(START.as_bytes()) };

pub(crate) struct ReportFile {
    path: PathBuf,
    /// An earlier review stays until there is a game to replace it with.
    file: Option<File>,
    report: Report,
}

impl ReportFile {
    pub fn new(path: &Path) -> Result<Self> {
        REVIEW.check(path)?;
        Ok(Self { path: path.to_owned(), file: None, report: Report::default() })
    }

    /// `text` is the review for a reader without scripts.
    pub fn add<'a>(
        &mut self,
        game: &ReplayedGame,
        judgements: impl Iterator<Item = &'a Judgement>,
        text: &str,
    ) -> Result<()> {
        let reviewed = |((word, position), judgement): ((&String, crate::Position), &Judgement)| MoveRecord {
            word: word.clone(),
            seat: Some(position.seat() + 1),
            unknown: [("review".to_owned(), json!(judgement))].into_iter().collect(),
            ..MoveRecord::default()
        };
        let moves = game.moves.iter().zip(game.positions()?).zip(judgements).map(reviewed).collect();
        let GameRecord { spec, players, ending, .. } = game.record.clone();
        let part =
            self.report.part(game, &GameRecord { spec, players, moves, ending, ..GameRecord::default() }, text)?;
        self.append(&part)
    }

    pub fn finish(mut self, profiles: &Profiles) -> Result<()> {
        self.append(&Report::summary(profiles))
    }

    fn append(&mut self, part: &str) -> Result<()> {
        let Some(file) = &mut self.file else {
            self.file = Some(REVIEW.replace(&self.path, part.as_bytes())?);
            return Ok(());
        };
        let length = file.stream_position();
        let written = file.write_all(part.as_bytes()).inspect_err(|_| drop(length.and_then(|end| file.set_len(end))));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
