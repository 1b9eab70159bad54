//! The parts of a turn, and how they pack into a move's 16 bits on any accepted board.

use super::board_file::{MOST_CIRCLES, MOST_PIECES, MOST_RESCUE_SQUARES};
use crate::game::Move;

/// No second spin, or one of the at most four circles that hold the commander.
const SECOND_SPINS: u16 = 5;
const BEAM_SHIFT: u16 = 9;
const RESCUE_SHIFT: u16 = 12;

const _: () = assert!(
    MOST_CIRCLES * (SECOND_SPINS as usize) < (1 << BEAM_SHIFT) - 1
        && MOST_PIECES <= 1 << (RESCUE_SHIFT - BEAM_SHIFT)
        && MOST_RESCUE_SQUARES < 1 << (16 - RESCUE_SHIFT)
);

/// Each part counts from one, and zero leaves it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Turn {
    /// Among the board's circles.
    pub(super) first: u8,
    /// Among the circles that hold the commander after the first spin.
    pub(super) second: u8,
    /// Among the mover's ordinary pieces after the spins.
    pub(super) beam: u8,
    /// Among the board's rescue squares.
    pub(super) rescue: u8,
}

impl Turn {
    /// The spins alone, as a number under 512.
    #[inline(always)]
    pub(super) fn spins(self) -> u16 {
        u16::from(self.first) * SECOND_SPINS + u16::from(self.second)
    }

    #[inline(always)]
    pub(super) fn pack(self) -> Move {
        self.spins() | u16::from(self.beam) << BEAM_SHIFT | u16::from(self.rescue) << RESCUE_SHIFT
    }

    #[inline(always)]
    pub(super) fn unpack(bits: Move) -> Self {
        let spins = bits % (1 << BEAM_SHIFT);
        Self {
            first: (spins / SECOND_SPINS) as u8,
            second: (spins % SECOND_SPINS) as u8,
            beam: ((bits % (1 << RESCUE_SHIFT)) >> BEAM_SHIFT) as u8,
            rescue: (bits >> RESCUE_SHIFT) as u8,
        }
    }
}
