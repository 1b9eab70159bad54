//! The order in which moves are tried: the table's move, urgent moves, killers, then the game's ranking with history.

use std::ops::Range;

use super::history::{self, Situation};
use super::picker::{Ordering, Picker, ROW, Ranked, TABLE_RANK, highest_below, move_of, ranked};
use super::worker::{Node, Worker};
use crate::game::{Cpu, Derived, Hints, Move, NO_MOVE, Parameters, Rules, Shortcuts};
use crate::search::score;

/// The highest rank of an ordinary move. The two killers lie between it and the urgent moves.
const QUIET_RANK: i32 = Parameters::URGENT - 3;

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    #[inline(always)]
    pub(super) fn list_moves(&mut self, node: &Node<G::State>, table_move: Move) -> Picker {
        // As a local, its length stays in a register.
        let mut stack = std::mem::take(&mut self.ordering.stack);
        let (first, mut listed) = (stack.len(), false);
        self.game.shortcuts().moves_on(
            self.cpu,
            node.state,
            #[inline(always)]
            |action| {
                listed |= action == table_move;
                stack.push(action.into());
            },
        );
        let mut picker = Picker::new(first, stack.len());
        self.ordering.stack = stack;
        if self.mode.selective {
            self.select_moves(node, &mut picker);
            listed = picker.indexes().any(|index| self.ordering.listed(index) == table_move);
        }
        // Keys collide, so the table's move is trusted only if it is in the list.
        if listed {
            picker.table_move = table_move;
        }
        picker
    }

    #[inline(always)]
    pub(super) fn list_forcing_moves(&mut self, state: &G::State) -> Option<Picker> {
        let stack = &mut self.ordering.stack;
        let first = stack.len();
        self.game.hints().forcing_moves(
            self.cpu,
            state,
            #[inline(always)]
            |action| stack.push(action.into()),
        );
        (stack.len() > first).then(|| Picker::new(first, stack.len()))
    }

    /// The best move that is left, with its rank.
    #[inline(always)]
    pub(super) fn pick(&mut self, node: &Node<G::State>, picker: &mut Picker) -> Option<(Move, i32)> {
        picker.place += 1;
        if picker.place > picker.indexes().len() {
            return None;
        }
        if picker.place == 1 && picker.table_move != NO_MOVE {
            return Some((picker.table_move, TABLE_RANK));
        }
        let rows = picker.first..picker.first + picker.indexes().len().next_multiple_of(ROW);
        if picker.latest.is_none() {
            self.ordering.stack.truncate(picker.end);
            self.ordering.stack.extend_from_slice(&[Ranked::MIN; ROW]);
            self.rank_moves(node, picker);
        }
        let best = highest_below(&self.ordering.stack[rows], picker.latest.unwrap_or(ranked(0, TABLE_RANK)));
        picker.latest = Some(best);
        Some((move_of(best), best >> 16))
    }

    #[inline(always)]
    fn situation(&self, node: &Node<G::State>) -> Situation {
        Situation::new(self.game.seat(node.state), self.played[node.ply], self.mode.parameters.continuation_weight)
    }

    #[inline(always)]
    fn rank_moves(&mut self, node: &Node<G::State>, picker: &Picker) {
        let (game, state) = (self.game, node.state);
        let sorting_depth = self.mode.parameters.sorting_depth;
        let (ranking, situation) = (game.hints().ranking(self.cpu, state), self.situation(node));
        let Ordering { stack, history, killers } = &mut *self.ordering;
        let entries = &mut stack[picker.indexes()];
        for entry in entries.iter_mut() {
            let action = move_of(*entry);
            let hint = ranking(action);
            let learned = history.rank(situation, game.hints().history_slot(state, action));
            let urgent = hint >= Parameters::URGENT;
            let rank =
                if urgent { hint + (history::MOST_RANK + learned).max(0) } else { (hint + learned).min(QUIET_RANK) };
            *entry = ranked(action, rank);
        }
        let ([killer, older_killer], table_move) = (killers[node.ply], picker.table_move);
        for entry in entries {
            let raised = |action, rank| if move_of(*entry) == action { ranked(action, rank) } else { Ranked::MIN };
            let killing = raised(killer, QUIET_RANK + 2).max(raised(older_killer, QUIET_RANK + 1));
            *entry = (*entry).max(killing).max(raised(table_move, TABLE_RANK));
        }
        if sorting_depth > 0 && node.depth >= sorting_depth {
            self.cpu.run(
                #[inline(always)]
                || self.rank_by_value(node, picker.indexes()),
            );
        }
    }

    /// Adds to the rank of each ordinary move how far its evaluation lies above alpha.
    #[inline(always)]
    fn rank_by_value(&mut self, node: &Node<G::State>, indexes: Range<usize>) {
        for index in indexes {
            let (action, rank) = (self.ordering.listed(index), self.ordering.stack[index] >> 16);
            if rank <= QUIET_RANK {
                let gain = self.value_after(node, action).saturating_sub(node.window.alpha.max(-Parameters::URGENT));
                self.ordering.stack[index] = ranked(action, (rank / 8 + gain).clamp(-TABLE_RANK, QUIET_RANK));
            }
        }
    }

    /// The static value of a move for the side that makes it. One that earns a follow-up counts as the best.
    #[inline(always)]
    pub(super) fn value_after(&mut self, node: &Node<G::State>, action: Move) -> i32 {
        if !self.meter.tick() {
            return 0;
        }
        let next = self.make(node.state, action);
        let sign = node.side * self.side(&next);
        match self.game.checked_outcome(&next) {
            Some(outcome) => node.side * score::finished(self.game, &next, outcome, self.root_seat, node.ply + 1),
            None if self.game.is_settled(&next) => sign * self.evaluate(&next),
            None => sign * score::WIN,
        }
    }

    /// Rewards the move that caused a cut-off, at the cost of those tried before it.
    #[inline(always)]
    pub(super) fn learn_from_cutoff(&mut self, node: &Node<G::State>, picker: &Picker, action: Move) {
        if node.depth <= 0 {
            return;
        }
        let situation = self.situation(node);
        let Ordering { stack, history, killers } = &mut *self.ordering;
        let killers = &mut killers[node.ply];
        if node.settled && killers[0] != action {
            *killers = [action, killers[0]];
        }
        let mut learn = |tried: Move| {
            history.learn(situation, self.game.hints().history_slot(node.state, tried), node.depth, tried == action);
        };
        learn(action);
        if let Some(latest) = picker.latest.filter(|_| picker.place > 1) {
            stack[picker.indexes()].iter().filter(|&&entry| entry > latest).for_each(|&entry| learn(move_of(entry)));
        }
    }
}
