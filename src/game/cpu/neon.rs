//! NEON, which the target promises. The compiler finds vectors for the simpler kernels by itself.

use std::arch::aarch64::{
    vaddvq_u16, vbicq_u16, vceqq_s16, vget_low_s16, vld1q_s16, vld1q_s32, vld1q_u16, vld2q_s16, vmlal_high_n_s16,
    vmlal_n_s16, vst1q_s32,
};

use super::portable::PlainWords;
use super::{Cpu, Portable};

/// The level with NEON.
#[derive(Clone, Copy)]
pub struct Neon(());

impl Cpu for Neon {
    type Words = PlainWords;

    const NAME: &'static str = "neon";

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
    fn add_products(self, mut sums: [i32; 16], weights: &[[i16; 2]; 16], [first, second]: [i16; 2]) -> [i32; 16] {
        for (sums, weights) in sums.as_chunks_mut::<8>().0.iter_mut().zip(weights.as_chunks::<8>().0) {
            let (low, high) = sums.split_at_mut(4);
            // SAFETY: the target has NEON. The 16 weights and the four sums behind each pointer are there.
            unsafe {
                let weights = vld2q_s16(weights.as_ptr().cast());
                let total = vmlal_n_s16(vld1q_s32(low.as_ptr()), vget_low_s16(weights.0), first);
                vst1q_s32(low.as_mut_ptr(), vmlal_n_s16(total, vget_low_s16(weights.1), second));
                let total = vmlal_high_n_s16(vld1q_s32(high.as_ptr()), weights.0, first);
                vst1q_s32(high.as_mut_ptr(), vmlal_high_n_s16(total, weights.1, second));
            }
        }
        sums
    }

    #[inline(always)]
    fn differences(self, left: &[i16; 32], right: &[i16; 32]) -> u32 {
        const BITS: [u16; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        let mut set = 0;
        for (part, (left, right)) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0).enumerate() {
            // SAFETY: the target has NEON, and the eight numbers behind each pointer are there.
            let bits = unsafe {
                let equal = vceqq_s16(vld1q_s16(left.as_ptr()), vld1q_s16(right.as_ptr()));
                vaddvq_u16(vbicq_u16(vld1q_u16(BITS.as_ptr()), equal))
            };
            set |= u32::from(bits) << (8 * part);
        }
        set
    }
}
