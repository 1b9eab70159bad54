//! Random polygons: the Voronoi cells of one random site in each square of a grid.
//!
//! The diagram of a set of sites is unique and its corners are computed in whole numbers, so the
//! result does not depend on how the triangulation breaks ties.

use delaunator::{EMPTY, Triangulation, next_halfedge, prev_halfedge};

use super::{Point, Shapes};
use crate::game::Random;

/// The side of a grid square, in the units of the sites.
const PITCH: i32 = 256;
/// Sites keep this far from their square's sides, and so from each other.
const MARGIN: i32 = 16;
/// Corners are rounded to a grid this much finer than the sites'.
const FINE: i32 = 256;
/// A player cannot tell a side shorter than this from a mere corner.
const SHORTEST_SIDE: i64 = (PITCH * FINE / 16) as i64;
const MOST_REDRAWS: usize = 40;
/// Keeps the sites independent of the colours, which are drawn from the same seed.
const STREAM: u64 = 0x766f_726f_6e6f_6921;

pub(super) fn shapes(columns: usize, rows: usize, seed: u64) -> Shapes {
    let mut random = Random::new(seed ^ STREAM);
    let mut draw = |cell: usize| {
        let mut within =
            |square: usize| square as i32 * PITCH + MARGIN + random.below((PITCH - 2 * MARGIN) as usize) as i32;
        (within(cell % columns), within(cell / columns))
    };
    let extent = (columns as i32 * PITCH, rows as i32 * PITCH);
    let mut sites: Vec<Point> = (0..columns * rows).map(&mut draw).collect();
    let mut diagram = Diagram::new(&sites, extent);
    for _ in 0..MOST_REDRAWS {
        let unclear = diagram.cells_with_a_short_side();
        if unclear.is_empty() {
            break;
        }
        for cell in unclear {
            sites[cell] = draw(cell);
        }
        diagram = Diagram::new(&sites, extent);
    }
    let unit = 1.0 / f64::from(PITCH * FINE);
    Shapes { polygons: diagram.polygons(), unit: (unit, unit) }
}

struct Diagram {
    cell_count: usize,
    triangulation: Triangulation,
    /// The centre of each triangle's circle, which is a corner of its three sites' cells.
    corners: Vec<Point>,
}

impl Diagram {
    fn new(sites: &[Point], extent: Point) -> Self {
        let all = with_mirror_images(sites, extent);
        let points: Vec<_> = all.iter().map(|&(x, y)| delaunator::Point { x: x.into(), y: y.into() }).collect();
        let triangulation = delaunator::triangulate(&points);
        let triangles = triangulation.triangles.chunks_exact(3);
        let corners = triangles.map(|t| circle_centre(all[t[0]], all[t[1]], all[t[2]])).collect();
        Self { cell_count: sites.len(), triangulation, corners }
    }

    /// Of each two cells that share a very short side, the later one; in ascending order.
    fn cells_with_a_short_side(&self) -> Vec<usize> {
        let Triangulation { triangles, halfedges, .. } = &self.triangulation;
        let mut cells = Vec::new();
        for (edge, &twin) in halfedges.iter().enumerate() {
            let later = triangles[edge].max(triangles[next_halfedge(edge)]);
            if later < self.cell_count && twin != EMPTY {
                let (from, to) = (self.corners[edge / 3], self.corners[twin / 3]);
                let square = i64::from(from.0 - to.0).pow(2) + i64::from(from.1 - to.1).pow(2);
                if (1..SHORTEST_SIDE.pow(2)).contains(&square) {
                    cells.push(later);
                }
            }
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    fn polygons(&self) -> Vec<Vec<Point>> {
        let mut leaving = vec![EMPTY; self.cell_count];
        for (edge, &site) in self.triangulation.triangles.iter().enumerate() {
            if site < self.cell_count {
                leaving[site] = edge;
            }
        }
        leaving.into_iter().map(|edge| self.polygon(edge)).collect()
    }

    /// Walks round the site that `first` leaves. Mirror images surround it, so the walk closes.
    fn polygon(&self, first: usize) -> Vec<Point> {
        let next =
            |&edge: &usize| Some(self.triangulation.halfedges[prev_halfedge(edge)]).filter(|&next| next != first);
        let edges = std::iter::successors(Some(first), next);
        let mut polygon: Vec<Point> = edges.map(|edge| self.corners[edge / 3]).collect();
        // Four sites on one circle give the same corner twice.
        polygon.dedup();
        if polygon.first() == polygon.last() {
            polygon.pop();
        }
        polygon.reverse();
        polygon
    }
}

/// A site's image across a side of the board cuts its cell off at that side.
fn with_mirror_images(sites: &[Point], (width, height): Point) -> Vec<Point> {
    let mut all = sites.to_vec();
    for &(x, y) in sites {
        let images = [(x, (-x, y)), (y, (x, -y)), (width - x, (2 * width - x, y)), (height - y, (x, 2 * height - y))];
        // No cell reaches two squares from its site.
        let near = images.into_iter().filter(|&(distance, _)| distance < 2 * PITCH);
        all.extend(near.map(|(_, image)| image));
    }
    all
}

/// Rounded down to the fine grid. Flat triangles, which lie outside the board, are clamped.
fn circle_centre(a: Point, b: Point, c: Point) -> Point {
    let from_a = |point: Point| (i128::from(point.0 - a.0), i128::from(point.1 - a.1));
    let ((bx, by), (cx, cy)) = (from_a(b), from_a(c));
    let (b_square, c_square) = (bx * bx + by * by, cx * cx + cy * cy);
    let divisor = 2 * (bx * cy - by * cx);
    let place = |origin: i32, offset: i128| {
        let scaled = offset * i128::from(FINE) * divisor.signum();
        let fine = i128::from(origin * FINE) + scaled.div_euclid(divisor.abs().max(1));
        fine.clamp(-(1 << 29), 1 << 29) as i32
    };
    (place(a.0, cy * b_square - by * c_square), place(a.1, bx * c_square - cx * b_square))
}
