//! Checks move numbers. People count moves, turns or rounds, and any of these will do that a game keeps to.

use crate::game::{InputError, Seat, refuse};

const WAYS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Number {
    pub value: usize,
    /// With `...` after it, a number takes a move up again and starts nothing.
    pub resumes: bool,
    /// Without a dot or a bracket after it, it may well be some other number.
    pub is_bare: bool,
}

impl Number {
    pub fn starts_game(self) -> bool {
        self.value <= 1 && !self.resumes
    }
}

/// How far a game has got.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbering {
    pub words: usize,
    moves: usize,
    turns: usize,
    /// Turns that were left out, such as a pass.
    unwritten: usize,
    rounds: usize,
    /// For each way of counting that still fits, the number of the game's first move. None before any number.
    firsts: Option<[Option<i128>; WAYS]>,
}

impl Numbering {
    /// Counts a move, given the seats to act before and after it.
    pub fn count(&mut self, seat: Seat, next: Seat, is_written: bool) {
        self.moves += 1;
        self.turns += usize::from(next != seat);
        self.unwritten += usize::from(next != seat && !is_written);
        self.rounds += usize::from(next < seat);
    }

    pub fn has_numbers(&self) -> bool {
        self.firsts.is_some()
    }

    /// A game from a FEN may start at any number.
    pub fn check(&mut self, number: Number, seats: usize, has_fen: bool) -> Result<(), InputError> {
        let counts = [self.rounds, self.turns, self.turns - self.unwritten, self.turns / seats, self.words, self.moves];
        let (counts, value) = (counts.map(|count| count as i128), number.value as i128);
        let is_free = has_fen || (value == 0 && self.words == 0);
        let firsts = self.firsts.unwrap_or(counts.map(|count| Some(if is_free { value - count } else { 1 })));
        let fitting: [_; WAYS] = std::array::from_fn(|way| firsts[way].filter(|first| first + counts[way] == value));
        if fitting.iter().all(Option::is_none) {
            let due = (0..WAYS).find_map(|way| Some(firsts[way]? + counts[way])).unwrap_or(1);
            refuse!("the number {value} stands where {due} is due, so a move is missing or written twice");
        }
        self.firsts = Some(fitting);
        Ok(())
    }
}
