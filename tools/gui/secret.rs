//! The secret in the page's address, which keeps the machine's other users out.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use subtle::ConstantTimeEq;
use tempfile::{Builder, NamedTempFile, TempPath};

use crate::tools::warn;

const DIGITS: usize = 32;

pub(super) struct Secret(String);

impl Secret {
    /// The user's own, which is kept so that an open page outlasts the server.
    pub fn obtain() -> Result<Self> {
        let mut bytes = [0; DIGITS / 2];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot draw a secret: {error}"))?;
        let fresh = format!("{:0DIGITS$x}", u128::from_le_bytes(bytes));
        let kept = dirs::data_local_dir().context("there is no home folder").and_then(|data| {
            let folder = data.join("plyforge");
            keep(&folder, &fresh).with_context(|| format!("cannot keep a secret in {}", folder.display()))
        });
        Ok(Self(kept.unwrap_or_else(|error| {
            warn(format_args!("{error:#}; the address will change with each start"));
            fresh
        })))
    }

    pub fn is(&self, text: &str) -> bool {
        self.0.as_bytes().ct_eq(text.as_bytes()).into()
    }

    pub fn address(&self, port: u16) -> String {
        format!("http://127.0.0.1:{port}/?secret={}", self.0)
    }
}

/// The secret in the folder, or else the fresh one, now stored there. A temporary file is born private.
fn keep(folder: &Path, fresh: &str) -> io::Result<String> {
    let path = folder.join("gui-secret");
    if let Some(kept) = read(&path) {
        return Ok(kept);
    }
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    writeln!(file, "{fresh}")?;
    match file.persist_noclobber(&path) {
        Ok(_) => {}
        Err(taken) if taken.error.kind() != ErrorKind::AlreadyExists => return Err(taken.error),
        // Either another server has just stored its own, or the file is unfit.
        Err(taken) => match read(&path) {
            Some(kept) => return Ok(kept),
            None => drop(taken.file.persist(&path)?),
        },
    }
    Ok(fresh.to_owned())
}

/// Nothing if the file is damaged, or if others may have read it.
fn read(path: &Path) -> Option<String> {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).ok()?) & 0o077 != 0 {
        return None;
    }
    let text = fs::read_to_string(path).ok()?.trim().to_owned();
    (text.len() == DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(text)
}

/// A private page that leads on to the address. A browser is given this, since anyone can read its command line.
pub(super) fn signpost(address: &str) -> Result<TempPath> {
    // A browser from a snap sees neither the temporary folder nor hidden ones.
    let create = |folder| Builder::new().prefix("plyforge-").suffix(".html").tempfile_in(folder);
    let mut file =
        dirs::home_dir().and_then(|home| create(home).ok()).map_or_else(|| create(std::env::temp_dir()), Ok)?;
    write!(
        file,
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Plyforge</a>"#
    )?;
    Ok(file.into_temp_path())
}
