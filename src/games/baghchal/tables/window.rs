//! The drop phase as bit tables.
//!
//! A *layer* is all positions with the same number of goats placed and the same side to move. In a layer each
//! placement has a table with a bit for every set of goats, and the size of the set tells how many were taken. A set
//! bit means that the tigers reach their aim.

use std::ops::RangeInclusive;

use super::variant::Variant;

/// How many slots choose the bit within a word.
pub(super) const WORD_SLOTS: usize = 6;

/// The bits of a table that are unfinished positions of a layer.
pub(super) struct Window {
    /// How many goats those have on the board.
    pub goats: RangeInclusive<u32>,
    /// Their bits in a word, by the number of goats that the word's index stands for.
    alive: [u64; 32],
    /// Likewise, the positions with so few goats that the tigers have won.
    won: [u64; 32],
}

impl Window {
    pub fn new(variant: Variant, placed: u8) -> Self {
        let goats = u32::from(placed.saturating_sub(variant.captures - 1))..=u32::from(placed);
        let masks = |wanted: &dyn Fn(u32) -> bool| {
            std::array::from_fn(|outside| {
                (0..64_u32).filter(|bit| wanted(outside as u32 + bit.count_ones())).map(|bit| 1 << bit).sum()
            })
        };
        Self { alive: masks(&|count| goats.contains(&count)), won: masks(&|count| count < *goats.start()), goats }
    }

    /// Sets the bits of finished games, clears those with too many goats, and counts the set bits in between.
    #[inline(always)]
    pub fn settle(&self, table: &mut [u64]) -> u64 {
        let mut count = 0;
        for (index, word) in table.iter_mut().enumerate() {
            let outside = index.count_ones() as usize % 32;
            let alive = *word & self.alive[outside];
            count += u64::from(alive.count_ones());
            *word = alive | self.won[outside];
        }
        count
    }

    /// The bit that all positions have in the words from index `first` on, if they agree.
    #[inline(always)]
    pub fn common_bit(&self, first: usize, words: &[u64]) -> Option<bool> {
        let (mut set, mut clear) = (0, 0);
        for (index, word) in (first..).zip(words) {
            let alive = self.alive[index.count_ones() as usize % 32];
            set |= word & alive;
            clear |= !word & alive;
        }
        (set == 0 || clear == 0).then_some(set != 0)
    }
}
