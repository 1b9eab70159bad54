//! The tilings that repeat one block of cells.

use super::{Point, Shapes};

const SQRT_3: f64 = 1.732_050_807_568_877_2;

pub(super) struct Pattern {
    /// Rows of polygons, each clockwise. The board's edge may cut a block short.
    block: &'static [&'static [&'static [Point]]],
    /// From one block to the next on its right, and to the next below it.
    step: Point,
    /// How far the second, fourth, ... rows of blocks are shifted to the right.
    shift: i32,
    unit: (f64, f64),
}

pub(super) const SQUARE: Pattern =
    Pattern { block: &[&[&[(0, 0), (1, 0), (1, 1), (0, 1)]]], step: (1, 1), shift: 0, unit: (1.0, 1.0) };

pub(super) const HEX: Pattern = Pattern {
    block: &[&[&[(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]]],
    step: (2, 3),
    shift: 1,
    unit: (0.5, 0.5 / SQRT_3),
};

/// Two cubes, one above the other. In this order the board holds together wherever it is cut.
pub(super) const RHOMB: Pattern = Pattern {
    block: &[
        // The upper cube's top and right faces.
        &[&[(0, 0), (-1, -1), (0, -2), (1, -1)], &[(0, 0), (1, -1), (1, 1), (0, 2)]],
        // Its left face, and the lower cube's top.
        &[&[(0, 0), (0, 2), (-1, 1), (-1, -1)], &[(1, 3), (0, 2), (1, 1), (2, 2)]],
        // The lower cube's left and right faces.
        &[&[(1, 3), (1, 5), (0, 4), (0, 2)], &[(1, 3), (2, 2), (2, 4), (1, 5)]],
    ],
    step: (2, 6),
    shift: 0,
    unit: (SQRT_3 / 2.0, 0.5),
};

/// One flower: its three upper petals from left to right, then its three lower ones.
pub(super) const FLORET: Pattern = Pattern {
    block: &[
        &[
            &[(0, 0), (-6, -2), (-7, -7), (-5, -11), (-2, -10)],
            &[(0, 0), (-2, -10), (0, -14), (3, -13), (4, -8)],
            &[(0, 0), (4, -8), (7, -7), (8, -2), (6, 2)],
        ],
        &[
            &[(0, 0), (-4, 8), (-7, 7), (-8, 2), (-6, -2)],
            &[(0, 0), (2, 10), (0, 14), (-3, 13), (-4, 8)],
            &[(0, 0), (6, 2), (7, 7), (5, 11), (2, 10)],
        ],
    ],
    step: (14, 21),
    shift: 7,
    unit: (0.1875, 0.1875 / SQRT_3),
};

impl Pattern {
    pub fn shapes(&self, columns: usize, rows: usize) -> Shapes {
        let polygons = (0..columns * rows).map(|cell| self.polygon(cell % columns, cell / columns));
        Shapes { polygons: polygons.collect(), unit: self.unit }
    }

    fn polygon(&self, column: usize, row: usize) -> Vec<Point> {
        let (width, height) = (self.block[0].len(), self.block.len());
        let (across, down) = ((column / width) as i32, (row / height) as i32);
        let (left, top) = (across * self.step.0 + down % 2 * self.shift, down * self.step.1);
        self.block[row % height][column % width].iter().map(|(x, y)| (left + x, top + y)).collect()
    }
}
