//! Sets of a given size in numeric order, and each one's place in that order.

const LOW_BITS: usize = 11;

/// Every set of `size` members out of `bits`, in ascending order.
pub(super) fn subsets(bits: usize, size: usize) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | ((set ^ carried) >> 2 >> set.trailing_zeros()))
    };
    std::iter::successors(Some((1 << size) - 1), next).take_while(move |set| set >> bits == 0)
}

/// Finds a set's place among [`subsets`] with two look-ups.
pub(super) struct Ranking {
    low: Vec<u16>,
    high: Vec<u16>,
    count: usize,
}

impl Ranking {
    pub fn new(bits: usize, size: usize) -> Self {
        let mut low = vec![0; 1 << LOW_BITS];
        let mut high = vec![0; 1 << bits.saturating_sub(LOW_BITS)];
        let (mut count, mut current) = (0, 0);
        for set in subsets(bits, size).map(|set| set as usize) {
            if set >> LOW_BITS != current {
                current = set >> LOW_BITS;
                high[current] = count;
            }
            low[set % (1 << LOW_BITS)] = count - high[current];
            count += 1;
        }
        Self { low, high, count: count.into() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn rank(&self, set: u32) -> usize {
        let set = set as usize;
        usize::from(self.high[set >> LOW_BITS] + self.low[set % (1 << LOW_BITS)])
    }
}
