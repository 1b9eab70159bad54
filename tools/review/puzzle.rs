//! A player's mistake as a puzzle: any move counts that is about as good as the best.

use std::time::Duration;

use anyhow::{Context, Result};

use super::judge::{Budget, Case, Fault, Judgement};
use super::{Adviser, Listener};
use crate::tools::import::ReplayedGame;

/// How many times as long as the review a puzzle is searched.
const DEPTH: u32 = 4;
const SHORTEST_TIME: Duration = Duration::from_secs(1);

/// Judges the last move of a game by searches that are deeper than those of a review with so much time a move. Only
/// the position counts, since nobody who solves it knows how the game went on.
pub(crate) fn examine(
    engine: &mut dyn Adviser,
    game: &ReplayedGame,
    reviewed_in: Duration,
    listener: &dyn Listener,
) -> Result<Verdict> {
    let index = game.moves.len().checked_sub(1).context("a puzzle needs a move")?;
    let (positions, budget) = (game.positions()?, Budget::Move((DEPTH * reviewed_in).max(SHORTEST_TIME)));
    let judgement = Case { engine, game, index, positions: &positions, budget, listener }.judge(None)?;
    let is_good = judgement.loss < Fault::Inaccuracy.least_loss(game.start.seats()) / 2.0;
    Ok(Verdict { is_good, judgement })
}

#[derive(serde::Serialize)]
pub(crate) struct Verdict {
    /// The move is about as good as the best. Between that and a fault lies a gap, so that no mistake can pass for a
    /// solution by chance.
    #[serde(rename = "isGood")]
    is_good: bool,
    judgement: Judgement,
}
