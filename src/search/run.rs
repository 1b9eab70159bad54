//! Hands a task to the game's oracle and to the searcher that was chosen.

use super::memory::Memory;
use super::player::{Player, Searcher, Task};
use super::reference::{best_reply, minimax, random};
use super::report::{Line, Value};
use super::{alphabeta, maxn, mcts};

/// Searches an unfinished position. Returns at least one line, the best first.
pub(crate) fn search<G: Player>(mut task: Task<G>, memory: &mut Memory) -> Vec<Line> {
    let asks_the_game = task.settings.searcher != Searcher::Random;
    let Some(answer) = asks_the_game.then(|| task.game.answer(&task, memory)).flatten() else {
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

fn run_searcher<G: Player>(task: &Task<G>, memory: &mut Memory) -> Vec<Line> {
    // No other searcher is both quick and sure of the distance to a win.
    let seeks_mate = task.control.limits.mate.is_some() && task.settings.wants_the_best();
    match if seeks_mate { Searcher::AlphaBeta } else { task.settings.searcher } {
        Searcher::AlphaBeta => maxn::salvage(task, alphabeta::search(task, memory, None)),
        Searcher::BestReply => maxn::salvage(task, best_reply::search(task, memory)),
        Searcher::Mcts => mcts::search(task, memory),
        Searcher::MaxN => maxn::search(task),
        Searcher::Minimax => minimax::search(task, u32::MAX),
        Searcher::Greedy => minimax::search(task, 1),
        Searcher::Random => random::search(task),
    }
}
