//! Results that came before their turn. They are kept in a file too, so that a killed merge loses none.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::{Header, Line, read_lines, result_line};
use crate::files::FileKind;

/// The file is written anew when it holds this many more used results than waiting ones.
const SLACK: usize = 1000;
const BACKLOG: FileKind = FileKind { name: "a file of waiting results", start: Some(br#"{"plyforge-shard":"#) };

pub(super) struct Backlog<T> {
    header: Header,
    results: BTreeMap<u64, T>,
    path: Option<PathBuf>,
    /// Made for the first result, so that a job that never began leaves nothing to refuse another with.
    file: Option<File>,
    lines: usize,
}

impl<T: Serialize + DeserializeOwned> Backlog<T> {
    /// Takes up an earlier run's file. If that is another job's, a new job drops it, and a resumed one is refused.
    pub fn open(header: Header, path: Option<PathBuf>, resume: bool) -> Result<Self> {
        let mut backlog = Self { header, results: BTreeMap::new(), path: path.clone(), file: None, lines: 0 };
        if let Some(path) = path.filter(|path| path.exists()) {
            BACKLOG.check(&path)?;
            match backlog.read(&path) {
                Ok(()) => backlog.rewrite()?,
                Err(error) if resume => bail!("{error:#}; to go on all the same, delete that file"),
                Err(_) => backlog.discard()?,
            }
        }
        Ok(backlog)
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        read_lines(&name, BufReader::new(file), |line| {
            match line {
                Line::Header(stored) => {
                    if let Some(difference) = self.header.difference(&stored) {
                        bail!("the job has changed since it began ({difference})");
                    }
                }
                Line::Result(number, result) => drop(self.results.insert(number, result)),
                Line::Ask(_) => {}
            }
            Ok(())
        })
    }

    pub fn has(&self, number: u64) -> bool {
        self.results.contains_key(&number)
    }

    /// Of two results with one number, the first stands.
    pub fn add(&mut self, number: u64, result: T) -> Result<()> {
        if self.has(number) {
            return Ok(());
        }
        if self.file.is_none() || self.lines > 2 * self.results.len() + SLACK {
            self.rewrite()?;
        }
        if let (Some(file), Some(path)) = (&mut self.file, &self.path) {
            let written = file.write_all(result_line(number, &result).as_bytes());
            written.with_context(|| format!("cannot write {}", path.display()))?;
            self.lines += 1;
        }
        self.results.insert(number, result);
        Ok(())
    }

    pub fn forget_below(&mut self, number: u64) {
        self.results = self.results.split_off(&number);
    }

    /// All of these results, or none.
    pub fn take(&mut self, numbers: Range<u64>) -> Option<Vec<T>> {
        let is_whole = numbers.clone().all(|number| self.has(number));
        is_whole.then(|| numbers.filter_map(|number| self.results.remove(&number)).collect())
    }

    /// Leaves only the waiting results in the file.
    pub fn tidy(&mut self) -> Result<()> {
        if self.file.is_some() { self.rewrite() } else { Ok(()) }
    }

    pub fn discard(&mut self) -> Result<()> {
        self.file = None;
        self.results.clear();
        let Some(path) = self.path.as_ref().filter(|path| path.exists()) else { return Ok(()) };
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    }

    fn rewrite(&mut self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let lines = self.results.iter().map(|(&number, result)| result_line(number, result));
        // Some systems replace no file that is open.
        self.file = None;
        let text: String = std::iter::once(self.header.to_line()).chain(lines).collect();
        self.file = Some(BACKLOG.replace(path, text.as_bytes())?);
        self.lines = self.results.len();
        Ok(())
    }
}
