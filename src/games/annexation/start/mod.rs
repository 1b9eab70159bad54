//! The start colours of a spec. Every random draw here is part of what a seed means, so none may change.

mod distinct;
#[cfg(test)]
mod tests;

use super::rules::Choices;
use super::tiling::Layout;
use crate::game::{InputError, Random, refuse};

/// The changes that are tried before corners are accepted as being as good as the colours allow.
const CORNER_TRIES: usize = 3000;
/// One change in this many is kept though it makes the corners worse, to leave a dead end.
const SETBACK_ODDS: usize = 24;

pub(super) fn start_colours(layout: &Layout, options: &Choices) -> Result<Vec<u8>, InputError> {
    let palette = options.rules.colours;
    let mut painter = Painter { layout, palette, cells: Vec::new(), random: Random::new(options.seed) };
    if !options.distinct {
        painter.cells = (0..layout.cell_count()).map(|_| painter.any_colour()).collect();
    } else if !painter.paint_distinct() {
        refuse!("start=distinct needs more than {palette} colors on this board");
    }
    let corners = &layout.corners()[..options.rules.seats];
    let (faults, cells) = painter.mend_corners(corners, options.distinct);
    if faults.clashes > 0 {
        refuse!("start=distinct needs more than {palette} colors on this board for the corners to differ");
    }
    Ok(cells)
}

/// What is wrong with the corners, the graver kind first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Faults {
    /// A corner has the colour of a neighbour or of another corner.
    clashes: usize,
    /// A corner's neighbours repeat a colour though another is left.
    repeats: usize,
}

struct Painter<'a> {
    layout: &'a Layout,
    palette: u8,
    cells: Vec<u8>,
    random: Random,
}

impl Painter<'_> {
    fn any_colour(&mut self) -> u8 {
        self.random.below(self.palette.into()) as u8
    }

    /// A bit for each colour among `cells`.
    fn colours_of(&self, cells: &[usize]) -> u32 {
        cells.iter().fold(0, |colours, &cell| colours | 1 << self.cells[cell])
    }

    fn faults(&self, corners: &[usize]) -> Faults {
        let mut faults = Faults { clashes: corners.len() - self.colours_of(corners).count_ones() as usize, repeats: 0 };
        for &corner in corners {
            let (neighbours, own) = (self.layout.neighbours(corner), self.cells[corner]);
            let variety = (self.colours_of(neighbours) & !(1 << own)).count_ones() as usize;
            faults.clashes += neighbours.iter().filter(|&&cell| self.cells[cell] == own).count();
            faults.repeats += neighbours.len().min(usize::from(self.palette) - 1) - variety;
        }
        faults
    }

    /// Recolours cells at the corners at random, and returns the best board met. On a small board corners share
    /// neighbours, so they cannot be mended one by one.
    fn mend_corners(mut self, corners: &[usize], distinct: bool) -> (Faults, Vec<u8>) {
        let layout = self.layout;
        let near: Vec<usize> =
            corners.iter().flat_map(|&cell| layout.neighbours(cell)).chain(corners).copied().collect();
        let mut faults = self.faults(corners);
        let mut best = (faults, self.cells.clone());
        for _ in 0..CORNER_TRIES {
            if faults == Faults::default() {
                break;
            }
            let (cell, colour) = (near[self.random.below(near.len())], self.any_colour());
            let before = self.cells[cell];
            self.recolour(cell, colour, distinct);
            let changed = self.faults(corners);
            if changed <= faults || self.random.below(SETBACK_ODDS) == 0 {
                faults = changed;
            } else {
                self.recolour(cell, before, distinct);
            }
            if faults < best.0 {
                best = (faults, self.cells.clone());
            }
        }
        best
    }

    fn recolour(&mut self, cell: usize, colour: u8, distinct: bool) {
        if distinct {
            self.swap_chain(cell, colour);
        } else {
            self.cells[cell] = colour;
        }
    }
}
