//! Games from other crates: the one trait that they implement, and its adapter to the traits that searches use.

mod adapter;
mod declaration;
mod key;
mod rules;
mod trial;

use std::fmt;
use std::sync::Arc;

pub use rules::{Outcome, Rules, Term};

use crate::game::records::RecordFormats;
use crate::game::{InputError, ReadFile, Spec, quoted};
use crate::games::{Definition, Fixed, Variant};
use adapter::Adapter;

/// Why a game cannot be registered: a mistake in its [`Rules`], or a name that is taken.
#[derive(Clone, thiserror::Error)]
#[error("cannot register the game {}: {cause}", quoted(game))]
pub struct RulesError {
    game: &'static str,
    cause: InputError,
}

impl RulesError {
    pub(crate) fn new<R: Rules>(cause: InputError) -> Self {
        Self { game: R::NAME, cause }
    }
}

/// The message itself, since this is what `unwrap` and a `main` that returns the error print.
impl fmt::Debug for RulesError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// The registry's entry for a game, once it has passed a trial with its default settings.
pub(crate) fn definition<R: Rules>() -> Result<Definition, RulesError> {
    fn open<R: Rules>(spec: &Spec, _: ReadFile) -> Result<Arc<dyn Variant>, InputError> {
        Ok(Fixed::variant(Adapter::<R>::open(spec)?))
    }
    let tried = Adapter::<R>::open(&Spec::named(R::NAME)).and_then(|game| trial::run(&game));
    tried.map_err(RulesError::new::<R>)?;
    Ok(Definition { name: R::NAME, keys: R::SETTINGS, open: open::<R>, bench: &[], records: RecordFormats::PLAIN })
}
