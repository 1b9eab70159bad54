//! Correction history: by how much searches have differed from the evaluation, after the same moves.

use crate::game::{Move, Seat};

const SLOTS: usize = 1 << 12;
/// An error is kept in so many parts of a `cp`.
const GRAIN: i32 = 64;
/// A larger error is a tactic of that position alone.
const MOST_ERROR: i32 = 100;
/// The mean moves toward an error by so many parts in 16,384, for each turn of depth.
const RATE: i32 = 110;

/// By the last move, and by the one before it. Earlier moves only blur it.
pub(super) struct Corrections(Box<[[i16; SLOTS]; 2]>);

impl Corrections {
    pub fn new() -> Self {
        Self(vec![[0; SLOTS]; 2].try_into().expect("the length is the array's"))
    }

    #[inline(always)]
    fn place(seat: Seat, action: Move) -> usize {
        ((u32::from(action) << 2 | seat as u32).wrapping_mul(0x9E37_79B9) >> (u32::BITS - SLOTS.ilog2())) as usize
    }

    /// What to add to the evaluation, in `cp`. The weight is in hundredths.
    #[inline(always)]
    pub fn get(&self, seat: Seat, [last, before]: [Move; 2], weight: i32) -> i32 {
        let sum = i32::from(self.0[0][Self::place(seat, last)]) + i32::from(self.0[1][Self::place(seat, before)]);
        sum * weight / (100 * GRAIN)
    }

    /// A deeper search counts for more.
    #[inline(always)]
    pub fn learn(&mut self, seat: Seat, moves: [Move; 2], depth: i32, error: i32) {
        let error = GRAIN * error.clamp(-MOST_ERROR, MOST_ERROR);
        for (errors, action) in self.0.iter_mut().zip(moves) {
            let mean = &mut errors[Self::place(seat, action)];
            *mean += ((error - i32::from(*mean)) * (depth + 1).min(16) * RATE / 16384) as i16;
        }
    }
}
