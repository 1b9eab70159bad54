//! Records as JSON text, a line a game.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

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
/// does after a pretty-printer.
pub(crate) fn split(text: &str) -> impl Iterator<Item = (usize, serde_json::Result<&str>)> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        // Joined files have a byte-order mark at each seam, and JSON tools gather records into an array.
        let start =
            rest.trim_start_matches(|character: char| character.is_whitespace() || "\u{FEFF}[,]".contains(character));
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let mut values = serde_json::Deserializer::from_str(start).into_iter::<serde::de::IgnoredAny>();
        let json = values.next()?.map(|_| &start[..values.byte_offset()]);
        let first_line = line;
        line += json.as_ref().map_or(0, |json| json.matches('\n').count());
        rest = json.as_ref().map_or("", |json| &start[json.len()..]);
        Some((first_line, json))
    })
}
