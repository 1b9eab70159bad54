//! The tables on disk: finding, building and checking them.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use super::counts::Counts;
use super::error::{Damage, TableError};
use super::format::{MAGIC, Tables};
use super::generate::{Progress, generate};
use super::variant::Variant;
use super::verify;
use crate::files::{self, FileKind};
use crate::game::dispatch;

const NAME: &str = "baghchal.tables";
const TABLES: FileKind = FileKind { name: "a file of Plyforge's tables", start: Some(MAGIC) };
const MEGABYTE: u64 = 1_000_000;
/// The file's size in MB, with some to spare.
const ROOM: u64 = 320;

/// A folder that has the tables, or is to have them.
pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub fn file(&self) -> PathBuf {
        self.0.join(NAME)
    }

    pub(super) fn open(&self) -> Result<Tables, TableError> {
        let path = self.file();
        match fs::metadata(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Err(TableError::Missing(self.0.clone()));
            }
            // Opening a pipe would hang.
            Ok(metadata) if !metadata.is_file() => return Err(TableError::damaged(&path)(Damage::Foreign)),
            _ => {}
        }
        let file = File::open(&path).map_err(TableError::system("open", &path))?;
        // SAFETY: a mapped file must not change. Ours never does, since a build replaces it by renaming. Against other
        // programs, every read is checked, and the engine looks at the file's length and date before each move.
        let map = unsafe { Mmap::map(&file) }.map_err(TableError::system("map", &path))?;
        Tables::new(map).map_err(TableError::damaged(&path))
    }

    /// Refuses the tables of a smaller game.
    pub(super) fn open_standard(&self) -> Result<Tables, TableError> {
        let tables = Some(self.open()?).filter(|tables| tables.layout.variant == Variant::STANDARD);
        tables.ok_or_else(|| TableError::damaged(&self.file())(Damage::Miniature))
    }

    pub fn counts(&self) -> Result<Counts, TableError> {
        Ok(self.open()?.counts)
    }

    /// Checks every checksum, and that `samples` stored values follow from those of their moves. Returns the file's size.
    pub fn verify(&self, samples: u64, threads: usize, progress: Progress) -> Result<u64, TableError> {
        let tables = self.open()?;
        let checked = tables.check_all_sums().and_then(|()| verify::check_samples(&tables, samples, threads, progress));
        checked.map(|()| tables.size()).map_err(TableError::damaged(&self.file()))
    }

    /// Whether the whole game's tables are here, with every checksum right.
    pub fn is_complete(&self) -> bool {
        self.open().is_ok_and(|tables| tables.layout.variant == Variant::STANDARD && tables.check_all_sums().is_ok())
    }

    /// Solves the game, and returns the file's size.
    pub fn build(&self, threads: usize, progress: Progress) -> Result<u64, TableError> {
        self.build_variant(Variant::STANDARD, ROOM, threads, progress)
    }

    /// The file gets its name only when it is whole and on the disk.
    pub(super) fn build_variant(
        &self,
        variant: Variant,
        room: u64,
        threads: usize,
        progress: Progress,
    ) -> Result<u64, TableError> {
        fs::create_dir_all(&self.0).map_err(TableError::system("create the folder", &self.0))?;
        let _lock = files::lock(&self.0.join("baghchal.lock"))?.ok_or_else(|| TableError::Busy(self.0.clone()))?;
        let path = self.file();
        files::remove_drafts(&path);
        let draft = TABLES.draft(&path)?;
        check_room(&self.0, room)?;
        let file = draft.file.try_clone()?;
        dispatch!(|cpu| generate(cpu, variant, threads, file, progress)).map_err(TableError::system("write", &path))?;
        draft.commit()?;
        Ok(self.open()?.size())
    }
}

fn check_room(folder: &Path, needed: u64) -> Result<(), TableError> {
    let free =
        fs4::available_space(folder).map_err(TableError::system("measure the free space in", folder))? / MEGABYTE;
    if free < needed { Err(TableError::NoRoom { folder: folder.to_owned(), needed, free }) } else { Ok(()) }
}
