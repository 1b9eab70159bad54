//! Writing a file without risk to the one that it replaces.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// A kill or a full disk leaves the old file or the new one, never a part.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    // A link stays a link, and a pipe or a device is no file to be replaced.
    let written = match path.canonicalize() {
        Ok(target) if target.is_file() => by_renaming(&target, bytes),
        Err(_) if path.symlink_metadata().is_err() => by_renaming(path, bytes),
        _ => fs::write(path, bytes),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn by_renaming(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_file_name(format!(".{}.part", path.file_name().unwrap_or_default().display()));
    let write = || {
        let mut file = File::create(&draft)?;
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions.
            let _ = file.set_permissions(old.permissions());
        }
        file.write_all(bytes)?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}
