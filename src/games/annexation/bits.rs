//! Sets of regions, in blocks of 256 bits so that each step is one vector instruction.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

pub(super) use crate::game::ones;

const BLOCK_WORDS: usize = 4;

/// A set of up to `256 * BLOCKS` regions. At most 16 blocks, so one word can index all words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(32))]
pub(super) struct Bits<const BLOCKS: usize>([[u64; BLOCK_WORDS]; BLOCKS]);

impl<const BLOCKS: usize> Bits<BLOCKS> {
    pub const CAPACITY: usize = BLOCKS * BLOCK_WORDS * 64;
    pub const EMPTY: Self = Self([[0; BLOCK_WORDS]; BLOCKS]);

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.0.as_flattened_mut()
    }

    #[inline(always)]
    pub fn insert(&mut self, region: usize) {
        self.words_mut()[region / 64] |= 1 << (region % 64);
    }

    /// Blocks are counted round, so that adding nothing to the one after the last needs no branch.
    #[inline(always)]
    pub fn add_to_block(&mut self, block: usize, members: Bits<1>) {
        let block = &mut self.0[block % BLOCKS];
        *block = (Bits([*block]) | members).0[0];
    }

    #[inline(always)]
    pub fn contains(&self, region: usize) -> bool {
        self.words()[region / 64] >> (region % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn intersects(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).fold(0, |any, (a, b)| any | a & b) != 0
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn last(&self) -> Option<usize> {
        let word = self.occupied_words().checked_ilog2()? as usize;
        Some(word * 64 + self.words()[word].ilog2() as usize)
    }

    /// One bit for each word that is not zero.
    #[inline(always)]
    pub fn occupied_words(&self) -> u64 {
        let mut occupied = 0;
        for (index, &word) in self.words().iter().enumerate() {
            occupied |= u64::from(word != 0) << index;
        }
        occupied
    }

    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        for (word, &other) in self.words_mut().iter_mut().zip(other.words()) {
            *word = operation(*word, other);
        }
    }
}

impl<const BLOCKS: usize> FromIterator<usize> for Bits<BLOCKS> {
    fn from_iter<I: IntoIterator<Item = usize>>(regions: I) -> Self {
        let mut set = Self::EMPTY;
        for region in regions {
            set.insert(region);
        }
        set
    }
}

impl<const BLOCKS: usize> BitAndAssign for Bits<BLOCKS> {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        self.combine(&other, |a, b| a & b);
    }
}

impl<const BLOCKS: usize> BitOrAssign for Bits<BLOCKS> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.combine(&other, |a, b| a | b);
    }
}

impl<const BLOCKS: usize> BitAnd for Bits<BLOCKS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(mut self, other: Self) -> Self {
        self &= other;
        self
    }
}

impl<const BLOCKS: usize> BitOr for Bits<BLOCKS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        self |= other;
        self
    }
}

impl<const BLOCKS: usize> Not for Bits<BLOCKS> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        for word in self.words_mut() {
            *word = !*word;
        }
        self
    }
}
