//! WebAssembly's SIMD, in a build with `-C target-feature=+simd128`.

use std::arch::wasm32::{
    i16x8_add, i16x8_bitmask, i16x8_mul, i16x8_ne, i16x8_splat, i32x4_add, i32x4_dot_i16x8, i32x4_splat, v128,
};
use std::mem::transmute;

use super::portable::PlainWords;
use super::{Cpu, Portable};

type Quarters = [v128; 4];

/// The level with WebAssembly's SIMD.
#[derive(Clone, Copy)]
pub struct Simd128(());

impl Cpu for Simd128 {
    type Words = PlainWords;

    const NAME: &'static str = "simd128";

    fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        Portable.run(work)
    }

    #[inline(always)]
    fn words(self, values: [u64; 4]) -> PlainWords {
        Portable.words(values)
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 16], weights: &[[i16; 2]; 16], values: [i16; 2]) -> [i32; 16] {
        // SAFETY: each pair of types has one size, and every bit pattern is valid in each.
        unsafe {
            let values = i32x4_splat(transmute::<[i16; 2], i32>(values));
            let mut sums = transmute::<[i32; 16], Quarters>(sums);
            for (sums, weights) in sums.iter_mut().zip(transmute::<[[i16; 2]; 16], Quarters>(*weights)) {
                *sums = i32x4_add(*sums, i32x4_dot_i16x8(weights, values));
            }
            transmute::<Quarters, [i32; 16]>(sums)
        }
    }

    #[inline(always)]
    fn add_times(self, sums: [i16; 32], values: &[i16; 32], factor: i16) -> [i16; 32] {
        let mut sums = quarters(sums);
        for (sums, values) in sums.iter_mut().zip(quarters(*values)) {
            *sums = i16x8_add(*sums, i16x8_mul(values, i16x8_splat(factor)));
        }
        // SAFETY: both types are 64 bytes, and every bit pattern is valid in each.
        unsafe { transmute::<Quarters, [i16; 32]>(sums) }
    }

    #[inline(always)]
    fn differences(self, left: &[i16; 32], right: &[i16; 32]) -> u32 {
        let (left, right) = (quarters(*left), quarters(*right));
        (0..4).fold(0, |set, part| set | u32::from(i16x8_bitmask(i16x8_ne(left[part], right[part]))) << (8 * part))
    }
}

#[inline(always)]
fn quarters(values: [i16; 32]) -> Quarters {
    // SAFETY: both types are 64 bytes, and every bit pattern is valid in each.
    unsafe { transmute::<[i16; 32], Quarters>(values) }
}
