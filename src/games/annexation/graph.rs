//! The weighted graph of free regions, laid out for whole sets of regions at a time.
//!
//! A full row of neighbours for each region would grow with the square of the board. Neighbours
//! have close numbers, so a region keeps only the two blocks around its own place, in one cache
//! line, and the few links that reach further are listed apart.

use super::bits::{BLOCK_WORDS, Bits, Block, ones};
use super::patches::Patches;
use super::rules::MOST_COLOURS;

const BLOCK_BITS: usize = BLOCK_WORDS * 64;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Window([Block; 2]);

/// The 64 regions of one word of a set.
#[derive(Clone)]
struct Group {
    /// The last is empty, for `trailing_zeros` of a word that has run out.
    windows: [Window; 65],
    colours: [u8; 64],
    sizes: [u16; 64],
    /// The regions that also have neighbours outside their window.
    far: u64,
}

pub(super) struct Graph<const BLOCKS: usize> {
    groups: Vec<Group>,
    far_neighbours: Vec<Vec<usize>>,
    by_colour: [Bits<BLOCKS>; MOST_COLOURS],
    /// Plane `k` holds the regions whose size has bit `k` set.
    size_planes: Vec<Bits<BLOCKS>>,
}

impl<const BLOCKS: usize> Graph<BLOCKS> {
    pub fn new(patches: &Patches) -> Self {
        let regions = &patches.regions;
        let largest = regions.iter().map(|region| region.size).max().unwrap_or(1);
        let plane = |bit| patches.select(|region| region.size >> bit & 1 == 1).collect();
        let coloured = |colour| patches.select(|region| usize::from(region.colour) == colour).collect();
        let empty = Group { windows: [Window::default(); 65], colours: [0; 64], sizes: [0; 64], far: 0 };
        let mut graph = Self {
            groups: vec![empty; regions.len().div_ceil(64)],
            far_neighbours: vec![Vec::new(); regions.len()],
            by_colour: std::array::from_fn(coloured),
            size_planes: (0..=largest.ilog2()).map(plane).collect(),
        };
        for (from, region) in regions.iter().enumerate() {
            let group = &mut graph.groups[from / 64];
            (group.colours[from % 64], group.sizes[from % 64]) = (region.colour, region.size);
            for &to in &region.neighbours {
                graph.link(from, to);
            }
        }
        graph
    }

    fn link(&mut self, from: usize, to: usize) {
        let group = &mut self.groups[from / 64];
        let place = to.wrapping_sub(Self::first_block(from / 64) * BLOCK_BITS);
        if let Some(word) = group.windows[from % 64].0.as_flattened_mut().get_mut(place / 64) {
            *word |= 1 << (place % 64);
        } else {
            group.far |= 1 << (from % 64);
            self.far_neighbours[from].push(to);
        }
    }

    /// Where the window of a word's regions starts: it reaches two words or more to each side.
    #[inline(always)]
    fn first_block(word: usize) -> usize {
        (word.saturating_sub(2) / BLOCK_WORDS).min(BLOCKS.saturating_sub(2))
    }

    #[inline(always)]
    pub fn of_colour(&self, colour: usize) -> &Bits<BLOCKS> {
        &self.by_colour[colour % MOST_COLOURS]
    }

    /// The number of cells in `set`.
    #[inline(always)]
    pub fn weigh(&self, set: &Bits<BLOCKS>) -> i32 {
        let mut cells = 0;
        for plane in self.size_planes.iter().rev() {
            cells = 2 * cells + (*set & *plane).count();
        }
        cells as i32
    }

    /// The number of cells of each colour in `set`.
    #[inline(always)]
    pub fn weigh_by_colour(&self, set: &Bits<BLOCKS>) -> [i32; MOST_COLOURS] {
        let mut cells = [0; MOST_COLOURS];
        for word in ones(set.occupied_words()) {
            let group = &self.groups[word];
            for place in ones(set.words()[word]) {
                cells[usize::from(group.colours[place]) % MOST_COLOURS] += i32::from(group.sizes[place]);
            }
        }
        cells
    }

    /// Every neighbour of a region in `set`.
    #[inline(always)]
    pub fn around(&self, set: &Bits<BLOCKS>) -> Bits<BLOCKS> {
        let mut found = Bits::EMPTY;
        for word in ones(set.occupied_words()) {
            self.add_neighbours(word, set.words()[word], &mut found);
        }
        found
    }

    /// The regions of `within` that are in `seeds` or have a path to one through `within`.
    #[inline(always)]
    pub fn flood(&self, seeds: &Bits<BLOCKS>, within: &Bits<BLOCKS>) -> Bits<BLOCKS> {
        let (mut met, mut unvisited) = (*seeds, *within);
        loop {
            let layer = met & unvisited;
            let pending = layer.occupied_words();
            if pending == 0 {
                return met & *within;
            }
            unvisited &= !layer;
            for word in ones(pending) {
                self.add_neighbours(word, layer.words()[word], &mut met);
            }
        }
    }

    /// Adds to `found` the neighbours of `members`, which is word number `word` of some set.
    #[inline(always)]
    pub fn add_neighbours(&self, word: usize, members: u64, found: &mut Bits<BLOCKS>) {
        let group = &self.groups[word];
        let (mut near, mut rest) = (Bits::<2>::EMPTY, members);
        // Four at a time: a spare load costs less than a mispredicted end of the loop.
        loop {
            for _ in 0..4 {
                near |= Bits(group.windows[rest.trailing_zeros() as usize].0);
                rest &= rest.wrapping_sub(1);
            }
            if rest == 0 {
                break;
            }
        }
        for offset in 0..BLOCKS.min(2) {
            let block = &mut found.0[Self::first_block(word) + offset];
            *block = (Bits([*block]) | Bits([near.0[offset]])).0[0];
        }
        if BLOCKS > 2 {
            for place in ones(members & group.far) {
                for &neighbour in &self.far_neighbours[word * 64 + place] {
                    found.insert(neighbour);
                }
            }
        }
    }
}
