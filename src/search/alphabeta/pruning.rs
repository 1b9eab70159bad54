//! The guesses that spare work: which positions and moves are skipped, and which are searched less deeply.

use super::worker::{Node, Window, Worker};
use crate::game::{Cpu, Derived, Hints, NO_MOVE, Rules};
use crate::search::score::{is_decisive, is_loss};

/// The most hundredths of a turn that a good evaluation takes off a reduction.
const MOST_RELIEF: i32 = 130;

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    /// Whether the position is so good that its moves need no search.
    #[inline(always)]
    pub(super) fn is_far_above_beta(&self, node: &Node<G::State>) -> bool {
        let (parameters, beta) = (&self.mode.parameters, node.window.beta);
        let is_near_horizon = node.settled && node.depth <= parameters.reverse_futility_depth;
        let is_improving = node.evaluation > self.steps[node.ply.saturating_sub(self.game.seats())].evaluation;
        let margin =
            parameters.reverse_futility_margin * node.depth - i32::from(is_improving) * parameters.improving_margin;
        is_near_horizon && node.evaluation - margin >= beta && !is_decisive(beta)
    }

    /// A score of at least beta, if the position holds one even after its turn is given away.
    #[inline(always)]
    pub(super) fn null_move_score(&mut self, node: &Node<G::State>) -> Option<i32> {
        let Node { depth, evaluation, window, .. } = *node;
        let parameters = &self.mode.parameters;
        if parameters.null_move_reduction == 0 || depth < 2 || evaluation < window.beta || is_decisive(window.beta) {
            return None;
        }
        let mut skipped = *node.state;
        if node.settled && self.game.hints().skip_turn(&mut skipped) {
            let depth = (depth - 1 - parameters.null_move_reduction - depth / 4).max(0);
            self.guesses += 1;
            self.step_to(&skipped, node.ply + 1, NO_MOVE);
            let score = self.descend(node.side, &skipped, depth, node.ply + 1, Window::above(window.beta - 1));
            // A win that follows a move that does not exist is no win.
            return (score >= window.beta).then_some(if is_decisive(score) { window.beta } else { score });
        }
        None
    }

    /// Whether the quiet moves from `place` on are left out. While only losses are known, none is, so that a loss
    /// is always a proven one.
    #[inline(always)]
    pub(super) fn skips_quiet_moves(
        &self,
        node: &Node<G::State>,
        place: usize,
        gap: i32,
        best_score: i32,
        alpha: i32,
    ) -> bool {
        let (parameters, depth) = (&self.mode.parameters, node.depth);
        let late = depth <= parameters.late_move_depth && place as i32 > parameters.late_move_count + depth * depth;
        let futile = depth <= parameters.futility_depth
            && node.evaluation + parameters.futility_margin * depth - gap * parameters.gap_futility / 1024 <= alpha;
        let unlikely = parameters.gap_limit > 0 && gap > parameters.gap_limit * (depth + 1) / 2;
        let may_skip = !node.window.is_principal()
            || (parameters.principal_moves > 0 && place as i32 > parameters.principal_moves * depth);
        (late || futile || unlikely) && !is_loss(best_score) && !is_decisive(alpha) && may_skip
    }

    /// The turns taken off the first search of a quiet move or a follow-up, which leads to the settled `next`.
    #[inline(always)]
    pub(super) fn reduction(&mut self, node: &Node<G::State>, next: &G::State, place: usize, alpha: i32) -> i32 {
        let parameters = self.mode.parameters;
        if !node.settled {
            return parameters.follow_up_reduction;
        }
        if parameters.reduction == 0 || node.depth <= 2 || place as i32 <= parameters.full_moves {
            return 0;
        }
        let scaled = (parameters.reduction * logarithm(node.depth as u32) * logarithm(place as u32)) >> 16;
        let mut hundredths = parameters.reduction_base + scaled;
        if parameters.shortfall_step > 0 && !is_decisive(alpha) && self.game.checked_outcome(next).is_none() {
            let shortfall = alpha - node.side * self.side(next) * self.evaluate(next, node.ply + 1);
            hundredths += (100 * shortfall / parameters.shortfall_step).max(-MOST_RELIEF);
        }
        (hundredths / 100 - i32::from(node.window.is_principal())).max(0)
    }
}

/// About 256 ln(value), in whole numbers so that every machine searches alike.
#[inline(always)]
fn logarithm(value: u32) -> i32 {
    let value = value.clamp(1, 255);
    let doublings = value.ilog2();
    ((((doublings << 8) + ((value << 8) >> doublings) - 256) * 177) >> 8) as i32
}
