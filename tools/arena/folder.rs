//! A match's folder: what the match is, its records, and its log.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::{Map, Value};

use super::schedule::Tournament;
use crate::files::{self, FileKind};
use crate::game::text;
use crate::tools::difference::difference;
use crate::tools::process::Program;
use crate::tools::records::{GameRecord, read_text};
use crate::tools::shards::{Fingerprints, Inputs};
use crate::tools::warn;
use crate::tools::wire::Protocol;

const MANIFEST: &str = "match.json";
const LOG: &str = "traffic.log";
const GAME_FILES: &str = "games";
/// On Windows a lock keeps out readers too, so it is on a file that nobody reads.
const LOCK: &str = ".lock";
/// Only reading it whole tells a manifest from other JSON, and [`Folder::claim`] does that first.
const MANIFEST_KIND: FileKind = FileKind { name: "a match's description", start: Some(b"") };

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
    #[serde(skip_serializing_if = "Protocol::is_ugi")]
    pub protocol: Protocol,
    pub options: &'a BTreeMap<String, String>,
    pub limit: String,
}

impl Manifest<'_> {
    pub const VERSION: u32 = 1;
}

#[derive(Serialize)]
struct StoredManifest<'a> {
    #[serde(flatten)]
    manifest: &'a Manifest<'a>,
    /// The engines' programs and files.
    inputs: &'a Fingerprints,
}

pub(crate) struct Folder {
    path: PathBuf,
    records: File,
    _lock: File,
    game_files: bool,
}

impl Folder {
    /// Makes the folder if need be and locks it. Nothing in it is changed yet.
    pub fn open(path: &Path, game_files: bool) -> Result<Self> {
        let records = fs::create_dir_all(path)
            .and_then(|()| File::options().read(true).append(true).create(true).open(path.join(GameRecord::FILE_NAME)))
            .with_context(|| format!("cannot keep records in {}", path.display()))?;
        let lock =
            files::lock(&path.join(LOCK))?.with_context(|| format!("a match is running in {}", path.display()))?;
        Ok(Self { path: path.to_owned(), records, _lock: lock, game_files })
    }

    /// Takes the folder for this match. One without a finished game has nothing to lose, and any match may have it.
    pub fn claim(&self, manifest: &Manifest, inputs: &Inputs, resume: bool) -> Result<()> {
        let (folder, path, own) = (self.path.display(), self.path.join(MANIFEST), inputs.fingerprints()?);
        let stored = read_text(&path, 16).and_then(|text| Ok(serde_json::from_str::<Map<String, Value>>(&text)?));
        if self.records.metadata()?.len() == 0 {
            let is_ours = stored
                .is_ok_and(|stored| ["spec", "tournament", "engines"].iter().all(|&key| stored.contains_key(key)));
            ensure!(is_ours || !has_contents(&path), "{} is not from a match; choose another folder", path.display());
        } else {
            let mut stored =
                stored.with_context(|| format!("{folder} holds games, but no {MANIFEST} that can be read"))?;
            let fingerprints = stored.remove("inputs").map(serde_json::from_value::<Fingerprints>).transpose();
            let fingerprints = fingerprints.with_context(|| format!("{} is damaged", path.display()))?;
            if let Some(difference) = difference("", &stored.into(), &serde_json::to_value(manifest)?) {
                bail!("{folder} holds another match ({difference}); choose another folder");
            }
            if let Some(name) = fingerprints.as_ref().and_then(|stored| inputs.changed(stored, &own)) {
                bail!(
                    "{folder} holds another match: the job has changed since it began ({name} differs); \
                     put that back, or choose another folder"
                );
            }
            ensure!(
                resume,
                "{folder} already holds games of this match; add --resume to go on, or choose another folder"
            );
            // A folder of 0.1.0 has none, and gets today's.
            if fingerprints.is_some() {
                return Ok(());
            }
        }
        let text = serde_json::to_string_pretty(&StoredManifest { manifest, inputs: &own })? + "\n";
        Ok(MANIFEST_KIND.replace(&path, text.as_bytes()).map(drop)?)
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
        if !has_contents(&path) {
            fs::create_dir_all(&folder).with_context(|| format!("cannot write {}", folder.display()))?;
            // A resumed match would take a part for the whole.
            let written = fs::write(&path, record.to_line()).inspect_err(|_| drop(fs::remove_file(&path)));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        } else if is_new {
            warn(format_args!(
                "{} is kept as it was, and this game is only in {}",
                path.display(),
                GameRecord::FILE_NAME
            ));
        }
        Ok(())
    }

    pub fn log(&self) -> Result<File> {
        let path = self.path.join(LOG);
        let mut start = Vec::new();
        let log = File::options().read(true).append(true).create(true).open(&path);
        let log = log.with_context(|| format!("cannot write {}", path.display()))?;
        if has_contents(&path) {
            (&log).take(256).read_to_end(&mut start)?;
            // The first line is to the first engine at the roll call.
            let is_ours = String::from_utf8_lossy(&start).split(' ').nth(1) == Some("-/-");
            ensure!(is_ours, "{} is not from a match; choose another folder", path.display());
        }
        Ok(log)
    }
}

fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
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
