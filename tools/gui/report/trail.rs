//! Every position that a saved review can show, since it has no rules to ask: the game, its branches, and the lines
//! that explain its mistakes.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Serialize;

use super::changes::FrameChanges;
use crate::Position;
use crate::tools::gui::frame::Frame;
use crate::tools::gui::saved::Branch;
use crate::tools::records::{GameRecord, MoveRecord};
use crate::tools::review::Judgement;

/// What is kept of a line that was better.
const BETTER_MOVES: usize = 4;

/// The index of the position before it, the move from there, and what that changes. The start comes first.
#[derive(Serialize)]
pub(super) struct Stop(usize, String, FrameChanges);

struct Trail {
    stops: Vec<Stop>,
    positions: Vec<Position>,
    known: HashMap<(usize, String), usize>,
}

pub(super) fn of(start: &Position, record: &GameRecord) -> Result<Vec<Stop>> {
    let first = Stop(0, String::new(), FrameChanges::new(None, &Frame::new(start, None)?));
    let mut trail = Trail { stops: vec![first], positions: vec![start.clone()], known: HashMap::new() };
    let branches = record.unknown.get("branches").cloned().map(serde_json::from_value::<Vec<Branch>>).transpose()?;
    let mut lines = vec![trail.follow(vec![0], &record.moves)?];
    for branch in branches.unwrap_or_default() {
        let shared = lines.get(branch.parent).and_then(|line| line.get(..=branch.after));
        lines.push(trail.follow(shared.context("a branch starts from no move of the game")?.to_vec(), &branch.moves)?);
    }
    Ok(trail.stops)
}

impl Trail {
    /// Adds a stop to the line for each of the moves.
    fn follow(&mut self, mut line: Vec<usize>, moves: &[MoveRecord]) -> Result<Vec<usize>> {
        for played in moves {
            let from = line[line.len() - 1];
            line.push(self.step(from, &played.word)?);
            let review = played.unknown.get("review").cloned().and_then(|review| serde_json::from_value(review).ok());
            let Some(Judgement { best, reason, fault: Some(_), .. }) = review else { continue };
            for words in [&best[..best.len().min(BETTER_MOVES)], &reason.map(|reason| reason.line).unwrap_or_default()]
            {
                // The line is shown as far as it is legal.
                let _ = words.iter().try_fold(from, |from, word| self.step(from, word));
            }
        }
        Ok(line)
    }

    fn step(&mut self, from: usize, word: &String) -> Result<usize> {
        if let Some(&stop) = self.known.get(&(from, word.clone())) {
            return Ok(stop);
        }
        let mut position = self.positions[from].clone();
        let changes = FrameChanges::new(Some(&Frame::new(&position, None)?), &Frame::new(&position, Some(word))?);
        position.play_words(&[word])?;
        self.known.insert((from, word.clone()), self.stops.len());
        self.stops.push(Stop(from, word.clone(), changes));
        self.positions.push(position);
        Ok(self.stops.len() - 1)
    }
}
