//! Iterative deepening, aspiration windows, and the decision to search no deeper.

use super::pace::Pace;
use super::root::RootMove;
use super::vote::Verdict;
use super::worker::{Window, Worker};
use crate::game::{Cpu, Rules};
use crate::search::maxn;
use crate::search::presentation::AS_GOOD_AS_DECIDED;
use crate::search::report::Line;
use crate::search::score::{self, INFINITE, MOST_DEPTH};

/// Scores at lower depths jump too much for a narrow window.
const ASPIRATION_DEPTH: u32 = 4;

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    /// Searches ever deeper until a limit is reached. Thread 0 reports, and decides when to end.
    pub(super) fn deepen(&mut self, thread: usize) -> Verdict {
        let (task, leads) = (self.task, thread == 0);
        // Even with no time or nodes at all, the move is the best at one turn.
        self.meter.uninterruptible = leads;
        let candidates = self.root_moves();
        let (mut moves, wanted) = (candidates.clone(), task.compared_lines().min(candidates.len()));
        let (mut lines, mut finished) = (Vec::<Line>::new(), 0);
        let mut pace = Pace::default();
        for depth in 1..=task.control.limits.depth.unwrap_or(u32::MAX).clamp(1, MOST_DEPTH) {
            if self.mode.plain {
                // Of equal moves the first wins, and that must be up to the Seed alone.
                moves.clone_from(&candidates);
            }
            self.search_depth(&mut moves, wanted, depth);
            let compared = if self.leaves_margin_open(&moves) { moves.len() } else { wanted };
            if compared > wanted {
                self.search_depth(&mut moves, compared, depth);
            }
            self.meter.uninterruptible = false;
            if self.meter.is_stopped() {
                if !self.mode.plain
                    && let Some(line) = lines.first().and_then(|earlier| self.changed_mind(&moves, earlier))
                {
                    lines.retain(|other| other.moves[0] != line.moves[0]);
                    lines.insert(0, line);
                    if wanted > task.wanted_lines() {
                        // The others may have been refuted since, and must not be chosen for variety.
                        lines.truncate(1);
                    }
                    if leads {
                        self.report(finished, &lines);
                    }
                }
                break;
            }
            (lines, finished) = (self.best_lines(&moves, compared, depth), depth);
            if leads {
                self.report(depth, &lines);
                let out_of_time = task.is_forced() || task.control.is_past_soft_limit(pace.share(&moves));
                if out_of_time || task.has_its_mate(&lines[0]) || self.is_decided(&moves, wanted, depth) {
                    break;
                }
            }
        }
        Verdict { lines, depth: finished }
    }

    fn root_moves(&mut self) -> Vec<RootMove> {
        let mut moves = self.task.moves.clone();
        if self.mode.parameters.width > 0 {
            let node = self.root_node(&self.task.root, 1, Window::FULL);
            let kept = self.select_among(&node, &moves);
            moves.retain(|action| kept.contains(action));
        }
        moves.into_iter().map(RootMove::new).collect()
    }

    /// Whether only the margin is in question, and finished games stand beside evaluations. Scores cannot compare
    /// those, so every move then needs an exact line.
    fn leaves_margin_open(&self, moves: &[RootMove]) -> bool {
        self.task.compares_margins()
            && moves[0].score.abs() >= AS_GOOD_AS_DECIDED
            && moves.iter().any(|root_move| score::is_decisive(root_move.score))
            && moves.iter().any(|root_move| !root_move.complete)
    }

    /// Searches within a window around the last score, and widens it until the score lies inside.
    fn search_depth(&mut self, moves: &mut [RootMove], wanted: usize, depth: u32) {
        let (expected, mut margin) = (moves[0].score, self.mode.parameters.aspiration);
        let mut window = Window::FULL;
        if margin > 0 && wanted == 1 && depth >= ASPIRATION_DEPTH && !score::is_decisive(expected) {
            window = Window { alpha: expected - margin, beta: expected + margin };
        }
        // Exact scores for all moves cost little at one turn, and sort them for the depths to come.
        let wanted = if depth == 1 && !self.mode.plain { moves.len() } else { wanted };
        self.deepest_ply = 0;
        loop {
            self.search_root(moves, wanted, depth as i32, window);
            let score = moves[0].score;
            margin = if score::is_decisive(score) { 2 * INFINITE } else { 2 * margin };
            match score {
                _ if self.meter.is_stopped() => return,
                _ if score <= window.alpha => window.alpha = (score.min(window.alpha) - margin).max(-INFINITE),
                _ if score >= window.beta => window.beta = (score + margin).min(INFINITE),
                _ => return,
            }
        }
    }

    /// Whether more depth can change nothing. A depth that was asked for is always reached.
    fn is_decided(&self, moves: &[RootMove], wanted: usize, depth: u32) -> bool {
        // Reductions may hide a quicker win, but not from a search twice as deep as the win is long.
        let certain = |distance| depth >= if self.mode.parameters.reduction > 0 { 2 * distance } else { distance };
        let mated = moves[..wanted].iter().all(|root_move| score::distance(root_move.score).is_some_and(certain));
        let handed_over = score::is_loss(moves[0].score) && maxn::takes_over_losses(self.task);
        let known = |root_move: &RootMove| root_move.complete || score::distance(root_move.score).is_some_and(certain);
        self.task.control.limits.depth.is_none() && (mated || handed_over || moves.iter().all(known))
    }

    fn report(&mut self, depth: u32, lines: &[Line]) {
        self.meter.flush();
        self.task.report(depth, depth.max(self.deepest_ply as u32), self.table.fullness(), lines);
    }
}
