//! A position as the page gets it.

use serde::Serialize;

use super::report::escape;
use crate::game::scene::{Draft, Picture, Scene, Side, Stage, Standing, Step, plate};
use crate::game::{InputError, Move, Outcome, Seat};
use crate::games::Position;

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
        let sides = [("Seat 1", "#ffffff"), ("Seat 2", "#5b6270"), ("Seat 3", "#e08fb8"), ("Seat 4", "#b59a5a")];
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;
    use crate::game::Random;
    use crate::tools::records::Ruleset;

    /// The moves that these clicks make, found as the page finds it.
    fn moves_clicked<'a>(frame: &'a Frame, clicks: &[usize]) -> Vec<&'a str> {
        let fits = |steps: &[Step]| {
            steps.len() == clicks.len() && steps.iter().zip(clicks).all(|(step, click)| step.clicks.contains(click))
        };
        frame.legal.iter().filter(|gesture| fits(&gesture.steps)).map(|gesture| &*gesture.word).collect()
    }

    fn check(rules: &Ruleset, stage: &Stage, position: &dyn Position) {
        let (frame, picture) = (Frame::new(position, None).unwrap(), picture(position));
        let is_known = |&(place, figure): &(usize, usize)| place < stage.places.len() && figure < stage.figures.len();
        assert!(frame.scene.pieces.iter().all(is_known), "{}", frame.fen);
        for Gesture { word, steps } in &frame.legal {
            let clicks: Vec<usize> = steps.iter().map(|step| step.clicks[0]).collect();
            assert_eq!(moves_clicked(&frame, &clicks), [word], "{}", frame.fen);
        }
        if position.is_settled() && position.outcome().is_none() {
            let edited = rules.variant.read_fen(&picture.write_draft(&picture.draft())).unwrap();
            assert_eq!((edited.seat(), edited.scores()), (position.seat(), position.scores()), "{}", frame.fen);
            assert_eq!(Frame::new(&*edited, None).unwrap().scene.pieces, frame.scene.pieces, "{}", frame.fen);
        }
    }

    #[test]
    fn every_move_has_clicks_of_its_own_and_every_position_survives_the_editor() {
        let (registry, mut random) = (Registry::built_in(), Random::new(1));
        let names = registry.definitions().iter().map(|game| game.name);
        for spec in names.chain(["twistago:players=4", "annexation:tiling=floret,players=3,enclosure=on"]) {
            let rules = Ruleset::open(&registry, spec).unwrap();
            let mut position = rules.variant.start();
            let stage = picture(&*position).stage();
            for figure in &stage.figures {
                assert!(stage.art.contains(&format!("id=\"{}\"", figure.art)), "{spec} lacks {}", figure.art);
            }
            for _ in 0..300 {
                check(&rules, &stage, &*position);
                let legal = position.legal_moves();
                let Some(&action) = legal.get(random.below(legal.len())) else { break };
                position.play(action);
            }
            let wild = Draft {
                pieces: vec![(usize::MAX, 0), (0, usize::MAX), (1, 0), (2, 0)],
                seat: usize::MAX,
                counters: vec![255; 20],
            };
            assert!(rules.variant.read_fen(&picture(&*position).write_draft(&wild)).is_err(), "{spec}");
        }
    }

    #[test]
    fn a_game_without_a_picture_shows_its_diagram() {
        let position = Registry::built_in().open_default("baghchal").unwrap().start();
        let (stage, scene) = (Diagram(&*position).stage(), Diagram(&*position).scene());
        assert_eq!((stage.sides.len(), scene.standings.len()), (2, 2));
        assert_eq!(scene.overlay.matches("<text").count(), position.diagram().lines().count());
    }
}
