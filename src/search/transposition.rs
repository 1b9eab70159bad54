//! The transposition table, shared by all threads without locks.
//!
//! An entry is two words: the data, and the key XOR the data. A torn write fails that check and reads as a miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::{Move, NO_MOVE};

const BUCKET_WORDS: usize = 8;
const GENERATIONS: u8 = 64;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// May be [`NO_MOVE`], or after a collision of keys any move at all.
    pub action: Move,
    pub score: i16,
    pub evaluation: i16,
    pub depth: u8,
    pub bound: Bound,
    /// The bound rests on finished games alone, so it holds at any depth.
    pub complete: bool,
}

impl Entry {
    pub const MOST_DEPTH: u8 = 127;

    /// Its depth is 0, so it settles no search.
    #[inline(always)]
    pub fn of_evaluation(evaluation: i16) -> Self {
        Self { action: NO_MOVE, score: evaluation, evaluation, depth: 0, bound: Bound::AtLeast, complete: false }
    }

    #[inline(always)]
    fn pack(self, generation: u8) -> u64 {
        u64::from(self.action)
            | u64::from(self.score as u16) << 16
            | u64::from(self.evaluation as u16) << 32
            | u64::from(self.depth.min(Self::MOST_DEPTH)) << 48
            | u64::from(self.complete) << 55
            | (self.bound as u64) << 56
            | u64::from(generation) << 58
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        Self {
            action: data as u16,
            score: (data >> 16) as i16,
            evaluation: (data >> 32) as i16,
            depth: (data >> 48) as u8 & Self::MOST_DEPTH,
            complete: data >> 55 & 1 == 1,
            bound: match data >> 56 & 3 {
                1 => Bound::AtMost,
                2 => Bound::AtLeast,
                _ => Bound::Exact,
            },
        }
    }
}

/// A view of the search memory as buckets of four entries, a cache line each.
#[derive(Clone, Copy)]
pub(super) struct TranspositionTable<'a> {
    buckets: &'a [[AtomicU64; BUCKET_WORDS]],
    generation: u8,
}

impl<'a> TranspositionTable<'a> {
    pub(super) fn new(words: &'a [AtomicU64], searches: u8) -> Self {
        Self { buckets: words.as_chunks().0, generation: searches % GENERATIONS }
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize].as_chunks().0
    }

    /// Starts to fetch a key's bucket, so that other work hides the wait for memory.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let bucket = self.bucket(key).as_ptr();
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch changes nothing, and every x86-64 processor has it.
        unsafe {
            std::arch::x86_64::_mm_prefetch(bucket.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = bucket;
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        for [check, data] in self.bucket(key) {
            let data = data.load(Relaxed);
            if check.load(Relaxed) ^ data == key && data != 0 {
                return Some(Entry::unpack(data));
            }
        }
        None
    }

    /// Replaces the key's own entry, or else the shallowest and oldest of its bucket.
    #[inline(always)]
    pub fn store(&self, key: u64, mut entry: Entry) {
        /// A shallow bound does not replace one of the same position that is this much deeper.
        const KEPT_LEAD: u8 = 4;
        let bucket = self.bucket(key);
        let (mut victim, mut least_worth) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let data = slot[1].load(Relaxed);
            let (old, age) = (Entry::unpack(data), self.age(data));
            if slot[0].load(Relaxed) ^ data == key {
                if age == 0 && old.depth >= entry.depth.saturating_add(KEPT_LEAD) && entry.bound != Bound::Exact {
                    return;
                }
                if entry.action == NO_MOVE {
                    entry.action = old.action;
                }
                victim = slot;
                break;
            }
            let worth = if data == 0 { i32::MIN } else { i32::from(old.depth) - 4 * i32::from(age) };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let data = entry.pack(self.generation);
        victim[0].store(key ^ data, Relaxed);
        victim[1].store(data, Relaxed);
    }

    #[inline(always)]
    fn age(&self, data: u64) -> u8 {
        self.generation.wrapping_sub((data >> 58) as u8) % GENERATIONS
    }

    /// How many of a thousand entries this search has written.
    pub fn fullness(&self) -> u32 {
        let entries = self.buckets.as_flattened().as_chunks().0.iter().take(1000);
        entries.map(|[_, data]| data.load(Relaxed)).map(|data| u32::from((data != 0) & (self.age(data) == 0))).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: u8) -> Entry {
        Entry { action: 7, score: -31_990, evaluation: -5, depth, bound: Bound::AtLeast, complete: true }
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let words = [const { AtomicU64::new(0) }; BUCKET_WORDS];
        let table = TranspositionTable::new(&words, 1);
        for (key, depth) in [(1, 9), (2, 3), (3, 8), (4, 7), (5, 1)] {
            table.store(key, entry(depth));
        }
        let found = [1, 2, 3, 4, 5].map(|key| table.probe(key));
        assert_eq!(found, [Some(entry(9)), None, Some(entry(8)), Some(entry(7)), Some(entry(1))]);
    }

    #[test]
    fn a_torn_entry_is_a_miss() {
        let words = [const { AtomicU64::new(0) }; BUCKET_WORDS];
        let table = TranspositionTable::new(&words, 1);
        table.store(99, entry(5));
        words[1].store(entry(6).pack(1), Relaxed);
        assert_eq!(table.probe(99), None);
    }
}
