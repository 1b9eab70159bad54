//! Turns Plyforge, with any games, into a library for C, Python or JavaScript. Each language is a feature.
//!
//! A crate names its games with [`export!`], and the scripts beside this crate build its packages.
//! `docs/own-packages.md` is the manual.

#![cfg_attr(not(all(feature = "c", feature = "python", feature = "javascript")), allow(dead_code))]

#[cfg(any(feature = "c", feature = "python"))]
mod attendant;
#[cfg(feature = "c")]
mod c;
mod failure;
mod game;
#[cfg(feature = "javascript")]
mod javascript;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "python")]
mod research;
mod search;

use std::sync::OnceLock;

use plyforge::{Registry, RulesError};

use failure::{Failure, Kind};

/// What [`export!`] takes.
pub type Games = Result<Registry, RulesError>;

/// Names the games of a crate's packages, as in `export!(Registry::of::<Ataxx>())`. The first is the default.
#[macro_export]
macro_rules! export {
    ($games:expr) => {
        // SAFETY: only this macro defines the name, and a second use of it fails to link.
        #[unsafe(no_mangle)]
        fn plyforge_exported_games() -> $crate::Games {
            $games
        }
    };
}

unsafe extern "Rust" {
    // SAFETY: `export!` defines it with this very signature.
    safe fn plyforge_exported_games() -> Games;
}

fn registry() -> Result<&'static Registry, Failure> {
    static GAMES: OnceLock<Games> = OnceLock::new();
    GAMES.get_or_init(plyforge_exported_games).as_ref().map_err(|error| Failure::new(Kind::Rules, error))
}
