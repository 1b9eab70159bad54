//! How many spins a lone piece needs to come home, from every square.

use super::board::Twistago;
use super::squares::{MOST_SQUARES, Squares, bit};

const NO_WAY: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub(super) struct Distances {
    /// Around the hole. A square with no such way counts as one spin more than the farthest that has one.
    pub(super) direct: [u8; MOST_SQUARES],
    /// Through the hole, where that is shorter. The rescue itself takes no spin.
    pub(super) shortcut: [u8; MOST_SQUARES],
    /// From the best rescue square, and from the worst.
    pub(super) nearest_rescue: u8,
    pub(super) farthest_rescue: u8,
    pub(super) farthest: u8,
    /// The squares with no way home of either kind.
    pub(super) stranded: Squares,
}

impl Distances {
    pub(super) fn new(board: &Twistago, mothership: u8) -> Self {
        let from_rescue = |table: &[u8; MOST_SQUARES]| -> Vec<u8> {
            board.rescue_squares.iter().map(|&square| table[usize::from(square)]).collect()
        };
        let direct = spins_home(board, mothership, NO_WAY);
        let shortcut = spins_home(board, mothership, from_rescue(&direct).into_iter().min().unwrap_or(NO_WAY));
        let stranded =
            (0..).zip(shortcut).filter(|&(_, spins)| spins == NO_WAY).fold(0, |set, (square, _)| set | bit(square));
        let farthest = direct.iter().chain(&shortcut).copied().filter(|&spins| spins != NO_WAY).max().unwrap_or(0);
        let [direct, shortcut] = [direct, shortcut].map(|table| table.map(|spins| spins.min(farthest + 1)));
        Self {
            direct,
            shortcut,
            nearest_rescue: from_rescue(&direct).into_iter().min().unwrap_or(farthest),
            farthest_rescue: from_rescue(&direct).into_iter().max().unwrap_or(farthest),
            farthest,
            stranded,
        }
    }
}

/// Shortest paths by repeated relaxation, given what it takes to come home from inside the hole.
fn spins_home(board: &Twistago, mothership: u8, from_hole: u8) -> [u8; MOST_SQUARES] {
    let mut table = [NO_WAY; MOST_SQUARES];
    table[usize::from(mothership)] = 0;
    loop {
        let before = table;
        for (from, to) in board.circles.iter().flat_map(super::circle::Circle::steps) {
            if board.hole & bit(from) == 0 {
                let onward = if board.hole & bit(to) == 0 { table[usize::from(to)] } else { from_hole };
                table[usize::from(from)] = table[usize::from(from)].min(onward.saturating_add(1));
            }
        }
        if table == before {
            return table;
        }
    }
}
