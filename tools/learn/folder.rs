//! A run's folder: its players, its journal, its report and its games.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::report;
use super::trials::Trials;
use crate::eval::PlayerFile;
use crate::files::{self, FileKind};
use crate::tools::difference::difference;
use crate::tools::records::read_text;

const JOURNAL: &str = "learn.json";
const LATEST: &str = "latest.player";
const GAMES: &str = "games";
const VERSION: u32 = 1;
/// For an error in a file other than the journal and the best player.
pub(super) const SPARE: &str = "to go on without this file, move it away and resume";
const PLAYER: FileKind = FileKind { name: "a player", start: Some(b"plyforge-") };
const PAGE: FileKind = FileKind { name: "a report of learn", start: Some(report::START.as_bytes()) };
const NOTES: FileKind = FileKind { name: "a journal of learn", start: Some(b"{\"plyforge-learn\":") };

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    #[serde(rename = "plyforge-learn")]
    version: u32,
    /// A run is resumed only if this is unchanged.
    pub subject: Value,
    /// It began with a network that knew nothing.
    pub is_from_scratch: bool,
    /// It began with a network that had been trained.
    pub is_trained: bool,
    /// The kinds of tuples have been compared.
    pub has_chosen: bool,
    pub seconds: f64,
    /// How many rounds there were when the skill levels were last spaced.
    #[serde(default)]
    pub spaced_after: usize,
    /// That of the last round, which a run that is made longer does not get back.
    pub youth: f64,
    pub trials: Trials,
    pub rounds: Vec<Round>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Round {
    /// Since the run began.
    pub seconds: f64,
    pub nodes: u64,
    pub positions: usize,
    /// The network's sums.
    pub width: usize,
    /// On games that training has not seen.
    pub loss: f64,
    /// The candidate's, against the best player before it.
    pub score: f64,
    pub games: usize,
    pub promoted: bool,
    /// The gains of all promotions so far, added up.
    pub elo: f64,
}

impl Journal {
    pub fn new(subject: Value, is_from_scratch: bool, is_trained: bool) -> Self {
        let (trials, rounds) = (Trials::default(), Vec::new());
        Self {
            version: VERSION,
            subject,
            is_from_scratch,
            is_trained,
            has_chosen: is_trained,
            seconds: 0.0,
            spaced_after: 0,
            youth: 1.0,
            trials,
            rounds,
        }
    }
}

pub(super) struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    pub const BEST: &str = "best.player";
    pub const REPORT: &str = "report.html";

    /// With the journal of the run that it holds, if any.
    pub fn open(path: &Path, subject: &Value, resume: bool) -> Result<(Self, Option<Journal>)> {
        let place = path.display();
        fs::create_dir_all(path).with_context(|| format!("cannot write in {place}"))?;
        let lock = files::lock(&path.join(".lock"))?.with_context(|| format!("another run is at work in {place}"))?;
        let folder = Self { path: path.to_owned(), _lock: lock };
        let names = [JOURNAL, LATEST, Self::BEST, Self::REPORT, GAMES];
        for name in names {
            files::remove_drafts(&path.join(name));
        }
        if !path.join(JOURNAL).exists() {
            if let Some(name) = names.iter().find(|name| path.join(name).exists()) {
                bail!("{place} holds {name} but no {JOURNAL}; choose another folder");
            }
            return Ok((folder, None));
        }
        ensure!(resume, "{place} already holds a run; add --resume to go on, or choose another folder");
        let damage = || format!("{} is damaged", path.join(JOURNAL).display());
        let stored: Value = serde_json::from_str(&read_text(&path.join(JOURNAL), 64)?).with_context(damage)?;
        let version = &stored["plyforge-learn"];
        ensure!(*version == VERSION, "{place}/{JOURNAL} has format {version}, and this release reads {VERSION}");
        if let Some(difference) = difference("", &stored["subject"], subject) {
            bail!(
                "{place} holds a run for another game, or the rules have changed ({difference}); choose another folder"
            );
        }
        Ok((folder, Some(serde_json::from_value(stored).with_context(damage)?)))
    }

    /// The best player and the latest candidate, as far as they have been written.
    pub fn players(&self) -> [Option<PathBuf>; 2] {
        [Self::BEST, LATEST].map(|name| Some(self.path.join(name)).filter(|path| path.exists()))
    }

    pub fn save_best(&self, player: &PlayerFile) -> Result<()> {
        self.replace(PLAYER, Self::BEST, &player.to_bytes())
    }

    pub fn save_latest(&self, player: &PlayerFile) -> Result<()> {
        self.replace(PLAYER, LATEST, &player.to_bytes())
    }

    pub fn save_journal(&self, journal: &Journal, best: &PlayerFile) -> Result<()> {
        self.replace(NOTES, JOURNAL, &serde_json::to_vec(journal)?)?;
        self.replace(PAGE, Self::REPORT, report::page(journal, best)?.as_bytes())
    }

    /// The files of games, oldest first, and after them the name for the next.
    pub fn games(&self) -> Result<(Vec<PathBuf>, PathBuf)> {
        let folder = self.path.join(GAMES);
        let list = || fs::create_dir_all(&folder).and_then(|()| fs::read_dir(&folder)?.collect::<Result<Vec<_>, _>>());
        let entries = list().with_context(|| format!("cannot write in {}", folder.display()))?;
        let number = |entry: &fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".games")?.parse::<u32>().ok();
        let mut found: Vec<_> = entries.iter().filter_map(|entry| Some((number(entry)?, entry.path()))).collect();
        found.sort_unstable();
        let next = folder.join(format!("{:05}.games", found.last().map_or(0, |(number, _)| u64::from(*number) + 1)));
        Ok((found.into_iter().map(|(_, path)| path).collect(), next))
    }

    fn replace(&self, kind: FileKind, name: &str, bytes: &[u8]) -> Result<()> {
        Ok(kind.replace(&self.path.join(name), bytes).map(drop)?)
    }
}
