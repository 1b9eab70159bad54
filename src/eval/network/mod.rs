//! The evaluation `nnue`: a small network in whole numbers, for any game of two seats that describes its inputs.
//!
//! Each bit that is set adds a row to 128 sums. Clipped, their two halves are multiplied, and the 64 products join the
//! game's counts in a layer of 32 neurons, which add up to the score.

mod file;
mod forward;
#[cfg(test)]
mod tests;

pub use file::checksum;
pub use forward::Accumulator;

use crate::game::{InputError, Layout, refuse};

/// The network's name in the Eval option.
pub const NAME: &str = "nnue";

/// The sums that the rows add to.
pub const SUMS: usize = 128;
/// The products of their halves.
pub const PRODUCTS: usize = SUMS / 2;
/// The neurons of one head.
pub const NEURONS: usize = 32;

/// What stands for 1 in the rows, sums, products and counts.
pub const INPUT_UNIT: i32 = 256;
/// What stands for 1 in the weights of a head, and in a neuron.
pub const WEIGHT_UNIT: i32 = 1024;
/// A neuron is clipped to lie between zero and this.
pub const NEURON_CEILING: i32 = 4;
/// The output is the logarithm of the odds, and this turns it into `cp`: 400 / ln(10).
pub const CENTIPAWNS_PER_OUTPUT: i64 = 174;

/// Aligned, so that no vector lies across two cache lines.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(align(64))]
pub struct Row<T>(pub T);

/// The upper part of a network.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Head {
    /// For each two inputs, products first: both their weights in each neuron.
    pub weights: Vec<Row<[[i16; 2]; NEURONS]>>,
    /// One for each neuron.
    pub biases: [i32; NEURONS],
    /// One for each neuron.
    pub output_weights: [i16; NEURONS],
    /// The score's.
    pub output_bias: i32,
}

/// A network's weights.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Network {
    /// The game's name.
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
