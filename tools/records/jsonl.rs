//! Records as JSON text, a line a game.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::Error;

use super::GameRecord;

impl GameRecord {
    /// One line, with its end.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a record's keys are all strings") + "\n"
    }

    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let record = serde_json::from_str::<Self>(text);
        // A later version's record need not parse, and its version is the better explanation.
        let version = match &record {
            Ok(record) => Some(record.version),
            Err(_) => serde_json::from_str::<Versioned>(text).ok().map(|versioned| versioned.version),
        };
        if let Some(version) = version {
            let known = Self::VERSION;
            ensure!(version <= known, "the record has format version {version}, and this release reads up to {known}");
        }
        record.context("this is no game record")
    }
}

/// The JSON of each record in a text, with the number of the line that it starts on. A record may span lines, as it
/// does after a pretty-printer. A damaged one costs only itself.
pub(crate) fn split(text: &str) -> impl Iterator<Item = (usize, serde_json::Result<&str>)> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        // Joined files have a byte-order mark at each seam, and JSON tools gather records into an array.
        let start =
            rest.trim_start_matches(|character: char| character.is_whitespace() || "\u{FEFF}[,]".contains(character));
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let mut values = serde_json::Deserializer::from_str(start).into_iter::<serde::de::IgnoredAny>();
        let json = values.next()?.map(|_| &start[..values.byte_offset()]);
        let length = json.as_ref().map_or_else(|error| damaged_length(start, error.line()), |json| json.len());
        let first_line = line;
        (line, rest) = (line + start[..length].matches('\n').count(), &start[length..]);
        // Only the last record can be one that is still being written.
        let is_within = |error: &serde_json::Error| error.is_eof() && !rest.is_empty();
        Some((
            first_line,
            json.map_err(|error| if is_within(&error) { Error::custom("it is cut short") } else { error }),
        ))
    })
}

/// Up to the next line that opens a record. The parser may have taken one such line for a value before it failed.
fn damaged_length(text: &str, faulty_line: usize) -> usize {
    let starts = text.match_indices('\n').map(|(end, _)| end + 1).zip(2..);
    let mut length = None;
    for (start, line) in starts.filter(|&(start, _)| text[start..].trim_start_matches('\u{FEFF}').starts_with('{')) {
        if line >= faulty_line {
            return length.unwrap_or(start);
        }
        length = Some(start);
    }
    length.unwrap_or(text.len())
}
