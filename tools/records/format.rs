//! The record of one game.
//!
//! Only the version, the spec and the moves are required, so a game that no match played is a record too. Each level
//! keeps the keys that it does not know, so that rewriting a record loses no later release's comments or variations.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

type Unknown = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    pub version: u32,
    /// The game's place in its match's schedule, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    /// The games of one round share an opening. From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<usize>,
    pub spec: String,
    /// The text of each file that the spec names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// One for each seat.
    #[serde(default)]
    pub players: Vec<Participant>,
    #[serde(default)]
    pub opening: Opening,
    pub moves: Vec<MoveRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

impl GameRecord {
    /// Raised only when a key changes its meaning. New keys need no new version.
    pub const VERSION: u32 = 1;
    /// Where a match's folder keeps its records.
    pub const FILE_NAME: &str = "games.jsonl";

    /// Every move of the game, the opening's included.
    pub fn all_moves(&self) -> Vec<&str> {
        self.opening.moves.iter().chain(self.moves.iter().map(|played| &played.word)).map(String::as_str).collect()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Participant {
    pub name: String,
    /// What the engine calls itself.
    pub id: String,
    pub options: BTreeMap<String, String>,
    pub limit: String,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// What was on the board before the players took over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Opening {
    /// None means the spec's start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    pub moves: Vec<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MoveRecord {
    #[serde(rename = "move")]
    pub word: String,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    /// How many legal moves there were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<RecordedScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// Milliseconds, by the referee's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// From the view of the seat that moved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RecordedScore {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cp: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mate: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<String>,
    /// With three or four seats: each seat's expected result per thousand, in seat order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shares: Option<Vec<u32>>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Ending {
    /// A seat, from 1. None when the point is shared.
    pub winner: Option<usize>,
    /// [`Self::BY_THE_RULES`], or the offender's fault.
    pub cause: String,
    /// The seat that forfeited, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offender: Option<usize>,
    pub reason: String,
    /// The game's own count for each seat.
    pub scores: Vec<i32>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

impl Ending {
    pub const BY_THE_RULES: &str = "rules";
}
