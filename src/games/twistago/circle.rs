//! A block of 2x2 squares, and the quarter turn of a bitboard within it.

use super::squares::{Squares, bit, members};

#[derive(Clone, Debug)]
pub(super) struct Circle {
    /// Clockwise from the lower left.
    pub(super) squares: [u8; 4],
    pub(super) mask: Squares,
    /// The squares whose contents a spin carries into the hole.
    pub(super) brink: Squares,
    /// Whether a spin can take anything off the board, into the hole or a mothership.
    pub(super) has_exit: bool,
    /// For each pattern of the four squares, the bits that a spin changes.
    changes: [Squares; 16],
}

impl Circle {
    pub(super) fn new(squares: [u8; 4], hole: Squares, motherships: Squares) -> Self {
        let mask = squares.iter().fold(0, |mask, &square| mask | bit(square));
        let mut circle = Self { squares, mask, brink: 0, has_exit: mask & (hole | motherships) != 0, changes: [0; 16] };
        circle.brink =
            circle.steps().filter(|&(_, to)| hole & bit(to) != 0).fold(0, |set, (from, _)| set | bit(from)) & !hole;
        circle.changes = std::array::from_fn(|pattern| {
            circle.squares_of(pattern).fold(0, |changes, square| changes ^ bit(square) ^ bit(circle.carry(square)))
        });
        circle
    }

    /// The reverse of [`Self::pattern`].
    pub(super) fn squares_of(&self, pattern: usize) -> impl Iterator<Item = u8> {
        (0..).zip(members(self.mask)).filter(move |(place, _)| pattern >> place & 1 != 0).map(|(_, square)| square)
    }

    /// Each square, and the square to which a spin carries it.
    pub(super) fn steps(&self) -> impl Iterator<Item = (u8, u8)> {
        self.squares.into_iter().map(|square| (square, self.carry(square)))
    }

    /// Where a spin leaves what stood on `square`, which may lie outside the circle.
    #[inline(always)]
    pub(super) fn carry(&self, square: u8) -> u8 {
        let mut target = square;
        for place in 0..4 {
            target =
                std::hint::select_unpredictable(square == self.squares[place], self.squares[(place + 1) % 4], target);
        }
        target
    }

    /// [`Self::carry`] for four squares at once, written so that it compiles to a few vector instructions.
    #[inline(always)]
    pub(super) fn carry_all(&self, squares: [u8; 4]) -> [u8; 4] {
        let mut targets = squares;
        for (target, square) in targets.iter_mut().zip(squares) {
            *target = self.carry(square);
        }
        targets
    }

    /// `set` after a spin, with nothing taken off the board yet.
    #[inline(always)]
    pub(super) fn turn(&self, set: Squares) -> Squares {
        set ^ self.changes[self.pattern(set)]
    }

    /// Which of the four squares are in `set`: a bit for each, in the order of their numbers.
    #[inline(always)]
    pub(super) fn pattern(&self, set: Squares) -> usize {
        // The four squares are less than 64 apart, so the two halves fold into one word without a clash.
        let inside = set & self.mask;
        let folded = inside as u64 | (inside >> 64) as u64;
        let pair = |left: u8| folded.rotate_right(left.into()) as usize & 3;
        pair(self.squares[0]) | pair(self.squares[1]) << 2
    }
}
