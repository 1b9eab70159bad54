//! Hands a task to the game's oracle and to the searcher that was chosen.

use super::memory::Memory;
use super::reference::{best_reply, minimax, random};
use super::report::{Line, Value};
use super::task::{Answer, Task};
use super::{alphabeta, maxn, mcts, skill};
use crate::game::{Algorithm, Rules};

/// Searches an unfinished position. Returns at least one line, the best first. `before` is where the last turn of the
/// seat to act began.
pub(crate) fn search<G: Rules>(
    mut task: Task<G>,
    before: G::State,
    oracle: Answer<G>,
    memory: &mut Memory,
) -> Vec<Line> {
    if let Some(rung) = task.settings.skill {
        return task.present(&skill::search(&task, rung, before));
    }
    let asks_the_game = task.settings.algorithm != Algorithm::Random;
    let Some(answer) = asks_the_game.then(|| oracle(&task, memory)).flatten() else {
        return task.present(&run_searcher(&task, memory));
    };
    if task.control.limits.mate.is_some() && answer[0].value == Some(Value::Win(None)) {
        // The oracle does not know how long its win takes, but that is still better than no win.
        let lines = run_searcher(&task, memory);
        if lines[0].value.and_then(Value::mate).is_some() {
            return task.present(&lines);
        }
        task.report(1, 1, 0, &answer);
    }
    if answer.len() >= task.wanted_lines() || task.settings.solving {
        return task.present(&answer);
    }
    task.go_on_after(answer);
    task.present(&run_searcher(&task, memory))
}

pub(super) fn run_searcher<G: Rules>(task: &Task<G>, memory: &mut Memory) -> Vec<Line> {
    // No other searcher is both quick and sure of the distance to a win.
    let seeks_mate = task.control.limits.mate.is_some() && task.settings.wants_the_best();
    match if seeks_mate { Algorithm::AlphaBeta } else { task.settings.algorithm } {
        Algorithm::AlphaBeta => maxn::salvage(task, alphabeta::search(task, memory, None)),
        Algorithm::BestReply => maxn::salvage(task, best_reply::search(task, memory)),
        Algorithm::Mcts => mcts::search(task, memory),
        Algorithm::MaxN => maxn::search(task),
        Algorithm::Minimax => minimax::search(task, u32::MAX),
        Algorithm::Greedy => minimax::search(task, 1),
        Algorithm::Random => random::search(task),
    }
}
