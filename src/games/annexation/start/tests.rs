use super::super::rules::Choices;
use super::super::tiling::Layout;
use super::start_colours;
use crate::game::{InputError, mix};

const TILINGS: [&str; 5] = ["hex", "square", "rhomb", "floret", "voronoi"];

fn generate(settings: &str) -> Result<(Layout, Vec<u8>), InputError> {
    let options = Choices::ANNEXATION.with(&format!("annexation:{settings}").parse()?)?;
    let layout = Layout::new(options.tiling, options.size.0, options.size.1, options.seed);
    start_colours(&layout, &options).map(|cells| (layout, cells))
}

fn variety(cells: &[u8], places: &[usize]) -> usize {
    (0..8).filter(|colour| places.iter().any(|&place| cells[place] == *colour)).count()
}

fn is_distinct(layout: &Layout, cells: &[u8]) -> bool {
    (0..cells.len()).all(|cell| layout.neighbours(cell).iter().all(|&next| cells[next] != cells[cell]))
}

#[test]
fn corners_differ_and_are_single_cells_with_varied_neighbours() {
    let games =
        [(3, 2, "fair"), (4, 3, "fair"), (5, 4, "fair"), (8, 4, "fair"), (5, 4, "distinct"), (6, 2, "distinct")];
    for (tiling, (colours, seats, start)) in TILINGS.iter().flat_map(|tiling| games.map(|game| (tiling, game))) {
        for seed in 0..24 {
            let size = ["3x3", "4x3", "8x7", "10x11"][seed % 4];
            let settings =
                format!("tiling={tiling},size={size},colors={colours},players={seats},start={start},seed={seed}");
            let (layout, cells) = generate(&settings).unwrap();
            let corners = &layout.corners()[..seats];
            assert!(cells.iter().all(|&colour| usize::from(colour) < colours), "{settings}");
            assert!(start == "fair" || is_distinct(&layout, &cells), "{settings}");
            assert_eq!(variety(&cells, corners), seats, "{settings}");
            for &corner in corners {
                let neighbours = layout.neighbours(corner);
                assert!(neighbours.iter().all(|&next| cells[next] != cells[corner]), "{settings}");
                // On the smallest boards corners share neighbours, and few colours may not suffice for them all.
                if cells.len() > 12 || colours > 5 {
                    assert_eq!(variety(&cells, neighbours), neighbours.len().min(colours - 1), "{settings}");
                }
            }
        }
    }
}

#[test]
fn distinct_starts_need_no_spare_colour() {
    let boards = [("square", 3), ("rhomb", 3), ("hex", 4), ("floret", 4), ("voronoi", 4)];
    for ((tiling, colours), (size, seeds)) in
        boards.iter().flat_map(|board| [("3x3", 8), ("16x13", 8), ("64x64", 1)].map(|size| (board, size)))
    {
        for seed in 0..seeds {
            let settings = format!("tiling={tiling},size={size},colors={colours},start=distinct,seed={seed}");
            let (layout, cells) = generate(&settings).unwrap_or_else(|error| panic!("{settings}: {error}"));
            assert!(is_distinct(&layout, &cells), "{settings}");
        }
    }
}

#[test]
fn three_colours_on_hexagons_depend_on_where_the_corners_fall() {
    let (layout, cells) = generate("size=8x7,colors=3,start=distinct").unwrap();
    assert!(is_distinct(&layout, &cells));
    let refusal = |settings| generate(settings).err().unwrap().0;
    assert!(refusal("size=7x7,colors=3,start=distinct").contains("for the corners to differ"));
    assert!(refusal("tiling=voronoi,colors=3,start=distinct").contains("needs more than 3 colors"));
}

#[test]
fn colours_are_about_equally_common() {
    for start in ["fair", "distinct"] {
        let (_, cells) = generate(&format!("size=60x60,colors=6,start={start}")).unwrap();
        let counts: Vec<_> =
            (0..6).map(|colour| cells.iter().filter(|&&cell| cell == colour).fold(0, |count, _| count + 1)).collect();
        assert!(counts.iter().all(|count| (520..680).contains(count)), "{start}: {counts:?}");
    }
}

/// A spec means the same in every release. These hashes of neighbours and colours must never be updated.
#[test]
fn specs_keep_their_boards() {
    let mut found = String::new();
    let pinned = include_str!("../../../../tests/data/annexation_boards.tsv");
    for (settings, _) in pinned.lines().filter_map(|line| line.split_once('\t')) {
        let (layout, cells) = generate(settings).unwrap();
        let hash = (0..cells.len()).fold(1, |hash, cell| {
            layout
                .neighbours(cell)
                .iter()
                .fold(mix(hash ^ u64::from(cells[cell])), |hash, &next| mix(hash ^ next as u64))
        });
        found = format!("{found}{settings}\t{hash:016x}\n");
    }
    assert_eq!(found.lines().collect::<Vec<_>>(), pinned.lines().collect::<Vec<_>>());
}
