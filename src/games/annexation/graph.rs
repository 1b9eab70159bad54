//! The weighted graph of free regions, laid out for whole sets of regions at a time.
//!
//! A full row of neighbours for each region would grow with the square of the board. Neighbours have close numbers,
//! so a region keeps only a window of 256 or 512 numbers around its own, and the few links that reach further are
//! listed apart. A window need not start where a block does: region `n` is always its bit `n % 256`, and a mask
//! deals the bits out to the two blocks that it overlaps.

use super::bits::{Bits, ones};
use super::patches::Patches;
use super::rules::MOST_COLOURS;

const BLOCK_BITS: usize = Bits::<1>::CAPACITY;

/// The 64 regions of one word of a set, which share their window.
#[derive(Clone)]
struct Group {
    /// Each region's neighbours in the first 256 numbers of the window, and in the next. The last region is empty, for
    /// `trailing_zeros` of a word that has run out.
    windows: [[Bits<1>; 65]; 2],
    /// The bits of a window that belong to the earlier of its two blocks.
    earlier: Bits<1>,
    /// The regions that also have neighbours outside their window.
    far: u64,
    colours: [u8; 64],
    sizes: [u16; 64],
}

pub(super) struct Graph<const BLOCKS: usize> {
    groups: Vec<Group>,
    far_neighbours: Vec<Vec<usize>>,
    by_colour: [Bits<BLOCKS>; MOST_COLOURS],
    /// Plane `k` holds the regions whose size has bit `k` set.
    size_planes: Vec<Bits<BLOCKS>>,
}

impl<const BLOCKS: usize> Graph<BLOCKS> {
    /// The width of a window in blocks. Only the largest boards have fronts too long for one.
    const SPAN: usize = if BLOCKS > 4 { 2 } else { 1 };

    pub fn new(patches: &Patches) -> Self {
        let regions = &patches.regions;
        let largest = regions.iter().map(|region| region.size).max().unwrap_or(1);
        let plane = |bit| patches.select(|region| region.size >> bit & 1 == 1).collect();
        let coloured = |colour| patches.select(|region| usize::from(region.colour) == colour).collect();
        let group = |word| Group {
            windows: [[Bits::EMPTY; 65]; 2],
            earlier: (Self::window_start(word) % BLOCK_BITS..BLOCK_BITS).collect(),
            far: 0,
            colours: [0; 64],
            sizes: [0; 64],
        };
        let mut graph = Self {
            groups: (0..regions.len().div_ceil(64)).map(group).collect(),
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
        let part = to.wrapping_sub(Self::window_start(from / 64)) / BLOCK_BITS;
        if part < Self::SPAN {
            group.windows[part][from % 64].insert(to % BLOCK_BITS);
        } else {
            group.far |= 1 << (from % 64);
            self.far_neighbours[from].push(to);
        }
    }

    /// The first region in the window of a word's regions.
    #[inline(always)]
    fn window_start(word: usize) -> usize {
        (word * 64 + 32).saturating_sub(Self::SPAN * BLOCK_BITS / 2).min((BLOCKS - Self::SPAN) * BLOCK_BITS)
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
        let (mut near, mut rest) = ([Bits::EMPTY; 2], members);
        // Four at a time: a spare load costs less than a mispredicted end of the loop.
        loop {
            for _ in 0..4 {
                for (near, windows) in near.iter_mut().zip(&group.windows).take(Self::SPAN) {
                    *near |= windows[rest.trailing_zeros() as usize];
                }
                rest &= rest.wrapping_sub(1);
            }
            if rest == 0 {
                break;
            }
        }
        if BLOCKS == 1 {
            return found.add_to_block(0, near[0]);
        }
        for (part, &near) in near.iter().enumerate().take(Self::SPAN) {
            let block = Self::window_start(word) / BLOCK_BITS + part;
            found.add_to_block(block, near & group.earlier);
            found.add_to_block(block + 1, near & !group.earlier);
        }
        for place in ones(members & group.far) {
            for &neighbour in &self.far_neighbours[word * 64 + place] {
                found.insert(neighbour);
            }
        }
    }
}
