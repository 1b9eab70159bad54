//! How often each move has caused a cut-off, less how often it failed to: anywhere (the history heuristic), and in
//! reply to one move (continuation history).

use crate::game::{HISTORY_SLOTS, MOST_SEATS, Move, Seat};

const MOST_COUNT: i32 = 1 << 14;
/// The most that one counter adds to a rank.
pub(super) const MOST_RANK: i32 = 1 << 10;
const RANK_SHIFT: u32 = (MOST_COUNT / MOST_RANK).ilog2();
/// Few pairs of moves occur, so they share a table that is small enough for the processor's cache.
const CONTINUATION_SLOTS: usize = 1 << 17;
/// A pair of moves comes up seldom, so each time must teach more.
const CONTINUATION_EAGERNESS: i32 = 4;

pub(super) struct History {
    anywhere: Box<[i16; MOST_SEATS * HISTORY_SLOTS]>,
    continuations: Box<[i16; CONTINUATION_SLOTS]>,
}

/// Where the counters of one position's moves are.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    seat: Seat,
    continuations: usize,
    /// In hundredths.
    continuation_weight: i32,
}

impl Situation {
    #[inline(always)]
    pub fn new(seat: Seat, last_move: Move, continuation_weight: i32) -> Self {
        let continuations = (((u64::from(last_move) << 2 | seat as u64) * 0x9E37_79B9) >> 14) as usize;
        Self { seat: seat % MOST_SEATS, continuations, continuation_weight }
    }

    #[inline(always)]
    fn places(self, slot: usize) -> (usize, usize) {
        let slot = slot % HISTORY_SLOTS;
        (self.seat * HISTORY_SLOTS + slot, (self.continuations + slot) % CONTINUATION_SLOTS)
    }
}

impl History {
    pub fn new() -> Self {
        const FITS: &str = "the length is the array's";
        let anywhere = vec![0; MOST_SEATS * HISTORY_SLOTS].try_into().expect(FITS);
        Self { anywhere, continuations: vec![0; CONTINUATION_SLOTS].try_into().expect(FITS) }
    }

    /// What the move with this [`crate::game::Hints::history_slot`] has earned.
    #[inline(always)]
    pub fn rank(&self, situation: Situation, slot: usize) -> i32 {
        let (anywhere, reply) = situation.places(slot);
        let weight = situation.continuation_weight;
        let as_reply = if weight > 0 { i32::from(self.continuations[reply]) * weight / 100 } else { 0 };
        (i32::from(self.anywhere[anywhere]) + as_reply) >> RANK_SHIFT
    }

    #[inline(always)]
    pub fn learn(&mut self, situation: Situation, slot: usize, depth: i32, cut_off: bool) {
        // Large counters grow less, which keeps them in range and lets old lessons fade.
        let change = |counter: &mut i16, bonus: i32| {
            *counter += (if cut_off { bonus } else { -bonus } - i32::from(*counter) * bonus / MOST_COUNT) as i16;
        };
        let ((anywhere, reply), bonus) = (situation.places(slot), (depth * depth * 32).min(MOST_COUNT / 8));
        change(&mut self.anywhere[anywhere], bonus);
        if situation.continuation_weight > 0 {
            change(&mut self.continuations[reply], CONTINUATION_EAGERNESS * bonus);
        }
    }
}
