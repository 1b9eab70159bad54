//! What a game shows to a network. Stored networks depend on every bit of it, so it never changes within a format.

use super::{InputError, MOST_SEATS};

/// The most words of bits that a network sees.
pub const MOST_WORDS: usize = 32;
/// The most counts that a network sees.
pub const MOST_COUNTS: usize = 128;

/// A position from the view of the seat to act.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Inputs {
    /// Facts that hold or do not, one to a bit. A move should change few of them.
    pub words: [u64; MOST_WORDS],
    /// Measures that any move may change, in 256ths. Their usual size should be near 1.
    pub counts: [i16; MOST_COUNTS],
    /// Which of the network's upper parts judges the position.
    pub head: usize,
    /// Added to the scores in `cp`, for the seat to act and those that follow. Results teach a network nothing about
    /// leads that always win, so a game that is played for the margin can tell those apart here. Training ignores it.
    pub surplus: [i16; MOST_SEATS],
}

impl Inputs {
    /// No bit, no count, and the first head.
    pub const EMPTY: Self =
        Self { words: [0; MOST_WORDS], counts: [0; MOST_COUNTS], head: 0, surplus: [0; MOST_SEATS] };

    /// Fills two words, the `plane`th pair.
    #[inline(always)]
    pub fn set_plane(&mut self, plane: usize, bits: u128) {
        (self.words[2 * plane], self.words[2 * plane + 1]) = (bits as u64, (bits >> 64) as u64);
    }
}

/// Looks up true results in the tables of a folder. It gets the words of many positions in a row, and gives each
/// one's result for the seat to act, from 0 to 1. It gives up early once the last argument says so.
pub type Teacher = fn(&str, &[u64], &dyn Fn() -> bool) -> Result<Vec<f32>, InputError>;

/// How much of [`Inputs`] a game uses, and what a trainer needs to know about them.
pub struct Layout {
    /// How many of the words.
    pub words: usize,
    /// How many of the counts, an even number.
    pub counts: usize,
    /// How many upper parts there are to choose from.
    pub heads: usize,
    /// The ways to turn or mirror a position that keep its value, its counts and its head. The first changes nothing.
    pub symmetries: usize,
    /// Where a symmetry takes a bit of the words.
    pub image: fn(symmetry: usize, bit: usize) -> usize,
    /// True results to learn from, where the game has tables.
    pub teacher: Option<Teacher>,
}
