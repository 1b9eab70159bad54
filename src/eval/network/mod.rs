//! The evaluation `nnue`: a small network in whole numbers, for any game of two seats that describes its inputs.
//!
//! Each bit that is set adds a row to 128 sums. Clipped, their two halves are multiplied, and the 64 products join the
//! game's counts in a layer of 32 neurons, which add up to the score.

mod file;
mod forward;
mod inputs;
#[cfg(test)]
mod tests;

#[cfg(all(any(test, fuzzing), feature = "tools"))]
pub(crate) use file::checksum;
pub(crate) use forward::Accumulator;
pub(crate) use inputs::{Inputs, Layout, MOST_COUNTS, embedded_network};

use crate::game::{InputError, refuse};

/// The network's name in the Eval option.
pub(crate) const NAME: &str = "nnue";

pub(crate) const SUMS: usize = 128;
pub(crate) const PRODUCTS: usize = SUMS / 2;
pub(crate) const NEURONS: usize = 32;

/// What stands for 1 in the rows, sums, products and counts.
pub(crate) const INPUT_UNIT: i32 = 256;
/// What stands for 1 in the weights of a head, and in a neuron.
pub(crate) const WEIGHT_UNIT: i32 = 1024;
/// A neuron is clipped to lie between zero and this.
pub(crate) const NEURON_CEILING: i32 = 4;
/// The output is the logarithm of the odds, and this turns it into `cp`: 400 / ln(10).
pub(crate) const CENTIPAWNS_PER_OUTPUT: i64 = 174;

/// Aligned, so that no vector lies across two cache lines.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(align(64))]
pub(crate) struct Row<T>(pub T);

/// The upper part of a network.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Head {
    /// For each two inputs, products first: both their weights in each neuron.
    pub weights: Vec<Row<[[i16; 2]; NEURONS]>>,
    pub biases: [i32; NEURONS],
    pub output_weights: [i16; NEURONS],
    pub output_bias: i32,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Network {
    pub game: String,
    /// The sums of a position without any bit.
    pub biases: Row<[i16; SUMS]>,
    /// One for each bit of the words.
    pub rows: Vec<Row<[i16; SUMS]>>,
    /// At least one, and all of the same size.
    pub heads: Vec<Head>,
}

impl Network {
    /// The words, counts and heads.
    fn shape(&self) -> [usize; 3] {
        [self.rows.len() / 64, 2 * self.heads[0].weights.len() - PRODUCTS, self.heads.len()]
    }

    /// Refuses a network that was not made for these inputs.
    pub fn check(&self, layout: Option<&Layout>) -> Result<(), InputError> {
        let Some(layout) = layout else { refuse!("{} has no Eval {NAME}", self.game) };
        let (held, needed) = (self.shape(), [layout.words, layout.counts, layout.heads]);
        if held != needed {
            refuse!("its words, counts and heads are {held:?}, and {} needs {needed:?}", self.game);
        }
        Ok(())
    }
}
