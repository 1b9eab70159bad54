//! Quiescence search, where depth runs out: the evaluation, unless a forcing move does better.

use super::worker::{Window, Worker};
use crate::game::{Cpu, Rules};

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    /// Scores a settled, unfinished position. `depth` is zero less the forcing moves already made.
    #[inline(always)]
    pub(super) fn horizon(&mut self, state: &G::State, depth: i32, ply: usize, window: Window) -> i32 {
        self.guesses += 1;
        let standing = self.evaluate(state, ply);
        if standing >= window.beta || -depth >= self.mode.parameters.quiescence {
            return standing;
        }
        self.quiescence(state, depth, ply, window, standing)
    }

    fn quiescence(&mut self, state: &G::State, depth: i32, ply: usize, window: Window, standing: i32) -> i32 {
        self.cpu.run(
            #[inline(always)]
            move || self.search_forcing_moves(state, depth, ply, window, standing),
        )
    }

    #[inline(always)]
    fn search_forcing_moves(&mut self, state: &G::State, depth: i32, ply: usize, window: Window, standing: i32) -> i32 {
        let Some(picker) = self.list_forcing_moves(state) else { return standing };
        self.path.enter(ply, self.steps[ply].key);
        let (side, mut best_score) = (self.side(state), standing);
        for index in picker.indexes() {
            let action = self.ordering.listed(index);
            if !self.meter.tick() {
                break;
            }
            let next = self.make(state, ply, action);
            let window = Window { alpha: window.alpha.max(best_score), ..window };
            let score = self.descend(side, &next, depth - 1, ply + 1, window);
            best_score = best_score.max(score);
            if score >= window.beta || self.meter.is_stopped() {
                break;
            }
            if score > window.alpha {
                self.extend_line(ply, action);
            }
        }
        self.ordering.release(&picker);
        best_score
    }
}
