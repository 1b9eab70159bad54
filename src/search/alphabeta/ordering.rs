//! The order in which moves are tried: the table's move, urgent moves, killers, then the game's ranking with history.

use std::ops::Range;

use super::Worker;
use super::history::{self, History, Situation};
use super::node::Node;
use crate::game::{Cpu, Move, Parameters};
use crate::search::Player;
use crate::search::score::{self, MOST_PLIES};

/// The highest rank of an ordinary move. The two killers lie between it and the urgent moves.
const QUIET_RANK: i32 = Parameters::URGENT - 3;
const TABLE_RANK: i32 = i16::MAX as i32;
/// The entries that one vector holds.
const ROW: usize = 8;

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
    history: History,
    /// The last two quiet moves that caused a cut-off at each ply.
    killers: [[Move; 2]; MOST_PLIES],
}

impl Ordering {
    pub fn new() -> Self {
        Self { stack: Vec::new(), history: History::new(), killers: [[Move::NONE; 2]; MOST_PLIES] }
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

/// One position's moves on the stack.
pub(super) struct Picker {
    first: usize,
    end: usize,
    /// The place of the latest move in the order, from 1.
    pub place: usize,
    table_move: Move,
    /// Moves are handed out from the highest entry down, so all below this one are still to come. It is `None`
    /// until they have ranks: a cut-off by the table's move saves working them out.
    latest: Option<Ranked>,
    /// In a best-reply search, the move that an opponent makes when it has no free choice.
    pub expected: Move,
}

impl Picker {
    #[inline(always)]
    fn new(first: usize, end: usize) -> Self {
        Self { first, end, place: 0, table_move: Move::NONE, latest: None, expected: Move::NONE }
    }

    #[inline(always)]
    pub fn indexes(&self) -> Range<usize> {
        self.first..self.end
    }
}

/// The highest entry below `limit`. Whole rows without a branch compile to a few vector instructions.
#[inline(always)]
fn highest_below(entries: &[Ranked], limit: Ranked) -> Ranked {
    let mut highest = [Ranked::MIN; ROW];
    for row in entries.as_chunks::<ROW>().0 {
        for (highest, &entry) in highest.iter_mut().zip(row) {
            *highest = (*highest).max(if entry < limit { entry } else { Ranked::MIN });
        }
    }
    highest.into_iter().fold(Ranked::MIN, Ranked::max)
}

impl<G: Player, C: Cpu> Worker<'_, G, C> {
    #[inline(always)]
    pub(super) fn list_moves(&mut self, node: &Node<G::State>, table_move: Move) -> Picker {
        let stack = &mut self.ordering.stack;
        let (first, mut listed) = (stack.len(), false);
        self.game.moves(
            self.cpu,
            node.state,
            #[inline(always)]
            |action| {
                listed |= action == table_move;
                stack.push(action.0.into());
            },
        );
        let mut picker = Picker::new(first, stack.len());
        if self.mode.is_selective() {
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
        picker.place += 1;
        if picker.place > picker.indexes().len() {
            return None;
        }
        if picker.place == 1 && picker.table_move != Move::NONE {
            return Some((picker.table_move, TABLE_RANK));
        }
        let rows = picker.first..picker.first + picker.indexes().len().next_multiple_of(ROW);
        if picker.latest.is_none() {
            self.ordering.stack.truncate(picker.end);
            self.ordering.stack.extend_from_slice(&[Ranked::MIN; ROW]);
            self.rank_moves(node, picker);
        }
        let best = highest_below(&self.ordering.stack[rows], picker.latest.unwrap_or(ranked(Move(0), TABLE_RANK)));
        picker.latest = Some(best);
        Some((move_of(best), best >> 16))
    }

    #[inline(always)]
    fn situation(&self, node: &Node<G::State>) -> Situation {
        Situation::new(self.game.seat(node.state), self.played[node.ply], self.mode.parameters.reply_weight)
    }

    #[inline(always)]
    fn rank_moves(&mut self, node: &Node<G::State>, picker: &Picker) {
        let (game, state) = (self.game, node.state);
        let sorting_depth = self.mode.parameters.sorting_depth;
        let (ranking, situation) = (game.ranking(self.cpu, state), self.situation(node));
        let Ordering { stack, history, killers } = &mut *self.ordering;
        let entries = &mut stack[picker.indexes()];
        for entry in entries.iter_mut() {
            let action = move_of(*entry);
            let hint = ranking(action);
            let learned = history.rank(situation, game.history_slot(state, action));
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
    fn value_after(&mut self, node: &Node<G::State>, action: Move) -> i32 {
        if !self.meter.tick() {
            return 0;
        }
        let next = self.make(node.state, action);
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
    fn select_moves(&mut self, node: &Node<G::State>, picker: &mut Picker) {
        self.cpu.run(
            #[inline(always)]
            || self.drop_unselected(node, picker),
        );
    }

    #[inline(always)]
    fn drop_unselected(&mut self, node: &Node<G::State>, picker: &mut Picker) {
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
        let situation = self.situation(node);
        let Ordering { stack, history, killers } = &mut *self.ordering;
        let killers = &mut killers[node.ply];
        if node.settled && killers[0] != action {
            *killers = [action, killers[0]];
        }
        let mut learn = |tried: Move| {
            history.learn(situation, self.game.history_slot(node.state, tried), node.depth, tried == action);
        };
        learn(action);
        if let Some(latest) = picker.latest.filter(|_| picker.place > 1) {
            stack[picker.indexes()].iter().filter(|&&entry| entry > latest).for_each(|&entry| learn(move_of(entry)));
        }
    }
}
