//! Gradient descent (Adam) on the squared error of the expected result.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::samples::{Sample, Samples};
use super::{Chart, MOST_STEPS, Method, Shared, Subject, parse_rate};
use crate::Registry;
use crate::eval::{WeightsFile, expected_result};
use crate::process::system;
use crate::tools::halt::INTERRUPTED;
use crate::tools::records::Ruleset;
use crate::tools::train::calibration::best_factor;
use crate::tools::train::contestant::plain_options;
use crate::tools::train::pool::Pool;
use crate::tools::train::{parse_share, play};
use crate::tools::training_games::Reader;

/// Updates in an epoch, however much data there is, so that a rate means the same for all.
const BATCHES: usize = 256;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// The pull of the starting weights, which holds a term that the games say little about. Moving a term's usual
/// share of the score by 100 `cp` costs about as much as one position that is 25 points of 100 off.
const ANCHOR: f32 = 0.06 / (100.0 * 100.0);
/// A few games, or nothing but draws, would otherwise flatten the weights or blow them up.
const MOST_RESCALING: f64 = 4.0;
/// The slope of the expected result, over `e × (1 - e)`.
const STEEPNESS: f32 = std::f32::consts::LN_10 / 400.0;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files from selfplay. They may differ in boards, seats and players
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    data: Vec<PathBuf>,
    /// Refuse data of any other game [default: the game of the first file]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// Passes over the data in all
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..=MOST_STEPS))]
    epochs: u32,
    /// What a position is fitted to: with 0 its own search score, with 1 the game's result, and in between also the
    /// scores on the way there
    #[arg(long, value_name = "SHARE", default_value_t = 0.85, value_parser = parse_share)]
    lookahead: f64,
    /// The most cp by which one update of the first epoch moves a term's usual share of the score
    #[arg(long, value_name = "CP", default_value_t = 3.0, value_parser = parse_rate)]
    rate: f32,
    #[command(flatten)]
    shared: Shared,
}

impl Arguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let rules = match &self.game {
            Some(spec) => Ruleset::open(registry, spec).context("--game")?,
            None => Reader::open(&self.data[0])?.header.rules(registry)?,
        };
        let subject = Subject::new(registry, rules.clone(), &self.shared, plain_options(), "tuned")?;
        self.shared.inspect_folder::<WeightsFile>()?;
        let (pool, spinner, mut samples) = (Pool::new(self.shared.threads), system::spinner(), Samples::default());
        for path in &self.data {
            spinner.set_message(format!("reading {}", path.display()));
            samples.read(path, registry, &subject, self.lookahead, &pool.halt)?;
        }
        spinner.finish_and_clear();
        if pool.halt.is_raised() {
            return Ok(INTERRUPTED.into());
        }
        let (training, held_out) = (samples.training.len(), samples.held_out.len());
        ensure!(training > 0 && held_out > 0, "too few positions have a score; play ten games or more");
        let method = Descent::new(self, &subject, samples)?;
        let loss = method.loss(&method.start, &method.samples.held_out);
        writeln!(output, "{training} positions to train on; {held_out} held out, with a loss of {loss:.5}")?;
        self.shared.tune(&method, &subject, self.epochs, &pool, output)
    }
}

/// A weight in `cp`, with running means of its slope and of the slope's square.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Weight {
    value: f32,
    slope: f32,
    variance: f32,
}

struct Descent<'a> {
    arguments: &'a Arguments,
    subject: &'a Subject,
    samples: Samples,
    start: Vec<f32>,
    /// The root mean square of each term's count where it occurs. A large count needs small steps.
    sizes: Vec<f32>,
}

fn values(weights: &[Weight]) -> Vec<f32> {
    weights.iter().map(|weight| weight.value).collect()
}

impl<'a> Descent<'a> {
    fn new(arguments: &'a Arguments, subject: &'a Subject, samples: Samples) -> Result<Self> {
        let start: Vec<_> = subject.start.values(subject.evaluation)?.into_iter().map(|value| value as f32).collect();
        let mut sums = vec![(0.0, 0.0); start.len()];
        for &(term, count) in samples.training.iter().flat_map(|sample| samples.counts(sample)) {
            let (squares, times) = &mut sums[usize::from(term)];
            (*squares, *times) = (*squares + f64::from(count).powi(2), *times + 1.0);
        }
        let sizes =
            sums.into_iter().map(|(squares, times)| if times > 0.0 { (squares / times).sqrt() as f32 } else { 1.0 });
        Ok(Self { arguments, subject, samples, start, sizes: sizes.collect() })
    }

    fn score(&self, values: &[f32], sample: &Sample) -> f32 {
        self.samples.counts(sample).iter().map(|&(term, count)| values[usize::from(term)] * count).sum()
    }

    fn expected(&self, values: &[f32], sample: &Sample) -> f32 {
        expected_result(self.score(values, sample).into()) as f32
    }

    fn loss(&self, values: &[f32], samples: &[Sample]) -> f32 {
        let errors = samples.iter().map(|sample| f64::from(self.expected(values, sample) - sample.target).powi(2));
        (errors.sum::<f64>() / samples.len() as f64) as f32
    }

    /// Half the slope of the batch's mean loss by each weight, and the batch's summed loss.
    fn slopes(&self, values: &[f32], batch: &[&Sample]) -> (Vec<f32>, f32) {
        let (mut slopes, mut loss) = (vec![0.0; values.len()], 0.0);
        for &sample in batch {
            let expected = self.expected(values, sample);
            let error = expected - sample.target;
            loss += error * error;
            let pull = error * expected * (1.0 - expected) * STEEPNESS / batch.len() as f32;
            for &(term, count) in self.samples.counts(sample) {
                slopes[usize::from(term)] += pull * count;
            }
        }
        let anchor = ANCHOR / self.samples.training.len() as f32;
        for (term, slope) in slopes.iter_mut().enumerate() {
            *slope += anchor * (values[term] - self.start[term]) * self.sizes[term].powi(2);
        }
        (slopes, loss)
    }

    /// Makes update number `count`, from 1.
    fn update(&self, weights: &mut [Weight], slopes: &[f32], count: i32, rate: f32) {
        let unbiased = |mean: f32, memory: f32| mean / (1.0 - memory.powi(count));
        for ((weight, slope), size) in weights.iter_mut().zip(slopes).zip(&self.sizes) {
            weight.slope += (1.0 - MOMENTUM) * (slope - weight.slope);
            weight.variance += (1.0 - VARIANCE_MEMORY) * (slope * slope - weight.variance);
            let deviation = unbiased(weight.variance, VARIANCE_MEMORY).sqrt() + 1e-15;
            weight.value -= rate / size * unbiased(weight.slope, MOMENTUM) / deviation;
        }
    }
}

impl Method for Descent<'_> {
    type State = Vec<Weight>;

    fn recipe(&self) -> Value {
        let (lookahead, rate) = (self.arguments.lookahead.to_string(), self.arguments.rate.to_string());
        let data = format!("{:016x}", self.samples.fingerprint);
        json!({ "name": "gradient", "data": data, "lookahead": lookahead, "rate": rate })
    }

    fn first_state(&self) -> Vec<Weight> {
        self.start.iter().map(|&value| Weight { value, slope: 0.0, variance: 0.0 }).collect()
    }

    fn accepts(&self, weights: &Vec<Weight>) -> bool {
        weights.len() == self.start.len() && weights.iter().all(|weight| weight.variance >= 0.0)
    }

    fn step(&self, weights: &mut Vec<Weight>, epoch: u64, _: &Pool) -> Result<Option<Vec<f32>>> {
        let mut order: Vec<_> = self.samples.training.iter().collect();
        play::stream(self.arguments.shared.seed, &[epoch]).shuffle(&mut order);
        let (batches, mut loss) = (order.chunks(order.len().div_ceil(BATCHES)), 0.0);
        for (count, batch) in (1 + epoch as i32 * batches.len() as i32..).zip(batches) {
            let (slopes, batch_loss) = self.slopes(&values(weights), batch);
            self.update(weights, &slopes, count, self.arguments.rate / (1 + epoch) as f32);
            loss += batch_loss;
        }
        Ok(Some(vec![loss / order.len() as f32, self.loss(&values(weights), &self.samples.held_out)]))
    }

    /// Search scores are only as true as the old weights' scale, so results alone set the new one.
    fn weights(&self, weights: &Vec<Weight>, _: &Pool) -> Result<WeightsFile> {
        let (values, all) = (values(weights), self.samples.training.iter().chain(&self.samples.held_out));
        let pairs: Vec<_> = all.filter_map(|sample| Some((self.score(&values, sample), sample.result?))).collect();
        let scale =
            if pairs.is_empty() { 1.0 } else { best_factor(&pairs).clamp(1.0 / MOST_RESCALING, MOST_RESCALING) };
        Ok(self.subject.file(values.iter().map(|&value| (f64::from(value) * 100.0).round() / 100.0), scale))
    }

    fn chart(&self) -> Chart {
        Chart {
            title: format!("Gradient descent on {}, {}", self.subject.evaluation.name, self.subject.start.game),
            step: "epoch",
            measure: "loss",
            lines: ["training", "held out"].map(String::from).to_vec(),
        }
    }
}
