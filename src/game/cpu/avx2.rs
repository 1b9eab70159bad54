//! The x86-64 level with AVX2, BMI2, LZCNT and POPCNT.

use std::arch::x86_64::{
    __m256, __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_add_ps, _mm256_and_si256, _mm256_andnot_si256,
    _mm256_madd_epi16, _mm256_mul_ps, _mm256_mullo_epi16, _mm256_or_si256, _mm256_set1_epi16, _mm256_set1_epi32,
    _mm256_set1_ps, _mm256_sllv_epi64, _mm256_srlv_epi64, _mm256_testz_si256, _mm256_xor_si256,
};
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{Cpu, Words};

/// The level with AVX2, BMI2, LZCNT and POPCNT. Only a look at the processor makes one, so holding it proves that the instructions exist.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Cpu for Avx2 {
    type Words = WideWords;

    const NAME: &'static str = "avx2";

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` has seen every one of these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn words(self, values: [u64; 4]) -> WideWords {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        WideWords(unsafe { transmute::<[u64; 4], __m256i>(values) })
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 8], weights: &[[i16; 2]; 8], values: [i16; 2]) -> [i32; 8] {
        // SAFETY: the token proves AVX2. Each pair of types has one size, and every bit pattern is valid in each.
        unsafe {
            let values = _mm256_set1_epi32(transmute::<[i16; 2], i32>(values));
            let products = _mm256_madd_epi16(transmute::<[[i16; 2]; 8], __m256i>(*weights), values);
            transmute::<__m256i, [i32; 8]>(_mm256_add_epi32(transmute::<[i32; 8], __m256i>(sums), products))
        }
    }

    #[inline(always)]
    fn add_times(self, sums: [i16; 16], values: &[i16; 16], factor: i16) -> [i16; 16] {
        // SAFETY: the token proves AVX2. Both types are 32 bytes, and every bit pattern is valid in each.
        unsafe {
            let multiples = _mm256_mullo_epi16(transmute::<[i16; 16], __m256i>(*values), _mm256_set1_epi16(factor));
            transmute::<__m256i, [i16; 16]>(_mm256_add_epi16(transmute::<[i16; 16], __m256i>(sums), multiples))
        }
    }

    #[inline(always)]
    fn add_multiples(self, sums: [f32; 8], values: &[f32; 8], factor: f32) -> [f32; 8] {
        // SAFETY: the token proves AVX2. Both types are 32 bytes, and every bit pattern is valid in each.
        unsafe {
            let multiples = _mm256_mul_ps(transmute::<[f32; 8], __m256>(*values), _mm256_set1_ps(factor));
            transmute::<__m256, [f32; 8]>(_mm256_add_ps(transmute::<[f32; 8], __m256>(sums), multiples))
        }
    }
}

/// Only an [`Avx2`] token makes one, so holding it proves the same.
#[derive(Clone, Copy)]
pub struct WideWords(__m256i);

macro_rules! instruction {
    ($name:ident, |$left:ident, $right:ident| $call:expr) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let (Self($left), Self($right)) = (self, other);
            // SAFETY: a `WideWords` exists only where AVX2 does.
            Self(unsafe { $call })
        }
    };
}

impl BitAnd for WideWords {
    type Output = Self;
    instruction!(bitand, |left, right| _mm256_and_si256(left, right));
}

impl BitOr for WideWords {
    type Output = Self;
    instruction!(bitor, |left, right| _mm256_or_si256(left, right));
}

impl BitXor for WideWords {
    type Output = Self;
    instruction!(bitxor, |left, right| _mm256_xor_si256(left, right));
}

impl Words for WideWords {
    instruction!(without, |left, right| _mm256_andnot_si256(right, left));
    instruction!(shift_left, |words, counts| _mm256_sllv_epi64(words, counts));
    instruction!(shift_right, |words, counts| _mm256_srlv_epi64(words, counts));

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: a `WideWords` exists only where AVX2 does.
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        unsafe { transmute::<__m256i, [u64; 4]>(self.0) }
    }
}
