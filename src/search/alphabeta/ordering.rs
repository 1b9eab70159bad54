//! The order in which moves are tried: the table's move, urgent moves, killers, then the game's ranking with history.

use std::ops::Range;

use super::Worker;
use super::node::Node;
use crate::game::{Cpu, HISTORY_SLOTS, MOST_SEATS, Move, Parameters};
use crate::search::Player;
use crate::search::score::{self, MOST_PLIES};

const MOST_HISTORY: i32 = 1 << 14;
/// Brings history to at most 1,024 in a rank.
const HISTORY_SHIFT: u32 = 4;
/// Above every rank that is not urgent.
const KILLER_RANK: i32 = Parameters::URGENT - 1;
const TABLE_RANK: i32 = i16::MAX as i32;

/// A move under its rank, so that comparing the numbers compares the ranks.
type Ranked = i32;

#[inline(always)]
fn ranked(action: Move, rank: i32) -> Ranked {
    rank << 16 | i32::from(action.0)
}

#[inline(always)]
fn move_of(entry: Ranked) -> Move {
    Move(entry as u16)
}

pub(super) struct Ordering {
    /// The moves of every position on the current path.
    stack: Vec<Ranked>,
    /// How often each move has caused a cut-off, less how often it failed to.
    history: Box<[[i16; HISTORY_SLOTS]; MOST_SEATS]>,
    /// The last two quiet moves that caused a cut-off at each ply.
    killers: [[Move; 2]; MOST_PLIES],
}

impl Ordering {
    pub fn new() -> Self {
        let history = Box::new([[0; HISTORY_SLOTS]; MOST_SEATS]);
        Self { stack: Vec::new(), history, killers: [[Move::NONE; 2]; MOST_PLIES] }
    }

    pub fn begin_search(&mut self) {
        self.stack.clear();
        self.killers.fill([Move::NONE; 2]);
    }

    #[inline(always)]
    pub fn listed(&self, index: usize) -> Move {
        move_of(self.stack[index])
    }

    #[inline(always)]
    pub fn release(&mut self, picker: &Picker) {
        self.stack.truncate(picker.first);
    }
}

/// One position's moves on the stack. Those before `next` have been handed out.
pub(super) struct Picker {
    first: usize,
    next: usize,
    end: usize,
    /// The index from which moves have ranks. A cut-off by the table's move saves working them out.
    ranked_from: usize,
    /// In a best-reply search, the move that an opponent makes when it has no free choice.
    pub expected: Move,
}

impl Picker {
    #[inline(always)]
    fn new(first: usize, end: usize) -> Self {
        Self { first, next: first, end, ranked_from: first, expected: Move::NONE }
    }

    /// The place of the latest move in the order, from 1.
    #[inline(always)]
    pub fn place(&self) -> usize {
        self.next - self.first
    }

    #[inline(always)]
    pub fn indexes(&self) -> Range<usize> {
        self.first..self.end
    }
}

impl<G: Player, C: Cpu> Worker<'_, G, C> {
    #[inline(always)]
    pub(super) fn list_moves(&mut self, node: &Node<G::State>, table_move: Move) -> Picker {
        let stack = &mut self.ordering.stack;
        let first = stack.len();
        self.game.moves(
            self.cpu,
            node.state,
            #[inline(always)]
            |action| stack.push(action.0.into()),
        );
        let mut picker = Picker::new(first, stack.len());
        if self.mode.is_selective() {
            self.cpu.run(
                #[inline(always)]
                || self.select_moves(node, &mut picker),
            );
        }
        // Keys collide, so the table's move is trusted only if it is in the list.
        let moves = &mut self.ordering.stack[first..picker.end];
        if table_move != Move::NONE
            && let Some(index) = moves.iter().position(|&entry| move_of(entry) == table_move)
        {
            moves[index] = moves[0];
            moves[0] = ranked(table_move, TABLE_RANK);
            picker.ranked_from += 1;
        }
        picker
    }

    #[inline(always)]
    pub(super) fn list_forcing_moves(&mut self, state: &G::State) -> Option<Picker> {
        let stack = &mut self.ordering.stack;
        let first = stack.len();
        self.game.forcing_moves(
            self.cpu,
            state,
            #[inline(always)]
            |action| stack.push(action.0.into()),
        );
        (stack.len() > first).then(|| Picker::new(first, stack.len()))
    }

    /// The best move that is left, with its rank.
    #[inline(always)]
    pub(super) fn pick(&mut self, node: &Node<G::State>, picker: &mut Picker) -> Option<(Move, i32)> {
        if picker.next == picker.end {
            return None;
        }
        if picker.next == picker.ranked_from {
            self.rank_moves(node, picker.next..picker.end);
        }
        let moves = &mut self.ordering.stack[picker.next..picker.end];
        if picker.next >= picker.ranked_from {
            let best = moves.iter().copied().fold(Ranked::MIN, Ranked::max);
            // No two entries are equal, so this moves the first one to where the best was, without a branch.
            let first = moves[0];
            for entry in moves.iter_mut() {
                *entry = if *entry == best { first } else { *entry };
            }
            moves[0] = best;
        }
        picker.next += 1;
        Some((move_of(moves[0]), moves[0] >> 16))
    }

    #[inline(always)]
    fn rank_moves(&mut self, node: &Node<G::State>, indexes: Range<usize>) {
        let (game, state) = (self.game, node.state);
        let sorting_depth = self.mode.parameters.sorting_depth;
        let ranking = game.ranking(self.cpu, state);
        let Ordering { stack, history, killers } = &mut *self.ordering;
        let (history, killers) = (&history[game.seat(state) % MOST_SEATS], killers[node.ply]);
        for entry in &mut stack[indexes.clone()] {
            let action = move_of(*entry);
            let hint = ranking(action);
            let learned = i32::from(history[game.history_slot(state, action) % HISTORY_SLOTS]) >> HISTORY_SHIFT;
            let rank = match action {
                _ if hint >= Parameters::URGENT => hint + (MOST_HISTORY >> HISTORY_SHIFT) + learned,
                _ if action == killers[0] => KILLER_RANK,
                _ if action == killers[1] => KILLER_RANK - 1,
                _ => (hint + learned).min(KILLER_RANK - 2),
            };
            *entry = ranked(action, rank);
        }
        if sorting_depth > 0 && node.depth >= sorting_depth {
            self.cpu.run(
                #[inline(always)]
                || self.rank_by_value(node, indexes),
            );
        }
    }

    /// Adds to the rank of each ordinary move how far its evaluation lies above alpha.
    #[inline(always)]
    fn rank_by_value(&mut self, node: &Node<G::State>, indexes: Range<usize>) {
        for index in indexes {
            let (action, rank) = (self.ordering.listed(index), self.ordering.stack[index] >> 16);
            if rank < KILLER_RANK - 1 {
                let gain = self.value_after(node, action).saturating_sub(node.window.alpha.max(-Parameters::URGENT));
                self.ordering.stack[index] = ranked(action, (rank / 8 + gain).clamp(-TABLE_RANK, KILLER_RANK - 2));
            }
        }
    }

    /// The static value of a move for the side that makes it. One that earns a follow-up counts as the best.
    #[inline(always)]
    fn value_after(&mut self, node: &Node<G::State>, action: Move) -> i32 {
        let Some(next) = self.make(node.state, action) else { return 0 };
        let sign = node.side * self.side(&next);
        match self.game.outcome(&next) {
            Some(outcome) => node.side * score::finished(self.game, &next, outcome, self.root_seat, node.ply + 1),
            None if self.game.is_settled(&next) => sign * self.evaluate(&next),
            None => sign * score::WIN,
        }
    }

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

    /// Drops the moves that a search of limited width, or a best-reply search, never tries.
    #[inline(always)]
    fn select_moves(&mut self, node: &Node<G::State>, picker: &mut Picker) {
        self.guesses += 1;
        let width = self.mode.parameters.width as usize;
        if width > 0 && node.settled {
            for index in picker.indexes() {
                let action = self.ordering.listed(index);
                let dubious = self.game.is_dubious(self.cpu, node.state, action);
                self.ordering.stack[index] =
                    ranked(action, if dubious { -TABLE_RANK } else { self.value_after(node, action) });
            }
            let moves = &mut self.ordering.stack[picker.indexes()];
            moves.sort_unstable_by_key(|&entry| !entry);
            let sound = moves.iter().take(width).take_while(|&entry| entry >> 16 != -TABLE_RANK).count();
            picker.end = picker.first + sound.max(1);
        }
        if self.mode.best_reply && node.side == -1 {
            let ranking = self.game.ranking(self.cpu, node.state);
            let moves = &mut self.ordering.stack[picker.indexes()];
            let best = moves.iter().map(|&entry| ranked(move_of(entry), ranking(move_of(entry)))).max();
            picker.expected = best.map_or(Move::NONE, move_of);
            if self.strayed[node.ply] {
                moves[0] = picker.expected.0.into();
                picker.end = picker.first + 1;
            }
        }
    }

    /// Rewards the move that caused a cut-off, at the cost of those tried before it.
    #[inline(always)]
    pub(super) fn learn_from_cutoff(&mut self, node: &Node<G::State>, picker: &Picker, action: Move) {
        if node.depth <= 0 {
            return;
        }
        let Ordering { stack, history, killers } = &mut *self.ordering;
        let killers = &mut killers[node.ply];
        if node.settled && killers[0] != action {
            *killers = [action, killers[0]];
        }
        let history = &mut history[self.game.seat(node.state) % MOST_SEATS];
        let bonus = (node.depth * node.depth * 32).min(MOST_HISTORY / 8);
        for tried in stack[picker.first..picker.next].iter().map(|&entry| move_of(entry)) {
            let counter = &mut history[self.game.history_slot(node.state, tried) % HISTORY_SLOTS];
            let change = if tried == action { bonus } else { -bonus };
            // Large counters grow less, which keeps them in range and lets old lessons fade.
            *counter += (change - i32::from(*counter) * bonus / MOST_HISTORY) as i16;
        }
    }
}
