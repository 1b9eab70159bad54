//! Connect Four as a game from another crate. docs/own-game.md walks through it.
//!
//! ```text
//! cargo run --release --example connect4 -- gui
//! ```

use std::process::ExitCode;

use plyforge::{Outcome, Registry, Rules, RulesError, Term};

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
struct Board([u64; 2]);

impl Board {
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
    type State = Board;

    const NAME: &str = "connect4";

    const TERMS: &[Term] = &[
        Term::new("good_threats", 120.0),
        Term::new("other_threats", 50.0),
        Term::row("from_centre", &[30.0, 20.0, 10.0, 1.0]),
    ];

    fn start(&self) -> Board {
        Board::default()
    }

    fn seat(&self, board: &Board) -> usize {
        board.taken().count_ones() as usize % 2
    }

    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let mover = 1 - self.seat(board);
        if has_four(board.0[mover]) {
            Some(Outcome::Win(mover))
        } else {
            (board.landings() == 0).then_some(Outcome::Draw)
        }
    }

    /// A move is its column.
    fn moves(&self, board: &Board, visit: impl FnMut(u16)) {
        (0..COLUMNS).filter(|&action| board.landings() & column(action) != 0).for_each(visit);
    }

    fn apply(&self, board: &mut Board, action: u16) {
        board.0[self.seat(board)] |= board.landings() & column(action);
    }

    fn write_move(&self, _: &Board, action: u16) -> String {
        char::from(b'a' + action as u8).to_string()
    }

    fn write_fen(&self, board: &Board) -> String {
        board.rows().join("/")
    }

    fn read_fen(&self, fen: &str) -> Result<Board, String> {
        let (mut board, fen) = (Board::default(), fen.to_ascii_lowercase());
        for (row, letters) in (0..ROWS).zip(fen.rsplit('/')) {
            for (column, letter) in (0..COLUMNS).zip(letters.chars()) {
                "xo".find(letter).into_iter().for_each(|seat| board.0[seat] |= cell(column, row));
            }
        }
        let ([first, second], seat) = (board.0.map(u64::count_ones), self.seat(&board));
        let faults = [
            (self.write_fen(&board) != fen, "give six rows of seven x, o or '.', parted by /"),
            (board.taken() & !(board.taken() << 1 | BOTTOM_ROW) != 0, "a disc hangs in the air"),
            (first != second + seat as u32, "x needs as many discs as o, or one more"),
            (has_four(board.0[seat]), "the seat to act has already won"),
        ];
        faults.iter().find(|(found, _)| *found).map_or(Ok(board), |&(_, fault)| Err(fault.into()))
    }

    fn diagram(&self, board: &Board) -> String {
        (board.rows().join("\n") + "\nabcdefg").chars().flat_map(|letter| [' ', letter]).collect()
    }

    /// As the board fills up, the first seat tends to get the odd rows and the second the even ones.
    fn count_terms(&self, board: &Board, seat: usize, mut add: impl FnMut(usize, i32)) {
        let (threats, own_rows) = (board.threats(seat), ODD_ROWS << seat);
        add(0, (threats & own_rows).count_ones() as i32);
        add(1, (threats & !own_rows).count_ones() as i32);
        for distance in 0..4 {
            let discs = board.0[seat] & (column(3 - distance) | column(3 + distance));
            add(2 + usize::from(distance), discs.count_ones() as i32);
        }
    }

    /// A win first, then a block, then the columns from the centre out.
    fn rank(&self, board: &Board, action: u16) -> i32 {
        let (landing, seat) = (board.landings() & column(action), self.seat(board));
        let fills = |seat| i32::from(board.threats(seat) & landing != 0);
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
