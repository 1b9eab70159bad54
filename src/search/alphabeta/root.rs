//! One pass over the root's moves, which keeps as many exact lines as are wanted.

use super::worker::{Node, Window, Worker};
use crate::game::{Cpu, Derived, Move, Rules};
use crate::search::report::{Line, Value};
use crate::search::score::{self, INFINITE};

#[derive(Clone)]
pub(super) struct RootMove {
    pub action: Move,
    /// Exact for the wanted lines, and no more than a bound for the rest.
    pub score: i32,
    /// What is expected to follow.
    continuation: Vec<Move>,
    /// The score rests on finished games alone.
    pub complete: bool,
    /// What it has cost in all depths.
    pub nodes: u64,
}

impl RootMove {
    pub fn new(action: Move) -> Self {
        Self { action, score: -INFINITE, continuation: Vec::new(), complete: false, nodes: 0 }
    }
}

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    pub(super) fn root_node<'s>(&self, state: &'s G::State, depth: i32, window: Window) -> Node<'s, G::State> {
        Node { state, side: 1, settled: self.game.is_settled(state), depth, ply: 0, window, evaluation: 0 }
    }

    /// Brings the `wanted` best moves to the front, the best first. A move passes another only by beating it, so
    /// the order is sound even if the search stops half-way.
    pub(super) fn search_root(&mut self, moves: &mut [RootMove], wanted: usize, depth: i32, window: Window) {
        self.cpu.run(
            #[inline(always)]
            move || {
                let node = self.root_node(&self.task.root, depth, window);
                for index in 0..moves.len() {
                    let among_wanted = index < wanted;
                    let alpha = if among_wanted { window.alpha } else { window.alpha.max(moves[wanted - 1].score) };
                    if !self.meter.tick() {
                        return;
                    }
                    let next = self.make(node.state, 0, moves[index].action);
                    let nodes = self.meter.counted();
                    let (place, guesses) = (if among_wanted { 1 } else { index + 1 }, self.guesses);
                    let score = self.search_move(&node, &next, place, node.settled, Window { alpha, ..window });
                    moves[index].nodes += self.meter.counted() - nodes;
                    if self.meter.is_stopped() {
                        return;
                    }
                    (moves[index].score, moves[index].complete) = (score, self.guesses == guesses);
                    if score > alpha {
                        moves[index].continuation.clone_from(&self.lines[1]);
                        let rank = moves[..index].iter().take(wanted).take_while(|other| other.score >= score).count();
                        moves[rank..=index].rotate_right(1);
                    }
                    if score >= window.beta {
                        return;
                    }
                }
            },
        );
    }

    /// The line to play after a pass that was broken off, if it is not that of the last finished one. Such a pass
    /// can prove a win, but nothing less, since the moves that it did not reach may be better.
    pub(super) fn changed_mind(&self, moves: &[RootMove], earlier: &Line) -> Option<Line> {
        let choice = moves.iter().position(|root_move| !score::is_loss(root_move.score))?;
        if moves[choice].action == earlier.moves[0] {
            return None;
        }
        if choice > 0 {
            return Some(Line::of(moves[choice].action, moves[choice].score.min(earlier.centipawns)));
        }
        let mut line = self.best_lines(moves, 1, 0).pop()?;
        line.value.take_if(|value| !matches!(value, Value::Win(_)));
        Some(line)
    }

    /// Contempt steers the search, and is no part of what a line is worth.
    fn without_contempt(&self, score: i32, line: &[Move]) -> i32 {
        match self.mode.parameters.contempt {
            contempt if contempt == 0 || score::is_decisive(score) => score,
            contempt if score == -contempt => 0,
            _ => {
                score
                    + self.distaste(&line.iter().fold(self.task.root, |state, &action| self.game.after(&state, action)))
            }
        }
    }

    /// The best lines of a pass of this depth, as they are reported.
    pub(super) fn best_lines(&self, moves: &[RootMove], wanted: usize, depth: u32) -> Vec<Line> {
        // A lone line stands for the position, so the other moves' bounds must be proven too.
        let all_complete = moves.iter().all(|root_move| root_move.complete);
        let line = |root_move: &RootMove| {
            let played: Vec<_> =
                std::iter::once(root_move.action).chain(root_move.continuation.iter().copied()).collect();
            let complete = root_move.complete && (all_complete || (wanted > 1 && self.task.wanted_lines() > 1));
            let score = self.without_contempt(root_move.score, &played);
            let mut line = score::line(self.game, played, score, complete);
            line.value.take_if(|_| self.mode.selective);
            // A quicker end may lie past the horizon, and a solution must not guess.
            if let Some(Value::Win(distance) | Value::Loss(distance)) = &mut line.value {
                distance.take_if(|&mut moves| self.task.settings.solving && !complete && moves > depth);
            }
            line
        };
        moves[..wanted].iter().map(line).collect()
    }
}
