//! The searchers, which know no game by name, and what they share.

mod alphabeta;
mod control;
mod limits;
pub(crate) mod maxn;
mod mcts;
mod memory;
mod path;
pub(crate) mod perft;
mod player;
mod report;
pub(crate) mod score;
pub(crate) mod table;

pub use control::Clock;
pub(crate) use control::{Control, Meter, Signals, helper_thread};
pub(crate) use limits::{GameClock, Limits};
pub(crate) use memory::Memory;
pub(crate) use player::{Level, Plan, Player, Request, Searcher, Settings, Task};
pub(crate) use report::{Event, Line, Report, Value};

/// Searches an unfinished position. Returns at least one line, the best first.
pub(crate) fn search<G: Player>(task: &Task<G>, memory: &mut Memory) -> Vec<Line> {
    if task.settings.searcher == Searcher::Random {
        return random_lines(task);
    }
    task.game.answer(task, memory).unwrap_or_else(|| match task.settings.searcher {
        Searcher::Mcts => mcts::search(task, memory),
        Searcher::MaxN => maxn::search(task),
        _ => maxn::salvage(task, alphabeta::search(task, memory)),
    })
}

fn random_lines<G: Player>(task: &Task<G>) -> Vec<Line> {
    let mut moves = task.moves.clone();
    task.random(1).shuffle(&mut moves);
    let lines: Vec<_> = moves[..task.wanted_lines()].iter().map(|&action| Line::of(action, 0)).collect();
    task.report(1, 1, 0, &lines);
    lines
}
