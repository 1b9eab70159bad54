//! A file of games as positions, for trainers other than ours.

use std::path::Path;

use anyhow::{Context, Result};

use super::Reader;
use crate::tools::records::Ruleset;
use crate::{Outcome, Position, Registry, Variant};

/// Reads a file from `selfplay` or `learn`, and checks each game by the rules.
pub struct Replayer {
    registry: Registry,
    reader: Reader,
    rules: Ruleset,
}

/// A position of a game, and what was played there.
pub struct Sample {
    /// Before the move.
    pub position: Position,
    /// The move, as the protocol writes it.
    pub word: String,
    /// The search's score in `cp`, for the seat that moves. A random move has none.
    pub score: Option<i32>,
}

impl Replayer {
    /// Reads the file's header.
    pub fn open(registry: &Registry, path: &Path) -> Result<Self> {
        let reader = Reader::open(path)?;
        let rules = reader.header.rules(registry).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { registry: registry.clone(), reader, rules })
    }

    /// The spec of its games, and their rules. Where a game has many boards, each has a seed of its own.
    pub fn game(&self) -> (&crate::game::Spec, &Variant) {
        (&self.rules.spec, &self.rules.variant)
    }

    /// The next game, and how it ended.
    pub fn next_game(&mut self) -> Result<Option<(Vec<Sample>, Outcome)>> {
        let Some(game) = self.reader.next_game()? else { return Ok(None) };
        let mut samples = Vec::new();
        game.replay(&self.registry, &self.rules, |position, ply| {
            samples.push(Sample { position: position.clone(), word: ply.word.to_string(), score: ply.score });
        })?;
        Ok(Some((samples, game.outcome)))
    }
}
