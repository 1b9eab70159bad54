//! The x86-64 level with AVX-512, as in Ice Lake, Zen 4 and later.

use std::arch::x86_64::{
    __m256i, __m512i, _mm512_add_epi16, _mm512_add_epi32, _mm512_cmpneq_epi16_mask, _mm512_madd_epi16,
    _mm512_mullo_epi16, _mm512_set1_epi16, _mm512_set1_epi32,
};
use std::mem::transmute;

use super::avx2::WideWords;
use super::{Avx2, Cpu};

/// The level with AVX-512. Only a look at the processor makes one, so holding it proves that the instructions exist.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Cpu for Avx512 {
    type Words = WideWords<true>;

    const NAME: &'static str = "avx512";

    fn detect() -> Option<Self> {
        // Older processors lack the last two, and lower their clock for wide vectors.
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(|_| Self(()))
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi2,avx512vpopcntdq")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` has seen every one of these features, and those that they imply.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn words(self, values: [u64; 4]) -> Self::Words {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        WideWords(unsafe { transmute::<[u64; 4], __m256i>(values) })
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 16], weights: &[[i16; 2]; 16], values: [i16; 2]) -> [i32; 16] {
        // SAFETY: the token proves AVX-512. Each pair of types has one size, and every bit pattern is valid in each.
        unsafe {
            let values = _mm512_set1_epi32(transmute::<[i16; 2], i32>(values));
            let products = _mm512_madd_epi16(transmute::<[[i16; 2]; 16], __m512i>(*weights), values);
            transmute::<__m512i, [i32; 16]>(_mm512_add_epi32(transmute::<[i32; 16], __m512i>(sums), products))
        }
    }

    #[inline(always)]
    fn add_times(self, sums: [i16; 32], values: &[i16; 32], factor: i16) -> [i16; 32] {
        // SAFETY: the token proves AVX-512. Both types are 64 bytes, and every bit pattern is valid in each.
        unsafe {
            let multiples = _mm512_mullo_epi16(vector(*values), _mm512_set1_epi16(factor));
            transmute::<__m512i, [i16; 32]>(_mm512_add_epi16(vector(sums), multiples))
        }
    }

    #[inline(always)]
    fn differences(self, left: &[i16; 32], right: &[i16; 32]) -> u32 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_cmpneq_epi16_mask(vector(*left), vector(*right)) }
    }
}

#[inline(always)]
fn vector(values: [i16; 32]) -> __m512i {
    // SAFETY: both types are 64 bytes, and every bit pattern is valid in each.
    unsafe { transmute::<[i16; 32], __m512i>(values) }
}
