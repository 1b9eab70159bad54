//! How much of a clock's average time for a move a position deserves.

use super::root::RootMove;
use crate::game::Move;

/// The next depth takes about as long as all before it.
const SETTLED_SHARE: f64 = 0.55;
/// A drop of this many `cp` buys half as much time again.
const WORRYING_DROP: f64 = 100.0;
/// The best move's share of the nodes in a position of usual difficulty. With more, its rivals were quickly refuted.
const USUAL_EFFORT: f64 = 0.5;

/// Judges from the depths so far what share of that time may pass before no new depth is begun.
#[derive(Default)]
pub(super) struct Pace {
    latest: Option<(Move, i32)>,
    /// Recent changes of the best move, each counting half as much a depth later.
    changes: f64,
}

impl Pace {
    /// `moves` has the best first.
    pub fn share(&mut self, moves: &[RootMove]) -> f64 {
        let best = &moves[0];
        let (action, score) = self.latest.replace((best.action, best.score)).unwrap_or((best.action, best.score));
        self.changes = self.changes / 2.0 + f64::from(action != best.action);
        let worry = (f64::from(score - best.score) / WORRYING_DROP).clamp(0.0, 1.0);
        let effort = best.nodes as f64 / moves.iter().map(|root_move| root_move.nodes).sum::<u64>().max(1) as f64;
        SETTLED_SHARE * (1.0 + self.changes / 2.0) * (1.0 + worry / 2.0) * (1.0 + USUAL_EFFORT - effort)
    }
}
