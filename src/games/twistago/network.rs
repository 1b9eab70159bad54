//! What networks see of Twistago: inputs of its own on the standard board, and otherwise the board.

use std::sync::OnceLock;

use super::board::Twistago;
use super::board_file::STANDARD;
use super::squares::Squares;
use super::state::{HOME, State};
use crate::game::{Board, Inputs, Layout, MOST_SEATS};

/// The cores, and for each seat its pieces and its commander.
const PLANES: usize = 5;
const SQUARES: u32 = 76;
/// A word of bits for how many pieces each seat has at home and in the hole, and how many cores it holds.
const PROGRESS: usize = 2 * PLANES;
/// What a count of each term of `tuned` is multiplied by, to bring it near 256.
pub(super) const SCALES: [i32; 30] = [
    64, 192, 256, 96, 256, 96, 6, 16, 24, 24, 12, 64, 128, 256, 24, 64, 256, 256, 48, 16, 192, 128, 256, 32, 256, 256,
    0, 24, 256, 48,
];

pub(super) const LAYOUT: Layout = Layout {
    words: PROGRESS + 1,
    counts: 64,
    heads: 3,
    // Circles spin one way, so no mirror keeps a position's value.
    symmetries: 1,
    image: |_, bit| bit,
    teacher: None,
};

impl Twistago {
    pub(super) fn description(&self) -> Board {
        let squares = self.points.iter().enumerate();
        let squares = squares.map(|(square, point)| (square, point.to_string(), point.file.into(), point.rank.into()));
        let board =
            Board::of_points(squares).linking(|from, to| from.distance(to.x, to.y) < 1.1).with_kind("core", 'o', None);
        self.crews.iter().enumerate().fold(board, |board, (seat, crew)| {
            board.with_kind("piece", crew.colour.letter(), Some(seat)).with_kind(
                "commander",
                crew.colour.capital(),
                Some(seat),
            )
        })
    }

    /// What the board does not show, for each seat from the mover on.
    #[inline(always)]
    pub(super) fn counts_off_the_board(&self, state: &State, mut add: impl FnMut(i16)) {
        for seat in (state.mover()..self.crews.len()).chain(0..state.mover()) {
            let counts =
                [state.home[seat], state.sunk[seat], state.held[seat], 2 * u8::from(state.commander[seat] == HOME)];
            for count in counts {
                add(128 * i16::from(count));
            }
        }
        add(2 * state.quiet as i16);
    }

    pub(super) fn is_standard(&self) -> bool {
        static SALTS: [OnceLock<Option<u64>>; MOST_SEATS] = [const { OnceLock::new() }; MOST_SEATS];
        let seats = self.crews.len();
        *SALTS[seats - 1].get_or_init(|| Twistago::new(STANDARD, seats).ok().map(|board| board.salt)) == Some(self.salt)
    }

    #[inline(always)]
    pub(super) fn duel_inputs(&self, state: &State) -> Inputs {
        let (mut inputs, mover) = (Inputs::EMPTY, state.mover() % 2);
        // Half a turn of the board swaps the seats, and reverses the order of the squares.
        let seen = |squares: Squares| if mover == 0 { squares } else { squares.reverse_bits() >> (128 - SQUARES) };
        let (profiles, least_effort) = self.profiles(state, 2);
        inputs.set_plane(0, seen(state.cores));
        for (role, seat) in [mover, 1 - mover].into_iter().enumerate() {
            inputs.set_plane(1 + 2 * role, seen(state.pieces[seat]));
            inputs.set_plane(2 + 2 * role, seen(state.commander_square(seat)));
            inputs.words[PROGRESS] |= progress(state, seat) << (32 * role);
            for (index, (count, scale)) in profiles[seat].0.into_iter().zip(SCALES).enumerate() {
                inputs.counts[SCALES.len() * role + index] = (count * scale) as i16;
            }
        }
        let lead = state.score(mover) - state.score(1 - mover);
        inputs.counts[2 * SCALES.len()..LAYOUT.counts].copy_from_slice(&[
            6 * least_effort as i16 - 128,
            4 * state.quiet as i16,
            64 * i16::from(state.cores_in_hole),
            12 * lead as i16,
        ]);
        inputs.head = self.head(least_effort);
        inputs
    }

    /// By how much of its journey the quickest seat has left.
    #[inline(always)]
    pub(super) fn head(&self, least_effort: i32) -> usize {
        let left = 6 * least_effort / self.crews[0].routes.journey;
        usize::from(left >= 1) + usize::from(left >= 3)
    }
}

/// Half a word with a bit each for a seat's pieces at home, its pieces in the hole, and its cores.
#[inline(always)]
pub(super) fn progress(state: &State, seat: usize) -> u64 {
    let one_of = |count: u8| 1_u64 << count.min(9);
    one_of(state.home[seat]) | one_of(state.sunk[seat]) << 10 | one_of(state.held[seat]) << 20
}
