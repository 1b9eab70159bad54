//! Adam over lessons that stream from the disk, on all threads.

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lessons::{self, Block, Lesson};
use super::model::{Line, Model, ZEROS};
use super::passes::Batch;
use crate::eval::network::{Shape, Sight};
use crate::game::{Cpu, Random, dispatch};
use crate::tools::halt::Halt;

const BATCH: usize = 4096;
/// With less for each, more threads only add slopes to sum up.
const LEAST_FOR_A_THREAD: usize = 256;
/// The lessons that are shuffled together.
const BUFFER_BYTES: usize = 16 << 20;
const LOOKED_AT_ONCE: usize = 64;
const CACHE_LINE: usize = 64;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// The updates over which the rate rises at first, while Adam's means are still unreliable.
const WARM_UP: f32 = 50.0;

/// The weights, with running means of their slopes and of the slopes' squares.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Adam {
    pub model: Model,
    slopes: Model,
    variances: Model,
}

impl Adam {
    pub fn new(model: Model) -> Self {
        let zeros = Model(vec![ZEROS; model.0.len()]);
        Self { model, slopes: zeros.clone(), variances: zeros }
    }

    /// Whether it can go on from where `start` began.
    pub fn fits(&self, start: &Model) -> bool {
        let is_sound = |model: &Model| model.0.len() == start.0.len() && model.numbers().all(f32::is_finite);
        [&self.model, &self.slopes, &self.variances].into_iter().all(is_sound)
            && self.variances.numbers().all(|variance| variance >= 0.0)
    }
}

/// Where one pass lies in a run.
pub(crate) struct Schedule {
    /// The lessons that Adam has had before it.
    pub earlier: usize,
    /// About the most that an update moves a weight, at the pass's start and at its end.
    pub rates: [f32; 2],
    /// How strongly weights are pulled toward zero.
    pub decay: f32,
}

pub(crate) struct Trainer<'a> {
    pub sight: &'a Sight,
    pub threads: &'a rayon::ThreadPool,
    pub halt: &'a Halt,
}

impl Trainer<'_> {
    pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start a thread; lower --threads")
    }

    /// Trains on each lesson of the blocks once, in a random order and symmetry. Gives the mean loss, unless halted.
    pub fn pass(
        &self,
        shape: &Shape,
        adam: &mut Adam,
        mut blocks: Vec<Block>,
        schedule: &Schedule,
        random: &mut Random,
    ) -> Result<Option<f64>> {
        random.shuffle(&mut blocks);
        let threads = self.threads.current_num_threads().min(BATCH / LEAST_FOR_A_THREAD);
        let mut workers: Vec<_> =
            (0..threads).map(|_| (Batch::default(), Model(vec![ZEROS; adam.model.0.len()]))).collect();
        let (total, mut done) = (self.count(&blocks), 0);
        self.each_batch(&blocks, Some(random), |bytes, lessons| {
            let parts = workers.par_iter_mut().zip(lessons.par_chunks(lessons.len().div_ceil(threads)));
            let losses: Vec<_> = parts
                .map(|((batch, slopes), part)| self.loss(shape, batch, bytes, part, &adam.model, Some(slopes)))
                .collect();
            let (count, progress) = (((schedule.earlier + done) / BATCH + 1) as f32, done as f32 / total as f32);
            let rate =
                (schedule.rates[0] + progress * (schedule.rates[1] - schedule.rates[0])) * (count / WARM_UP).min(1.0);
            update(adam, &mut workers, count, rate, schedule.decay);
            done += lessons.len();
            losses.into_iter().sum()
        })
    }

    /// The mean loss over the blocks, unless halted.
    pub fn judge(&self, shape: &Shape, model: &Model, blocks: &[Block]) -> Result<Option<f64>> {
        self.each_batch(blocks, None, |bytes, lessons| {
            let parts = lessons
                .par_chunks(BATCH / 4)
                .map(|part| self.loss(shape, &mut Batch::default(), bytes, part, model, None));
            parts.collect::<Vec<_>>().into_iter().sum()
        })
    }

    /// The lessons in these blocks.
    pub fn count(&self, blocks: &[Block]) -> usize {
        blocks.iter().map(|block| block.length).sum::<usize>() / lessons::size(self.sight)
    }

    /// `work` gets some bytes, and for each lesson of a batch its index in them and its symmetry.
    fn each_batch(
        &self,
        blocks: &[Block],
        mut random: Option<&mut Random>,
        mut work: impl FnMut(&[u8], &[(u32, u16)]) -> f64 + Send,
    ) -> Result<Option<f64>> {
        let (mut bytes, mut coming, mut loss) = (Vec::new(), Vec::new(), 0.0);
        let longest = blocks.iter().map(|block| block.length).max().unwrap_or(1);
        self.threads.install(|| {
            let mut parts = blocks.chunks(BUFFER_BYTES.div_ceil(longest));
            Block::read_all(parts.next().unwrap_or_default(), &mut bytes)?;
            while !bytes.is_empty() {
                let mut order: Vec<_> =
                    (0..(bytes.len() / lessons::size(self.sight)) as u32).map(|index| (index, 0)).collect();
                if let Some(random) = &mut random {
                    for (_, symmetry) in &mut order {
                        *symmetry = random.below(self.sight.symmetries.len()) as u16;
                    }
                    random.shuffle(&mut order);
                }
                // Equal batches, since a small last one would move the weights as far as a full one.
                let batches = order.chunks(order.len().div_ceil(order.len().div_ceil(BATCH)));
                let batches = batches.take_while(|_| !self.halt.is_raised());
                let (more, read) = rayon::join(
                    || batches.map(|lessons| work(&bytes, lessons)).sum::<f64>(),
                    || Block::read_all(parts.next().unwrap_or_default(), &mut coming),
                );
                read?;
                if self.halt.is_raised() {
                    return Ok(None);
                }
                loss += more;
                std::mem::swap(&mut bytes, &mut coming);
            }
            Ok(Some(loss / self.count(blocks).max(1) as f64))
        })
    }

    fn loss(
        &self,
        shape: &Shape,
        batch: &mut Batch,
        bytes: &[u8],
        lessons: &[(u32, u16)],
        model: &Model,
        slopes: Option<&mut Model>,
    ) -> f64 {
        let size = lessons::size(self.sight);
        let lesson = |index: u32| &bytes[index as usize * size..][..size];
        batch.clear(shape);
        dispatch!(|cpu| cpu.run(
            #[inline(always)]
            || {
                for lessons in lessons.chunks(LOOKED_AT_ONCE) {
                    // A glance at each first lets the processor wait for many places in memory at once.
                    let glance = |&(index, _): &(u32, u16)| {
                        lesson(index).iter().step_by(CACHE_LINE).fold(lesson(index)[size - 1], |all, byte| all ^ byte)
                    };
                    std::hint::black_box(lessons.iter().map(glance).fold(0, |all, byte| all ^ byte));
                    for &(index, symmetry) in lessons {
                        let images = &self.sight.symmetries[usize::from(symmetry)];
                        batch.add(shape, Lesson::new(lesson(index), self.sight), images);
                    }
                }
            }
        ));
        batch.loss(shape, model, slopes)
    }
}

/// Makes update number `count`, from 1, and clears the workers' slopes.
fn update(adam: &mut Adam, workers: &mut [(Batch, Model)], count: f32, rate: f32, decay: f32) {
    let unbias = (1.0 - VARIANCE_MEMORY.powf(count)).sqrt() / (1.0 - MOMENTUM.powf(count));
    let share = adam.model.0.len().div_ceil(workers.len());
    let mut fresh: Vec<Vec<&mut [Line]>> = workers.iter().map(|_| Vec::new()).collect();
    for (_, slopes) in workers {
        fresh.iter_mut().zip(slopes.0.chunks_mut(share)).for_each(|(fresh, part)| fresh.push(part));
    }
    let means = adam.slopes.0.par_chunks_mut(share).zip(adam.variances.0.par_chunks_mut(share));
    adam.model.0.par_chunks_mut(share).zip(means).zip(fresh).for_each(|((weights, (slopes, variances)), mut fresh)| {
        dispatch!(|cpu| cpu.run(
            #[inline(always)]
            || {
                for (index, (weights, (slopes, variances))) in
                    weights.iter_mut().zip(slopes.iter_mut().zip(&mut *variances)).enumerate()
                {
                    let mut sum = ZEROS;
                    for part in &mut fresh {
                        sum.0
                            .iter_mut()
                            .zip(std::mem::replace(&mut part[index], ZEROS).0)
                            .for_each(|(sum, slope)| *sum += slope);
                    }
                    for (lane, fresh) in sum.0.into_iter().enumerate() {
                        // A mean that fades into the denormal numbers would slow every update a hundredfold.
                        let lasting = |mean: f32| if mean.abs() < 1e-20 { 0.0 } else { mean };
                        let (weight, slope, variance) =
                            (&mut weights.0[lane], &mut slopes.0[lane], &mut variances.0[lane]);
                        *slope = lasting(*slope + (1.0 - MOMENTUM) * (fresh - *slope));
                        *variance = lasting(*variance + (1.0 - VARIANCE_MEMORY) * (fresh * fresh - *variance));
                        let step = unbias * *slope / (variance.sqrt() + 1e-4) + decay * *weight;
                        *weight = lasting(*weight - rate * step).clamp(-Model::LARGEST_WEIGHT, Model::LARGEST_WEIGHT);
                    }
                }
            }
        ));
    });
}
