//! The short ways to the games that come with this crate.

use crate::{Error, Position, Registry};

impl Registry {
    /// The games that come with this crate.
    pub fn built_in() -> Self {
        Self { definitions: crate::games::BUILT_IN.to_vec() }
    }
}

impl Position {
    /// The start of a built-in game, from a spec such as `twistago:players=3`. [`Registry::open`] serves any game.
    pub fn new(spec: &str) -> Result<Self, Error> {
        Ok(Registry::built_in().open(spec)?.start())
    }

    /// Any position of a built-in game.
    pub fn from_fen(spec: &str, fen: &str) -> Result<Self, Error> {
        Registry::built_in().open(spec)?.read_fen(fen)
    }
}
