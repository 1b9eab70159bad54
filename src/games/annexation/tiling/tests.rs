use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Layout, Tiling};

type Corner = (f64, f64);

const TILINGS: [Tiling; 5] = [Tiling::Hex, Tiling::Square, Tiling::Rhomb, Tiling::Floret, Tiling::Voronoi];
const TINY: f64 = 1e-7;

fn sides(outline: &[Corner]) -> impl Iterator<Item = (Corner, Corner)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

fn length((from, to): (Corner, Corner)) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

/// How far a point lies along a side, and how far to its inner side.
fn locate((from, to): (Corner, Corner), point: Corner) -> (f64, f64) {
    let (side, offset) = ((to.0 - from.0, to.1 - from.1), (point.0 - from.0, point.1 - from.1));
    let length = length((from, to));
    ((side.0 * offset.0 + side.1 * offset.1) / length, (side.0 * offset.1 - side.1 * offset.0) / length)
}

/// Whether two outlines run together for some way, wherever their corners are.
fn share_a_side(first: &[Corner], second: &[Corner]) -> bool {
    sides(first).any(|side| {
        sides(second).any(|(from, to)| {
            let (from, to) = (locate(side, from), locate(side, to));
            let common = from.0.max(to.0).min(length(side)) - from.0.min(to.0).max(0.0);
            from.1.abs() < TINY && to.1.abs() < TINY && common > TINY
        })
    })
}

/// Of two convex shapes that do not overlap, one has a side that keeps the other out. Corners are rounded a little.
fn lies_outside(first: &[Corner], second: &[Corner]) -> bool {
    sides(first).any(|side| second.iter().all(|&point| locate(side, point).1 < 1e-3))
}

fn area(outline: &[Corner]) -> f64 {
    sides(outline).map(|(from, to)| from.0 * to.1 - from.1 * to.0).sum::<f64>() / 2.0
}

fn is_connected(layout: &Layout) -> bool {
    let (mut seen, mut waiting) = (vec![false; layout.cell_count()], vec![0]);
    while let Some(cell) = waiting.pop() {
        if !std::mem::replace(&mut seen[cell], true) {
            waiting.extend(layout.neighbours(cell));
        }
    }
    !seen.contains(&false)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn neighbours_are_exactly_the_cells_that_share_a_side(
        tiling in prop::sample::select(&TILINGS[..]), columns in 3..11usize, rows in 3..11usize, seed: u64,
    ) {
        let layout = Layout::new(tiling, columns, rows, seed);
        let outlines = layout.outlines();
        prop_assert_eq!(outlines.len(), columns * rows);
        for (cell, outline) in outlines.iter().enumerate() {
            let others = || (0..outlines.len()).filter(|&other| other != cell);
            let sharing: Vec<_> = others().filter(|&other| share_a_side(outline, &outlines[other])).collect();
            prop_assert_eq!(layout.neighbours(cell), sharing);
            prop_assert!(area(outline) > 0.0, "cell {} is not clockwise", cell);
            for other in others().map(|other| &outlines[other]) {
                prop_assert!(lies_outside(outline, other) || lies_outside(other, outline), "cell {} overlaps", cell);
            }
        }
    }
}

#[test]
fn a_board_holds_together_and_has_no_gap_wherever_it_is_cut() {
    for tiling in TILINGS {
        for (columns, rows) in (3..10).flat_map(|columns| (3..10).map(move |rows| (columns, rows))) {
            let layout = Layout::new(tiling, columns, rows, 1);
            assert!(is_connected(&layout), "{tiling:?} {columns}x{rows}");
            for cell in (2..rows - 2).flat_map(|row| (3..columns - 3).map(move |column| row * columns + column)) {
                assert_eq!(layout.neighbours(cell).len(), layout.shapes.polygons[cell].len(), "{tiling:?} cell {cell}");
            }
        }
    }
}

#[test]
fn regular_tilings_have_true_shapes() {
    let shapes: [(Tiling, &[f64]); 4] = [
        (Tiling::Hex, &[1.0; 6]),
        (Tiling::Square, &[1.0; 4]),
        (Tiling::Rhomb, &[1.0; 4]),
        (Tiling::Floret, &[1.0, 0.5, 0.5, 0.5, 1.0]),
    ];
    for (tiling, proportions) in shapes {
        let outlines = Layout::new(tiling, 7, 7, 0).outlines();
        let unit = length((outlines[0][0], outlines[0][1]));
        for outline in &outlines {
            assert_eq!(outline.len(), proportions.len());
            assert!(
                sides(outline).zip(proportions).all(|(side, share)| (length(side) - unit * share).abs() < TINY),
                "{tiling:?}"
            );
            assert!((area(outline) - area(&outlines[0])).abs() < TINY, "{tiling:?}");
        }
    }
}

#[test]
fn random_polygons_fill_the_rectangle_with_sides_that_can_be_seen() {
    for (columns, rows, seed) in [(3, 3, 0), (16, 13, 1), (64, 64, 2), (3, 1365, 3), (1365, 3, 4)] {
        let layout = Layout::new(Tiling::Voronoi, columns, rows, seed);
        let outlines = layout.outlines();
        let covered: f64 = outlines.iter().map(|outline| area(outline)).sum();
        assert!((covered - (columns * rows) as f64).abs() < 1e-4, "{columns}x{rows} covers {covered}");
        let on_the_edge = |(x, y): Corner| x.min(y).min(columns as f64 - x).min(rows as f64 - y) < TINY;
        for (cell, outline) in outlines.iter().enumerate() {
            let inner =
                sides(outline).filter(|(from, to)| !on_the_edge((from.0.midpoint(to.0), from.1.midpoint(to.1))));
            let lengths: Vec<_> = inner.map(length).collect();
            assert_eq!(lengths.len(), layout.neighbours(cell).len());
            assert!(lengths.iter().all(|&length| length > 0.06), "{columns}x{rows} cell {cell}: {lengths:?}");
        }
    }
}
