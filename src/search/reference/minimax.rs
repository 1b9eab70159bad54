//! Minimax by its definition: the root seat takes the highest score, every other seat the lowest, and nothing is cut
//! off or remembered. At one turn it is the greedy player.

use std::cmp::Reverse;

use crate::eval::Judge;
use crate::game::{Derived, MOST_PLIES, Move, Rules, Seat, dispatch};
use crate::search::control::Meter;
use crate::search::path::Path;
use crate::search::report::Line;
use crate::search::score::{self, MOST_DEPTH};
use crate::search::task::Task;

/// The share of a clock's average time after which no new depth is begun. Each costs many times the last.
const SOFT_SHARE: f64 = 0.4;

/// What a move is worth to the root seat.
struct Finding {
    score: i32,
    /// The expected play, the last move first.
    backwards: Vec<Move>,
    /// The score rests on finished games alone.
    complete: bool,
}

pub(in crate::search) fn search<G: Rules>(task: &Task<G>, most_depth: u32) -> Vec<Line> {
    let mut walk = Walk {
        game: task.game,
        seat: task.game.seat(&task.root),
        judge: Judge::new(&task.settings.evaluator),
        meter: Meter::new(&task.control),
        path: Path::new(task.game, &task.root, task.earlier),
        deepest_ply: 0,
    };
    let (limits, wanted, mut lines) = (task.control.limits, task.wanted_lines(), Vec::new());
    for depth in 1..=limits.depth.unwrap_or(u32::MAX).clamp(1, most_depth.min(MOST_DEPTH)) {
        walk.meter.uninterruptible = depth == 1;
        let findings = task.moves.iter().map(|&action| walk.after(&task.root, action, depth as i32, 1));
        let Some(mut findings) = findings.collect::<Option<Vec<_>>>() else { break };
        findings.sort_by_key(|finding| Reverse(finding.score));
        // A lone line stands for the position, so the other moves must be proven too.
        let all_complete = findings.iter().all(|finding| finding.complete);
        let line = |finding: &Finding| {
            let moves = finding.backwards.iter().rev().copied().collect();
            score::line(task.game, moves, finding.score, finding.complete && (all_complete || wanted > 1))
        };
        lines = findings[..wanted].iter().map(line).collect();
        walk.meter.flush();
        task.report(depth, depth.max(walk.deepest_ply as u32), 0, &lines);

        let ends_in_sight = |finding: &Finding| score::distance(finding.score).is_some_and(|moves| moves <= depth);
        let decided = limits.depth.is_none() && (all_complete || findings[..wanted].iter().all(ends_in_sight));
        if decided || task.has_its_mate(&lines[0]) || task.is_forced() || task.control.is_past_soft_limit(SOFT_SHARE) {
            break;
        }
    }
    lines
}

struct Walk<'a, G> {
    game: &'a G,
    seat: Seat,
    judge: Judge<'a>,
    meter: Meter<'a>,
    path: Path,
    deepest_ply: usize,
}

impl<G: Rules> Walk<'_, G> {
    /// Makes a move that leads to `ply`, with `depth` turns left before it. Gives nothing if the search must stop.
    fn after(&mut self, state: &G::State, action: Move, depth: i32, ply: usize) -> Option<Finding> {
        self.meter.tick().then_some(())?;
        self.deepest_ply = self.deepest_ply.max(ply);
        let depth = depth - i32::from(self.game.is_settled(state));
        let mut finding = self.value(&self.game.after(state, action), depth, ply)?;
        finding.backwards.push(action);
        Some(finding)
    }

    fn value(&mut self, state: &G::State, depth: i32, ply: usize) -> Option<Finding> {
        let (game, seat) = (self.game, self.seat);
        let leaf = |score, complete| Some(Finding { score, backwards: Vec::new(), complete });
        if let Some(outcome) = game.checked_outcome(state) {
            return leaf(score::finished(game, state, outcome, seat, ply), true);
        }
        if ply >= MOST_PLIES || self.path.repeats(game, state, ply) {
            return leaf(0, false);
        }
        if depth <= 0 && game.is_settled(state) {
            return leaf(dispatch!(|cpu| self.judge.evaluate(cpu, game, state, seat)), false);
        }
        self.path.enter(ply, game.key(state));
        let (sign, mut best, mut complete) = (if game.seat(state) == seat { 1 } else { -1 }, None::<Finding>, true);
        for action in game.legal_moves(state) {
            let finding = self.after(state, action, depth, ply + 1)?;
            complete &= finding.complete;
            if best.as_ref().is_none_or(|best| sign * finding.score > sign * best.score) {
                best = Some(finding);
            }
        }
        Some(Finding { complete, ..best? })
    }
}
