//! The order in which moves are tried: the table's move, urgent moves, killers, then the game's ranking with history.

use std::ops::Range;

use super::history::{self, Situation};
use super::picker::{Ordering, Picker, ROW, Ranked, TABLE_RANK, highest_below, move_of, ranked};
use super::worker::{Node, Step, UNKNOWN, Worker};
use crate::eval::Ranking;
use crate::game::{Cpu, Derived, Hints, Move, NO_MOVE, Parameters, Rules, Shortcuts};
use crate::search::score;

/// The highest rank of an ordinary move. The two killers lie between it and the urgent moves.
const QUIET_RANK: i32 = Parameters::URGENT - 3;

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    /// Only a selective search lists the moves before the table's has been tried.
    #[inline(always)]
    pub(super) fn picker(&mut self, node: &Node<G::State>, table_move: Move) -> Picker {
        let mut picker = Picker::new(self.ordering.stack.len(), self.ordering.stack.len());
        // Keys collide, so the table's move may be any number.
        let is_legal = if self.mode.selective {
            self.cpu.run(
                #[inline(always)]
                || {
                    self.list_moves(node, &mut picker);
                    self.select_moves(node, &mut picker);
                    picker.indexes().any(|index| self.ordering.listed(index) == table_move)
                },
            )
        } else {
            table_move != NO_MOVE && self.game.shortcuts().is_legal(self.cpu, node.state, table_move)
        };
        picker.table_move = if is_legal { table_move } else { NO_MOVE };
        picker
    }

    #[inline(always)]
    fn list_moves(&mut self, node: &Node<G::State>, picker: &mut Picker) {
        // As a local, its length stays in a register.
        let mut stack = std::mem::take(&mut self.ordering.stack);
        self.game.shortcuts().moves_on(
            self.cpu,
            node.state,
            #[inline(always)]
            |action| stack.push(action.into()),
        );
        picker.end = stack.len();
        self.ordering.stack = stack;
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
        if picker.place == 1 && picker.table_move != NO_MOVE {
            return Some((picker.table_move, TABLE_RANK));
        }
        if picker.latest.is_none() {
            if !self.mode.selective {
                self.list_moves(node, picker);
            }
            if picker.place > picker.indexes().len() {
                return None;
            }
            self.ordering.stack.truncate(picker.end);
            self.ordering.stack.extend_from_slice(&[Ranked::MIN; ROW]);
            self.rank_moves(node, picker);
        } else if picker.place > picker.indexes().len() {
            return None;
        }
        let rows = picker.first..picker.first + picker.indexes().len().next_multiple_of(ROW);
        let best = highest_below(&self.ordering.stack[rows], picker.latest.unwrap_or(ranked(0, TABLE_RANK)));
        picker.latest = Some(best);
        Some((move_of(best), best >> 16))
    }

    #[inline(always)]
    fn situation(&self, node: &Node<G::State>) -> Situation {
        Situation::new(self.game.seat(node.state), self.steps[node.ply].played, self.mode.weights)
    }

    #[inline(always)]
    fn rank_moves(&mut self, node: &Node<G::State>, picker: &Picker) {
        let (game, state) = (self.game, node.state);
        let Parameters { sorting_depth, killer_bonus, .. } = self.mode.parameters;
        let (ranking, situation) =
            (Ranking::of_moves(self.task.settings.ranking.as_deref(), self.cpu, game, state), self.situation(node));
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
        let bonus = if killer_bonus == 0 { TABLE_RANK } else { killer_bonus };
        for entry in entries {
            let (action, rank) = (move_of(*entry), *entry >> 16);
            let raised = |other, rank| if action == other { ranked(action, rank) } else { Ranked::MIN };
            let killing = raised(killer, (rank + bonus).min(QUIET_RANK + 2))
                .max(raised(older_killer, (rank + bonus / 2).min(QUIET_RANK + 1)));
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
        let next = self.make(node.state, node.ply, action);
        let sign = node.side * self.side(&next);
        match self.game.checked_outcome(&next) {
            Some(outcome) => node.side * self.finished(&next, outcome, node.ply + 1),
            None if self.game.is_settled(&next) => sign * self.evaluate(&next, node.ply + 1),
            None => sign * score::WIN,
        }
    }

    /// Notes how the move that was just searched has changed the evaluation, if both ends have one.
    #[inline(always)]
    pub(super) fn learn_gain(&mut self, node: &Node<G::State>, next: &G::State) {
        let Step { played, evaluation, .. } = self.steps[node.ply + 1];
        if self.mode.parameters.gain_weight > 0 && node.settled && evaluation != UNKNOWN {
            let (situation, slot) = (self.situation(node), self.game.hints().history_slot(node.state, played));
            self.ordering.history.learn_gain(
                situation,
                slot,
                node.side * self.side(next) * evaluation - node.evaluation,
            );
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
        history.learn(situation, self.game.hints().history_slot(node.state, action), node.depth, true);
        if let Some(latest) = picker.latest.filter(|_| picker.place > 1) {
            for tried in stack[picker.indexes()].iter().filter(|&&entry| entry > latest).map(|&entry| move_of(entry)) {
                history.learn(
                    situation,
                    self.game.hints().history_slot(node.state, tried),
                    node.depth,
                    tried == action,
                );
            }
        }
    }
}
