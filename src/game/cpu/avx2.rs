//! The x86-64 level with AVX2, BMI2, LZCNT and POPCNT.

use std::arch::x86_64::{
    __m256, __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_add_epi64, _mm256_add_ps, _mm256_and_si256,
    _mm256_andnot_si256, _mm256_cmpeq_epi16, _mm256_madd_epi16, _mm256_movemask_epi8, _mm256_movemask_ps,
    _mm256_mul_ps, _mm256_mullo_epi16, _mm256_or_si256, _mm256_packs_epi16, _mm256_permute4x64_epi64,
    _mm256_popcnt_epi64, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_set1_ps, _mm256_sllv_epi32, _mm256_sllv_epi64,
    _mm256_srlv_epi64, _mm256_testz_si256, _mm256_xor_si256,
};
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{Cpu, Portable, Words};

type Halves = [__m256i; 2];

/// The level with AVX2, BMI2, LZCNT and POPCNT. Only a look at the processor makes one, so holding it proves that the instructions exist.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Cpu for Avx2 {
    type Words = WideWords<false>;

    const NAME: &'static str = "avx2";

    fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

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
    fn words(self, values: [u64; 4]) -> Self::Words {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        WideWords(unsafe { transmute::<[u64; 4], __m256i>(values) })
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 16], weights: &[[i16; 2]; 16], values: [i16; 2]) -> [i32; 16] {
        // SAFETY: the token proves AVX2. Each pair of types has one size, and every bit pattern is valid in each.
        unsafe {
            let values = _mm256_set1_epi32(transmute::<[i16; 2], i32>(values));
            let mut sums = transmute::<[i32; 16], Halves>(sums);
            for (sums, weights) in sums.iter_mut().zip(transmute::<[[i16; 2]; 16], Halves>(*weights)) {
                *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(weights, values));
            }
            transmute::<Halves, [i32; 16]>(sums)
        }
    }

    #[inline(always)]
    fn add_times(self, sums: [i16; 32], values: &[i16; 32], factor: i16) -> [i16; 32] {
        // SAFETY: the token proves AVX2. Both types are 64 bytes, and every bit pattern is valid in each.
        unsafe {
            let mut sums = transmute::<[i16; 32], Halves>(sums);
            for (sums, values) in sums.iter_mut().zip(transmute::<[i16; 32], Halves>(*values)) {
                *sums = _mm256_add_epi16(*sums, _mm256_mullo_epi16(values, _mm256_set1_epi16(factor)));
            }
            transmute::<Halves, [i16; 32]>(sums)
        }
    }

    #[inline(always)]
    fn differences(self, left: &[i16; 32], right: &[i16; 32]) -> u32 {
        // SAFETY: the token proves AVX2. Both types are 64 bytes, and every bit pattern is valid in each.
        unsafe {
            let (left, right) = (transmute::<[i16; 32], Halves>(*left), transmute::<[i16; 32], Halves>(*right));
            let equal =
                _mm256_packs_epi16(_mm256_cmpeq_epi16(left[0], right[0]), _mm256_cmpeq_epi16(left[1], right[1]));
            // Packing leaves the middle quarters swapped.
            !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(equal)) as u32
        }
    }

    #[inline(always)]
    fn column(self, sets: &[u32; 8], place: u32) -> usize {
        // SAFETY: the token proves AVX2. The types are 32 bytes, and every bit pattern is valid in each.
        unsafe {
            let signs = _mm256_sllv_epi32(transmute::<[u32; 8], __m256i>(*sets), _mm256_set1_epi32(31 - place as i32));
            _mm256_movemask_ps(transmute::<__m256i, __m256>(signs)) as usize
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

/// Only a token makes one, so holding it proves AVX2, and AVX-512 if the parameter says so.
#[derive(Clone, Copy)]
pub struct WideWords<const AVX512: bool>(pub(super) __m256i);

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

impl<const AVX512: bool> BitAnd for WideWords<AVX512> {
    type Output = Self;
    instruction!(bitand, |left, right| _mm256_and_si256(left, right));
}

impl<const AVX512: bool> BitOr for WideWords<AVX512> {
    type Output = Self;
    instruction!(bitor, |left, right| _mm256_or_si256(left, right));
}

impl<const AVX512: bool> BitXor for WideWords<AVX512> {
    type Output = Self;
    instruction!(bitxor, |left, right| _mm256_xor_si256(left, right));
}

impl<const AVX512: bool> Words for WideWords<AVX512> {
    instruction!(without, |left, right| _mm256_andnot_si256(right, left));
    instruction!(shift_left, |words, counts| _mm256_sllv_epi64(words, counts));
    instruction!(shift_right, |words, counts| _mm256_srlv_epi64(words, counts));

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: a `WideWords` exists only where AVX2 does.
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn ones_in_three(self, other: Self) -> u32 {
        if !AVX512 {
            return Portable.words(self.to_array()).ones_in_three(Portable.words(other.to_array()));
        }
        // SAFETY: with this parameter the type exists only where AVX-512 counts bits.
        let ones = Self(unsafe { _mm256_add_epi64(_mm256_popcnt_epi64(self.0), _mm256_popcnt_epi64(other.0)) });
        let [first, second, third, _] = ones.to_array();
        (first + second + third) as u32
    }

    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes, and every bit pattern is valid in each.
        unsafe { transmute::<__m256i, [u64; 4]>(self.0) }
    }
}
