//! Whole numbers as sets.

/// A whole number as a set of its bits.
pub trait Bits: Copy {
    /// Clears the lowest set bit, and gives its place.
    fn take_lowest(&mut self) -> Option<usize>;
}

macro_rules! bits {
    ($($number:ty),*) => {$(
        impl Bits for $number {
            #[inline(always)]
            fn take_lowest(&mut self) -> Option<usize> {
                // The remainder spares a table of this size its check of the index.
                let place = (*self != 0).then(|| (self.trailing_zeros() % Self::BITS) as usize);
                *self &= self.wrapping_sub(1);
                place
            }
        }
    )*};
}
bits!(u32, u64, u128);

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut bits: impl Bits) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || bits.take_lowest())
}
