//! Proven bounds by position, in the memory that Hash allows.
//!
//! The table starts small and doubles, since a phone board is solved in less time than it takes to clear a large one.
//! Threads share it without locks: a slot holds its key XOR its entry, so a torn one reads as a miss.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

const WAYS: usize = 4;
const FIRST_BUCKETS: usize = 1 << 9;

/// The positions that can be marked as being worked on.
const BUSY_SLOTS: usize = 1 << 10;

/// The key XOR the packed [`Entry`], and that entry. Both are zero in an empty slot.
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
    buckets: AtomicUsize,
    /// About how many slots are filled.
    filled: AtomicUsize,
    /// The keys of positions that some thread is in.
    busy: [AtomicU64; BUSY_SLOTS],
}

impl<'a> ProofTable<'a> {
    /// The words may hold anything.
    pub fn new(words: &'a [AtomicU64]) -> Self {
        let room: &[[Slot; WAYS]] = words.as_chunks().0.as_chunks().0;
        for word in room[..FIRST_BUCKETS].as_flattened().as_flattened() {
            word.store(0, Relaxed);
        }
        Self { room, buckets: FIRST_BUCKETS.into(), filled: 0.into(), busy: [const { AtomicU64::new(0) }; BUSY_SLOTS] }
    }

    /// Thousandths of the room.
    pub fn fullness(&self) -> u32 {
        (self.filled.load(Relaxed) as u64 * 1000 / (self.room.len() * WAYS) as u64).min(1000) as u32
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[Slot; WAYS] {
        &self.room[(key >> 1) as usize & (self.buckets.load(Acquire) - 1)]
    }

    #[inline(always)]
    pub fn find(&self, key: u64) -> Entry {
        let mut found = Entry::UNKNOWN.pack();
        for [check, entry] in self.bucket(key) {
            let entry = entry.load(Relaxed);
            found = std::hint::select_unpredictable(check.load(Relaxed) ^ entry == key, entry, found);
        }
        Entry::unpack(found)
    }

    /// Returns whether it took an empty slot.
    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) -> bool {
        let (slots, mut cheapest) = (self.bucket(key), usize::MAX);
        for (way, [check, old]) in slots.iter().enumerate() {
            let old = old.load(Relaxed);
            let worth = usize::from(Entry::unpack(old).effort) + 1;
            cheapest = cheapest.min(usize::from(check.load(Relaxed) ^ old != key) * worth * WAYS + way);
        }
        let [check, packed] = &slots[cheapest % WAYS];
        let was_empty = packed.load(Relaxed) == 0;
        check.store(key ^ entry.pack(), Relaxed);
        packed.store(entry.pack(), Relaxed);
        was_empty
    }

    /// Where a thread notes that it is in this position. Another position may take its place.
    #[inline(always)]
    pub fn busy_mark(&self, key: u64) -> &AtomicU64 {
        &self.busy[(key >> 32) as usize % BUSY_SLOTS]
    }

    /// A thread has filled so many more slots.
    pub fn count_filled(&self, slots: usize) {
        self.filled.fetch_add(slots, Relaxed);
    }

    /// Doubles the buckets if they are filling up. Only one thread may call this. What others store meanwhile may be
    /// lost, and they see the new half only once it is sound.
    pub fn grow(&self) {
        let half = self.buckets.load(Relaxed);
        if self.filled.load(Relaxed) <= half * WAYS * 3 / 4 || 2 * half > self.room.len() {
            return;
        }
        let (old, new) = self.room[..2 * half].split_at(half);
        for (low, high) in old.as_flattened().iter().zip(new.as_flattened()) {
            let words = low.each_ref().map(|word| word.load(Relaxed));
            let moving = if ((words[0] ^ words[1]) >> 1) as usize & half == 0 { 0 } else { u64::MAX };
            for ((low, high), word) in low.iter().zip(high).zip(words) {
                high.store(word & moving, Relaxed);
                low.store(word & !moving, Relaxed);
            }
        }
        self.buckets.store(2 * half, Release);
    }
}
