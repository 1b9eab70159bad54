//! Sets of squares, points of the grid and the four colours.

use std::fmt;

use crate::game::ones;

/// One bit for each square. Squares are numbered along the ranks, from the lower left, and points off the board are skipped.
pub(super) type Squares = u128;

pub(super) const MOST_SQUARES: usize = 128;
/// One letter names a file, and ranks get the same limit.
pub(super) const MOST_FILES: usize = 26;

#[inline(always)]
pub(super) const fn bit(square: u8) -> Squares {
    1 << (square % 128)
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub(super) fn members(set: u128) -> impl Iterator<Item = u8> {
    ones(set).map(|place| place as u8)
}

/// A point of the grid, counted from zero at `a1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    pub(super) rank: u8,
    pub(super) file: u8,
}

impl Point {
    pub(super) fn parse(word: &str) -> Option<Self> {
        let (letter, digits) = word.split_at_checked(1)?;
        let file = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
        let rank = digits.parse::<u8>().ok()?.checked_sub(1)?;
        (usize::from(file) < MOST_FILES).then_some(Self { rank, file })
    }

    /// The points of the circle that this one names, in the order in which a spin carries a piece.
    pub(super) fn clockwise(self) -> [Self; 4] {
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(up, right)| Self { rank: self.rank + up, file: self.file + right })
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", char::from(b'a' + self.file), u16::from(self.rank) + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colour {
    Red,
    Yellow,
    Green,
    Blue,
}

impl Colour {
    pub(super) const ALL: [Self; 4] = [Self::Red, Self::Yellow, Self::Green, Self::Blue];

    /// The colours of a game, by seat. Two players sit opposite each other.
    pub(super) fn seated(players: usize) -> &'static [Self] {
        match players {
            2 => &[Self::Red, Self::Green],
            _ => &Self::ALL[..players],
        }
    }

    pub(super) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|colour| colour.letter() == letter.to_ascii_lowercase())
    }

    pub(super) fn name(self) -> &'static str {
        ["red", "yellow", "green", "blue"][self as usize]
    }

    pub(super) fn letter(self) -> char {
        ['r', 'y', 'g', 'b'][self as usize]
    }

    pub(super) fn capital(self) -> char {
        self.letter().to_ascii_uppercase()
    }
}
