//! A network's weights as floating-point numbers, and the way to whole numbers and back.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::factors;
use crate::eval::Network;
use crate::eval::network::{Head, INPUT_UNIT, NEURONS, PRODUCTS, Row, SUMS, Shape, WEIGHT_UNIT};
use crate::game::Random;
use crate::tools::train::play::fraction;

/// Everything in a model is so many of these, which keeps each vector within a cache line.
pub(super) type Line = Row<[f32; NEURONS]>;

pub(super) const ZEROS: Line = Row([0.0; NEURONS]);
/// The lines of a block of sums.
pub(super) const BLOCK_LINES: usize = SUMS / NEURONS;
const NEURON_BIAS_UNIT: i32 = INPUT_UNIT * WEIGHT_UNIT;
const OUTPUT_BIAS_UNIT: i32 = WEIGHT_UNIT * WEIGHT_UNIT;

/// Where each part lies in a [`Model`], in lines.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    /// The lower part: the blocks of each row, then those of the biases, and then those of the [`factors`].
    pub lower: usize,
    /// A head starts with a line for each of these: the products and the counts.
    pub inputs: usize,
    /// Then come its biases, each output's weights, and a line that starts with the outputs' biases.
    pub head: usize,
}

impl Parts {
    pub fn of(shape: &Shape) -> Self {
        let inputs = shape.inputs();
        Self {
            lower: (shape.rows() + 1 + factors::count(shape)) * shape.blocks * BLOCK_LINES,
            inputs,
            head: inputs + shape.outputs() + 2,
        }
    }
}

/// Weights, or a number for each weight.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub(crate) struct Model(pub(super) Vec<Line>);

impl TryFrom<Vec<f32>> for Model {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        match numbers.as_chunks() {
            (lines, []) => Ok(Self(lines.iter().copied().map(Row).collect())),
            _ => Err("some weights are missing"),
        }
    }
}

impl From<Model> for Vec<f32> {
    fn from(model: Model) -> Self {
        model.numbers().collect()
    }
}

impl Model {
    /// Keeps the whole numbers of a head from overflowing.
    pub(super) const LARGEST_WEIGHT: f32 = 8.0;

    /// The rows start at zero, so one that training never meets weighs nothing. All heads start alike, so that they
    /// want the same of the rows.
    pub fn random(shape: &Shape, random: &mut Random) -> Self {
        let mut around = |middle: f32, spread: f32, lines: usize| -> Vec<Line> {
            (0..lines).map(|_| Row(from_fn(|_| middle + spread * (2.0 * fraction(random) as f32 - 1.0)))).collect()
        };
        let (parts, biases) = (Parts::of(shape), shape.blocks * BLOCK_LINES);
        let mut lower = [vec![ZEROS; shape.rows() * biases], around(0.4, 0.2, biases)].concat();
        lower.resize(parts.lower, ZEROS);
        let (weights, outputs) = (around(0.0, 0.15, parts.inputs), around(0.0, 0.3, shape.outputs()));
        let head = [weights, vec![Row([0.2; NEURONS])], outputs, vec![ZEROS]].concat();
        Self([lower, head.repeat(shape.heads)].concat())
    }

    pub fn of(network: &Network) -> Self {
        let real = |numbers: [i32; NEURONS], unit: i32| Row(numbers.map(|number| number as f32 / unit as f32));
        let rows = network.rows.iter().chain(&network.biases).flat_map(|row| row.0.as_chunks().0);
        let mut lines: Vec<_> = rows.map(|weights| real(weights.map(i32::from), INPUT_UNIT)).collect();
        lines.resize(Parts::of(&network.shape).lower, ZEROS);
        for head in &network.heads {
            let inputs = head.weights.iter().flat_map(|row| [0, 1].map(|half| row.0.map(|pair| pair[half].into())));
            lines.extend(inputs.map(|weights| real(weights, WEIGHT_UNIT)));
            lines.push(real(head.biases, NEURON_BIAS_UNIT));
            let outputs = &head.outputs[..network.shape.outputs()];
            lines.extend(outputs.iter().map(|(weights, _)| real(weights.map(i32::from), WEIGHT_UNIT)));
            lines.push(real(from_fn(|output| outputs.get(output).map_or(0, |&(_, bias)| bias)), OUTPUT_BIAS_UNIT));
        }
        Self(lines)
    }

    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        self.0.iter().flat_map(|line| line.0)
    }

    /// The same model with every output multiplied.
    pub fn scaled(&self, factor: f32, shape: &Shape) -> Self {
        let (mut lines, parts) = (self.0.clone(), Parts::of(shape));
        for head in lines[parts.lower..].chunks_mut(parts.head) {
            head[parts.inputs + 1..].iter_mut().flat_map(|line| &mut line.0).for_each(|weight| *weight *= factor);
        }
        Self(lines)
    }

    /// The same model with one more block, which the heads have yet to listen to. It makes `shape` as wide.
    pub fn widened(&self, shape: &mut Shape, random: &mut Random) -> Self {
        let (old, old_row) = (Parts::of(shape), shape.blocks * BLOCK_LINES);
        shape.blocks += 1;
        let (mut wide, new) = (Self::random(shape, random), Parts::of(shape));
        let (lower, upper) = wide.0.split_at_mut(new.lower);
        for (row, known) in lower.chunks_mut(old_row + BLOCK_LINES).zip(self.0[..old.lower].chunks(old_row)) {
            row[..old_row].copy_from_slice(known);
        }
        for (head, known) in upper.chunks_mut(new.head).zip(self.0[old.lower..].chunks(old.head)) {
            let (products, rest) = known.split_at(old.inputs - shape.counts);
            head.copy_from_slice(&[products, &[ZEROS; PRODUCTS], rest].concat());
        }
        wide
    }

    pub fn quantised(&self, game: &str, shape: &Shape) -> Network {
        let whole = |weight: f32, unit: i32| (weight * unit as f32).round() as i32;
        let (parts, outputs) = (Parts::of(shape), shape.outputs());
        let ((lower, upper), row_lines) = (self.0.split_at(parts.lower), shape.blocks * BLOCK_LINES);
        let (lower, factors) = lower.split_at((shape.rows() + 1) * row_lines);
        let mut lower = lower.to_vec();
        for (row, factor) in factors::in_rows(shape) {
            for (line, more) in lower[row * row_lines..][..row_lines].iter_mut().zip(&factors[factor * row_lines..]) {
                line.0 = from_fn(|index| line.0[index] + more.0[index]);
            }
        }
        let block =
            |lines: &[Line]| Row(from_fn(|sum| whole(lines[sum / NEURONS].0[sum % NEURONS], INPUT_UNIT) as i16));
        let pair = |pair: &[Line; 2]| Row(from_fn(|neuron| pair.map(|line| whole(line.0[neuron], WEIGHT_UNIT) as i16)));
        let head = |lines: &[Line]| Head {
            weights: lines[..parts.inputs].as_chunks().0.iter().map(pair).collect(),
            biases: lines[parts.inputs].0.map(|bias| whole(bias, NEURON_BIAS_UNIT)),
            outputs: from_fn(|output| {
                let own =
                    (output < outputs).then(|| (lines[parts.inputs + 1 + output], lines[parts.head - 1].0[output]));
                let (weights, bias) = own.unwrap_or((ZEROS, 0.0));
                (weights.0.map(|weight| whole(weight, WEIGHT_UNIT) as i16), whole(bias, OUTPUT_BIAS_UNIT))
            }),
        };
        let mut rows: Vec<_> = lower.chunks(BLOCK_LINES).map(block).collect();
        let biases = rows.split_off(shape.rows() * shape.blocks);
        let heads = upper.chunks(parts.head).map(head).collect();
        Network { game: game.to_owned(), shape: shape.clone(), biases, rows, heads }
    }
}
