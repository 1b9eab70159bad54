//! The moves of the positions on the current path, and what has been learned about moves.

use std::ops::Range;

use super::history::History;
use crate::game::{MOST_PLIES, Move, NO_MOVE};

pub(super) const TABLE_RANK: i32 = i16::MAX as i32;
/// The entries that one vector holds.
pub(super) const ROW: usize = 8;

/// A move under its rank, so that comparing the numbers compares the ranks.
pub(in crate::search) type Ranked = i32;

#[inline(always)]
pub(in crate::search) fn ranked(action: Move, rank: i32) -> Ranked {
    rank << 16 | i32::from(action)
}

#[inline(always)]
pub(in crate::search) fn move_of(entry: Ranked) -> Move {
    entry as u16
}

pub(super) struct Ordering {
    /// The moves of every position on the current path.
    pub stack: Vec<Ranked>,
    pub history: History,
    /// The last two quiet moves that caused a cut-off at each ply.
    pub killers: [[Move; 2]; MOST_PLIES],
}

impl Ordering {
    pub fn new() -> Self {
        Self { stack: Vec::new(), history: History::new(), killers: [[NO_MOVE; 2]; MOST_PLIES] }
    }

    pub fn begin_search(&mut self) {
        self.stack.clear();
        self.killers.fill([NO_MOVE; 2]);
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
    pub first: usize,
    pub end: usize,
    /// The place of the latest move in the order, from 1.
    pub place: usize,
    /// Legal, or none.
    pub table_move: Move,
    /// Moves are handed out from the highest entry down, so all below this one are still to come. It is `None`
    /// until they have ranks: a cut-off by the table's move saves listing them.
    pub latest: Option<Ranked>,
}

impl Picker {
    #[inline(always)]
    pub fn new(first: usize, end: usize) -> Self {
        Self { first, end, place: 0, table_move: NO_MOVE, latest: None }
    }

    #[inline(always)]
    pub fn indexes(&self) -> Range<usize> {
        self.first..self.end
    }
}

/// The highest entry below `limit`. Whole rows without a branch compile to a few vector instructions.
#[inline(always)]
pub(super) fn highest_below(entries: &[Ranked], limit: Ranked) -> Ranked {
    let mut highest = [Ranked::MIN; ROW];
    for row in entries.as_chunks::<ROW>().0 {
        for (highest, &entry) in highest.iter_mut().zip(row) {
            *highest = (*highest).max(if entry < limit { entry } else { Ranked::MIN });
        }
    }
    highest.into_iter().fold(Ranked::MIN, Ranked::max)
}
