//! Game specs: `NAME[:key=value,...]`.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{InputError, choose, quoted, refuse, text};

/// Gives the bytes of a file that a user names. The core has no file access of its own, and a caller that must
/// keep or replay a board file does so here.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, InputError>;

/// A game's name and settings. Names and keys are held in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The game's name.
    pub name: String,
    settings: Vec<(String, String)>,
}

impl Spec {
    const MOST_BYTES: usize = 8192;

    /// A game with its default settings.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), settings: Vec::new() }
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The same spec with one key set.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.settings.retain(|(name, _)| name != key);
        self.settings.push((key.to_owned(), value.to_string()));
        self
    }

    pub(crate) fn check_keys(&self, known: &[&str]) -> Result<(), InputError> {
        match self.settings.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            None => Ok(()),
            Some((key, _)) if known.is_empty() => refuse!("{} takes no settings, such as {}", self.name, quoted(key)),
            Some((key, _)) => refuse!("{} has no setting {}; it has {}", self.name, quoted(key), known.join(", ")),
        }
    }

    /// The value of a key as a number within a range, or else the default.
    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>, default: T) -> Result<T, InputError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(value) = self.get(key) else { return Ok(default) };
        match value.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => refuse!("{key} must be from {} to {}, not {}", range.start(), range.end(), quoted(value)),
        }
    }

    /// The choice that a key's value names, or else the default.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)], default: T) -> Result<T, InputError> {
        self.get(key).map_or(Ok(default), |value| choose(key, value, choices))
    }

    /// The decoded text of the file that a key names.
    pub fn file(&self, key: &str, read: ReadFile) -> Result<Option<String>, InputError> {
        self.get(key).map(|path| read(path).map(|bytes| text::decode(&bytes))).transpose()
    }
}

impl FromStr for Spec {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if text.len() > Self::MOST_BYTES {
            refuse!("a game spec may be at most {} bytes long", Self::MOST_BYTES);
        }
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let mut settings: Vec<(String, String)> = Vec::new();
        for piece in rest.split(',').filter(|piece| !piece.trim().is_empty()) {
            match (piece.split_once('='), settings.last_mut()) {
                (Some((key, value)), _) => {
                    let key = key.trim().to_ascii_lowercase();
                    if settings.iter().any(|(earlier, _)| *earlier == key) {
                        refuse!("the setting {} is given twice", quoted(&key));
                    }
                    settings.push((key, value.trim().to_owned()));
                }
                // A file's name may hold commas.
                (None, Some((_, value))) => *value = format!("{value},{}", piece.trim_end()),
                (None, None) => refuse!("a setting is written key=value, not {}", quoted(piece)),
            }
        }
        Ok(Self { name: name.trim().to_ascii_lowercase(), settings })
    }
}

impl Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)?;
        for (index, (key, value)) in self.settings.iter().enumerate() {
            write!(formatter, "{}{key}={value}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}
