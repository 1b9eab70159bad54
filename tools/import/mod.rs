//! Reads games as people have them, and tells the format by content. `docs/records.md` lists the formats.

mod boardspace;
mod convert;
mod lists;
mod native;
mod obx;
mod replay;
mod sgf;
mod sheets;
mod tokens;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

pub(crate) use convert::ConvertArguments;
pub(crate) use native::write_native;
pub(crate) use replay::Game;

use super::records::{GameRecord, Ruleset, jsonl, read_text};
use super::warn;
use crate::Registry;
use crate::game::{quoted, text};

const RECORDS_MEBIBYTES: u64 = 1024;
/// For every format but our own.
const TEXT_MEBIBYTES: u64 = 16;
/// How much of a file's start may be a title above our own records.
const HEAD_BYTES: usize = 4096;

/// The end of a file that was still being written.
#[derive(Debug, thiserror::Error)]
#[error("line {0}: the last record is cut short, and is left out")]
struct CutShort(usize);

/// The games of a text in their order. A fault in one need not cost the others.
type Games<'a> = Box<dyn Iterator<Item = Result<Game>> + 'a>;

pub(crate) struct Reader<'a> {
    pub registry: &'a Registry,
    /// The game that the text must hold, and its settings where the text gives none.
    pub required: Option<Ruleset>,
    /// The game to take where the text leaves it open.
    pub likely: Option<Ruleset>,
}

impl<'a> Reader<'a> {
    /// For a command line, with the value of its `--game`.
    pub fn new(registry: &'a Registry, spec: Option<&str>) -> Result<Self> {
        let required = spec.map(|spec| Ruleset::open(registry, spec)).transpose().context("--game")?;
        Ok(Self { registry, required, likely: None })
    }

    pub fn games(&'a self, text: &'a str) -> Result<Games<'a>> {
        let games = if let Some(start) = start_of_records(text) {
            self.records(text, start)
        } else {
            check_text_size(text.len() as u64)?;
            ensure!(!text.contains('\0'), "this is no text file; unpack it first if it is an archive");
            if sgf::is_sgf(text) {
                Box::new(sgf::games(text).map(|nodes| boardspace::read(&nodes?, self.registry)))
            } else {
                lists::games(text, self)
            }
        };
        Ok(Box::new(games.map(|game| game.and_then(|game| self.check(game)))))
    }

    /// Visits each game of a file, a match's folder or standard input, and stops at the first fault.
    pub fn each_game(&self, path: &Path, mut visit: impl FnMut(Game) -> Result<()>) -> Result<()> {
        let text = read_file(path)?;
        let (name, mut count) = (path.display(), 0);
        for game in self.games(&text).with_context(|| format!("cannot read {name}"))? {
            match game {
                Ok(game) => visit(game)?,
                Err(error) if count > 0 && error.is::<CutShort>() => warn(format_args!("{name}, {error}")),
                Err(error) if count > 0 => return Err(anyhow!("{name}, game {}, {error:#}", count + 1)),
                Err(error) => return Err(anyhow!("{name}, {error:#}")),
            }
            count += 1;
        }
        ensure!(count > 0, "{name} holds no game");
        Ok(())
    }

    fn records(&'a self, text: &'a str, start: usize) -> Games<'a> {
        let lines_above = text[..start].matches('\n').count();
        // Text that was copied from a chat or a page may end in a code fence.
        Box::new(jsonl::split(text[start..].trim_end().trim_end_matches('`')).map(move |(line, json)| {
            let line = line + lines_above;
            ensure!(!json.as_ref().is_err_and(serde_json::Error::is_eof), CutShort(line));
            let record = json.context("this is no game record").and_then(GameRecord::from_json);
            record.and_then(|record| Game::of_record(self.registry, record)).with_context(|| format!("line {line}"))
        }))
    }

    fn check(&self, game: Game) -> Result<Game> {
        if let Some(required) = &self.required {
            let is_same = required.variant.start().game_name() == game.start.game_name();
            ensure!(is_same, "the game is {}, not {}", quoted(&game.record.spec), required.spec);
        }
        Ok(game)
    }
}

/// Where our own records begin, if the text holds them: at a line that opens a JSON object with a key.
fn start_of_records(text: &str) -> Option<usize> {
    let is_filler = |character: char| character.is_whitespace() || character == '[';
    let opens = |start: &usize| {
        let mut characters = text[*start..].chars().take(HEAD_BYTES).filter(|&character| !is_filler(character));
        characters.next() == Some('{') && characters.next() == Some('"')
    };
    let starts = text.bytes().take(HEAD_BYTES).zip(1..).filter(|&(byte, _)| byte == b'\n').map(|(_, next)| next);
    std::iter::once(0).chain(starts).find(opens)
}

fn check_text_size(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= TEXT_MEBIBYTES << 20,
        "it is larger than {TEXT_MEBIBYTES} MiB, which only a match's records may be"
    );
    Ok(())
}

/// The text of a file, of a match's folder, or of standard input. A file that is too large is refused unread.
pub(crate) fn read_file(path: &Path) -> Result<String> {
    let path = if path.is_dir() { path.join(GameRecord::FILE_NAME) } else { path.to_owned() };
    let check_size = || {
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        if size <= TEXT_MEBIBYTES << 20 {
            return Ok(());
        }
        let mut head = Vec::new();
        File::open(&path)?.take(2 * HEAD_BYTES as u64).read_to_end(&mut head)?;
        if start_of_records(&text::decode(&head)).is_some() { Ok(()) } else { check_text_size(size) }
    };
    check_size().with_context(|| format!("cannot read {}", path.display()))?;
    read_text(&path, RECORDS_MEBIBYTES)
}
