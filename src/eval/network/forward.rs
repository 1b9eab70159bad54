//! From inputs to a score. All arithmetic wraps, so any network gives the same scores on every processor.

use super::tuples::LANES;
use super::{
    CENTIPAWNS_PER_OUTPUT, INPUT_UNIT, MOST_BLOCKS, NEURON_CEILING, NEURONS, Network, PRODUCTS, Row, SUMS, Tuples,
    WEIGHT_UNIT,
};
use crate::eval::MOST_CENTIPAWNS;
use crate::game::{Cpu, Inputs, MOST_SEATS, MOST_WORDS, Portable, Seat, ones};

/// A row's number, and 1 to add it or -1 to take it away.
type Change = (u16, i16);

/// In `cp`, for the seat to act and then for those that follow it. With two seats there is only the first.
pub type Scores = [i16; MOST_SEATS];

/// The sums of the last position that was judged with one seat to act. The next one pays only for what differs, so a
/// search need not tell the network of its moves.
#[derive(Clone)]
pub struct Accumulator {
    sums: [Row<[i16; SUMS]>; MOST_BLOCKS],
    words: [u64; MOST_WORDS],
    /// Each tuple's row.
    picked: Vec<Row<[i16; LANES]>>,
    bits: Vec<Change>,
    rows: Vec<Change>,
}

impl Accumulator {
    /// The sums of a position without any bit.
    pub fn new(network: &Network) -> Self {
        let sums = std::array::from_fn(|block| network.biases[block % network.biases.len()]);
        let mut fresh = Self { sums, words: [0; MOST_WORDS], picked: Vec::new(), bits: Vec::new(), rows: Vec::new() };
        if let Some(tuples) = &network.shape.tuples {
            fresh.picked.clone_from(&tuples.firsts);
            fresh.rows.resize(2 * LANES * fresh.picked.len() + 2, (0, 0));
            fresh.sum_afresh(Portable, network, tuples);
        }
        fresh
    }

    /// The scores by a network without tuples, which has so many words, counts and outputs. The network must be the
    /// same on every call.
    #[inline(always)]
    pub fn score_bits<C: Cpu>(&mut self, cpu: C, network: &Network, sizes: [usize; 3], inputs: &Inputs) -> Scores {
        let (words, counts) = (&inputs.words[..sizes[0]], &inputs.counts[..sizes[1]]);
        if network.biases.len() > 1 {
            self.list_changed_bits(words);
            add_blocks(cpu, &mut self.sums[..network.biases.len()], &network.rows, &self.bits);
            return self.score(cpu, network, network.biases.len(), counts, inputs.head, sizes[2]);
        }
        // One block stays in the registers, and needs no list.
        let mut sums = self.sums[0].0;
        each_change(
            &mut self.words,
            words,
            #[inline(always)]
            |(bit, sign)| add(cpu, &mut sums, &network.rows[usize::from(bit)].0, sign),
        );
        self.sums[0].0 = sums;
        self.score(cpu, network, 1, counts, inputs.head, sizes[2])
    }

    /// The same by a network with tuples.
    #[inline(always)]
    pub fn score_tuples<C: Cpu>(
        &mut self,
        cpu: C,
        network: &Network,
        inputs: &Inputs,
        mover: Seat,
        outputs: usize,
    ) -> Scores {
        /// A bit that differs changes about so many rows.
        const ROWS_PER_BIT: usize = 6;
        let shape = &network.shape;
        let Some(tuples) = &shape.tuples else { unreachable!("the caller has seen them") };
        self.list_changed_bits(&inputs.words[..shape.words]);
        if ROWS_PER_BIT * self.bits.len() >= tuples.sizes().len() {
            add_blocks(cpu, &mut self.picked, tuples.steps(mover), &self.bits);
            self.sum_afresh(cpu, network, tuples);
        } else if !self.bits.is_empty() {
            self.swap_rows(cpu, network, tuples.steps(mover));
        }
        self.score(cpu, network, shape.blocks, &inputs.counts[..shape.counts], shape.head(inputs.head, mover), outputs)
    }

    #[inline(always)]
    fn list_changed_bits(&mut self, words: &[u64]) {
        self.bits.clear();
        each_change(
            &mut self.words,
            words,
            #[inline(always)]
            |change| self.bits.push(change),
        );
    }

    #[inline(always)]
    fn sum_afresh(&mut self, cpu: impl Cpu, network: &Network, tuples: &Tuples) {
        let blocks = network.biases.len();
        for (block, (sums, biases)) in self.sums.iter_mut().zip(&network.biases).enumerate() {
            let (mut total, mut left) = (biases.0, tuples.sizes().len());
            for picked in &self.picked {
                for &row in &picked.0[..left.min(LANES)] {
                    add(cpu, &mut total, row_at(&network.rows, usize::from(row as u16) * blocks + block), 1);
                }
                left = left.saturating_sub(LANES);
            }
            sums.0 = total;
        }
    }

    #[inline(always)]
    fn swap_rows(&mut self, cpu: impl Cpu, network: &Network, steps: &[Row<[i16; LANES]>]) {
        let (lanes, mut count) = (self.picked.len(), 0);
        for (lane, picked) in self.picked.iter_mut().enumerate() {
            let before = picked.0;
            add_rows(cpu, &mut picked.0, &steps[lane..], lanes, &self.bits);
            for index in ones(cpu.differences(&before, &picked.0)) {
                self.rows[count..count + 2].copy_from_slice(&[(before[index] as u16, -1), (picked.0[index] as u16, 1)]);
                count += 2;
            }
        }
        add_blocks(cpu, &mut self.sums[..network.biases.len()], &network.rows, &self.rows[..count]);
    }

    #[inline(always)]
    fn score<C: Cpu>(
        &self,
        cpu: C,
        network: &Network,
        blocks: usize,
        counts: &[i16],
        head: usize,
        outputs: usize,
    ) -> Scores {
        let head = &network.heads[head];
        let mut neurons = head.biases;
        for (sums, weights) in self.sums[..blocks].iter().zip(head.weights.as_chunks::<{ PRODUCTS / 2 }>().0) {
            let (mut products, clipped) = (Row([0; PRODUCTS]), |sum: i16| sum.clamp(0, INPUT_UNIT as i16 - 1) as u16);
            for (index, product) in products.0.iter_mut().enumerate() {
                let exact = clipped(sums.0[index]) * clipped(sums.0[PRODUCTS + index]);
                *product = ((exact + INPUT_UNIT as u16 / 2) / INPUT_UNIT as u16) as i16;
            }
            // Most products are zero, and their weights need not be fetched.
            let halves = products.0.as_chunks().0;
            let used = u64::from(cpu.differences(&halves[0], &[0; 32]))
                | u64::from(cpu.differences(&halves[1], &[0; 32])) << 32;
            for first in ones((used | used >> 1) & (u64::MAX / 3)) {
                let pair = first / 2 % (PRODUCTS / 2);
                feed(cpu, &mut neurons, products.0.as_chunks().0[pair], &weights[pair]);
            }
        }
        let pairs = counts.as_chunks().0;
        for (&pair, weights) in pairs.iter().zip(&head.weights[blocks * PRODUCTS / 2..][..pairs.len()]) {
            feed(cpu, &mut neurons, pair, weights);
        }
        let mut scores = [0; MOST_SEATS];
        for (score, (weights, bias)) in scores.iter_mut().zip(&head.outputs).take(outputs) {
            let mut output = *bias;
            for (sum, &weight) in neurons.iter().zip(weights) {
                let neuron = (sum >> INPUT_UNIT.ilog2()).clamp(0, NEURON_CEILING * WEIGHT_UNIT);
                output = output.wrapping_add(neuron * i32::from(weight));
            }
            let centipawns = i64::from(output) * CENTIPAWNS_PER_OUTPUT / i64::from(WEIGHT_UNIT * WEIGHT_UNIT);
            *score = centipawns.clamp(-i64::from(MOST_CENTIPAWNS), i64::from(MOST_CENTIPAWNS)) as i16;
        }
        scores
    }
}

/// Makes `held` equal to `words`, and visits each bit that changes.
#[inline(always)]
fn each_change(held: &mut [u64; MOST_WORDS], words: &[u64], mut visit: impl FnMut(Change)) {
    let mut changed_words = 0_u32;
    for (index, (old, new)) in held.iter().zip(words).enumerate() {
        changed_words |= u32::from(old != new) << index;
    }
    // One flat loop without a branch inside, since a loop for each word would be mispredicted as often.
    while changed_words != 0 {
        let index = changed_words.trailing_zeros() as usize;
        let difference = held[index] ^ words[index];
        let bit = difference.trailing_zeros();
        held[index] ^= 1 << bit;
        changed_words ^= u32::from(difference.is_power_of_two()) << index;
        visit(((64 * index) as u16 + bit as u16, 2 * (words[index] >> bit & 1) as i16 - 1));
    }
}

/// Two pieces on one place could pick a row past the last.
#[inline(always)]
fn row_at<const SIZE: usize>(rows: &[Row<[i16; SIZE]>], index: usize) -> &[i16; SIZE] {
    rows.get(index).map_or(&[0; SIZE], |row| &row.0)
}

#[inline(always)]
fn add<const SIZE: usize>(cpu: impl Cpu, sums: &mut [i16; SIZE], row: &[i16; SIZE], sign: i16) {
    for (sums, weights) in sums.as_chunks_mut().0.iter_mut().zip(row.as_chunks().0) {
        *sums = cpu.add_times(*sums, weights, sign);
    }
}

#[inline(always)]
fn add_rows<const SIZE: usize>(
    cpu: impl Cpu,
    sums: &mut [i16; SIZE],
    rows: &[Row<[i16; SIZE]>],
    stride: usize,
    changes: &[Change],
) {
    let mut total = *sums;
    for &(row, sign) in changes {
        add(cpu, &mut total, row_at(rows, usize::from(row) * stride), sign);
    }
    *sums = total;
}

#[inline(always)]
fn add_blocks<const SIZE: usize>(
    cpu: impl Cpu,
    sums: &mut [Row<[i16; SIZE]>],
    rows: &[Row<[i16; SIZE]>],
    changes: &[Change],
) {
    let blocks = sums.len();
    for (block, sums) in sums.iter_mut().enumerate() {
        add_rows(cpu, &mut sums.0, &rows[block..], blocks, changes);
    }
}

#[inline(always)]
fn feed<C: Cpu>(cpu: C, neurons: &mut [i32; NEURONS], pair: [i16; 2], weights: &Row<[[i16; 2]; NEURONS]>) {
    for (sums, weights) in neurons.as_chunks_mut().0.iter_mut().zip(weights.0.as_chunks().0) {
        *sums = cpu.add_products(*sums, weights, pair);
    }
}
