//! The evaluation `nnue`: a small network in whole numbers, for any game that has a board or inputs of its own.
//!
//! Each bit that is set, or each tuple of places by what stands on it, adds a row to some blocks of 128 sums. Clipped,
//! each block's two halves are multiplied. The products join the game's counts in a layer of 32 neurons, which add up
//! to a score for each seat.

mod file;
mod forward;
mod sight;
#[cfg(test)]
mod tests;
mod tuples;

pub use file::checksum;
pub use forward::{Accumulator, Scores};
pub use sight::{Frame, Sight};
pub use tuples::{Link, MOST_TUPLES, Tuples};

use crate::game::{InputError, MOST_SEATS, refuse};

/// The network's name in the Eval option.
pub const NAME: &str = "nnue";

/// The sums of one block.
pub const SUMS: usize = 128;
/// The products of one block.
pub const PRODUCTS: usize = SUMS / 2;
/// The neurons of one head.
pub const NEURONS: usize = 32;
/// The widest network has this many blocks.
pub const MOST_BLOCKS: usize = 4;

/// What stands for 1 in the rows, sums, products and counts.
pub const INPUT_UNIT: i32 = 256;
/// What stands for 1 in the weights of a head, and in a neuron.
pub const WEIGHT_UNIT: i32 = 1024;
/// A neuron is clipped to lie between zero and this.
pub const NEURON_CEILING: i32 = 4;
/// An output is the logarithm of the odds, and this turns it into `cp`: 400 / ln(10).
pub const CENTIPAWNS_PER_OUTPUT: i64 = 174;

/// Aligned, so that no vector lies across two cache lines.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(align(64))]
pub struct Row<T>(pub T);

/// An upper part of a network. The inputs choose one for each position.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Head {
    /// For each two inputs, products first: both their weights in each neuron.
    pub weights: Vec<Row<[[i16; 2]; NEURONS]>>,
    /// One for each neuron.
    pub biases: [i32; NEURONS],
    /// The weights and the bias of each output: for the seat to act, and then for those that follow it.
    pub outputs: [([i16; NEURONS], i32); MOST_SEATS],
}

/// The sizes of a network's parts.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Shape {
    /// The words of bits that it sees.
    pub words: usize,
    /// The counts that it sees, an even number.
    pub counts: usize,
    /// Its upper parts.
    pub heads: usize,
    /// Its width, in blocks of [`SUMS`].
    pub blocks: usize,
    /// The seats of its game.
    pub seats: usize,
    /// How it sees a board. Without tuples, each bit has a row.
    pub tuples: Option<Tuples>,
}

/// A network's shape and weights.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Network {
    /// The game's [`Rules::NAME`](crate::Rules::NAME).
    pub game: String,
    /// The sizes of what follows.
    pub shape: Shape,
    /// Each block's sums before any row is added.
    pub biases: Vec<Row<[i16; SUMS]>>,
    /// Each row's blocks, row after row.
    pub rows: Vec<Row<[i16; SUMS]>>,
    /// Its upper parts.
    pub heads: Vec<Head>,
}

impl Shape {
    /// How many rows there are to choose from.
    pub fn rows(&self) -> usize {
        self.tuples.as_ref().map_or(64 * self.words, Tuples::rows)
    }

    /// Those of a head: the products and the counts.
    pub fn inputs(&self) -> usize {
        self.blocks * PRODUCTS + self.counts
    }

    /// With two seats, one's score is the other's negated.
    pub fn outputs(&self) -> usize {
        if self.seats == 2 { 1 } else { self.seats }
    }

    /// The head for a position's [`Inputs::head`](crate::game::Inputs::head). Seats that see the board alike share
    /// their heads.
    #[inline(always)]
    pub fn head(&self, head: usize, mover: usize) -> usize {
        if self.tuples.as_ref().is_some_and(|tuples| tuples.views() == 1) { head * self.seats + mover } else { head }
    }
}

impl Network {
    /// Refuses a network that was not made for what this game shows.
    pub fn check(&self, sight: Option<&Sight>) -> Result<(), InputError> {
        let (game, shape) = (&self.game, &self.shape);
        let Some(sight) = sight else { refuse!("{game} has no Eval {NAME}") };
        if (shape.seats, shape.tuples.as_ref().map(Tuples::frame)) != (sight.seats, sight.frame) {
            refuse!("it was made for another board or number of seats");
        }
        let heads = shape.head(sight.heads - 1, sight.seats - 1) + 1;
        let (held, needed) = ([shape.words, shape.counts, shape.heads], [sight.words, sight.counts, heads]);
        if held != needed {
            refuse!("its words, counts and heads are {held:?}, and {game} needs {needed:?}");
        }
        Ok(())
    }
}
