//! The built-in games and the tools, compiled outside the library, where `crate::` reaches its public items alone.
//!
//! So `cargo clippy --all-targets` fails if either uses anything that a user's crate could not. Other builds skip it.

#![cfg(clippy)]
#![allow(warnings, clippy::all, clippy::pedantic, reason = "the library's own run lints this code")]

use plyforge::*;

#[path = "../../src/games/mod.rs"]
mod games;
#[path = "../../tools/mod.rs"]
mod tools;

// What users wrote against the first release must build unchanged.
#[path = "../released/connect4.rs"]
mod released_connect4;
#[path = "../released/embed.rs"]
mod released_embed;
