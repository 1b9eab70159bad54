//! Writing files so that none is lost. A command replaces only a file of the kind that it writes, and a kill or a full
//! disk leaves the old file or the new one, never a part.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// How a command knows its own earlier output.
#[derive(Clone, Copy)]
pub struct FileKind {
    /// For messages, such as "a review".
    pub name: &'static str,
    /// What every such file starts with, from any release. With `None`, no file may be replaced.
    pub start: Option<&'static [u8]>,
}

/// A file that takes its name only when it is whole. If it is dropped before that, it leaves nothing behind.
pub struct DraftFile {
    /// What to write to.
    pub file: File,
    /// A pipe or a device needs none, and is written directly.
    draft: Option<TempPath>,
    path: PathBuf,
    kind: FileKind,
}

impl FileKind {
    /// Fails if [`Self::replace`] would, so that no long work is done in vain.
    pub fn check(self, path: &Path) -> io::Result<()> {
        // Opening a pipe would wait for its reader, and closing it would end the stream.
        if is_stream(path) { Ok(()) } else { self.draft(path).map(drop) }
    }

    /// Returns the new file, to which more may be added.
    pub fn replace(self, path: &Path, bytes: &[u8]) -> io::Result<File> {
        let mut draft = self.draft(path)?;
        draft.file.write_all(bytes).map_err(cannot_write(path))?;
        draft.commit()
    }

    /// Begins a file that is too large to hold in memory.
    pub fn draft(self, path: &Path) -> io::Result<DraftFile> {
        let open = || {
            if is_stream(path) {
                return Ok((File::options().write(true).open(path)?, None));
            }
            self.refuse_others(path)?;
            let (folder, prefix) = place_of_drafts(path);
            let made = tempfile::Builder::new()
                .prefix(&prefix)
                .suffix(".part")
                .make_in(folder, |draft| File::create_new(draft));
            let (file, draft) = made?.into_parts();
            if let Ok(old) = path.metadata() {
                // Some file systems have no permissions.
                let _ = file.set_permissions(old.permissions());
            }
            Ok((file, Some(draft)))
        };
        let (file, draft) = open().map_err(cannot_write(path))?;
        Ok(DraftFile { file, draft, path: path.to_owned(), kind: self })
    }

    /// An empty file has nothing to lose.
    fn refuse_others(self, path: &Path) -> io::Result<()> {
        let file = match File::options().read(true).write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            file => file?,
        };
        let mut head = Vec::new();
        file.take(self.start.map_or(1, <[u8]>::len) as u64).read_to_end(&mut head)?;
        if head.is_empty() || self.start == Some(&head) {
            return Ok(());
        }
        let other = self.start.map(|_| format!(" and is not {}", self.name)).unwrap_or_default();
        Err(io::Error::new(ErrorKind::AlreadyExists, format!("it exists{other}; move it, or choose another place")))
    }
}

impl DraftFile {
    /// Gives the file its name.
    pub fn commit(self) -> io::Result<File> {
        if let Some(draft) = self.draft {
            // Another file may have come while the draft was written.
            let ready = self.file.sync_data().and_then(|()| self.kind.refuse_others(&self.path));
            ready.and_then(|()| Ok(draft.persist(behind_links(&self.path))?)).map_err(cannot_write(&self.path))?;
        }
        Ok(self.file)
    }
}

/// Frees the room that killed runs have taken. The caller must hold a lock that keeps running ones away.
pub fn remove_drafts(path: &Path) {
    let (folder, prefix) = place_of_drafts(path);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Gives `None` if another process has the lock. It lasts as long as the file is open, and changes nothing in it.
pub fn lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).create(true).truncate(false).open(path).map_err(cannot_write(path))?;
    // Some network file systems have no locks, so other errors do not count.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// A link stays a link, also one whose file does not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// The folder that a file's drafts lie in, and how their names begin.
fn place_of_drafts(path: &Path) -> (PathBuf, String) {
    let target = Path::new(".").join(behind_links(path));
    let name: String = target.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
    (target.parent().unwrap_or(&target).to_owned(), format!(".{name}.plyforge-draft-"))
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}
