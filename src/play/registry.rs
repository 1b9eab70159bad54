//! The games that an engine can play.

use std::cell::Cell;

use super::error::attempt;
use super::{Definition, Error, RulesError, Variant, declaration, trial};
use crate::eval::network;
use crate::game::{InputError, ReadFile, Rules, Spec, key, quoted, refuse};

/// The games that an engine can play. The first is the one that it starts with.
#[derive(Clone)]
pub struct Registry {
    pub(crate) definitions: Vec<Definition>,
}

impl Registry {
    /// A game of your own, alone. [`Rules`] has an example.
    ///
    /// # Errors
    ///
    /// A mistake in the game's constants, or one that shows in a few random games with its default settings.
    pub fn of<R: Rules>() -> Result<Self, RulesError> {
        Self::defining(Definition::of::<R>())
    }

    /// As [`Self::of`], for a game with more than its rules.
    pub fn defining(definition: Definition) -> Result<Self, RulesError> {
        Self { definitions: Vec::new() }.define(definition)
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
    pub fn with<R: Rules>(self) -> Result<Self, RulesError> {
        self.define(Definition::of::<R>())
    }

    /// As [`Self::with`], for a game with more than its rules.
    pub fn define(mut self, definition: Definition) -> Result<Self, RulesError> {
        let is_taken = self.definition(definition.name).is_ok();
        self.definitions.push(definition);
        let check = || {
            if is_taken {
                refuse!("another game has that name");
            }
            declaration::check_names(&definition)?;
            let variant = self.open(definition.name)?;
            declaration::check(&variant.start())?;
            declaration::check_built_in_player(&definition, &variant.start())?;
            trial::run(&variant)
        };
        let checked = attempt(check).unwrap_or_else(|panic| Err(panic.into()));
        checked.map(|()| self).map_err(|cause| RulesError { game: definition.name, cause })
    }

    /// The games, in their order.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The game of this name.
    pub fn definition(&self, name: &str) -> Result<&Definition, Error> {
        self.definitions.iter().find(|definition| definition.name == name).ok_or_else(|| {
            let names: Vec<_> = self.definitions.iter().map(|definition| definition.name).collect();
            Error::UnknownGame(format!("unknown game {}; the games are {}", quoted(name), names.join(", ")))
        })
    }

    /// The game of a spec that names no file, such as `twistago:players=3`.
    pub fn open(&self, spec: &str) -> Result<Variant, Error> {
        let spec = spec.parse().map_err(|cause: InputError| Error::Spec(cause.0))?;
        self.open_with(&spec, &|path| refuse!("cannot read {}: there are no files here", quoted(path)))
    }

    /// The game of any spec. `read` gives the files that it names.
    pub fn open_with(&self, spec: &Spec, read: ReadFile) -> Result<Variant, Error> {
        let definition = self.definition(&spec.name)?;
        let settings = definition.keys.iter().filter_map(|&name| Some((name, spec.get(name)?)));
        let identity = Cell::new(settings.fold(key::of(&definition.name, 0), |salt, setting| key::of(&setting, salt)));
        let read = |path: &str| read(path).inspect(|bytes| identity.set(key::of(bytes, identity.get())));
        let setup = spec.check_keys(definition.keys).and_then(|()| (definition.open)(spec, &read));
        let setup = setup.map_err(|cause| Error::Spec(cause.0.lines().map(str::trim).collect::<Vec<_>>().join(" ")))?;
        Ok(Variant { setup, identity: identity.get() })
    }

    /// Every name that some game has an evaluation for.
    pub(super) fn evaluation_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for start in self.definitions.iter().flat_map(|game| self.open(game.name)).map(|variant| variant.start()) {
            names.extend(start.evaluations().iter().map(|evaluation| evaluation.name));
            names.extend(start.sight().map(|_| network::NAME));
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}
