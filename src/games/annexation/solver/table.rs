//! Proven bounds by position, in the memory that Hash allows.
//!
//! The table starts small and doubles, since a phone board is solved in less time than it takes to clear a large one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const WAYS: usize = 4;
const FIRST_BUCKETS: usize = 1 << 9;

/// A key, which is zero in an empty slot, and a packed [`Entry`].
type Slot = [AtomicU64; 2];

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub lower: i16,
    pub upper: i16,
    /// The move that proved `lower`.
    pub colour: u8,
    /// The logarithm of the nodes that the proof took, from 1. Cheap proofs are replaced first.
    pub effort: u8,
}

impl Entry {
    pub const UNKNOWN: Self = Self { lower: i16::MIN, upper: i16::MAX, colour: u8::MAX, effort: 0 };

    #[inline(always)]
    fn pack(self) -> u64 {
        let bounds = u64::from(self.lower as u16) | u64::from(self.upper as u16) << 16;
        bounds | u64::from(self.colour) << 32 | u64::from(self.effort) << 40
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self { lower: word as i16, upper: (word >> 16) as i16, colour: (word >> 32) as u8, effort: (word >> 40) as u8 }
    }
}

pub(super) struct ProofTable<'a> {
    room: &'a [[Slot; WAYS]],
    /// The buckets in use, a power of two.
    buckets: usize,
    filled: usize,
}

impl<'a> ProofTable<'a> {
    /// The words may hold anything.
    pub fn new(words: &'a [AtomicU64]) -> Self {
        let room: &[[Slot; WAYS]] = words.as_chunks().0.as_chunks().0;
        for word in room[..FIRST_BUCKETS].as_flattened().as_flattened() {
            word.store(0, Relaxed);
        }
        Self { room, buckets: FIRST_BUCKETS, filled: 0 }
    }

    /// Thousandths of the room.
    pub fn fullness(&self) -> u32 {
        (self.filled as u64 * 1000 / (self.room.len() * WAYS) as u64) as u32
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        (key >> 1) as usize & (self.buckets - 1)
    }

    #[inline(always)]
    pub fn find(&self, key: u64) -> Entry {
        let mut found = Entry::UNKNOWN.pack();
        for [stored, entry] in &self.room[self.index(key)] {
            found = std::hint::select_unpredictable(stored.load(Relaxed) == key, entry.load(Relaxed), found);
        }
        Entry::unpack(found)
    }

    #[inline(always)]
    pub fn store(&mut self, key: u64, entry: Entry) {
        let slots = &self.room[self.index(key)];
        let mut cheapest = usize::MAX;
        for (way, [stored, old]) in slots.iter().enumerate() {
            let worth = usize::from(Entry::unpack(old.load(Relaxed)).effort) + 1;
            cheapest = cheapest.min(usize::from(stored.load(Relaxed) != key) * worth * WAYS + way);
        }
        let [stored, packed] = &slots[cheapest % WAYS];
        self.filled += usize::from(stored.load(Relaxed) == 0);
        stored.store(key, Relaxed);
        packed.store(entry.pack(), Relaxed);
        if self.filled > self.buckets * WAYS * 3 / 4 && 2 * self.buckets <= self.room.len() {
            self.double();
        }
    }

    #[cold]
    fn double(&mut self) {
        let half = self.buckets;
        self.buckets *= 2;
        let (old, new) = self.room[..self.buckets].split_at(half);
        for (low, high) in old.as_flattened().iter().zip(new.as_flattened()) {
            let moving = if self.index(low[0].load(Relaxed)) >= half { u64::MAX } else { 0 };
            for (low, high) in low.iter().zip(high) {
                let word = low.load(Relaxed);
                high.store(word & moving, Relaxed);
                low.store(word & !moving, Relaxed);
            }
        }
    }
}
