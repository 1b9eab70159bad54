//! A match's folder: what the match is, its records, and its log.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::Value;

use super::schedule::Tournament;
use crate::game::text;
use crate::tools::difference::difference;
use crate::tools::process::Program;
use crate::tools::records::{GameRecord, read_text};
use crate::tools::warn;

const MANIFEST: &str = "match.json";
const LOG: &str = "traffic.log";
const GAME_FILES: &str = "games";

/// All that decides which games a match plays. A match is resumed only if this is unchanged.
#[derive(Serialize)]
pub(crate) struct Manifest<'a> {
    pub version: u32,
    pub spec: String,
    pub files: &'a BTreeMap<String, String>,
    pub seed: u64,
    pub tournament: Tournament,
    pub openings: String,
    pub engines: Vec<ManifestEngine<'a>>,
}

#[derive(Serialize)]
pub(crate) struct ManifestEngine<'a> {
    pub name: &'a str,
    #[serde(flatten)]
    pub program: &'a Program,
    pub options: &'a BTreeMap<String, String>,
    pub limit: String,
}

impl Manifest<'_> {
    pub const VERSION: u32 = 1;
}

pub(crate) struct Folder {
    path: PathBuf,
    /// Locked for as long as the match runs.
    records: File,
    game_files: bool,
}

impl Folder {
    /// Makes the folder if need be and locks it. Nothing in it is changed yet.
    pub fn open(path: &Path, game_files: bool) -> Result<Self> {
        let records = fs::create_dir_all(path)
            .and_then(|()| File::options().read(true).append(true).create(true).open(path.join(GameRecord::FILE_NAME)))
            .with_context(|| format!("cannot keep records in {}", path.display()))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = records.try_lock() {
            bail!("a match is running in {}", path.display());
        }
        Ok(Self { path: path.to_owned(), records, game_files })
    }

    /// Takes the folder for this match. One without a finished game has nothing to lose, and any match may have it.
    pub fn claim(&self, manifest: &Manifest, resume: bool) -> Result<()> {
        let (folder, path) = (self.path.display(), self.path.join(MANIFEST));
        if self.records.metadata()?.len() == 0 {
            let text = serde_json::to_string_pretty(manifest)? + "\n";
            return fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()));
        }
        let stored = read_text(&path, 16).and_then(|text| Ok(serde_json::from_str(&text)?));
        let stored: Value =
            stored.with_context(|| format!("{folder} holds games, but no {MANIFEST} that can be read"))?;
        if let Some(difference) = difference("", &stored, &serde_json::to_value(manifest)?) {
            bail!("{folder} holds another match ({difference}); choose another folder");
        }
        ensure!(resume, "{folder} already holds games of this match; add --resume to go on, or choose another folder");
        Ok(())
    }

    /// Hands over each finished game, and drops a last line that a kill cut short.
    pub fn read_games(&self, mut visit: impl FnMut(&GameRecord) -> Result<()>) -> Result<()> {
        let path = self.path.join(GameRecord::FILE_NAME);
        let (mut reader, mut line, mut length) = (BufReader::new(&self.records), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            let place = || format!("{}, line {number}", path.display());
            let (json, is_whole) = (text::decode(&line), line.ends_with(b"\n"));
            if !is_whole && is_cut_short(&line) {
                warn(format_args!("{}: the record is cut short, so its game is played again", place()));
                // Not every platform lets a file that is open for appending be shortened.
                return Ok(File::options().write(true).open(&path)?.set_len(length)?);
            }
            if !json.trim().is_empty() {
                let record = GameRecord::from_json(&json).with_context(place)?;
                visit(&record).with_context(place)?;
                self.write_game_file(&record, false)?;
            }
            if !is_whole {
                return Ok((&self.records).write_all(b"\n")?);
            }
            length += line.len() as u64;
        }
        Ok(())
    }

    /// One write to the end of the file, so a kill can cut short this game's line at most.
    pub fn append(&self, record: &GameRecord) -> Result<()> {
        let written = (&self.records).write_all(record.to_line().as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.join(GameRecord::FILE_NAME).display()))?;
        self.write_game_file(record, true)
    }

    fn write_game_file(&self, record: &GameRecord, is_new: bool) -> Result<()> {
        if !self.game_files {
            return Ok(());
        }
        let folder = self.path.join(GAME_FILES);
        let path = folder.join(game_file_name(record));
        if !is_new && fs::metadata(&path).is_ok_and(|file| file.len() > 0) {
            return Ok(());
        }
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, record.to_line()));
        // A resumed match would take a part for the whole.
        let written = written.inspect_err(|_| drop(fs::remove_file(&path)));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn log(&self) -> Result<File> {
        let path = self.path.join(LOG);
        File::options()
            .append(true)
            .create(true)
            .open(&path)
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Whether these bytes are the start of a record and no more. A power cut may leave zeros after it.
fn is_cut_short(line: &[u8]) -> bool {
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    serde_json::from_slice::<serde::de::IgnoredAny>(written).is_err_and(|error| error.is_eof())
}

fn game_file_name(record: &GameRecord) -> String {
    let name = |seat: Option<usize>| {
        let name = &record.players.get(seat?.checked_sub(1)?)?.name;
        let safe = |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
        Some(name.chars().take(40).map(safe).collect::<String>())
    };
    let ending = record.ending.as_ref();
    let result = match ending.map(|ending| (name(ending.winner), name(ending.offender))) {
        Some((Some(winner), _)) => format!("{winner}-wins"),
        Some((None, Some(offender))) => format!("{offender}-forfeits"),
        _ => "draw".to_owned(),
    };
    format!("{:05}-{result}.jsonl", record.game.unwrap_or_default())
}
