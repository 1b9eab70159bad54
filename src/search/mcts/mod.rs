//! Monte Carlo tree search for every game and any number of seats: UCT with a result for each seat, and proofs.
//!
//! A node, as the limits count it, is one descent. Depth 1 is finished after 64 of them, and each further depth
//! after twice as many.

mod descent;
mod lines;
mod priors;
mod proof;
mod tree;

use std::time::Duration;

use super::memory::Memory;
use super::report::Line;
use super::task::Task;
use crate::game::{Derived, Portable, Rules, dispatch};
use descent::Walker;
use proof::Proof;
use tree::Tree;

const FIRST_DEPTH_DESCENTS: u64 = 64;
/// Half of what a node can count.
const MOST_VISITS: u32 = 1 << 31;
/// The descents that are made whatever the clock says.
const MOST_FIRST_LOOKS: usize = 100;
/// The descents between looks at the root.
const BATCH: u64 = 32;
/// Deep searches finish a depth so rarely that they report this often as well.
const REPORT_PERIOD: Duration = Duration::from_secs(2);

/// Where the last search left its tree.
struct Kept<State> {
    state: State,
    key: u64,
    /// How many positions came before it in its game.
    ply: usize,
    /// What judged the leaves: an evaluation, or playouts.
    judge: Option<usize>,
    has_priors: bool,
    root: usize,
    used: usize,
}

pub(super) fn search<G: Rules>(task: &Task<G>, memory: &mut Memory) -> Vec<Line> {
    let (words, kept) = memory.tree_with::<Option<Kept<G::State>>>();
    let judge = (!task.settings.playouts).then_some(task.settings.evaluator.number());
    let has_priors = priors::are_used(task);
    let earlier = kept.take().filter(|kept| kept.judge == judge && kept.has_priors == has_priors);
    let mut tree = Tree::new(words, 0, earlier.as_ref().map_or(0, |kept| kept.used));
    match earlier.and_then(|kept| find_root(task, &tree, &kept)) {
        Some(root) if tree.node(root).visits() < MOST_VISITS / 2 => tree.root = root,
        _ => tree.clear(),
    }
    let lines = Search { task, walker: Walker::new(task, 2), depth: 0, reported: Duration::ZERO }.run(&mut tree);
    let (key, ply) = (task.game.key(&task.root), task.earlier.len());
    *kept = Some(Kept { state: task.root, key, ply, judge, has_priors, root: tree.root, used: tree.used() });
    lines
}

/// The node of this search's position, if the game has come to it from the last search's.
fn find_root<G: Rules>(task: &Task<G>, tree: &Tree, kept: &Kept<G::State>) -> Option<usize> {
    let game = task.game;
    let mut keys = task.earlier.get(kept.ply..)?.iter().copied().chain([game.key(&task.root)]);
    keys.next().filter(|&key| key == kept.key)?;
    let (mut index, mut state) = (kept.root, kept.state);
    for key in keys {
        let mut moves = tree.node(index).children().map(|child| (child, game.after(&state, tree.node(child).action())));
        (index, state) = moves.find(|(_, next)| game.key(next) == key)?;
    }
    (state == task.root).then_some(index)
}

/// The leading thread's part of a search.
struct Search<'a, G: Rules> {
    task: &'a Task<'a, G>,
    walker: Walker<'a, G>,
    depth: u32,
    /// When the last report was made.
    reported: Duration,
}

impl<G: Rules> Search<'_, G> {
    fn run(mut self, tree: &mut Tree) -> Vec<Line> {
        let (task, control) = (self.task, &self.task.control);
        if tree.fullness() > 500 {
            tree.compact(0, || {
                control.must_stop() || control.planned_time().is_some_and(|time| control.elapsed() > time / 4)
            });
        }
        let mut least_visits = 2;
        for round in 1.. {
            let Some(choices) = self.choices(tree) else { break };
            let help = |thread: u64| {
                let mut walker = Walker::new(task, 2 + 256 * round + thread);
                dispatch!(|cpu| walker.walk(cpu, tree, &choices, u64::MAX));
            };
            let helpers = if task.is_forced() { 1 } else { task.settings.threads as u64 };
            let (finished, _) = control.with_helpers(1..helpers, help, || self.lead(tree, &choices));
            let lines = self.report(tree, &choices);
            if finished || !Self::make_room(task, tree, &mut least_visits) {
                return lines;
            }
        }
        vec![Line::of(task.moves[0], 0)]
    }

    /// The root's children that may be chosen, in the task's order. None only if memory cannot hold the root's moves.
    fn choices(&self, tree: &mut Tree) -> Option<Vec<usize>> {
        let moves = self.task.game.legal_moves(&self.task.root);
        let mut priors = Vec::new();
        priors::list(Portable, self.task, &self.task.root, &moves, &mut priors);
        if tree.node(tree.root).children().is_empty() && !tree.expand(tree.node(tree.root), &moves, &priors) {
            tree.clear();
            tree.expand(tree.node(tree.root), &moves, &priors);
        }
        let place = |&action| tree.node(tree.root).children().find(|&child| tree.node(child).action() == action);
        self.task.moves.iter().map(place).collect()
    }

    /// Lets the least visited parts of a full tree go, until half of it is free. Gives up when the search must stop.
    fn make_room(task: &Task<G>, tree: &mut Tree, least_visits: &mut u32) -> bool {
        while tree.compact(*least_visits, || task.control.must_stop()) && *least_visits < MOST_VISITS {
            if tree.fullness() <= 500 {
                return true;
            }
            *least_visits *= 2;
        }
        false
    }

    /// Searches until the search is finished, which gives `true`, or until the tree is full.
    fn lead(&mut self, tree: &Tree, choices: &[usize]) -> bool {
        let (task, control) = (self.task, &self.task.control);
        let repeatable = control.limits.depth.is_some() || control.limits.nodes.is_some();
        self.walker.found_full = false;
        // Even with no time or nodes at all, the moves get a look each.
        let unvisited = choices.iter().filter(|&&index| tree.node(index).visits() == 0).count();
        self.walker.meter.uninterruptible = true;
        dispatch!(|cpu| self.walker.walk(cpu, tree, choices, unvisited.min(MOST_FIRST_LOOKS) as u64));
        self.walker.meter.uninterruptible = false;
        while !self.walker.found_full {
            dispatch!(|cpu| self.walker.walk(cpu, tree, choices, BATCH));
            let deeper = self.walker.meter.flush() >= FIRST_DEPTH_DESCENTS << self.depth;
            self.depth += u32::from(deeper);
            let deep_enough = control.limits.depth.is_some_and(|depth| self.depth >= depth);
            if self.walker.meter.is_stopped() || deep_enough || task.is_forced() || self.is_decided(tree, choices) {
                return true;
            }
            if deeper || (!repeatable && control.elapsed() > self.reported + REPORT_PERIOD) {
                self.report(tree, choices);
            }
        }
        false
    }

    /// Whether the result is proven, or the time for this move has been well spent.
    fn is_decided(&self, tree: &Tree, choices: &[usize]) -> bool {
        let (task, seat) = (self.task, self.task.game.seat(&self.task.root));
        let moves = choices.iter().map(|&index| tree.node(index));
        let proofs = moves.clone().map(tree::Node::proof);
        let proven = proofs.clone().all(|proof| proof.is_some())
            || (task.wanted_lines() == 1 && Proof::of_choice(task.game, seat, proofs).is_some());
        // While the most visited move is not the one that does best, the choice may yet change.
        let is_clear = || {
            let mean = |node: tree::Node| node.worth() / node.visits().max(1) as f32;
            let leader = lines::ranked(task.game, moves.clone(), seat)[0];
            moves.clone().all(|node| node.visits() < leader.visits() / 8 || mean(node) <= mean(leader))
        };
        proven
            || tree.node(tree.root).visits() >= MOST_VISITS
            || (task.control.is_past_soft_limit(0.9) && (task.control.is_past_soft_limit(1.8) || is_clear()))
    }

    fn report(&mut self, tree: &Tree, choices: &[usize]) -> Vec<Line> {
        self.walker.meter.flush();
        self.reported = self.task.control.elapsed();
        let lines = lines::best_lines(self.task, tree, choices);
        self.task.report(self.depth.max(1), self.walker.deepest_ply.max(1) as u32, tree.fullness(), &lines);
        lines
    }
}
