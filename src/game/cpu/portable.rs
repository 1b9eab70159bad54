//! The level that every processor has.

use std::ops::{BitAnd, BitOr, BitXor};

use super::{Cpu, Words};

/// The level that every processor has.
#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    type Words = PlainWords;

    const NAME: &'static str = "portable";

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn words(self, values: [u64; 4]) -> PlainWords {
        PlainWords(values)
    }
}

#[derive(Clone, Copy)]
pub struct PlainWords([u64; 4]);

macro_rules! each_word {
    ($name:ident, |$left:ident, $right:ident| $result:expr) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let combine = |$left: u64, $right: u64| $result;
            let (Self(left), Self(right)) = (self, other);
            Self([
                combine(left[0], right[0]),
                combine(left[1], right[1]),
                combine(left[2], right[2]),
                combine(left[3], right[3]),
            ])
        }
    };
}

impl BitAnd for PlainWords {
    type Output = Self;
    each_word!(bitand, |left, right| left & right);
}

impl BitOr for PlainWords {
    type Output = Self;
    each_word!(bitor, |left, right| left | right);
}

impl BitXor for PlainWords {
    type Output = Self;
    each_word!(bitxor, |left, right| left ^ right);
}

impl Words for PlainWords {
    each_word!(without, |left, right| left & !right);
    each_word!(shift_left, |word, count| word << count);
    each_word!(shift_right, |word, count| word >> count);

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        self.0
    }
}
