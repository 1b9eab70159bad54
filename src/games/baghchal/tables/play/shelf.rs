//! Keeps the tables open from move to move, and tells the user once why there are none.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use super::super::error::{Damage, TableError};
use super::super::folder::Folder;
use super::super::format::Tables;
use crate::search::Event;

/// A file's length and date, if it exists. When they change it is opened anew, so a build takes effect at once.
type Stamp = Option<(u64, Option<SystemTime>)>;

struct Entry {
    path: PathBuf,
    stamp: Stamp,
    /// None once the user has heard what is wrong.
    tables: Option<Arc<Tables>>,
}

/// One for the process, since neither a new game nor a second engine should map the file again.
static SHELF: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

/// Runs `work` on the folder's tables. Tables in which it finds damage are not used again.
pub(super) fn with_tables<R>(
    folder: &Folder,
    listener: &dyn Fn(Event),
    work: impl FnOnce(&Tables) -> Result<R, Damage>,
) -> Option<R> {
    let result = take_down(folder).and_then(|tables| {
        let Some(tables) = tables else { return Ok(None) };
        work(&tables).map(Some).map_err(|damage| {
            let path = folder.file();
            SHELF.lock().iter_mut().filter(|entry| entry.path == path).for_each(|entry| entry.tables = None);
            TableError::Damaged { path, damage }
        })
    });
    result.unwrap_or_else(|error| {
        let text = format!("{error}. Searching without tables.");
        listener(if matches!(error, TableError::Missing(_)) { Event::Notice(&text) } else { Event::Fault(&text) });
        None
    })
}

fn take_down(folder: &Folder) -> Result<Option<Arc<Tables>>, TableError> {
    let path = folder.file();
    let stamp = std::fs::metadata(&path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
    let mut shelf = SHELF.lock();
    if let Some(entry) = shelf.iter().find(|entry| entry.path == path && entry.stamp == stamp) {
        return Ok(entry.tables.clone());
    }
    let opened = folder.open_standard().map(Arc::new);
    shelf.retain(|entry| entry.path != path);
    shelf.push(Entry { path, stamp, tables: opened.as_ref().ok().cloned() });
    opened.map(Some)
}
