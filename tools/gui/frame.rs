//! A position as the page gets it.

use serde::Serialize;

use crate::Position;
use crate::game::scene::{Scene, Step};
use crate::game::{InputError, Outcome, Seat};

#[derive(Serialize)]
pub(super) struct Frame {
    pub seat: Seat,
    fen: String,
    pub scene: Scene,
    legal: Vec<Gesture>,
    /// The steps of the move that led here.
    pub last: Vec<Step>,
    pub end: Option<End>,
}

#[derive(Serialize)]
struct Gesture {
    word: String,
    steps: Vec<Step>,
}

#[derive(Serialize)]
pub(super) struct End {
    winner: Option<Seat>,
    reason: &'static str,
}

impl Frame {
    /// The frame after a move, if one is given.
    pub fn new(before: &Position, word: Option<&String>) -> Result<Self, InputError> {
        let (mut position, mut last) = (before.clone(), Vec::new());
        for action in word.map(|word| before.read_word(word)).transpose()?.unwrap_or_default() {
            last = position.picture().steps(action);
            position.play_unchecked(action);
        }
        let picture = position.picture();
        let gesture = |action| Gesture { word: position.write_move(action), steps: picture.steps(action) };
        let winner = if let Some(Outcome::Win(seat)) = position.outcome() { Some(seat) } else { None };
        Ok(Self {
            seat: position.seat(),
            fen: position.fen(),
            scene: picture.scene(),
            legal: position.legal_moves().into_iter().map(gesture).collect(),
            last,
            end: position.ending().map(|reason| End { winner, reason }),
        })
    }
}
