//! The games that an engine can play.

use std::sync::Arc;

use crate::eval::Evaluation;
use crate::game::{InputError, ReadFile, Spec, quoted, refuse};
use crate::games::{BUILT_IN, Definition, Variant};
use crate::outside::{self, Rules, RulesError};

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

    /// A game of your own, alone. [`Rules`] has an example.
    ///
    /// # Errors
    ///
    /// A mistake in the game's constants, or one that shows in a few random games with its default settings.
    pub fn of<R: Rules>() -> Result<Self, RulesError> {
        Self { definitions: Vec::new() }.with::<R>()
    }

    /// These games, and then one of your own.
    ///
    /// ```
    /// # use plyforge::{Registry, Rules, RulesError};
    /// # fn registry<Hex: Rules, Havannah: Rules>() -> Result<Registry, RulesError> {
    /// Registry::built_in().with::<Hex>()?.with::<Havannah>()
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::of`], or a name that is taken.
    pub fn with<R: Rules>(mut self) -> Result<Self, RulesError> {
        if self.definition(R::NAME).is_ok() {
            return Err(RulesError::new::<R>(InputError("another game has that name".to_owned())));
        }
        self.definitions.push(outside::definition::<R>()?);
        Ok(self)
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

    pub(crate) fn default_spec(&self) -> Spec {
        Spec::named(self.definitions[0].name)
    }

    pub(crate) fn open_default(&self, name: &str) -> Result<Arc<dyn Variant>, InputError> {
        self.open(&Spec::named(name), &|_| refuse!("default settings name no file"))
    }

    pub(crate) fn evaluations(&self, name: &str) -> Result<&'static [Evaluation], InputError> {
        Ok(self.open_default(name)?.start().evaluations())
    }

    /// Every name that some game has an evaluation for.
    pub(crate) fn evaluation_names(&self) -> Vec<&'static str> {
        let evaluations = self.definitions.iter().flat_map(|game| self.evaluations(game.name).unwrap_or_default());
        let mut names: Vec<_> = evaluations.map(|evaluation| evaluation.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(crate) fn open(&self, spec: &Spec, read: ReadFile) -> Result<Arc<dyn Variant>, InputError> {
        let definition = self.definition(&spec.name)?;
        spec.check_keys(definition.keys)?;
        (definition.open)(spec, read)
    }
}
