//! One thread's latest slow evaluations. Ordering, reductions, pruning and the next depth all ask for the same ones.

/// Few enough to stay in the processor's own cache.
const SLOTS: usize = 1 << 14;
const SCORE_BITS: u64 = 0xFFFF;

/// Each slot holds a score under the upper 48 bits of its key.
pub(super) struct Evaluations(Box<[u64; SLOTS]>);

impl Evaluations {
    pub fn new() -> Self {
        Self(vec![0; SLOTS].try_into().expect("the length is the array's"))
    }

    #[inline(always)]
    pub fn get(&mut self, key: u64, evaluate: impl FnOnce() -> i32) -> i32 {
        let slot = &mut self.0[key as usize % SLOTS];
        if (*slot ^ key) > SCORE_BITS {
            *slot = (key & !SCORE_BITS) | u64::from(evaluate() as u16);
        }
        (*slot as i16).into()
    }
}
