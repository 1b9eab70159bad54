//! Reads games as people have them, and tells the format by content. `docs/records.md` lists the formats.
//!
//! The [`scanner`] turns lines into [`items`], and asks each game for its own formats on the way. [`games`] tries the
//! rules on them. Whatever looks like a move, a move number, a result or a header is either used, or an error.

mod attempt;
#[cfg(feature = "tools")]
mod convert;
mod ending;
mod games;
mod heading;
mod items;
mod native;
mod numbering;
mod replay;
mod scanner;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

#[cfg(feature = "tools")]
pub(crate) use convert::ConvertArguments;
pub(crate) use native::write_native;
pub(crate) use replay::ReplayedGame;

use super::records::{GameRecord, Ruleset, jsonl, read_text};
use super::warn;
use crate::Registry;
use crate::game::{quoted, text};

const RECORDS_MEBIBYTES: u64 = 1024;
/// For every format but our own.
const TEXT_MEBIBYTES: u64 = 16;
/// Enough of a record to hold its first key.
const LONGEST_OPENING: usize = 256;
/// How much of a large file's start may be a title above our own records.
const HEAD_BYTES: u64 = 8192;

/// The end of a file that was still being written.
#[derive(Debug, thiserror::Error)]
#[error("line {0}: the last record is cut short, and is left out")]
struct CutShort(usize);

pub(crate) struct Reader<'a> {
    pub registry: &'a Registry,
    /// The game that the text must hold, and its settings where the text gives none.
    pub required: Option<Ruleset>,
    /// The game to take where the text leaves it open.
    pub likely: Option<Ruleset>,
}

impl<'a> Reader<'a> {
    /// For a command line, with the value of its `--game`.
    #[cfg(feature = "tools")]
    pub fn new(registry: &'a Registry, spec: Option<&str>) -> Result<Self> {
        let required = spec.map(|spec| Ruleset::open(registry, spec)).transpose().context("--game")?;
        Ok(Self { registry, required, likely: None })
    }

    /// The games of a text in their order, one at a time. A fault in one need not cost the others.
    pub fn games(&'a self, text: &'a str) -> Result<impl Iterator<Item = Result<ReplayedGame>> + 'a> {
        let start = start_of_records(text).unwrap_or(text.len());
        check_text(&text[..start], start as u64)?;
        let mut games = games::Games::new(&text[..start], self).chain(self.records(text, start)).peekable();
        let position = games.peek().is_none().then(|| self.bare_position(text)).flatten();
        Ok(games.chain(position.map(Ok)).map(|game| game.and_then(|game| self.check(game))))
    }

    /// A FEN that nothing but its own game can tell from a title.
    fn bare_position(&self, text: &str) -> Option<ReplayedGame> {
        let rules = self.required.as_ref().or(self.likely.as_ref()).filter(|_| !text.trim().is_empty())?;
        replay::Replay::new(rules, Some(text)).ok()?.finish(&[], &[]).ok()
    }

    /// Visits each game of a file, a match's folder or standard input, and stops at the first fault.
    pub fn each_game(&self, path: &Path, mut visit: impl FnMut(ReplayedGame) -> Result<()>) -> Result<()> {
        self.each_entry(path, |game| visit(game?))
    }

    /// The same, but a game that cannot be read is visited as its fault, which says where it is.
    pub fn each_entry(&self, path: &Path, mut visit: impl FnMut(Result<ReplayedGame>) -> Result<()>) -> Result<()> {
        let text = read_file(path)?;
        let (name, mut count) = (path.display(), 0);
        for game in self.games(&text).with_context(|| format!("cannot read {name}"))? {
            match game {
                Ok(game) => visit(Ok(game))?,
                Err(error) if count > 0 && error.is::<CutShort>() => warn(format_args!("{name}, {error}")),
                Err(error) if count > 0 => visit(Err(anyhow!("{name}, game {}, {error:#}", count + 1)))?,
                Err(error) => visit(Err(anyhow!("{name}, {error:#}")))?,
            }
            count += 1;
        }
        ensure!(count > 0, "{name} holds no game");
        Ok(())
    }

    fn records(&'a self, text: &'a str, start: usize) -> impl Iterator<Item = Result<ReplayedGame>> + 'a {
        let lines_above = text[..start].matches('\n').count();
        // Text that was copied from a chat or a page may end in a code fence.
        jsonl::split(text[start..].trim_end().trim_end_matches('`')).map(move |(line, json)| {
            let line = line + lines_above;
            ensure!(!json.as_ref().is_err_and(serde_json::Error::is_eof), CutShort(line));
            let record = json.context("this is no game record").and_then(GameRecord::from_json);
            record
                .and_then(|record| ReplayedGame::of_record(self.registry, record))
                .with_context(|| format!("line {line}"))
        })
    }

    fn check(&self, game: ReplayedGame) -> Result<ReplayedGame> {
        if let Some(required) = &self.required {
            let is_same = required.variant.start().game_name() == game.start.game_name();
            ensure!(is_same, "the game is {}, not {}", quoted(&game.record.spec), required.spec);
        }
        Ok(game)
    }
}

/// Where our own records begin, if the text holds them: at a line that opens a JSON object with a key.
fn start_of_records(text: &str) -> Option<usize> {
    let opens = |&start: &usize| {
        let rest = text[start..].trim_start_matches([' ', '\t', '\u{FEFF}']);
        let mut signs = rest.chars().take(LONGEST_OPENING).filter(|&sign| !sign.is_whitespace() && sign != '[');
        rest.starts_with(['{', '['])
            && signs.by_ref().take(2).eq(['{', '"'])
            && signs.skip_while(|&sign| sign != '"').nth(1).is_none_or(|sign| sign == ':')
    };
    std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1)).find(opens)
}

/// Refuses what cannot be games in any format but our records. `bytes` is the size of all of it.
fn check_text(text: &str, bytes: u64) -> Result<()> {
    ensure!(
        !text.starts_with("plyforge-games "),
        "it holds training games from 'selfplay', which only 'selfplay', 'tune' and 'train' read"
    );
    ensure!(
        bytes <= TEXT_MEBIBYTES << 20,
        "it is larger than {TEXT_MEBIBYTES} MiB, which only a match's records may be"
    );
    ensure!(!text.contains('\0'), "this is no text file; unpack it if it is an archive, or save it as UTF-8");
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
        File::open(&path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        let head = text::decode(&head);
        if start_of_records(&head).is_some() { Ok(()) } else { check_text(&head, size) }
    };
    check_size().with_context(|| format!("cannot read {}", path.display()))?;
    read_text(&path, RECORDS_MEBIBYTES)
}
