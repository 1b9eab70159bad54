//! The main search: principal-variation alpha-beta for every game, on any number of threads (Lazy SMP).
//!
//! There are two sides: the root seat, and everyone else. A score belongs to the side to act, and is negated only
//! when the side changes. With more than two seats that is paranoid search. `node` has the steps for one position.

mod correction;
mod deepening;
mod evaluations;
mod filter;
mod history;
mod mode;
mod node;
mod ordering;
mod pace;
mod picker;
mod pruning;
mod quiescence;
mod root;
mod selection;
mod vote;
mod worker;

use super::memory::Memory;
use super::report::Line;
use super::task::Task;
use crate::game::{Rules, dispatch};
pub(super) use filter::MoveFilter;
use filter::NewFilter;
use mode::Mode;
pub(super) use picker::{Ranked, move_of, ranked};
use worker::{Scratch, Worker};

/// Searches the whole tree, or the part that a filter leaves of it.
pub(super) fn search<'a, G: Rules>(
    task: &'a Task<G>,
    memory: &mut Memory,
    new_filter: Option<&NewFilter<'a, G::State>>,
) -> Vec<Line> {
    let (table, scratches) = memory.table_with::<Vec<Scratch>>();
    let mode = Mode::of(task, new_filter.is_some());
    scratches.resize_with(task.settings.threads, Scratch::new);
    let (first, others) = scratches.split_at_mut(1);
    let helpers = if mode.plain || task.is_forced() { &mut [] } else { others };
    let work = |thread, scratch| {
        let filter = new_filter.map(|new| new() as _);
        dispatch!(|cpu| Worker::new(cpu, task, mode, table, scratch, filter).deepen(thread))
    };
    let help = |(thread, scratch)| work(thread, scratch);
    let (leader, helpers) = task.control.with_helpers((1..).zip(helpers), help, || work(0, &mut first[0]));
    // A depth that was asked for is the leader's to reach, and several lines must come from one search.
    let is_put_to_vote = task.control.limits.depth.is_none() && task.wanted_lines() == 1 && leader.lines.len() == 1;
    let Some(winner) = vote::overruling(&leader, &helpers).filter(|_| is_put_to_vote) else { return leader.lines };
    let depth = winner.depth.max(leader.depth);
    task.report(depth, depth.max(winner.lines[0].moves.len() as u32), table.fullness(), &winner.lines);
    winner.lines.clone()
}
