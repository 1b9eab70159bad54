//! Run-time choice of the processor level.
//!
//! The default x86-64 target lacks even POPCNT, and an installed crate cannot set compiler flags. So the hot path is
//! generic over a [`Cpu`] token and compiled once for each level, and [`dispatch!`](crate::dispatch) picks one when a search starts.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use portable::Portable;

/// Proof that the processor has a set of instructions. Every level gives the same results.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Its vector of four words.
    type Words: Words;

    /// As `bench` prints it.
    const NAME: &'static str;

    /// Runs `work` with this level's instructions. They reach only as far as code is inlined, so mark the closure
    /// `#[inline(always)]`, and let a recursive function pass through here on every call. Each closure is compiled
    /// once, as a function of its own.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Loads a vector.
    fn words(self, values: [u64; 4]) -> Self::Words;

    /// Adds to each sum its two weights times the two values. It wraps on overflow.
    fn add_products(self, sums: [i32; 8], weights: &[[i16; 2]; 8], values: [i16; 2]) -> [i32; 8];

    /// Adds to each sum its value times the factor. It wraps on overflow.
    #[inline(always)]
    fn add_times(self, sums: [i16; 16], values: &[i16; 16], factor: i16) -> [i16; 16] {
        std::array::from_fn(|index| sums[index].wrapping_add(values[index].wrapping_mul(factor)))
    }

    /// Adds to each sum its value times the factor, rounding twice. The compiler finds no vectors for this by itself.
    #[inline(always)]
    fn add_multiples(self, sums: [f32; 8], values: &[f32; 8], factor: f32) -> [f32; 8] {
        std::array::from_fn(|index| sums[index] + values[index] * factor)
    }
}

/// Four 64-bit words that are worked on at once.
pub trait Words: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// The bits that `other` lacks.
    fn without(self, other: Self) -> Self;

    /// Shifts each word by its own count, which must be under 64.
    fn shift_left(self, counts: Self) -> Self;

    /// Shifts each word by its own count, which must be under 64.
    fn shift_right(self, counts: Self) -> Self;

    /// Whether no bit is set.
    fn is_zero(self) -> bool;

    /// The four words.
    fn to_array(self) -> [u64; 4];
}

static PORTABLE_ONLY: AtomicBool = AtomicBool::new(false);

/// Makes [`dispatch!`](crate::dispatch) choose the portable level from now on, so that it can be tested on any machine.
#[cfg(feature = "process")]
pub(crate) fn use_portable_only() {
    PORTABLE_ONLY.store(true, Ordering::Relaxed);
}

/// The best level above the portable one, for [`dispatch!`](crate::dispatch).
#[cfg(target_arch = "x86_64")]
pub fn fastest() -> Option<Avx2> {
    Avx2::detect().filter(|_| !PORTABLE_ONLY.load(Ordering::Relaxed))
}

/// The best level, for [`dispatch!`](crate::dispatch).
#[cfg(not(target_arch = "x86_64"))]
pub fn fastest() -> Option<Portable> {
    Some(Portable).filter(|_| !PORTABLE_ONLY.load(Ordering::Relaxed))
}

/// Evaluates an expression with the best [`Cpu`] token that this machine allows: `dispatch!(|cpu| work(cpu))`.
#[macro_export]
macro_rules! dispatch {
    (|$cpu:ident| $work:expr) => {
        if let Some($cpu) = $crate::game::cpu::fastest() {
            $work
        } else {
            let $cpu = $crate::game::Portable;
            $work
        }
    };
}
