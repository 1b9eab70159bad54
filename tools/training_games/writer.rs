//! Adds games to a file.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::coding::{Dictionary, checksum};
use super::{Header, MAGIC, PlayedGame, Reader, VERSION};
use crate::files;

pub(crate) struct Writer {
    path: PathBuf,
    file: File,
    /// On Windows a lock keeps out readers too, so it is on an empty file beside this one.
    _lock: Option<(TempPath, File)>,
    dictionary: Dictionary,
}

impl Writer {
    /// Makes the file if need be and locks it. Nothing in it is changed yet.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            File::options().write(true).create(true).truncate(false).open(path)
        };
        let file = open().with_context(|| format!("cannot write {}", path.display()))?;
        // A pipe or a device has no place beside it.
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return Ok(Self::new(path, file));
        };
        let beside = real.with_file_name(format!(".{}.plyforge-lock", real.file_name().unwrap_or_default().display()));
        let lock = files::lock(&beside)?.with_context(|| format!("another program is writing {}", path.display()))?;
        Ok(Self { _lock: Some((TempPath::try_from_path(beside)?, lock)), ..Self::new(path, file) })
    }

    /// `path` is for messages.
    pub fn new(path: &Path, file: File) -> Self {
        Self { path: path.to_owned(), file, _lock: None, dictionary: Dictionary::default() }
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.file.metadata()?.len() == 0)
    }

    /// Starts an empty file.
    pub fn begin(&mut self, header: &Header) -> Result<()> {
        self.write(format!("{MAGIC} {VERSION}\n{}\n", serde_json::to_string(header)?).as_bytes())
    }

    /// Goes on behind the last whole game, which `reader` has just read.
    pub fn follow(&mut self, reader: Reader) -> Result<()> {
        self.dictionary = reader.dictionary;
        let moved = self.file.set_len(reader.length).and_then(|()| self.file.seek(SeekFrom::End(0)));
        moved.map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// One write to the end of the file, so a kill can cut short this game at most.
    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        let bytes = self.dictionary.encode(game);
        let length = bytes.len() as u32;
        self.write(&[[length, !length, checksum(&bytes)].map(u32::to_le_bytes).as_flattened(), &bytes].concat())
    }

    /// What a full disk has let through is taken back. Half a header would make the file useless for good.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let mut file = &self.file;
        let written =
            file.metadata().and_then(|before| file.write_all(bytes).inspect_err(|_| drop(file.set_len(before.len()))));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
