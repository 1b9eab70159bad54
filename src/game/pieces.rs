//! What stands where on a board.

use super::{MOST_WORDS, ones};

/// A set of places for each kind of piece. Kinds count from 0, in the order that the [`Board`](super::Board) got them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pieces {
    pub(crate) words: [u64; MOST_WORDS],
    /// The words of one kind.
    stride: usize,
}

impl Pieces {
    #[inline(always)]
    pub(crate) fn new(stride: usize) -> Self {
        Self { words: [0; MOST_WORDS], stride }
    }

    /// Puts one piece on a place.
    #[inline(always)]
    pub fn put(&mut self, kind: usize, place: usize) {
        self.words[kind * self.stride + place / 64] |= 1 << (place % 64);
    }

    /// Puts a piece on the place of each bit that is set.
    #[inline(always)]
    pub fn put_all(&mut self, kind: usize, places: impl Into<u128>) {
        let places = places.into();
        self.words[kind * self.stride] |= places as u64;
        if places >> 64 != 0 {
            self.words[kind * self.stride + 1] |= (places >> 64) as u64;
        }
    }

    /// A bit for each of the places up to 127 that holds this kind.
    pub fn all(&self, kind: usize) -> u128 {
        let words = self.words[kind * self.stride..][..self.stride].iter().take(2);
        words.rev().fold(0, |places, &word| places << 64 | u128::from(word))
    }

    /// Each piece's kind and place.
    pub fn each(&self) -> impl Iterator<Item = (usize, usize)> {
        let of_word = move |(index, &word): (usize, &u64)| {
            ones(word).map(move |bit| (index / self.stride, index % self.stride * 64 + bit))
        };
        self.words.iter().enumerate().flat_map(of_word)
    }
}
