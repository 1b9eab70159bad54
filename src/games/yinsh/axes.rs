//! Three sets of points, one for each axis, that are moved along their axes at once.

use std::ops::{BitAnd, BitOr, BitXor};

use super::geometry::{Points, STEPS};
use crate::game::cpu::{Cpu, Words};

/// The low and high halves of the three sets. The fourth word of each repeats the first.
#[derive(Clone, Copy)]
pub(super) struct Axes<C: Cpu> {
    cpu: C,
    low: C::Words,
    high: C::Words,
}

/// The form in which tables hold [`Axes`].
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Stored([u64; 4], [u64; 4]);

impl Stored {
    pub const fn new([first, second, third]: [Points; 3]) -> Self {
        let low = [first as u64, second as u64, third as u64, first as u64];
        Self(low, [(first >> 64) as u64, (second >> 64) as u64, (third >> 64) as u64, (first >> 64) as u64])
    }
}

impl<C: Cpu> Axes<C> {
    /// The same set on every axis.
    #[inline(always)]
    pub fn spread(cpu: C, points: Points) -> Self {
        Self { cpu, low: cpu.words([points as u64; 4]), high: cpu.words([(points >> 64) as u64; 4]) }
    }

    #[inline(always)]
    pub fn load(cpu: C, stored: &Stored) -> Self {
        Self { cpu, low: cpu.words(stored.0), high: cpu.words(stored.1) }
    }

    /// Moves every point by up to five steps. Points may land off the board.
    #[inline(always)]
    pub fn shifted(self, upward: bool, steps: u64) -> Self {
        let [first, second, third] = [STEPS[0] as u64 * steps, STEPS[1] as u64 * steps, STEPS[2] as u64 * steps];
        let counts = self.cpu.words([first, second, third, first]);
        let carries = self.cpu.words([64 - first, 64 - second, 64 - third, 64 - first]);
        let Self { cpu, low, high } = self;
        if upward {
            Self { cpu, low: low.shift_left(counts), high: high.shift_left(counts) | low.shift_right(carries) }
        } else {
            Self { cpu, low: low.shift_right(counts) | high.shift_left(carries), high: high.shift_right(counts) }
        }
    }

    /// Adds what these points reach in up to seven steps, every one of them onto a point of `through`.
    #[inline(always)]
    pub fn filled(self, upward: bool, through: Self) -> Self {
        let two_long = through & through.shifted(upward, 1);
        let four_long = two_long & two_long.shifted(upward, 2);
        let filled = self | (self.shifted(upward, 1) & through);
        let filled = filled | (filled.shifted(upward, 2) & two_long);
        filled | (filled.shifted(upward, 4) & four_long)
    }

    /// The lowest point of every four of these in a line.
    #[inline(always)]
    pub fn fours(self) -> Self {
        let pairs = self & self.shifted(false, 1);
        pairs & pairs.shifted(false, 2)
    }

    /// The lowest point of every five of these in a line.
    #[inline(always)]
    pub fn fives(self) -> Self {
        self.fours() & self.shifted(false, 4)
    }

    /// All points of the fives that begin at these.
    #[inline(always)]
    pub fn whole_fives(self) -> Self {
        let pairs = self | self.shifted(true, 1);
        pairs | pairs.shifted(true, 2) | self.shifted(true, 4)
    }

    /// The lowest points of the fives that hold at least three of these, and at least four.
    #[inline(always)]
    pub fn crowded(self) -> (Self, Self) {
        let next = self.shifted(false, 1);
        let (both, either) = (self & next, self | next);
        let (both_beyond, either_beyond, last) =
            (both.shifted(false, 2), either.shifted(false, 2), self.shifted(false, 4));
        let two_of_four = both | both_beyond | (either & either_beyond);
        let three_of_four = (both & either_beyond) | (either & both_beyond);
        (three_of_four | (two_of_four & last), (both & both_beyond) | (three_of_four & last))
    }

    /// The points that would make five in a line with four of these, at an end and anywhere.
    #[inline(always)]
    pub fn gaps(self) -> Gaps<C> {
        let [one_below, two_below, three_below, four_below] = self.runs_next_to(true);
        let [one_above, two_above, three_above, four_above] = self.runs_next_to(false);
        let inner = (three_below & one_above) | (two_below & two_above) | (one_below & three_above);
        Gaps { above_four: four_below, below_four: four_above, inner }
    }

    /// The points that follow one, two, three and four of these in a line.
    #[inline(always)]
    fn runs_next_to(self, upward: bool) -> [Self; 4] {
        let one = self.shifted(upward, 1);
        let two = one & self.shifted(upward, 2);
        [one, two, two & self.shifted(upward, 3), two & two.shifted(upward, 2)]
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self { cpu: self.cpu, low: self.low.without(other.low), high: self.high.without(other.high) }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.low | self.high).is_zero()
    }

    #[inline(always)]
    pub fn split(self) -> [Points; 3] {
        let (low, high) = (self.low.to_array(), self.high.to_array());
        let set = |axis: usize| Points::from(low[axis]) | Points::from(high[axis]) << 64;
        [set(0), set(1), set(2)]
    }

    #[inline(always)]
    pub fn union(self) -> Points {
        let [first, second, third] = self.split();
        first | second | third
    }

    /// The sizes of the three sets, added up.
    #[inline(always)]
    pub fn total(self) -> i32 {
        self.low.ones_in_three(self.high) as i32
    }
}

/// Where a fifth point would complete a line. These may lie off the board.
#[derive(Clone, Copy)]
pub(super) struct Gaps<C: Cpu> {
    pub above_four: Axes<C>,
    pub below_four: Axes<C>,
    pub inner: Axes<C>,
}

impl<C: Cpu> Gaps<C> {
    #[inline(always)]
    pub fn all(self) -> Axes<C> {
        self.above_four | self.below_four | self.inner
    }
}

macro_rules! operator {
    ($operator:ident, $name:ident) => {
        impl<C: Cpu> $operator for Axes<C> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Self { cpu: self.cpu, low: self.low.$name(other.low), high: self.high.$name(other.high) }
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);
