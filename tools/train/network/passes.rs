//! A batch of positions through a model: forward to the loss, and back to the slopes.

use std::array::from_fn;
use std::ops::Range;

use super::factors;
use super::lessons::Lesson;
use super::model::{BLOCK_LINES, Line, Model, Parts, ZEROS};
use crate::eval::network::{INPUT_UNIT, MOST_BLOCKS, NEURON_CEILING, NEURONS, PRODUCTS, Row, Shape};
use crate::game::{Cpu, MOST_COUNTS, MOST_SEATS, dispatch};

const SUM_CEILING: f32 = 1.0 - 1.0 / INPUT_UNIT as f32;
/// The lines of half a block, which fit the registers.
const HALF: usize = BLOCK_LINES / 2;

struct Example {
    /// In [`Batch::rows`].
    rows: Range<usize>,
    /// Where they start in [`Batch::counts`].
    counts: usize,
    targets: [f32; MOST_SEATS],
}

#[derive(Default)]
pub(super) struct Batch {
    /// The rows that each example adds up, the biases among them.
    rows: Vec<u16>,
    counts: Vec<f32>,
    bits: Vec<u16>,
    /// See [`factors::by_view`].
    factors: Vec<Vec<Option<u16>>>,
    /// See [`factors::by_row`].
    patterns: Vec<Option<u16>>,
    /// For each head.
    examples: Vec<Vec<Example>>,
}

#[inline(always)]
fn add_times(cpu: impl Cpu, sums: &mut Line, values: &Line, factor: f32) {
    for (sums, values) in sums.0.as_chunks_mut().0.iter_mut().zip(values.0.as_chunks().0) {
        *sums = cpu.add_multiples(*sums, values, factor);
    }
}

impl Batch {
    pub fn clear(&mut self, shape: &Shape) {
        self.rows.clear();
        self.counts.clear();
        if self.factors.is_empty() {
            (self.factors, self.patterns) = (factors::by_view(shape), factors::by_row(shape));
        }
        self.examples.resize_with(shape.heads, Vec::new);
        self.examples.iter_mut().for_each(Vec::clear);
    }

    /// Takes a lesson with each bit moved to its image.
    #[inline(always)]
    pub fn add(&mut self, shape: &Shape, lesson: Lesson, images: &[u16]) {
        let (start, counts) = (self.rows.len(), self.counts.len());
        self.bits.clear();
        for (mut word, images) in lesson.words().zip(images.as_chunks::<64>().0) {
            let end = self.bits.len() + word.count_ones() as usize;
            // Eight at a time, whether or not there are so many, since the end of a loop is seldom foreseen.
            while self.bits.len() < end {
                let eight: [u16; 8] = from_fn(|_| {
                    let bit = word.trailing_zeros() as usize % 64;
                    word &= word.wrapping_sub(1);
                    images[bit]
                });
                self.bits.extend(eight);
            }
            self.bits.truncate(end);
        }
        match &shape.tuples {
            Some(tuples) => tuples.pick(lesson.mover(), &self.bits, &mut self.rows),
            None => self.rows.extend(&self.bits),
        }
        let biases = shape.rows() as u16;
        self.rows.push(biases);
        if let Some(factors) = self.factors.get(lesson.mover()).or(self.factors.first()) {
            for index in start..self.rows.len() - 1 {
                let pattern = self.patterns[usize::from(self.rows[index])];
                self.rows.extend(pattern.map(|factor| biases + 1 + factor));
            }
            self.rows.extend(self.bits.iter().filter_map(|&bit| Some(biases + 1 + factors[usize::from(bit)]?)));
        }
        self.counts.extend(lesson.counts().map(|count| f32::from(count) / INPUT_UNIT as f32));
        let example = Example { rows: start..self.rows.len(), counts, targets: lesson.targets() };
        self.examples[shape.head(lesson.head(), lesson.mover())].push(example);
    }

    /// The summed squared error of the expected results. It adds the slopes of the cross-entropy, which teach faster.
    pub fn loss(&self, shape: &Shape, model: &Model, slopes: Option<&mut Model>) -> f64 {
        dispatch!(|cpu| cpu.run(
            #[inline(always)]
            || self.run(cpu, shape, model, slopes)
        ))
    }

    /// Two examples of one head go through together. They share its loads, and neither waits for its own sums.
    #[inline(always)]
    fn run(&self, cpu: impl Cpu, shape: &Shape, model: &Model, mut slopes: Option<&mut Model>) -> f64 {
        let (parts, blocks, outputs) = (Parts::of(shape), shape.blocks, shape.outputs());
        let (lower, upper) = model.0.split_at(parts.lower);
        let (mut passes, mut loss) = ([Pass::BLANK; 2], 0.0);
        for (index, (head, examples)) in upper.chunks(parts.head).zip(&self.examples).enumerate() {
            let by_neuron: Vec<[[Line; HALF]; NEURONS]> = (head[..blocks * PRODUCTS].chunks(PRODUCTS))
                .map(|block| from_fn(|neuron| from_fn(|line| Row(from_fn(|at| block[NEURONS * line + at].0[neuron])))))
                .collect();
            for pair in examples.chunks(2) {
                for (pass, example) in passes.iter_mut().zip(pair) {
                    pass.sum(cpu, lower, blocks, &self.rows[example.rows.clone()]);
                    pass.inputs[blocks * PRODUCTS..parts.inputs]
                        .copy_from_slice(&self.counts[example.counts..][..shape.counts]);
                }
                let mut neurons = [head[parts.inputs]; 2];
                for (weights, (&first, &second)) in
                    head[..parts.inputs].iter().zip(passes[0].inputs.iter().zip(&passes[1].inputs))
                {
                    add_times(cpu, &mut neurons[0], weights, first);
                    add_times(cpu, &mut neurons[1], weights, second);
                }
                let mut own =
                    slopes.as_mut().map(|slopes| &mut slopes.0[parts.lower + index * parts.head..][..parts.head]);
                let mut back = [ZEROS; 2];
                for ((example, neurons), back) in pair.iter().zip(&neurons).zip(&mut back) {
                    let top = own.as_mut().map(|own| &mut own[parts.inputs..]);
                    loss +=
                        f64::from(finish(cpu, neurons, &head[parts.inputs..], &example.targets[..outputs], top, back));
                }
                let Some(own) = own else { continue };
                for (weights, (&first, &second)) in
                    own[..parts.inputs].iter_mut().zip(passes[0].inputs.iter().zip(&passes[1].inputs))
                {
                    add_times(cpu, weights, &back[0], first);
                    add_times(cpu, weights, &back[1], second);
                }
                let Some(slopes) = &mut slopes else { continue };
                for ((pass, example), back) in passes.iter().zip(pair).zip(&back) {
                    pass.back_to_rows(
                        cpu,
                        &by_neuron,
                        back,
                        &self.rows[example.rows.clone()],
                        &mut slopes.0[..parts.lower],
                    );
                }
            }
        }
        loss / outputs as f64
    }
}

/// From a head's neurons to the squared errors, and back to the neurons' slopes. `top` is the head from its biases on.
#[inline(always)]
fn finish(
    cpu: impl Cpu,
    sums: &Line,
    top: &[Line],
    targets: &[f32],
    mut slopes: Option<&mut [Line]>,
    back: &mut Line,
) -> f32 {
    let (neurons, mut loss) = (Row(sums.0.map(|sum| sum.clamp(0.0, NEURON_CEILING as f32))), 0.0);
    for (output, target) in targets.iter().enumerate() {
        let (weights, last) = (&top[1 + output], top.len() - 1);
        let mut lanes = [0.0; 8];
        for (neurons, weights) in neurons.0.as_chunks::<8>().0.iter().zip(weights.0.as_chunks::<8>().0) {
            lanes = from_fn(|lane| lanes[lane] + neurons[lane] * weights[lane]);
        }
        let error = 1.0 / (1.0 + (-top[last].0[output] - lanes.iter().sum::<f32>()).exp()) - target;
        loss += error * error;
        add_times(cpu, back, weights, error);
        if let Some(slopes) = &mut slopes {
            add_times(cpu, &mut slopes[1 + output], &neurons, error);
            slopes[last].0[output] += error;
        }
    }
    for (slope, &sum) in back.0.iter_mut().zip(&sums.0) {
        *slope = if sum > 0.0 && (sum < NEURON_CEILING as f32) { *slope } else { 0.0 };
    }
    if let Some(slopes) = slopes {
        add_times(cpu, &mut slopes[0], back, 1.0);
    }
    loss
}

/// The values below a head for one position, each after clipping.
#[derive(Clone, Copy)]
struct Pass {
    sums: [[[Line; HALF]; 2]; MOST_BLOCKS],
    inputs: [f32; MOST_BLOCKS * PRODUCTS + MOST_COUNTS],
}

impl Pass {
    const BLANK: Self =
        Self { sums: [[[ZEROS; HALF]; 2]; MOST_BLOCKS], inputs: [0.0; MOST_BLOCKS * PRODUCTS + MOST_COUNTS] };

    #[inline(always)]
    fn sum(&mut self, cpu: impl Cpu, lower: &[Line], blocks: usize, rows: &[u16]) {
        let halves = lower.as_chunks::<HALF>().0;
        for (half, sums) in self.sums.as_flattened_mut()[..2 * blocks].iter_mut().enumerate() {
            let mut total = [ZEROS; HALF];
            for &row in rows {
                for (total, line) in total.iter_mut().zip(&halves[2 * blocks * usize::from(row) + half]) {
                    add_times(cpu, total, line, 1.0);
                }
            }
            for (sums, total) in sums.iter_mut().zip(total) {
                sums.0.iter_mut().zip(total.0).for_each(|(sum, total)| *sum = total.clamp(0.0, SUM_CEILING));
            }
        }
        let lines = self.sums[..blocks].iter().flat_map(|[first, second]| first.iter().zip(second));
        for (products, (first, second)) in self.inputs.as_chunks_mut::<NEURONS>().0.iter_mut().zip(lines) {
            let mut line = first.0;
            line.iter_mut().zip(second.0).for_each(|(product, second)| *product *= second);
            *products = line;
        }
    }

    #[inline(always)]
    fn back_to_rows(
        &self,
        cpu: impl Cpu,
        by_neuron: &[[[Line; HALF]; NEURONS]],
        neurons: &Line,
        rows: &[u16],
        slopes: &mut [Line],
    ) {
        let (halves, blocks) = (slopes.as_chunks_mut::<HALF>().0, by_neuron.len());
        for (block, (by_neuron, sums)) in by_neuron.iter().zip(&self.sums).enumerate() {
            let mut products = [ZEROS; HALF];
            for (weights, &slope) in by_neuron.iter().zip(&neurons.0) {
                products
                    .iter_mut()
                    .zip(weights)
                    .for_each(|(products, weights)| add_times(cpu, products, weights, slope));
            }
            for half in 0..2 {
                let mut back = products;
                for (line, back) in back.iter_mut().enumerate() {
                    for (index, slope) in back.0.iter_mut().enumerate() {
                        let (own, other) = (sums[half][line].0[index], sums[1 - half][line].0[index]);
                        *slope = if own > 0.0 && own < SUM_CEILING { *slope * other } else { 0.0 };
                    }
                }
                for &row in rows {
                    for (slopes, back) in halves[2 * (blocks * usize::from(row) + block) + half].iter_mut().zip(&back) {
                        add_times(cpu, slopes, back, 1.0);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{lessons, shapes};
    use super::*;
    use crate::eval::network::CENTIPAWNS_PER_OUTPUT;
    use crate::eval::{Evaluator, expected_result};
    use crate::game::Random;
    use crate::tools::train::play::fraction;
    use crate::{Position, Registry, testing};

    /// Models whose rows are not zero, of every shape and of two widths, each with some positions of its game.
    fn cases(spec: &str) -> Vec<(Shape, Model, Position)> {
        let (variant, random) = (Registry::built_in().open(spec).unwrap(), &mut Random::new(4));
        let (game, mut cases) = (testing::random_game(&variant, 1), Vec::new());
        for mut shape in shapes(&variant, &variant.start().sight().unwrap()) {
            let narrow = (shape.clone(), Model::random(&shape, random));
            let wide = narrow.1.widened(&mut shape, random);
            for (shape, mut model) in [narrow, (shape, wide)] {
                model
                    .0
                    .iter_mut()
                    .flat_map(|line| &mut line.0)
                    .for_each(|weight| *weight += 0.1 * (fraction(random) as f32 - 0.5));
                let positions = game[..game.len() - 1].iter().step_by(game.len() / 4).filter(|one| one.is_settled());
                cases.extend(positions.map(|position| (shape.clone(), model.clone(), position.clone())));
            }
        }
        cases
    }

    /// A batch of this one position, with targets of zero.
    fn lone_example(shape: &Shape, position: &Position) -> Batch {
        let (sight, mut batch, mut bytes) = (position.sight().unwrap(), Batch::default(), Vec::new());
        lessons::put(&mut bytes, &sight, &position.inputs(&sight), position.seat(), [0.0; MOST_SEATS]);
        batch.clear(shape);
        batch.add(shape, Lesson::new(&bytes, &sight), &sight.symmetries[0]);
        batch
    }

    #[test]
    fn the_engine_plays_the_model_that_is_trained() {
        for spec in ["yinsh", "baghchal", "twistago", "twistago:players=3"] {
            for (shape, model, position) in cases(spec) {
                let network = model.quantised(spec, &shape);
                let rounded = Model::of(&network);
                assert_eq!(rounded.quantised(spec, &shape), network);
                let (evaluator, outputs) = (Evaluator::Network(network.into()), shape.outputs());
                let expected = |role| {
                    expected_result(position.evaluate(&evaluator, (position.seat() + role) % shape.seats).into())
                };
                let played = (0..outputs).map(|role| expected(role).powi(2)).sum::<f64>() / outputs as f64;
                let difference = lone_example(&shape, &position).loss(&shape, &rounded, None).sqrt() - played.sqrt();
                assert!(difference.abs() < 1.0 / CENTIPAWNS_PER_OUTPUT as f64, "{spec}: {difference}");
            }
        }
    }

    #[test]
    fn a_wider_model_gives_the_same_scores() {
        let (mut shape, model, position) = cases("baghchal").swap_remove(2);
        let before = lone_example(&shape, &position).loss(&shape, &model, None);
        let wide = model.widened(&mut shape, &mut Random::new(1));
        assert!(shape.blocks == 2 && (lone_example(&shape, &position).loss(&shape, &wide, None) - before).abs() < 1e-6);
    }

    #[test]
    fn slopes_are_those_of_the_cross_entropy() {
        let (shape, mut model, position) = cases("baghchal").pop().unwrap();
        let (batch, mut slopes) = (lone_example(&shape, &position), Model(vec![ZEROS; model.0.len()]));
        batch.loss(&shape, &model, Some(&mut slopes));
        let steep: Vec<_> = slopes.numbers().enumerate().filter(|(_, slope)| slope.abs() > 0.01).step_by(23).collect();
        let lower = NEURONS * Parts::of(&shape).lower;
        assert!(steep[0].0 < lower && steep[steep.len() - 1].0 > lower);
        for (index, slope) in steep {
            let mut entropy_after = |change: f32| {
                model.0[index / NEURONS].0[index % NEURONS] += change;
                -(1.0 - batch.loss(&shape, &model, None).sqrt()).ln()
            };
            let measured = (entropy_after(0.0005) - entropy_after(-0.001)) / 0.001;
            entropy_after(0.0005);
            assert!((measured - f64::from(slope)).abs() < 0.002, "{index}: {measured}, {slope}");
        }
    }
}
