//! A game spec together with the files that it names.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::Result;

use super::GameRecord;
use crate::game::records::RecordFormats;
use crate::game::{InputError, Spec, quoted, text};
use crate::{Definition, Position, Registry, Variant};

/// Everything that fixes a game's rules and start, on any machine.
#[derive(Clone)]
pub(crate) struct Ruleset {
    pub spec: Spec,
    pub files: BTreeMap<String, String>,
    pub variant: Variant,
    pub formats: RecordFormats,
    keys: &'static [&'static str],
}

impl Ruleset {
    /// Reads the files that the spec names from disk.
    #[cfg(feature = "tools")]
    pub fn open(registry: &Registry, spec: &str) -> Result<Self> {
        let spec: Spec = spec.parse()?;
        let files = RefCell::new(BTreeMap::new());
        let read = |path: &str| {
            let text = text::decode(&crate::process::system::host().read_file(path)?);
            files.borrow_mut().insert(path.to_owned(), text.clone());
            Ok(text.into_bytes())
        };
        let variant = registry.open_with(&spec, &read)?;
        let Definition { keys, records: formats, .. } = *registry.definition(&spec.name)?;
        Ok(Self { spec, files: files.into_inner(), variant, formats, keys })
    }

    /// Touches no file, since a record may come from anyone.
    pub fn of_record(registry: &Registry, record: &GameRecord) -> Result<Self> {
        Self::with_files(registry, record.spec.parse()?, record.files.clone())
    }

    pub fn with_files(registry: &Registry, spec: Spec, files: BTreeMap<String, String>) -> Result<Self> {
        let read = |path: &str| match files.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => Err(InputError(format!("the record lacks the text of {}", quoted(path)))),
        };
        let variant = registry.open_with(&spec, &read)?;
        let Definition { keys, records: formats, .. } = *registry.definition(&spec.name)?;
        Ok(Self { spec, files, variant, formats, keys })
    }

    /// The position of a FEN or else the start, and that FEN as the engine would write it.
    pub fn set_up(&self, fen: Option<&str>) -> Result<(Position, Option<String>), InputError> {
        let position = self.variant.position(fen, &[] as &[&str])?;
        let fen = fen.map(|_| position.fen());
        Ok((position, fen))
    }

    /// Whether the game has many start positions, chosen by the key `seed`.
    pub fn has_seeded_boards(&self) -> bool {
        self.has_key("seed")
    }

    /// Whether the game's specs may have this key.
    pub fn has_key(&self, key: &str) -> bool {
        self.keys.contains(&key)
    }

    /// Each key of the spec that names a file, with the file's text.
    pub fn files_by_key(&self) -> impl Iterator<Item = (&'static str, &String)> {
        self.keys.iter().filter_map(|&key| Some((key, self.files.get(self.spec.get(key)?)?)))
    }

    /// The spec for an engine, which may run in another folder.
    pub fn spec_with_full_paths(&self) -> String {
        let mut spec = self.spec.clone();
        for key in self.keys {
            if let Some(path) = self.spec.get(key).filter(|&value| self.files.contains_key(value))
                && let Ok(path) = std::path::absolute(path)
            {
                spec = spec.with(key, path.display());
            }
        }
        spec.to_string()
    }
}
