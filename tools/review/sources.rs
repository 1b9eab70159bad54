//! The games that `analyze` is given, from any number of files and folders.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Seek, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use walkdir::WalkDir;

use crate::Registry;
use crate::tools::import::{Reader, ReplayedGame};
use crate::tools::records::GameRecord;
use crate::tools::warn;

/// More games than fit in this wait for their turn on the disk.
const WAITING_BYTES: usize = 1 << 20;

/// Where a game was found.
#[derive(Serialize)]
pub(super) struct Source {
    pub file: String,
    /// Within the file, from 1.
    pub number: usize,
}

/// All games are read before any is reviewed, so that faults show before the long work.
pub(super) struct Sources {
    pub list: Vec<Source>,
    /// How many games and files cannot be read.
    pub faults: usize,
    records: tempfile::SpooledTempFile,
}

impl Sources {
    /// `own` is a file that the command writes. With `only`, one game of each file is wanted.
    pub fn read(reader: &Reader, paths: &[PathBuf], own: Option<&Path>, only: Option<NonZeroUsize>) -> Result<Self> {
        let (mut list, mut faults, mut records) = (Vec::new(), Vec::new(), tempfile::spooled_tempfile(WAITING_BYTES));
        let mut seen: HashSet<_> = own.into_iter().flat_map(Path::canonicalize).collect();
        for path in paths {
            let files = files_in(path);
            if files.is_empty() {
                faults.push(anyhow!("{} holds no file", path.display()));
            }
            for file in files {
                let file = match file {
                    Ok(file) if file.canonicalize().is_ok_and(|whole| !seen.insert(whole)) => continue,
                    Ok(file) => file,
                    Err(fault) => {
                        faults.push(fault.into());
                        continue;
                    }
                };
                let (mut count, mut written) = (0, Ok(()));
                let read = reader.each_entry(&file, |game| {
                    count += 1;
                    match game {
                        _ if only.is_some_and(|only| only.get() != count) || written.is_err() => {}
                        Ok(game) => {
                            written = records.write_all(game.record.to_line().as_bytes());
                            list.push(Source { file: file.display().to_string(), number: count });
                        }
                        Err(fault) => faults.push(fault),
                    }
                    Ok(())
                });
                written.context("cannot write a temporary file")?;
                let lack = || anyhow!("--number is too large: the last game of {} is number {count}", file.display());
                faults.extend(read.err().or_else(|| only.filter(|only| only.get() > count).map(|_| lack())));
            }
        }
        let last = list.is_empty().then(|| faults.pop());
        for fault in &faults {
            warn(format_args!("{fault:#}"));
        }
        match last {
            Some(Some(fault)) => Err(fault),
            Some(None) => bail!("there is no game to review"),
            None => Ok(Self { list, faults: faults.len(), records }),
        }
    }

    /// Each game with its source.
    pub fn each(
        &mut self,
        registry: &Registry,
        mut visit: impl FnMut(&Source, ReplayedGame) -> Result<()>,
    ) -> Result<()> {
        self.records.rewind()?;
        for (source, line) in self.list.iter().zip(BufReader::new(&mut self.records).lines()) {
            visit(source, ReplayedGame::of_record(registry, GameRecord::from_json(&line?)?)?)?;
        }
        Ok(())
    }
}

/// The path itself, or all that lies in its folder and is not hidden, with game2 before game10. A match's folder counts
/// as one file, since the rest of it repeats the records.
fn files_in(path: &Path) -> Vec<walkdir::Result<PathBuf>> {
    let is_match = |folder: &Path| folder.join(GameRecord::FILE_NAME).exists() && folder.join("match.json").exists();
    if !path.is_dir() || is_match(path) {
        return vec![Ok(path.to_owned())];
    }
    let walk = WalkDir::new(path)
        .follow_links(true)
        .sort_by(|one, other| alphanumeric_sort::compare_os_str(one.file_name(), other.file_name()));
    let wanted = walk.into_iter().filter_entry(|entry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.path().parent().is_some_and(is_match))
    });
    let holds_games = |entry: &walkdir::DirEntry| entry.file_type().is_file() || is_match(entry.path());
    wanted.filter(|entry| entry.as_ref().map_or(true, holds_games)).map(|entry| Ok(entry?.into_path())).collect()
}
