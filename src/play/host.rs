//! What the core needs from the world around it.

use std::sync::Arc;

use super::Error;
use crate::game::{InputError, quoted, refuse};
use crate::search::Clock;

type FileReader = Arc<dyn Fn(&str) -> std::io::Result<Vec<u8>> + Send + Sync>;

/// The largest player file or board file that is read.
pub const MOST_FILE_BYTES: usize = 4 << 20;

/// The time, files and memory of the place where the engine runs.
#[derive(Clone)]
pub struct Host {
    /// The only source of time.
    pub clock: Arc<dyn Clock>,
    /// Gives the bytes of a file that a user names, from anywhere.
    pub files: Option<FileReader>,
    /// How many more bytes the machine can give, where that is known.
    pub free_memory: fn() -> Option<u64>,
    /// Where games look for their tables until told otherwise.
    pub table_path: Option<String>,
}

impl Host {
    /// A host with nothing but a clock.
    pub fn new(clock: impl Clock + 'static) -> Self {
        Self { clock: Arc::new(clock), files: None, free_memory: || None, table_path: None }
    }

    /// Refuses a Hash that would not fit even after `released` MiB are given back. A system may grant more than it
    /// has, and then kill the process that uses it.
    pub fn check_memory(&self, mebibytes: usize, released: usize) -> Result<(), Error> {
        if mebibytes <= released {
            return Ok(());
        }
        match (self.free_memory)().map(|bytes| (bytes >> 20) as usize + released) {
            Some(free) if mebibytes > free => {
                Err(Error::Resources(format!("a Hash of {mebibytes} MiB cannot be had: {free} MiB are free")))
            }
            _ => Ok(()),
        }
    }

    /// The bytes of a file, up to [`MOST_FILE_BYTES`].
    pub fn read_file(&self, path: &str) -> Result<Vec<u8>, InputError> {
        let Some(files) = &self.files else { refuse!("cannot read {}: this engine has no files", quoted(path)) };
        match files(path) {
            Ok(bytes) if bytes.len() > MOST_FILE_BYTES => refuse!("{} is larger than 4 MiB", quoted(path)),
            Ok(bytes) => Ok(bytes),
            Err(error) => refuse!("cannot read {}: {error}", quoted(path)),
        }
    }
}
