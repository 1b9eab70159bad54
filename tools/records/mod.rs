//! Games as they are stored. `docs/formats.md` describes the format.

mod format;
pub(super) mod jsonl;
mod ruleset;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub(crate) use format::{Ending, GameRecord, MoveRecord, Opening, Participant, RecordedScore};
pub(crate) use ruleset::Ruleset;

use crate::Position;
use crate::game::{InputError, quoted, text};

/// The decoded text of a user's file, which may also be a pipe, or `-` for standard input.
pub(crate) fn read_text(path: &Path, most_mebibytes: u64) -> Result<String> {
    let limit = most_mebibytes << 20;
    let read = || {
        let mut bytes = Vec::new();
        let too_large = || format!("it is larger than {most_mebibytes} MiB");
        if path == Path::new("-") {
            std::io::stdin().take(limit + 1).read_to_end(&mut bytes)?;
        } else {
            let file = File::open(path)?;
            ensure!(file.metadata()?.len() <= limit, too_large());
            file.take(limit + 1).read_to_end(&mut bytes)?;
        }
        ensure!(bytes.len() as u64 <= limit, too_large());
        Ok(text::decode(&bytes))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Plays moves as anyone may have written them, and returns them in the protocol's spelling.
pub(crate) fn play_and_spell(position: &mut Position, words: &[impl AsRef<str>]) -> Result<Vec<String>, InputError> {
    let mut spelled = Vec::with_capacity(words.len());
    for (number, word) in (1..).zip(words.iter().map(AsRef::as_ref)) {
        let moves =
            position.read_word(word).map_err(|error| error.within(format!("move {number}, {}", quoted(word))))?;
        for action in moves {
            spelled.push(position.write_move(action));
            position.play_unchecked(action);
        }
    }
    Ok(spelled)
}
