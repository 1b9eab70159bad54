//! The generator, the file and the prober together, on boards small enough for plain search.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use ahash::AHashMap;
use tempfile::TempDir;

use super::board::Board;
use super::code::{Aim, GOATS, LOST, TIGERS, backed_up, merit, value};
use super::error::{Damage, TableError};
use super::folder::Folder;
use super::format::{Packer, Section, Tables, Unpacked, Writer};
use super::generate::generate;
use super::probe::Prober;
use super::subsets::subsets;
use super::variant::{POINTS, Variant};
use crate::game::{Portable, Random};
use crate::search::Value;

/// The four by four points from a1: big enough for tables of several blocks.
pub(super) const CORNER: Variant = Variant { points: 0b01111_01111_01111_01111, tigers: 3, goats: 12, captures: 2 };
/// The points within two steps of the centre, which have all eight symmetries.
const DIAMOND: Variant = Variant { points: 0b00100_01110_11111_01110_00100, tigers: 2, goats: 10, captures: 3 };

pub(super) static CORNER_TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let (_directory, folder) = built(CORNER);
    folder.open().unwrap()
});

fn built(variant: Variant) -> (TempDir, Folder) {
    let directory = TempDir::new().unwrap();
    let folder = Folder(directory.path().join("new"));
    folder.build_variant(variant, 1, 2, &|_, _| ()).unwrap();
    (directory, folder)
}

fn sample() -> Folder {
    Folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tables"))
}

fn boards(variant: Variant, placed: u8, tigers_to_move: bool) -> Vec<Board> {
    let sets = |size: u8| subsets(POINTS, size.into()).take_while(|&set| set <= variant.points);
    let within = |size: u8| sets(size).filter(|set| set & !variant.points == 0).collect::<Vec<_>>();
    let placements = within(variant.tigers);
    let mut boards = Vec::new();
    for taken in 0..variant.captures.min(placed + 1) {
        for goats in within(placed - taken) {
            let free = placements.iter().filter(|&tigers| tigers & goats == 0);
            boards.extend(free.map(|&tigers| Board { goats, tigers, placed, taken, tigers_to_move }));
        }
    }
    boards
}

/// Minimax with a memory, which knows nothing of symmetry, slots or layers.
struct Plain {
    variant: Variant,
    known: AHashMap<Board, Value>,
}

impl Plain {
    /// Searches the sliding phase one move deeper at a time, until nothing changes.
    fn new(variant: Variant) -> Self {
        let sliding = [false, true].map(|side| boards(variant, variant.goats, side)).concat();
        let mut plain = Self { variant, known: sliding.iter().map(|&board| (board, Value::Draw)).collect() };
        loop {
            let deeper: Vec<_> = sliding.iter().map(|&board| (board, plain.by_children(board))).collect();
            if deeper.iter().all(|(board, value)| plain.known[board] == *value) {
                return plain;
            }
            plain.known.extend(deeper);
        }
    }

    fn by_children(&mut self, board: Board) -> Value {
        let children = board.children(self.variant);
        let values = children.iter().map(|&child| backed_up(self.value(child)));
        values.max_by_key(|&value| merit(value)).unwrap_or(value(LOST))
    }

    fn value(&mut self, board: Board) -> Value {
        self.known.get(&board).copied().unwrap_or_else(|| {
            let value = self.by_children(board);
            self.known.insert(board, value);
            value
        })
    }
}

fn random_boards(variant: Variant, count: usize) -> impl Iterator<Item = Board> {
    let mut random = Random::new(5);
    (0..count).map(move |_| {
        let placed = variant.goats.min(random.below(usize::from(variant.goats) + 4) as u8);
        let taken = random.below(variant.captures.min(placed + 1).into()) as u8;
        Board::random(variant, placed, taken, random.below(2) == 1, &mut random)
    })
}

/// 0 if the tigers win, 1 for a draw, 2 if the goats win.
fn column(board: Board, value: Value) -> usize {
    let for_tigers = if board.tigers_to_move { merit(value) } else { -merit(value) };
    (1 - for_tigers.signum()) as usize
}

fn assert_agrees(tables: &Tables, plain: &mut Plain, boards: impl Iterator<Item = Board>) {
    let (mut prober, mut columns) = (Prober::new(tables), [0; 3]);
    for board in boards {
        let (found, expected) = (prober.value(board).unwrap(), plain.value(board));
        assert_eq!(column(board, found), column(board, expected), "{board:?}");
        assert!(found == expected || board.placed + 1 < plain.variant.goats, "{board:?}: {found:?}, {expected:?}");
        columns[column(board, found)] += 1;
    }
    assert!(columns.iter().all(|&count| count > 20), "{columns:?}");
}

#[test]
fn values_are_those_of_plain_search() {
    let late = random_boards(CORNER, 10_000).filter(|board| board.placed >= 9);
    assert_agrees(&CORNER_TABLES, &mut Plain::new(CORNER), late);
}

#[test]
fn a_new_file_and_the_first_release_s_have_the_values_and_counts_of_plain_search() {
    let mut plain = Plain::new(DIAMOND);
    let mut drops = vec![[[0; 3]; 2]; DIAMOND.goats.into()];
    for placed in 0..DIAMOND.goats {
        for side in [GOATS, TIGERS].into_iter().filter(|&side| placed > 0 || side == GOATS) {
            for board in boards(DIAMOND, placed, side == TIGERS) {
                drops[usize::from(placed)][side][column(board, plain.value(board))] += 1;
            }
        }
    }
    let (_directory, folder) = built(DIAMOND);
    for tables in [folder.open().unwrap(), sample().open().unwrap()] {
        assert_agrees(&tables, &mut plain, random_boards(DIAMOND, 10_000));
        assert_eq!(tables.counts.drops, drops);
    }
}

#[test]
fn the_file_is_the_same_for_any_processor_and_number_of_threads() {
    let (directory, folder) = built(DIAMOND);
    let other = directory.path().join("portable");
    generate(Portable, DIAMOND, 1, fs::File::create(&other).unwrap(), &|_, _| ()).unwrap();
    assert!(fs::read(other).unwrap() == fs::read(folder.file()).unwrap());
}

#[test]
fn damage_anywhere_is_found_and_never_gives_a_wrong_value() {
    let sound = sample().open().unwrap();
    let mut prober = Prober::new(&sound);
    let values: Vec<_> = random_boards(DIAMOND, 100).map(|board| (board, prober.value(board).unwrap())).collect();
    let (bytes, directory) = (fs::read(sample().file()).unwrap(), TempDir::new().unwrap());
    let folder = Folder(directory.path().to_owned());
    let mut caught_in_play = 0;
    for place in (0..32).chain((32..bytes.len()).step_by(397)).chain([bytes.len() - 1]) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        fs::write(folder.file(), damaged).unwrap();
        assert!(matches!(folder.verify(0, 1, &|_, _| ()), Err(TableError::Damaged { .. })), "byte {place}");
        let Ok(tables) = folder.open() else { continue };
        let mut prober = Prober::new(&tables);
        for &(board, value) in &values {
            match prober.value(board) {
                Ok(found) => assert_eq!(found, value),
                Err(_) => caught_in_play += 1,
            }
        }
    }
    assert!(caught_in_play > 0);
}

#[test]
fn wrong_values_under_right_checksums_fail_the_samples() {
    let (directory, layout) = (TempDir::new().unwrap(), &CORNER_TABLES.layout);
    let folder = Folder(directory.path().to_owned());
    let mut writer = Writer::new(fs::File::create(folder.file()).unwrap()).unwrap();
    for (taken, tigers_to_move) in [(0, false), (0, true), (1, false), (1, true)] {
        let draws = vec![0; CORNER_TABLES.rankings[usize::from(taken)].count()];
        let packer = Packer::fitted_to(&[Unpacked::Codes(&draws)]);
        let records = vec![packer.pack(Unpacked::Codes(&draws)); layout.placements.len()];
        writer.add(Section::Sliding { taken, tigers_to_move }, &packer, &records).unwrap();
    }
    writer.finish(CORNER, CORNER_TABLES.counts.clone()).unwrap();
    let error = folder.verify(100, 2, &|_, _| ()).unwrap_err();
    assert!(matches!(error, TableError::Damaged { damage: Damage::Contradiction(_), .. }), "{error}");
    assert!(CORNER_TABLES.has(Section::Drops { placed: 10, aim: Aim::Win }));
    super::verify::check_samples(&CORNER_TABLES, 1000, 2, &|_, _| ()).unwrap();
}

#[test]
fn a_build_that_dies_leaves_no_table_and_the_next_completes() {
    let directory = TempDir::new().unwrap();
    let folder = Folder(directory.path().to_owned());
    let drafts = || {
        let paths = fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "part")).collect::<Vec<_>>()
    };
    let left_by_a_kill = std::sync::OnceLock::new();
    let die_half_way = |done, steps| {
        assert!(matches!(folder.build_variant(DIAMOND, 1, 1, &|_, _| ()), Err(TableError::Busy(_))));
        if done == steps / 2 {
            left_by_a_kill.set(drafts().remove(0)).unwrap();
            std::panic::resume_unwind(Box::new(()));
        }
    };
    let death = std::panic::catch_unwind(|| folder.build_variant(DIAMOND, 1, 1, &die_half_way)).unwrap_err();
    assert!(death.is::<()>());
    assert!(matches!(folder.open(), Err(TableError::Missing(_))));
    fs::write(left_by_a_kill.get().unwrap(), [0; 100]).unwrap();

    for _ in ["a new file", "over its own"] {
        folder.build_variant(DIAMOND, 1, 1, &|_, _| ()).unwrap();
    }
    folder.verify(200, 1, &|_, _| ()).unwrap();
    assert!(drafts().is_empty());
}

#[test]
fn a_build_without_room_does_not_start() {
    let directory = TempDir::new().unwrap();
    let refusal = Folder(directory.path().to_owned()).build_variant(DIAMOND, u64::MAX, 1, &|_, _| panic!("it started"));
    assert!(matches!(refusal, Err(TableError::NoRoom { .. })));
}
