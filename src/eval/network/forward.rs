//! From inputs to a score. All arithmetic wraps, so any network gives the same scores on every processor.

use super::{CENTIPAWNS_PER_OUTPUT, Head, INPUT_UNIT, NEURON_CEILING, Network, PRODUCTS, Row, SUMS, WEIGHT_UNIT};
use crate::eval::MOST_CENTIPAWNS;
use crate::game::{Cpu, Inputs, Layout, MOST_COUNTS, MOST_WORDS};

/// The sums of the last position that was judged. The next one pays only for the bits in which it differs, so a search
/// need not tell the network of its moves.
#[derive(Clone)]
pub struct Accumulator {
    sums: Row<[i16; SUMS]>,
    words: [u64; MOST_WORDS],
}

impl Accumulator {
    /// The sums of a position without any bit.
    pub fn new(network: &Network) -> Self {
        Self { sums: network.biases, words: [0; MOST_WORDS] }
    }

    /// The score in `cp` for the seat to act. The network must be the same on every call, and fit the layout.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(&mut self, cpu: C, network: &Network, layout: &Layout, inputs: &Inputs) -> i32 {
        self.update(network, &inputs.words[..layout.words]);
        let mut values = Row([0; PRODUCTS + MOST_COUNTS]);
        let (products, counts) = values.0.split_at_mut(PRODUCTS);
        let clipped = |sum: i16| sum.clamp(0, INPUT_UNIT as i16 - 1) as u16;
        for (index, product) in products.iter_mut().enumerate() {
            let exact = clipped(self.sums.0[index]) * clipped(self.sums.0[PRODUCTS + index]);
            *product = ((exact + INPUT_UNIT as u16 / 2) / INPUT_UNIT as u16) as i16;
        }
        counts.copy_from_slice(&inputs.counts);
        network.heads[inputs.head].score(cpu, &values.0[..PRODUCTS + layout.counts])
    }

    #[inline(always)]
    fn update(&mut self, network: &Network, words: &[u64]) {
        let mut changed_words = 0_u32;
        for (index, (old, new)) in self.words.iter().zip(words).enumerate() {
            changed_words |= u32::from(old != new) << index;
        }
        let mut sums = self.sums.0;
        // One flat loop without a branch inside, since a loop for each word would be mispredicted as often.
        while changed_words != 0 {
            let index = changed_words.trailing_zeros() as usize;
            let difference = self.words[index] ^ words[index];
            let bit = difference.trailing_zeros();
            self.words[index] ^= 1 << bit;
            changed_words ^= u32::from(difference.is_power_of_two()) << index;
            let sign = 2 * (words[index] >> bit & 1) as i16 - 1;
            for (sum, weight) in sums.iter_mut().zip(&network.rows[64 * index + bit as usize].0) {
                *sum = sum.wrapping_add(weight.wrapping_mul(sign));
            }
        }
        self.sums.0 = sums;
    }
}

impl Head {
    #[inline(always)]
    fn score<C: Cpu>(&self, cpu: C, values: &[i16]) -> i32 {
        let mut neurons = self.biases;
        let pairs = values.as_chunks().0;
        for (&pair, weights) in pairs.iter().zip(&self.weights[..pairs.len()]) {
            for (sums, weights) in neurons.as_chunks_mut().0.iter_mut().zip(weights.0.as_chunks().0) {
                *sums = cpu.add_products(*sums, weights, pair);
            }
        }
        let mut output = self.output_bias;
        for (sum, &weight) in neurons.iter().zip(&self.output_weights) {
            let neuron = (sum >> INPUT_UNIT.ilog2()).clamp(0, NEURON_CEILING * WEIGHT_UNIT);
            output = output.wrapping_add(neuron * i32::from(weight));
        }
        let centipawns = i64::from(output) * CENTIPAWNS_PER_OUTPUT / i64::from(WEIGHT_UNIT * WEIGHT_UNIT);
        centipawns.clamp(-i64::from(MOST_CENTIPAWNS), i64::from(MOST_CENTIPAWNS)) as i32
    }
}
