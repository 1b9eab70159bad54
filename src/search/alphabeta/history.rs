//! What a search has learned about moves: how often each has caused a cut-off, less how often it failed to, anywhere
//! (the history heuristic) and in reply to one move (continuation history), and how it has changed the evaluation.

use crate::game::{HISTORY_SLOTS, MOST_SEATS, Move, Parameters, Seat};

const MOST_COUNT: i32 = 1 << 14;
/// The most that one counter adds to a rank.
pub(super) const MOST_RANK: i32 = 1 << 10;
const RANK_SHIFT: u32 = (MOST_COUNT / MOST_RANK).ilog2();
/// Few pairs of moves occur, so they share a table that is small enough for the processor's cache.
const CONTINUATION_SLOTS: usize = 1 << 14;
/// A pair of moves comes up seldom, so each time must teach more.
const CONTINUATION_EAGERNESS: i32 = 4;
/// In `cp`. A larger change of the evaluation is a tactic of that position alone.
const MOST_GAIN: i32 = 300;
/// A mean gain is that of about so many of the latest.
const GAIN_MEMORY: i32 = 4;
/// What stands for a weight of one.
const WHOLE: i32 = 256;

#[derive(Clone, Copy, Default)]
struct Record {
    count: i16,
    /// A running mean, in sixteenths of a `cp`.
    gain: i16,
}

pub(super) struct History {
    anywhere: Box<[Record; MOST_SEATS * HISTORY_SLOTS]>,
    continuations: Box<[i16; CONTINUATION_SLOTS]>,
}

/// How much each record counts.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    anywhere: i32,
    continuation: i32,
    gain: i32,
    eagerness: i32,
}

impl Weights {
    pub fn of(parameters: &Parameters) -> Self {
        let damped = |hundredths: i32| WHOLE * hundredths / (100 + parameters.history_damping);
        Self {
            anywhere: damped(100),
            continuation: damped(parameters.continuation_weight),
            gain: WHOLE * parameters.gain_weight / 100,
            eagerness: parameters.history_eagerness,
        }
    }
}

/// Where the counters of one position's moves are.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    seat: Seat,
    continuations: usize,
    weights: Weights,
}

impl Situation {
    #[inline(always)]
    pub fn new(seat: Seat, last_move: Move, weights: Weights) -> Self {
        let continuations = (((u64::from(last_move) << 2 | seat as u64) * 0x9E37_79B9) >> 14) as usize;
        Self { seat: seat % MOST_SEATS, continuations, weights }
    }

    #[inline(always)]
    fn places(self, slot: usize) -> (usize, usize) {
        let slot = slot % HISTORY_SLOTS;
        (self.seat * HISTORY_SLOTS + slot, (self.continuations + slot) % CONTINUATION_SLOTS)
    }
}

impl History {
    pub fn new() -> Self {
        let (anywhere, continuations) =
            (vec![Record::default(); MOST_SEATS * HISTORY_SLOTS], vec![0; CONTINUATION_SLOTS]);
        let (Ok(anywhere), Ok(continuations)) = (anywhere.try_into(), continuations.try_into()) else {
            unreachable!("the lengths are the arrays'")
        };
        Self { anywhere, continuations }
    }

    /// What the move with this [`crate::game::Hints::history_slot`] has earned.
    #[inline(always)]
    pub fn rank(&self, situation: Situation, slot: usize) -> i32 {
        let ((anywhere, reply), weights) = (situation.places(slot), situation.weights);
        let Record { count, gain } = self.anywhere[anywhere];
        let mut sum = i32::from(count) * weights.anywhere + i32::from(gain) * weights.gain;
        if weights.continuation > 0 {
            sum += i32::from(self.continuations[reply]) * weights.continuation;
        }
        sum >> (WHOLE.ilog2() + RANK_SHIFT)
    }

    #[inline(always)]
    pub fn learn(&mut self, situation: Situation, slot: usize, depth: i32, cut_off: bool) {
        // Large counters grow less, which keeps them in range and lets old lessons fade.
        let change = |counter: &mut i16, bonus: i32| {
            *counter += (if cut_off { bonus } else { -bonus } - i32::from(*counter) * bonus / MOST_COUNT) as i16;
        };
        let (anywhere, reply) = situation.places(slot);
        let bonus = (depth * (depth * 32 + situation.weights.eagerness)).min(MOST_COUNT / 8);
        change(&mut self.anywhere[anywhere].count, bonus);
        if situation.weights.continuation > 0 {
            change(&mut self.continuations[reply], CONTINUATION_EAGERNESS * bonus);
        }
    }

    /// The move has raised the evaluation by so many `cp`.
    #[inline(always)]
    pub fn learn_gain(&mut self, situation: Situation, slot: usize, gain: i32) {
        let mean = &mut self.anywhere[situation.places(slot).0].gain;
        let error = (gain.clamp(-MOST_GAIN, MOST_GAIN) << RANK_SHIFT) - i32::from(*mean);
        *mean += (error / GAIN_MEMORY) as i16;
    }
}
