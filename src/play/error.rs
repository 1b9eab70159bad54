//! Why a call was refused.

use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::game::{InputError, quoted};

/// Why a call was refused. Each kind holds its cause, in one line of a player's words. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A spec names a game that the registry lacks.
    #[error("{0}")]
    UnknownGame(String),
    /// A spec's settings are wrong, or a file that it names.
    #[error("{0}")]
    Spec(String),
    /// A FEN cannot be played from.
    #[error("{0}")]
    Fen(String),
    /// A word or a number is no legal move.
    #[error("{0}")]
    IllegalMove(String),
    /// There is nothing to play or search, since the game is over.
    #[error("{0}")]
    GameOver(String),
    /// An option is unknown, has a wrong value, or does not fit the game.
    #[error("{0}")]
    Option(String),
    /// The machine cannot give the memory or the threads.
    #[error("{0}")]
    Resources(String),
    /// The game's own code has panicked, or broken a promise of [`Rules`](crate::Rules).
    #[error("{0}")]
    Rules(String),
}

impl Error {
    /// Says where the fault lies, in front of what it is.
    pub fn within(mut self, place: impl Display) -> Self {
        let (Self::UnknownGame(cause)
        | Self::Spec(cause)
        | Self::Fen(cause)
        | Self::IllegalMove(cause)
        | Self::GameOver(cause)
        | Self::Option(cause)
        | Self::Resources(cause)
        | Self::Rules(cause)) = &mut self;
        *cause = format!("{place}: {cause}");
        self
    }
}

impl From<Error> for InputError {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

/// A reply of the protocol is one line, whatever a game says.
pub(super) fn one_line(text: impl Display) -> String {
    text.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Turns a panic into an error, since the rules may be anyone's.
pub fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::Rules(one_line(message.unwrap_or("a panic")))
    })
}

/// Why a game cannot be registered: a mistake in its [`Rules`](crate::Rules), or a name that is taken.
#[derive(Clone, thiserror::Error)]
#[error("cannot register the game {}: {cause}", quoted(game))]
pub struct RulesError {
    pub(super) game: &'static str,
    pub(super) cause: InputError,
}

/// The message itself, since this is what `unwrap` and a `main` that returns the error print.
impl fmt::Debug for RulesError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
