//! Training data: whole games, as moves with scores and a result, so that any evaluation can learn from them.
//!
//! `docs/formats.md` describes the format.

mod coding;
mod reader;
mod replayer;
#[cfg(feature = "tools")]
mod writer;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

#[cfg(any(test, fuzzing))]
pub(crate) use coding::checksum;
pub(crate) use reader::Reader;
pub use replayer::{Replayer, Sample};
#[cfg(feature = "tools")]
pub(crate) use writer::Writer;

use crate::game::{Outcome, quoted};
use crate::tools::records::Ruleset;
use crate::{Position, Registry};

const MAGIC: &str = "plyforge-games";
const VERSION: &str = "1";

/// What all games of a file share.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub spec: String,
    /// The text of the files that the spec names.
    pub files: BTreeMap<String, String>,
    pub player: String,
    /// Where there is one, the player has one seat, which follows from the game's number, and this has the rest.
    pub opponent: Option<String>,
    pub opening_moves: usize,
    /// Random turns in a million.
    pub noise: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ply {
    /// As the protocol writes it.
    pub word: Arc<str>,
    /// In `cp`, for the seat that moves. A random move has none.
    pub score: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayedGame {
    pub seed: u64,
    pub number: u64,
    /// The spec's key `seed`, where the game has many boards.
    pub board: Option<u64>,
    pub outcome: Outcome,
    pub plies: Vec<Ply>,
}

impl Header {
    pub fn rules(&self, registry: &Registry) -> Result<Ruleset> {
        Ruleset::with_files(registry, self.spec.parse()?, self.files.clone())
    }
}

impl PlayedGame {
    /// Shows `visit` the position before each move, and checks the moves and the result by the rules. Gives the end.
    pub fn replay(
        &self,
        registry: &Registry,
        rules: &Ruleset,
        mut visit: impl FnMut(&Position, &Ply),
    ) -> Result<Position> {
        let board = |seed| Ruleset::with_files(registry, rules.spec.clone().with("seed", seed), rules.files.clone());
        let mut position = self.board.map(board).transpose()?.as_ref().unwrap_or(rules).variant.start();
        for (number, ply) in (1..).zip(&self.plies) {
            let place = || format!("game {}, move {number}, {}", self.number, quoted(&ply.word));
            let moves = position.read_word(&ply.word).with_context(place)?;
            visit(&position, ply);
            for action in moves {
                position.play_unchecked(action);
            }
        }
        ensure!(position.outcome() == Some(self.outcome), "game {} does not end in its stored result", self.number);
        Ok(position)
    }
}
