//! The shapes of the cells, and from the shapes, which cells are neighbours.
//!
//! Every corner of a cell is a point with whole coordinates, so two cells share a side exactly
//! when they name the same two points, on any platform.

mod periodic;
#[cfg(test)]
mod tests;
mod voronoi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tiling {
    Hex,
    Square,
    Rhomb,
    Floret,
    Voronoi,
}

/// Right and down, in units that the tiling chooses.
type Point = (i32, i32);

struct Shapes {
    polygons: Vec<Vec<Point>>,
    /// The true length of one unit to the right and of one unit down.
    unit: (f64, f64),
}

/// A board without its colours. Cells are numbered row by row from the top left.
pub(super) struct Layout {
    pub tiling: Tiling,
    pub columns: usize,
    pub rows: usize,
    shapes: Shapes,
    neighbours: Vec<Vec<usize>>,
}

impl Layout {
    pub fn new(tiling: Tiling, columns: usize, rows: usize, seed: u64) -> Self {
        let shapes = match tiling {
            Tiling::Hex => periodic::HEX.shapes(columns, rows),
            Tiling::Square => periodic::SQUARE.shapes(columns, rows),
            Tiling::Rhomb => periodic::RHOMB.shapes(columns, rows),
            Tiling::Floret => periodic::FLORET.shapes(columns, rows),
            Tiling::Voronoi => voronoi::shapes(columns, rows, seed),
        };
        let neighbours = sharing_a_side(&shapes.polygons);
        Self { tiling, columns, rows, shapes, neighbours }
    }

    pub fn cell_count(&self) -> usize {
        self.neighbours.len()
    }

    /// In ascending order.
    pub fn neighbours(&self, cell: usize) -> &[usize] {
        &self.neighbours[cell]
    }

    /// The cells that seats 1 to 4 start from.
    pub fn corners(&self) -> [usize; 4] {
        let cells = self.cell_count();
        [cells - self.columns, self.columns - 1, 0, cells - 1]
    }

    /// Each cell's corners, clockwise. The board's bounding box starts at the origin, y grows
    /// downwards, and a cell is about one unit across.
    pub fn outlines(&self) -> Vec<Vec<(f64, f64)>> {
        let Shapes { polygons, unit } = &self.shapes;
        let points = polygons.iter().flatten();
        let (left, top) =
            points.fold((i32::MAX, i32::MAX), |least, point| (least.0.min(point.0), least.1.min(point.1)));
        let place = |&(x, y): &Point| (f64::from(x - left) * unit.0, f64::from(y - top) * unit.1);
        polygons.iter().map(|polygon| polygon.iter().map(place).collect()).collect()
    }
}

fn sharing_a_side(polygons: &[Vec<Point>]) -> Vec<Vec<usize>> {
    let mut sides = Vec::new();
    for (cell, polygon) in polygons.iter().enumerate() {
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            sides.push(((from.min(to), from.max(to)), cell));
        }
    }
    sides.sort_unstable();
    let mut neighbours = vec![Vec::new(); polygons.len()];
    for pair in sides.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        neighbours[pair[0].1].push(pair[1].1);
        neighbours[pair[1].1].push(pair[0].1);
    }
    for cells in &mut neighbours {
        cells.sort_unstable();
    }
    neighbours
}
