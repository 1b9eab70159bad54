//! A batch of positions through a model: forward to the loss, and back to the slopes.

use std::array::from_fn;

use super::lessons::Lessons;
use super::model::{Model, Shape};
use crate::eval::network::{INPUT_UNIT, NEURON_CEILING, NEURONS, PRODUCTS, SUMS};
use crate::game::{Cpu, Layout, MOST_COUNTS, dispatch, ones};

const SUM_CEILING: f32 = 1.0 - 1.0 / INPUT_UNIT as f32;

struct Example {
    /// Where its rows end in [`Batch::rows`].
    end: usize,
    counts: [f32; MOST_COUNTS],
    head: usize,
    target: f32,
}

pub(super) struct Batch {
    shape: Shape,
    /// By symmetry and bit.
    images: Vec<Vec<u16>>,
    /// The rows that each example adds up, the biases among them.
    rows: Vec<u16>,
    examples: Vec<Example>,
}

#[inline(always)]
fn add_times<const SIZE: usize>(cpu: impl Cpu, sums: &mut [f32; SIZE], values: &[f32; SIZE], factor: f32) {
    for (sums, values) in sums.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
        *sums = cpu.add_multiples(*sums, values, factor);
    }
}

impl Batch {
    pub fn new(layout: &Layout) -> Self {
        let shape = Shape::of(layout);
        let images = |symmetry| (0..shape.bits).map(|bit| (layout.image)(symmetry, bit) as u16).collect();
        Self { shape, images: (0..layout.symmetries).map(images).collect(), rows: Vec::new(), examples: Vec::new() }
    }

    /// Takes the lessons at these places, each as `symmetry` turns it.
    pub fn fill(&mut self, lessons: &Lessons, places: &[usize], mut symmetry: impl FnMut() -> usize) {
        let Layout { words, counts, .. } = *lessons.layout;
        // Copying first lets the processor wait for many places in memory at once.
        let (mut all_words, mut all_counts) = (Vec::<u64>::new(), Vec::<i16>::new());
        self.examples.clear();
        for &place in places {
            all_words.extend_from_slice(&lessons.words[place * words..][..words]);
            all_counts.extend_from_slice(&lessons.counts[place * counts..][..counts]);
        }
        let judged: Vec<_> = places.iter().map(|&place| (lessons.heads[place], lessons.targets[place])).collect();
        self.rows.clear();
        for ((words, counts), (head, target)) in all_words.chunks(words).zip(all_counts.chunks(counts)).zip(judged) {
            self.add(words, counts, head.into(), target.unwrap_or(0.5), symmetry());
        }
    }

    fn add(&mut self, words: &[u64], counts: &[i16], head: usize, target: f32, symmetry: usize) {
        for (&word, images) in words.iter().zip(self.images[symmetry].as_chunks::<64>().0) {
            self.rows.extend(ones(word).map(|bit| images[bit]));
        }
        self.rows.push(self.shape.bits as u16);
        let mut example = Example { end: self.rows.len(), counts: [0.0; MOST_COUNTS], head, target };
        for (real, &count) in example.counts.iter_mut().zip(counts) {
            *real = f32::from(count) / INPUT_UNIT as f32;
        }
        self.examples.push(example);
    }

    /// The summed squared error of the expected results. It adds the slopes of the cross-entropy, which teach faster.
    pub fn loss(&self, model: &Model, slopes: Option<&mut [f32]>) -> f64 {
        dispatch!(|cpu| cpu.run(
            #[inline(always)]
            || self.run(cpu, model, slopes)
        ))
    }

    #[inline(always)]
    fn run(&self, cpu: impl Cpu, model: &Model, mut slopes: Option<&mut [f32]>) -> f64 {
        let (lower, upper) = model.0.split_at(self.shape.lower());
        let heads: Vec<&[[f32; NEURONS]]> = upper.as_chunks().0.chunks(self.shape.head_rows()).collect();
        let by_neuron = |head: &&[[f32; NEURONS]]| from_fn(|neuron| from_fn(|product| head[product][neuron]));
        let transposed: Vec<[[f32; PRODUCTS]; NEURONS]> = heads.iter().map(by_neuron).collect();
        let (mut start, mut loss) = (0, 0.0);
        for example in &self.examples {
            let (rows, head) = (&self.rows[start..example.end], heads[example.head]);
            start = example.end;
            let pass = Pass::forward(cpu, lower.as_chunks().0, head, rows, &example.counts);
            let error = 1.0 / (1.0 + (-pass.output).exp()) - example.target;
            loss += f64::from(error * error);
            if let Some(slopes) = &mut slopes {
                let (lower, upper) = slopes.split_at_mut(self.shape.lower());
                let head_slopes = &mut upper.as_chunks_mut().0[example.head * head.len()..][..head.len()];
                let neurons = pass.back_through_head(cpu, head, head_slopes, error);
                let sums = pass.back_to_sums(cpu, &transposed[example.head], &neurons);
                for &row in rows {
                    add_times(cpu, &mut lower.as_chunks_mut().0[usize::from(row)], &sums, 1.0);
                }
            }
        }
        loss
    }
}

/// The values within a network for one position, each after clipping.
struct Pass {
    sums: [f32; SUMS],
    inputs: [f32; PRODUCTS + MOST_COUNTS],
    neurons: [f32; NEURONS],
    output: f32,
}

impl Pass {
    #[inline(always)]
    fn forward(
        cpu: impl Cpu,
        lower: &[[f32; SUMS]],
        head: &[[f32; NEURONS]],
        rows: &[u16],
        counts: &[f32; MOST_COUNTS],
    ) -> Self {
        let mut sums = [0.0; SUMS];
        // Half of the sums at a time fit the registers.
        for (half, sums) in sums.as_chunks_mut::<PRODUCTS>().0.iter_mut().enumerate() {
            let mut total = [0.0; PRODUCTS];
            for &row in rows {
                add_times(cpu, &mut total, &lower[usize::from(row)].as_chunks().0[half], 1.0);
            }
            for (sum, total) in sums.iter_mut().zip(total) {
                *sum = total.clamp(0.0, SUM_CEILING);
            }
        }
        let mut inputs = [0.0; PRODUCTS + MOST_COUNTS];
        for index in 0..PRODUCTS {
            inputs[index] = sums[index] * sums[PRODUCTS + index];
        }
        inputs[PRODUCTS..].copy_from_slice(counts);
        let [weights @ .., biases, output_weights, output_bias] = head else { unreachable!("a head has these rows") };
        let mut neurons = *biases;
        for (weights, &input) in weights.iter().zip(&inputs) {
            add_times(cpu, &mut neurons, weights, input);
        }
        let mut output = output_bias[0];
        for (neuron, weight) in neurons.iter_mut().zip(output_weights) {
            *neuron = neuron.clamp(0.0, NEURON_CEILING as f32);
            output += *neuron * weight;
        }
        Self { sums, inputs, neurons, output }
    }

    /// Adds to the head's slopes, and returns those of the neurons.
    #[inline(always)]
    fn back_through_head(
        &self,
        cpu: impl Cpu,
        head: &[[f32; NEURONS]],
        slopes: &mut [[f32; NEURONS]],
        error: f32,
    ) -> [f32; NEURONS] {
        let mut neurons = head[head.len() - 2];
        for (slope, &neuron) in neurons.iter_mut().zip(&self.neurons) {
            *slope *= if neuron > 0.0 && neuron < NEURON_CEILING as f32 { error } else { 0.0 };
        }
        let [weights @ .., biases, output_weights, output_bias] = slopes else { unreachable!("a head has these rows") };
        for (weights, &input) in weights.iter_mut().zip(&self.inputs) {
            add_times(cpu, weights, &neurons, input);
        }
        add_times(cpu, biases, &neurons, 1.0);
        add_times(cpu, output_weights, &self.neurons, error);
        output_bias[0] += error;
        neurons
    }

    #[inline(always)]
    fn back_to_sums(
        &self,
        cpu: impl Cpu,
        by_neuron: &[[f32; PRODUCTS]; NEURONS],
        neurons: &[f32; NEURONS],
    ) -> [f32; SUMS] {
        let (mut products, mut slopes) = ([0.0; PRODUCTS], [0.0; SUMS]);
        for (weights, &slope) in by_neuron.iter().zip(neurons) {
            add_times(cpu, &mut products, weights, slope);
        }
        let unclipped = |sum: f32| f32::from(sum > 0.0 && sum < SUM_CEILING);
        for (index, slope) in products.into_iter().enumerate() {
            let (first, second) = (self.sums[index], self.sums[PRODUCTS + index]);
            slopes[index] = slope * second * unclipped(first);
            slopes[PRODUCTS + index] = slope * first * unclipped(second);
        }
        slopes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;
    use crate::eval::network::CENTIPAWNS_PER_OUTPUT;
    use crate::eval::{Evaluator, expected_result};
    use crate::game::Random;
    use crate::suite::random_game;
    use crate::tools::train::play::fraction;

    /// A model whose rows are not zero, and a batch of this one position with a target of zero.
    fn lone_example(position: &Position) -> (Model, Batch) {
        let (layout, inputs, random) = (position.layout().unwrap(), position.inputs(), &mut Random::new(4));
        let (mut model, mut batch) = (Model::random(layout, random), Batch::new(layout));
        model.0.iter_mut().for_each(|weight| *weight += 0.1 * (fraction(random) as f32 - 0.5));
        batch.add(&inputs.words[..layout.words], &inputs.counts[..layout.counts], inputs.head, 0.0, 0);
        (model, batch)
    }

    #[test]
    fn the_engine_plays_the_model_that_is_trained() {
        for spec in ["yinsh", "baghchal", "twistago"] {
            let game = random_game(spec, 1);
            for position in game[..game.len() - 1].iter().step_by(17).filter(|position| position.is_settled()) {
                let (model, batch) = lone_example(position);
                let network = model.quantised(spec, batch.shape);
                let rounded = Model::of(&network);
                assert_eq!(rounded.quantised(spec, batch.shape), network);
                let score = position.evaluate(&Evaluator::Network(network.into()), position.seat());
                let difference = batch.loss(&rounded, None).sqrt() - expected_result(score.into());
                assert!(difference.abs() < 1.0 / CENTIPAWNS_PER_OUTPUT as f64, "{spec}: {difference}");
            }
        }
    }

    #[test]
    fn slopes_are_those_of_the_cross_entropy() {
        let (mut model, batch) = lone_example(&random_game("baghchal", 2)[9]);
        let mut slopes = vec![0.0; model.0.len()];
        batch.loss(&model, Some(&mut slopes));
        let steep: Vec<_> = (0..slopes.len()).filter(|&index| slopes[index].abs() > 0.01).step_by(7).collect();
        assert!(steep[0] < batch.shape.lower() && steep[steep.len() - 1] > batch.shape.lower());
        for index in steep {
            let mut entropy_after = |change: f32| {
                model.0[index] += change;
                -(1.0 - batch.loss(&model, None).sqrt()).ln()
            };
            let measured = (entropy_after(0.0005) - entropy_after(-0.001)) / 0.001;
            model.0[index] += 0.0005;
            assert!((measured - f64::from(slopes[index])).abs() < 0.002, "{index}: {measured}, {}", slopes[index]);
        }
    }
}
