//! A network's weights as floating-point numbers, and the way to whole numbers and back.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use crate::eval::Network;
use crate::eval::network::{Head, INPUT_UNIT, NEURONS, PRODUCTS, Row, SUMS, WEIGHT_UNIT};
use crate::game::{Layout, Random};
use crate::tools::train::play::fraction;

/// Where each part lies in a [`Model`], and in its slopes.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub bits: usize,
    /// Those of a head: the products and the counts.
    pub inputs: usize,
    pub heads: usize,
}

impl Shape {
    pub fn of(layout: &Layout) -> Self {
        Self { bits: 64 * layout.words, inputs: PRODUCTS + layout.counts, heads: layout.heads }
    }

    /// The length of the lower part: a row of [`SUMS`] for each bit, and one of biases.
    pub fn lower(self) -> usize {
        (self.bits + 1) * SUMS
    }

    /// A head is rows of [`NEURONS`]: one for each input, the biases, the output's weights, and one that starts with the
    /// output's bias.
    pub fn head_rows(self) -> usize {
        self.inputs + 3
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Model(pub Vec<f32>);

const NEURON_BIAS_UNIT: i32 = INPUT_UNIT * WEIGHT_UNIT;
const OUTPUT_BIAS_UNIT: i32 = WEIGHT_UNIT * WEIGHT_UNIT;

impl Model {
    /// Keeps the whole numbers of a head from overflowing.
    pub const LARGEST_WEIGHT: f32 = 8.0;

    /// The rows start at zero, so a bit that training never meets weighs nothing. All heads start alike, so that they
    /// want the same of the rows.
    pub fn random(layout: &Layout, random: &mut Random) -> Self {
        let shape = Shape::of(layout);
        let mut around = |middle: f32, spread: f32| middle + spread * (2.0 * fraction(random) as f32 - 1.0);
        let mut weights = vec![0.0; shape.bits * SUMS];
        weights.extend((0..SUMS).map(|_| around(0.4, 0.2)));
        let mut head: Vec<_> = (0..shape.inputs * NEURONS).map(|_| around(0.0, 0.15)).collect();
        head.extend([0.2; NEURONS]);
        head.extend((0..NEURONS).map(|_| around(0.0, 0.3)));
        head.extend([0.0; NEURONS]);
        weights.extend(head.repeat(shape.heads));
        Self(weights)
    }

    pub fn of(network: &Network) -> Self {
        let real = |number: i32, unit: i32| number as f32 / unit as f32;
        let rows = network.rows.iter().chain([&network.biases]).flat_map(|row| row.0);
        let mut weights: Vec<_> = rows.map(|weight| real(weight.into(), INPUT_UNIT)).collect();
        for head in &network.heads {
            let inputs = head.weights.iter().flat_map(|row| [0, 1].map(|half| row.0.map(|pair| pair[half])));
            weights.extend(inputs.flatten().map(|weight| real(weight.into(), WEIGHT_UNIT)));
            weights.extend(head.biases.map(|bias| real(bias, NEURON_BIAS_UNIT)));
            weights.extend(head.output_weights.map(|weight| real(weight.into(), WEIGHT_UNIT)));
            weights.push(real(head.output_bias, OUTPUT_BIAS_UNIT));
            weights.extend([0.0; NEURONS - 1]);
        }
        Self(weights)
    }

    /// The same model with every output multiplied.
    pub fn scaled(&self, factor: f32, shape: Shape) -> Self {
        let mut weights = self.0.clone();
        for head in weights[shape.lower()..].chunks_mut(shape.head_rows() * NEURONS) {
            head[(shape.inputs + 1) * NEURONS..].iter_mut().for_each(|weight| *weight *= factor);
        }
        Self(weights)
    }

    pub fn quantised(&self, game: &str, shape: Shape) -> Network {
        let whole = |weight: f32, unit: i32| (weight * unit as f32).round() as i32;
        let (lower, upper) = self.0.split_at(shape.lower());
        let row = |row: &[f32; SUMS]| Row(row.map(|weight| whole(weight, INPUT_UNIT) as i16));
        let head = |rows: &[[f32; NEURONS]]| {
            let pair = |pair: &[[f32; NEURONS]; 2]| {
                Row(from_fn(|neuron| pair.map(|row| whole(row[neuron], WEIGHT_UNIT) as i16)))
            };
            Head {
                weights: rows[..shape.inputs].as_chunks().0.iter().map(pair).collect(),
                biases: rows[shape.inputs].map(|bias| whole(bias, NEURON_BIAS_UNIT)),
                output_weights: rows[shape.inputs + 1].map(|weight| whole(weight, WEIGHT_UNIT) as i16),
                output_bias: whole(rows[shape.inputs + 2][0], OUTPUT_BIAS_UNIT),
            }
        };
        let rows = lower.as_chunks().0;
        Network {
            game: game.to_owned(),
            biases: row(&rows[shape.bits]),
            rows: rows[..shape.bits].iter().map(row).collect(),
            heads: upper.as_chunks().0.chunks(shape.head_rows()).map(head).collect(),
        }
    }
}
