//! Connect Four as a game from another crate. docs/own-game.md walks through it.
//!
//! ```text
//! cargo run --release --example connect4 -- gui
//! ```

use std::process::ExitCode;

use plyforge::{Board, Outcome, Pieces, Registry, Rules, RulesError, Term};

const COLUMNS: u16 = 7;
const ROWS: u16 = 6;

/// A set of cells has seven bits a column, from the bottom up. The seventh is never set, so no line wraps around.
const fn cell(column: u16, row: u16) -> u64 {
    1 << (7 * column + row)
}

const fn column(column: u16) -> u64 {
    0b11_1111 * cell(column, 0)
}

const BOTTOM_ROW: u64 = (cell(COLUMNS, 0) - 1) / 0b111_1111;
const ALL_CELLS: u64 = BOTTOM_ROW * column(0);
/// The first, third and fifth.
const ODD_ROWS: u64 = BOTTOM_ROW * 0b1_0101;
/// The bits from a cell to the next along a column, a row and the two diagonals.
const STEPS: [u32; 4] = [1, 7, 6, 8];

fn has_four(discs: u64) -> bool {
    STEPS.iter().any(|step| discs & discs >> step & discs >> (2 * step) & discs >> (3 * step) != 0)
}

/// Each seat's discs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Discs([u64; 2]);

impl Discs {
    fn taken(self) -> u64 {
        self.0[0] | self.0[1]
    }

    /// The lowest free cell of each column that has one.
    fn landings(self) -> u64 {
        (self.taken() + BOTTOM_ROW) & ALL_CELLS
    }

    /// The free cells that would give a seat four in a line.
    fn threats(self, seat: usize) -> u64 {
        let discs = self.0[seat];
        let along = |step: u32| {
            let (below, above) = (discs << step & discs << (2 * step), discs >> step & discs >> (2 * step));
            below & (discs << (3 * step) | discs >> step) | above & (discs >> (3 * step) | discs << step)
        };
        STEPS.into_iter().fold(0, |cells, step| cells | along(step)) & ALL_CELLS & !self.taken()
    }

    /// From the top down, with `x` for the first seat, `o` for the second and `.` for a free cell.
    fn rows(self) -> Vec<String> {
        let letter = |cell: u64| self.0.iter().position(|discs| discs & cell != 0).map_or('.', |seat| ['x', 'o'][seat]);
        (0..ROWS).rev().map(|row| (0..COLUMNS).map(|column| letter(cell(column, row))).collect()).collect()
    }
}

#[derive(Default)]
struct ConnectFour;

impl Rules for ConnectFour {
    type State = Discs;

    const NAME: &str = "connect4";

    const TERMS: &[Term] = &[
        Term::new("good_threats", 120.0),
        Term::new("other_threats", 50.0),
        Term::row("from_centre", &[30.0, 20.0, 10.0, 1.0]),
    ];

    fn start(&self) -> Discs {
        Discs::default()
    }

    fn seat(&self, discs: &Discs) -> usize {
        discs.taken().count_ones() as usize % 2
    }

    fn outcome(&self, discs: &Discs) -> Option<Outcome> {
        let mover = 1 - self.seat(discs);
        if has_four(discs.0[mover]) {
            Some(Outcome::Win(mover))
        } else {
            (discs.landings() == 0).then_some(Outcome::Draw)
        }
    }

    /// A move is its column.
    fn moves(&self, discs: &Discs, visit: impl FnMut(u16)) {
        (0..COLUMNS).filter(|&action| discs.landings() & column(action) != 0).for_each(visit);
    }

    fn apply(&self, discs: &mut Discs, action: u16) {
        discs.0[self.seat(discs)] |= discs.landings() & column(action);
    }

    fn write_move(&self, _: &Discs, action: u16) -> String {
        char::from(b'a' + action as u8).to_string()
    }

    fn write_fen(&self, discs: &Discs) -> String {
        discs.rows().join("/")
    }

    fn read_fen(&self, fen: &str) -> Result<Discs, String> {
        let (mut discs, fen) = (Discs::default(), fen.to_ascii_lowercase());
        for (row, letters) in (0..ROWS).zip(fen.rsplit('/')) {
            for (column, letter) in (0..COLUMNS).zip(letters.chars()) {
                "xo".find(letter).into_iter().for_each(|seat| discs.0[seat] |= cell(column, row));
            }
        }
        let ([first, second], seat) = (discs.0.map(u64::count_ones), self.seat(&discs));
        let faults = [
            (self.write_fen(&discs) != fen, "give six rows of seven x, o or '.', parted by /"),
            (discs.taken() & !(discs.taken() << 1 | BOTTOM_ROW) != 0, "a disc hangs in the air"),
            (first != second + seat as u32, "x needs as many discs as o, or one more"),
            (has_four(discs.0[seat]), "the seat to act has already won"),
        ];
        faults.iter().find(|(found, _)| *found).map_or(Ok(discs), |&(_, fault)| Err(fault.into()))
    }

    fn diagram(&self, discs: &Discs) -> String {
        (discs.rows().join("\n") + "\nabcdefg").chars().flat_map(|letter| [' ', letter]).collect()
    }

    /// A place's number is that of its bit.
    fn board(&self) -> Option<Board> {
        let cells = Board::grid(COLUMNS.into(), ROWS.into(), |column, row| 7 * column + row);
        Some(cells.with_kind("red", 'x', Some(0)).with_kind("yellow", 'o', Some(1)).mirrored().with_column_clicks())
    }

    fn pieces(&self, discs: &Discs, pieces: &mut Pieces) {
        pieces.put_all(0, discs.0[0]);
        pieces.put_all(1, discs.0[1]);
    }

    /// The number of discs tells who acts.
    fn arrange(&self, pieces: &Pieces, _seat: usize) -> Option<Discs> {
        Some(Discs([0, 1].map(|kind| pieces.all(kind) as u64)))
    }

    /// As the board fills up, the first seat tends to get the odd rows and the second the even ones.
    fn count_terms(&self, discs: &Discs, seat: usize, mut add: impl FnMut(usize, i32)) {
        let (threats, own_rows) = (discs.threats(seat), ODD_ROWS << seat);
        add(0, (threats & own_rows).count_ones() as i32);
        add(1, (threats & !own_rows).count_ones() as i32);
        for distance in 0..4 {
            let own = discs.0[seat] & (column(3 - distance) | column(3 + distance));
            add(2 + usize::from(distance), own.count_ones() as i32);
        }
    }

    /// A win first, then a block, then the columns from the centre out.
    fn rank(&self, discs: &Discs, action: u16) -> i32 {
        let (landing, seat) = (discs.landings() & column(action), self.seat(discs));
        let fills = |seat| i32::from(discs.threats(seat) & landing != 0);
        (4000 * fills(seat) + 2500 * fills(1 - seat)).min(4000) - 100 * i32::from(action.abs_diff(3))
    }
}

/// Speaks the protocol, or runs one of the commands that `--help` lists.
///
/// # Errors
///
/// A mistake in the rules.
pub fn main() -> Result<ExitCode, RulesError> {
    Ok(plyforge::tools::run_with_engine(Registry::of::<ConnectFour>()?))
}

#[test]
fn the_game_is_sound() {
    plyforge::testing::check(&Registry::of::<ConnectFour>().unwrap());
}
