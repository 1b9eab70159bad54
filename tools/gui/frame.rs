//! A position as the page gets it.

use serde::Serialize;

use super::report::escape;
use crate::game::scene::{Draft, Picture, Scene, Side, Stage, Standing, Step, plate};
use crate::game::{InputError, Move, Outcome, Seat};
use crate::games::Position;

#[derive(Serialize)]
pub(super) struct Frame {
    seat: Seat,
    fen: String,
    scene: Scene,
    pub legal: Vec<Gesture>,
    /// The steps of the move that led here.
    last: Vec<Step>,
    end: Option<End>,
}

#[derive(Serialize)]
pub(super) struct Gesture {
    pub word: String,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct End {
    winner: Option<Seat>,
    reason: &'static str,
}

impl Frame {
    /// The frame after a move, if one is given.
    pub fn new(before: &dyn Position, word: Option<&String>) -> Result<Self, InputError> {
        let (mut position, mut last) = (before.duplicate(), Vec::new());
        for action in word.map(|word| before.read_word(word)).transpose()?.unwrap_or_default() {
            last = picture(&*position).steps(action);
            position.play(action);
        }
        let picture = picture(&*position);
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

/// The game's own picture, or else its diagram.
pub(crate) fn picture(position: &dyn Position) -> Box<dyn Picture + '_> {
    position.picture().unwrap_or_else(|| Box::new(Diagram(position)))
}

/// A game that does not draw itself is shown as text, with a button for each move.
struct Diagram<'a>(&'a dyn Position);

impl Diagram<'_> {
    const SIZE: usize = 1000;
}

impl Picture for Diagram<'_> {
    fn stage(&self) -> Stage {
        let sides = [("Seat 1", "#f2f0ea"), ("Seat 2", "#5b6270"), ("Seat 3", "#e08fb8"), ("Seat 4", "#b59a5a")];
        let bounds = [0, 0, Self::SIZE as i32, Self::SIZE as i32];
        Stage {
            title: self.0.game_name(),
            guide: vec!["Choose a move with the buttons below the board."],
            sides: sides[..self.0.seats()].iter().map(|&(name, colour)| Side { name, colour }).collect(),
            bounds,
            backdrop: plate(bounds, "#f2f0ea"),
            ..Stage::default()
        }
    }

    fn scene(&self) -> Scene {
        let diagram = self.0.diagram();
        let longest = diagram.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let size = Self::SIZE / (longest * 6 / 10 + 3).max(diagram.lines().count() * 12 / 10 + 3);
        let line = |(row, text): (usize, &str)| {
            let (y, text) = ((row + 2) * size * 12 / 10, escape(text).replace(' ', "\u{A0}"));
            format!(r#"<text x="{size}" y="{y}" font-size="{size}" font-family="monospace">{text}</text>"#)
        };
        let standing = |score: i32| Standing { emblem: 0, score: score.to_string(), details: String::new() };
        let standings = self.0.scores().into_iter().map(standing).collect();
        Scene { overlay: diagram.lines().enumerate().map(line).collect(), standings, ..Scene::default() }
    }

    fn steps(&self, _action: Move) -> Vec<Step> {
        Vec::new()
    }

    fn draft(&self) -> Draft {
        Draft { pieces: Vec::new(), seat: self.0.seat(), counters: Vec::new() }
    }

    fn write_draft(&self, _draft: &Draft) -> String {
        self.0.fen()
    }
}
