//! What the solver asks of the graph of regions, and a faster form for one word of them.

use std::ops::{BitAnd, BitOr, Not};

use super::super::bits::Bits;
use super::super::graph::Graph;
use super::super::patches::Patches;
use super::super::rules::MOST_COLOURS;

pub(super) trait Map {
    type Set: Copy + PartialEq + BitAnd<Output = Self::Set> + BitOr<Output = Self::Set> + Not<Output = Self::Set>;
    const EMPTY: Self::Set;

    fn set(regions: impl Iterator<Item = usize>) -> Self::Set;
    fn words(set: &Self::Set) -> &[u64];
    fn of_colour(&self, colour: u8) -> Self::Set;
    fn weigh(&self, set: Self::Set) -> i32;
    fn around(&self, set: Self::Set) -> Self::Set;
    /// The part of `within` that is connected to `seeds`, which lie in it.
    fn flood(&self, seeds: Self::Set, within: Self::Set) -> Self::Set;
}

/// Up to 64 regions. Neighbours are looked up a byte at a time, with no branch.
pub(super) struct SmallMap {
    neighbours: Box<[[u64; 256]; 8]>,
    by_colour: [u64; MOST_COLOURS],
    /// Plane `k` holds the regions whose size less one has bit `k` set: none on a phone board.
    extra_planes: Vec<u64>,
}

impl SmallMap {
    pub const CAPACITY: usize = 64;

    pub fn new(patches: &Patches) -> Self {
        let mut neighbours = Box::new([[0; 256]; 8]);
        for (number, region) in patches.regions.iter().enumerate() {
            let (table, bit) = (&mut neighbours[number / 8], 1 << (number % 8));
            let row = Self::set(region.neighbours.iter().copied());
            for lower in 0..bit {
                table[bit + lower] = table[lower] | row;
            }
        }
        let extra = patches.regions.iter().fold(0, |any, region| any | (region.size - 1));
        let plane = |bit| Self::set(patches.select(|region| (region.size - 1) >> bit & 1 == 1));
        let coloured = |colour| Self::set(patches.select(|region| usize::from(region.colour) == colour));
        Self {
            neighbours,
            by_colour: std::array::from_fn(coloured),
            extra_planes: (0..u16::BITS - extra.leading_zeros()).map(plane).collect(),
        }
    }
}

impl Map for SmallMap {
    type Set = u64;
    const EMPTY: u64 = 0;

    fn set(regions: impl Iterator<Item = usize>) -> u64 {
        regions.fold(0, |set, region| set | 1 << region)
    }

    #[inline(always)]
    fn words(set: &u64) -> &[u64] {
        std::slice::from_ref(set)
    }

    #[inline(always)]
    fn of_colour(&self, colour: u8) -> u64 {
        self.by_colour[usize::from(colour) % MOST_COLOURS]
    }

    #[inline(always)]
    fn weigh(&self, set: u64) -> i32 {
        let mut extra = 0;
        for plane in self.extra_planes.iter().rev() {
            extra = 2 * extra + (set & plane).count_ones();
        }
        (set.count_ones() + extra) as i32
    }

    #[inline(always)]
    fn around(&self, set: u64) -> u64 {
        let mut found = 0;
        for (index, table) in self.neighbours.iter().enumerate() {
            found |= table[usize::from((set >> (8 * index)) as u8)];
        }
        found
    }

    #[inline(always)]
    fn flood(&self, seeds: u64, within: u64) -> u64 {
        let mut reached = seeds;
        loop {
            let wider = reached | self.around(reached) & within;
            if wider == reached || wider == within {
                return wider;
            }
            reached = wider;
        }
    }
}

impl<const BLOCKS: usize> Map for Graph<BLOCKS> {
    type Set = Bits<BLOCKS>;
    const EMPTY: Self::Set = Bits::EMPTY;

    fn set(regions: impl Iterator<Item = usize>) -> Self::Set {
        regions.collect()
    }

    #[inline(always)]
    fn words(set: &Self::Set) -> &[u64] {
        set.words()
    }

    #[inline(always)]
    fn of_colour(&self, colour: u8) -> Self::Set {
        *Graph::of_colour(self, colour.into())
    }

    #[inline(always)]
    fn weigh(&self, set: Self::Set) -> i32 {
        Graph::weigh(self, &set)
    }

    #[inline(always)]
    fn around(&self, set: Self::Set) -> Self::Set {
        Graph::around(self, &set)
    }

    #[inline(always)]
    fn flood(&self, seeds: Self::Set, within: Self::Set) -> Self::Set {
        Graph::flood(self, &seeds, &within)
    }
}
