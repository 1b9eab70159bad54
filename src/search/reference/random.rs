//! Any move, by the Seed.

use crate::game::Rules;
use crate::search::report::Line;
use crate::search::task::Task;

pub(in crate::search) fn search<G: Rules>(task: &Task<G>) -> Vec<Line> {
    let mut moves = task.moves.clone();
    task.random(1).shuffle(&mut moves);
    let lines: Vec<_> = moves[..task.wanted_lines()].iter().map(|&action| Line::of(action, 0)).collect();
    task.report(1, 1, 0, &lines);
    lines
}
