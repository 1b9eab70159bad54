//! The moves that a selective search never tries: those outside its beam, and those that its filter leaves out.

use super::picker::{Picker, TABLE_RANK, ranked};
use super::worker::{Node, Worker};
use crate::game::{Cpu, Hints, Move, Rules};

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    /// Those of `moves` that a search of limited width tries.
    pub(super) fn select_among(&mut self, node: &Node<G::State>, moves: &[Move]) -> Vec<Move> {
        let first = self.ordering.stack.len();
        self.ordering.stack.extend(moves.iter().map(|&action| ranked(action, 0)));
        let mut picker = Picker::new(first, self.ordering.stack.len());
        self.select_moves(node, &mut picker);
        let kept = picker.indexes().map(|index| self.ordering.listed(index)).collect();
        self.ordering.release(&picker);
        kept
    }

    /// Shortens a position's list to the moves that are tried.
    #[inline(always)]
    pub(super) fn select_moves(&mut self, node: &Node<G::State>, picker: &mut Picker) {
        self.guesses += 1;
        if self.mode.parameters.width > 0 && node.settled {
            self.cpu.run(
                #[inline(always)]
                || self.keep_beam(node, picker),
            );
        }
        let moves = &mut self.ordering.stack[picker.indexes()];
        if let Some(filter) = self.filter.as_mut().filter(|_| node.ply > 0 && node.depth > 0)
            && let Some(only) = filter.only_move(node.state, node.ply, moves)
        {
            moves[0] = ranked(only, 0);
            picker.end = picker.first + 1;
        }
    }

    /// Keeps the best few moves by their evaluation, and no dubious one unless all are.
    #[inline(always)]
    fn keep_beam(&mut self, node: &Node<G::State>, picker: &mut Picker) {
        let width = self.mode.parameters.width as usize;
        for index in picker.indexes() {
            let action = self.ordering.listed(index);
            let dubious = self.game.hints().is_dubious(self.cpu, node.state, action);
            self.ordering.stack[index] =
                ranked(action, if dubious { -TABLE_RANK } else { self.value_after(node, action) });
        }
        let moves = &mut self.ordering.stack[picker.indexes()];
        moves.sort_unstable_by_key(|&entry| !entry);
        let sound = moves.iter().take(width).take_while(|&entry| entry >> 16 != -TABLE_RANK).count();
        picker.end = picker.first + sound.max(1);
    }
}
