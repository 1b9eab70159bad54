//! Max^n: every seat plays for itself, and a position has a value for each.
//!
//! The values are shares of a bounded whole, so a seat that is sure of much leaves little for the one before it. That
//! allows shallow pruning, the only kind that keeps the result. A share is mostly the chance of winning, but a better
//! place counts too, which gives a seat that cannot win something to play for.

mod shares;
mod team;
mod worker;

use super::report::{Line, Value};
use super::task::Task;
use crate::game::{Hints, Rules, dispatch};
#[cfg(test)]
pub(crate) use shares::{Shares, final_shares, guessed_shares};
use team::Team;

/// What a search for the best place may spend when only a depth limits it, since that depth was meant for alpha-beta.
const PLACE_NODES: u64 = 500_000;

pub(super) fn search<G: Rules>(task: &Task<G>) -> Vec<Line> {
    let lines = dispatch!(|cpu| Team::new(cpu, task, u64::MAX).deepen(1, None));
    lines.unwrap_or_else(|| vec![Line::of(task.moves[0], 0)])
}

/// Paranoid search finds all moves equally lost once the opponents together can beat each. They do not play together,
/// though, and there are places to play for, so max^n goes on with what is left of the limits.
pub(super) fn salvage<G: Rules>(task: &Task<G>, paranoid: Vec<Line>) -> Vec<Line> {
    let lost = paranoid[0].rating == Value::Loss(None).centipawns();
    if !lost || !takes_over_losses(task) || task.moves.len() == 1 {
        return paranoid;
    }
    let limits = task.control.limits;
    let only_depth = limits.depth.is_some() && limits.nodes.is_none() && task.control.planned_time().is_none();
    let most_nodes = if only_depth { task.control.nodes() + PLACE_NODES } else { u64::MAX };
    // Less than a whole round would see less than the longest resistance does.
    let least_depth = (task.game.seats() as u32).min(limits.depth.unwrap_or(u32::MAX));
    dispatch!(|cpu| Team::new(cpu, task, most_nodes).deepen(least_depth, Some(paranoid[0].moves[0])))
        .unwrap_or(paranoid)
}

/// Whether a paranoid search should hand over as soon as it has found a loss. A game that is played for the margin
/// always has that left to play for.
pub(super) fn takes_over_losses<G: Rules>(task: &Task<G>) -> bool {
    task.game.seats() > 2 && !task.game.hints().plays_for_margin() && !task.settings.solving
}
