//! Iterative deepening. So little is pruned that threads can simply share out the root's moves.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::shares::WIN;
use super::worker::{Assured, Worker};
use crate::eval::centipawns;
use crate::game::{Cpu, Derived, Move, Rules};
use crate::search::report::Line;
use crate::search::score::MOST_DEPTH;
use crate::search::task::Task;

/// The share of a clock's average time after which no new depth is begun. Each costs several times the last.
const SOFT_SHARE: f64 = 0.4;

struct RootMove {
    /// The move, and what is expected to follow.
    line: Vec<Move>,
    share: i64,
    /// In the order of the last depth, which decides between equal moves.
    place: usize,
}

pub(super) struct Team<'a, G: Rules, C> {
    task: &'a Task<'a, G>,
    workers: Vec<Worker<'a, G, C>>,
}

impl<'a, G: Rules, C: Cpu> Team<'a, G, C> {
    pub fn new(cpu: C, task: &'a Task<'a, G>, most_nodes: u64) -> Self {
        let threads = task.settings.threads.min(task.moves.len());
        Self { task, workers: (0..threads).map(|_| Worker::new(cpu, task, most_nodes)).collect() }
    }

    /// The lines of the last finished depth, if it was `least_depth` or more. Of equal moves, `favourite` is played.
    pub fn deepen(&mut self, least_depth: u32, favourite: Option<Move>) -> Option<Vec<Line>> {
        let (task, mut moves, mut best) = (self.task, self.task.moves.clone(), None);
        moves.sort_by_key(|&action| Some(action) != favourite);
        for depth in 1..=task.control.limits.depth.unwrap_or(u32::MAX).clamp(1, MOST_DEPTH) {
            // Even with no time or nodes at all, the move is the best at one turn.
            let Some(searched) = self.search_root(&moves, depth as i32, depth == 1 && favourite.is_none()) else {
                break;
            };
            moves = searched.iter().map(|root_move| root_move.line[0]).collect();
            let guessed = self.workers.iter().any(|worker| worker.guessed);
            if depth < least_depth && guessed {
                continue;
            }
            // What max^n finds rests on how the others break ties, so it is never reported as proven.
            let line = |RootMove { line, share, .. }| Line::unproven(line, centipawns(share as f64 / WIN as f64));
            let lines = best.insert(searched.into_iter().take(task.wanted_lines()).map(line).collect::<Vec<_>>());
            let deepest = self.workers.iter().fold(depth, |deepest, worker| deepest.max(worker.deepest_ply as u32));
            task.report(depth, deepest, 0, lines);
            let exhausted = !guessed && task.control.limits.depth.is_none();
            if exhausted || task.is_forced() || task.control.is_past_soft_limit(SOFT_SHARE) {
                break;
            }
        }
        best
    }

    /// Searches every move, and gives them with the best first, or nothing if the search was stopped.
    fn search_root(&mut self, moves: &[Move], depth: i32, uninterruptible: bool) -> Option<Vec<RootMove>> {
        let (game, root, wanted) = (self.task.game, &self.task.root, self.task.wanted_lines());
        let (seat, depth) = (game.seat(root), depth - i32::from(game.is_settled(root)));
        let (taken, searched) = (AtomicUsize::new(0), Mutex::new(Vec::<RootMove>::new()));
        self.task.control.together(&mut self.workers, |worker| {
            (worker.guessed, worker.deepest_ply, worker.meter.uninterruptible) = (false, 0, uninterruptible);
            for place in std::iter::repeat_with(|| taken.fetch_add(1, Relaxed)).take_while(|&place| place < moves.len())
            {
                let share = searched.lock().get(wanted - 1).map_or(0, |last_wanted| last_wanted.share);
                let Some(shares) = worker.after(root, moves[place], depth, 1, Assured { seat, share }) else { break };
                let line = std::iter::once(moves[place]).chain(worker.lines[1].iter().copied()).collect();
                let mut searched = searched.lock();
                let rank = searched.partition_point(|other| (other.share, place) > (shares[seat], other.place));
                searched.insert(rank, RootMove { line, share: shares[seat], place });
            }
            worker.meter.flush();
        });
        Some(searched.into_inner()).filter(|searched| searched.len() == moves.len())
    }
}
