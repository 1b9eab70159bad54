//! Random colourings in which no two neighbours are alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::bits::ones;
use super::super::rules::MOST_COLOURS;
use super::Painter;

const UNPAINTED: u8 = MOST_COLOURS as u8;
/// The swaps that are tried to free a colour for one cell, before the colours are taken not to suffice.
const MOST_SWAPS: usize = 1000;
const STIRRING_SWEEPS: usize = 24;

impl Painter<'_> {
    /// Returns whether the colours sufficed.
    pub(super) fn paint_distinct(&mut self) -> bool {
        if !self.paint_sparingly() {
            return false;
        }
        let mut renamed: Vec<u8> = (0..self.palette).collect();
        self.random.shuffle(&mut renamed);
        for colour in &mut self.cells {
            *colour = renamed[usize::from(*colour)];
        }
        for cell in (0..STIRRING_SWEEPS).flat_map(|_| 0..self.layout.cell_count()) {
            let open = self.open_colours(cell);
            let choice = self.random.below(open.count_ones() as usize);
            self.cells[cell] = ones(u64::from(open)).nth(choice).map_or(self.cells[cell], |colour| colour as u8);
        }
        true
    }

    /// A bit for each colour that no neighbour has.
    fn open_colours(&self, cell: usize) -> u32 {
        ((1 << self.palette) - 1) & !self.colours_of(self.layout.neighbours(cell))
    }

    /// Gives the cell with the fewest open colours the first of them, again and again. Unlike random choices,
    /// this finds the colouring where there is only one.
    fn paint_sparingly(&mut self) -> bool {
        let layout = self.layout;
        self.cells = vec![UNPAINTED; layout.cell_count()];
        let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, cell))) = waiting.pop() {
            if self.cells[cell] != UNPAINTED {
                continue;
            }
            let Some(colour) = self.free_a_colour(cell) else { return false };
            self.cells[cell] = colour;
            for &next in layout.neighbours(cell) {
                waiting.push(Reverse((self.open_colours(next).count_ones(), next)));
            }
        }
        true
    }

    fn free_a_colour(&mut self, cell: usize) -> Option<u8> {
        let layout = self.layout;
        for _ in 0..MOST_SWAPS {
            if let Some(colour) = ones(u64::from(self.open_colours(cell))).next() {
                return Some(colour as u8);
            }
            // Swaps at the neighbours alone can go round in a circle, so some start a step further out.
            let mut first = cell;
            for _ in 0..=self.random.below(2) {
                first = layout.neighbours(first)[self.random.below(layout.neighbours(first).len())];
            }
            if self.cells[first] != UNPAINTED {
                let colour = self.any_colour();
                self.swap_chain(first, colour);
            }
        }
        None
    }

    /// Gives `first` a colour and keeps neighbours apart, by swapping the old and the new colour throughout their
    /// connected patch (a Kempe chain).
    pub(super) fn swap_chain(&mut self, first: usize, colour: u8) {
        let both = self.cells[first] ^ colour;
        self.cells[first] = colour;
        let mut swapped = vec![first];
        while let Some(cell) = swapped.pop() {
            for &next in self.layout.neighbours(cell) {
                if self.cells[next] == self.cells[cell] {
                    self.cells[next] ^= both;
                    swapped.push(next);
                }
            }
        }
    }
}
