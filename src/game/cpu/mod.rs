//! Run-time choice of the processor level.
//!
//! The default x86-64 target lacks even POPCNT, and an installed crate cannot set compiler flags. So the hot path is
//! generic over a [`Cpu`] token and compiled once for each level, and [`dispatch!`](crate::dispatch) picks one when a search starts.
//! Networks gain most from vectors, so they alone are also compiled for the [`widest`] level.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::atomic::{AtomicU8, Ordering};

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub use avx512::Avx512 as Widest;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub use neon::Neon as Widest;
pub use portable::Portable;
#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
pub use portable::Portable as Widest;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use simd128::Simd128 as Widest;

/// Proof that the processor has a set of instructions. Every level gives the same results.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Its vector of four words.
    type Words: Words;

    /// As `bench` prints it.
    const NAME: &'static str;

    /// The token, if the processor has the instructions.
    fn detect() -> Option<Self>;

    /// Runs `work` with this level's instructions. They reach only as far as code is inlined, so mark the closure
    /// `#[inline(always)]`, and let a recursive function pass through here on every call. Each closure is compiled
    /// once, as a function of its own.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Loads a vector.
    fn words(self, values: [u64; 4]) -> Self::Words;

    /// Adds to each sum its two weights times the two values. It wraps on overflow.
    #[inline(always)]
    fn add_products(self, mut sums: [i32; 16], weights: &[[i16; 2]; 16], values: [i16; 2]) -> [i32; 16] {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            let product = |index: usize| i32::from(weights[index]) * i32::from(values[index]);
            *sum = sum.wrapping_add(product(0).wrapping_add(product(1)));
        }
        sums
    }

    /// Adds to each sum its value times the factor. It wraps on overflow.
    #[inline(always)]
    fn add_times(self, mut sums: [i16; 32], values: &[i16; 32], factor: i16) -> [i16; 32] {
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum = sum.wrapping_add(value.wrapping_mul(factor));
        }
        sums
    }

    /// A bit for each index at which the two differ.
    #[inline(always)]
    fn differences(self, left: &[i16; 32], right: &[i16; 32]) -> u32 {
        (0..32).fold(0, |set, index| set | u32::from(left[index] != right[index]) << index)
    }

    /// The bit at this place, under 32, of each of the eight sets.
    #[inline(always)]
    fn column(self, sets: &[u32; 8], place: u32) -> usize {
        (0..8).fold(0, |column, index| column | (sets[index] as usize >> place & 1) << index)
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

    /// The bits that are set in the first three words of both.
    #[inline(always)]
    fn ones_in_three(self, other: Self) -> u32 {
        let ones = |[first, second, third, _]: [u64; 4]| first.count_ones() + second.count_ones() + third.count_ones();
        ones(self.to_array()) + ones(other.to_array())
    }

    /// The four words.
    fn to_array(self) -> [u64; 4];
}

/// How many of the levels above the portable one may be used.
static LEVELS: AtomicU8 = AtomicU8::new(2);

/// From now on no level above the one with this name is chosen, so that each can be tested on one machine.
#[cfg(feature = "process")]
pub(crate) fn use_at_most(name: &str) {
    let level = [Portable::NAME, Fastest::NAME].iter().position(|&known| known == name);
    LEVELS.store(level.unwrap_or(2) as u8, Ordering::Relaxed);
}

#[cfg(target_arch = "x86_64")]
type Fastest = Avx2;
#[cfg(not(target_arch = "x86_64"))]
type Fastest = Portable;

/// The best level for a search, for [`dispatch!`](crate::dispatch).
pub fn fastest() -> Option<Fastest> {
    Fastest::detect().filter(|_| LEVELS.load(Ordering::Relaxed) > 0)
}

/// The level for networks, if it is above that of the search: AVX-512, NEON or WebAssembly's SIMD.
pub fn widest() -> Option<Widest> {
    Widest::detect().filter(|_| LEVELS.load(Ordering::Relaxed) > 1)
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
