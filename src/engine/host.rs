//! What the core needs from the world around it.

use std::sync::Arc;

use crate::game::{InputError, quoted, refuse};
use crate::search::Clock;

type FileReader = Box<dyn Fn(&str) -> std::io::Result<Vec<u8>> + Send + Sync>;

/// The largest weights file or board file that is read.
pub(crate) const MOST_FILE_BYTES: usize = 4 << 20;

pub(crate) struct Host {
    pub clock: Arc<dyn Clock>,
    pub files: Option<FileReader>,
    /// How many more bytes the machine can give, where that is known.
    pub free_memory: fn() -> Option<u64>,
    /// Where games look for their tables until told otherwise.
    pub table_path: Option<String>,
}

impl Host {
    /// A host with nothing but a clock.
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { clock, files: None, free_memory: || None, table_path: None }
    }

    /// Refuses a Hash that would not fit even after `released` MiB are given back. A system may grant more than it
    /// has, and then kill the process that uses it.
    pub fn check_memory(&self, mebibytes: usize, released: usize) -> Result<(), InputError> {
        if mebibytes <= released {
            return Ok(());
        }
        match (self.free_memory)().map(|bytes| (bytes >> 20) as usize + released) {
            Some(free) if mebibytes > free => refuse!("a Hash of {mebibytes} MiB cannot be had: {free} MiB are free"),
            _ => Ok(()),
        }
    }

    pub fn read_file(&self, path: &str) -> Result<Vec<u8>, InputError> {
        let Some(files) = &self.files else { refuse!("cannot read {}: this engine has no files", quoted(path)) };
        match files(path) {
            Ok(bytes) if bytes.len() > MOST_FILE_BYTES => refuse!("{} is larger than 4 MiB", quoted(path)),
            Ok(bytes) => Ok(bytes),
            Err(error) => refuse!("cannot read {}: {error}", quoted(path)),
        }
    }
}
