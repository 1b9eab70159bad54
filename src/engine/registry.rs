//! The games that an engine can play.

use std::sync::Arc;

use crate::game::{InputError, ReadFile, Spec, quoted, refuse};
use crate::games::{BUILT_IN, Definition, Variant};

/// The games that an engine can play. The first is the one that it starts with.
#[derive(Clone)]
pub struct Registry {
    definitions: Vec<Definition>,
}

impl Registry {
    /// The games that come with this crate.
    #[must_use]
    pub fn built_in() -> Self {
        Self { definitions: BUILT_IN.to_vec() }
    }

    pub(crate) fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub(crate) fn definition(&self, name: &str) -> Result<&Definition, InputError> {
        if let Some(definition) = self.definitions.iter().find(|definition| definition.name == name) {
            return Ok(definition);
        }
        let names: Vec<_> = self.definitions.iter().map(|definition| definition.name).collect();
        refuse!("unknown game {}; the games are {}", quoted(name), names.join(", "))
    }

    pub(crate) fn open(&self, spec: &Spec, read: ReadFile) -> Result<Arc<dyn Variant>, InputError> {
        let definition = self.definition(&spec.name)?;
        spec.check_keys(definition.keys)?;
        (definition.open)(spec, read)
    }
}
