//! The `train` command: fits a network to files of games. `docs/networks.md` is the manual.

mod lessons;
mod model;
mod passes;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Chart, MOST_STEPS, Method, Shared, parse_rate};
use crate::Registry;
use crate::eval::Network;
use crate::game::{Cpu, dispatch};
use crate::process::system;
use crate::tools::halt::INTERRUPTED;
use crate::tools::train::contestant::plain_options;
use crate::tools::train::data::Reader;
use crate::tools::train::pool::Pool;
use crate::tools::train::{parse_share, play};
use lessons::Lessons;
use model::{Model, Shape};
use passes::Batch;

const BATCH: usize = 1024;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// The updates over which the rate rises at first, while Adam's means are still unreliable.
const WARM_UP: f32 = 200.0;

#[derive(clap::Args)]
pub(crate) struct TrainArguments {
    /// Files from selfplay, all of one game
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    data: Vec<PathBuf>,
    /// The folder for network.nnue, curve.svg and the checkpoint
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Go on from the checkpoint in DIR
    #[arg(long)]
    resume: bool,
    /// Start from this network, not from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// Learn mainly from the true results in this folder of the game's tables
    #[arg(long, value_name = "DIR")]
    tables: Option<String>,
    /// Passes over the data. The rate falls to zero over them
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=MOST_STEPS))]
    epochs: u32,
    /// What a position is fitted to: with 0 its own search score, with 1 the game's result, and in between also the
    /// scores on the way there
    #[arg(long, value_name = "SHARE", default_value_t = 0.8, value_parser = parse_share)]
    lookahead: f64,
    /// About the most that one update moves a weight, in thousandths
    #[arg(long, value_name = "R", default_value_t = 2.0, value_parser = parse_rate)]
    rate: f32,
    /// How strongly weights are pulled toward zero. Raise it if the held-out loss stays well above the other
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = parse_share)]
    decay: f64,
    /// Multiplies the finished network's scores, by the factor from `selfplay stats`. With --resume, it may be changed
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_scale)]
    scale: f32,
    /// Drives every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

/// A larger factor could overflow a head's whole numbers.
fn parse_scale(text: &str) -> Result<f32> {
    text.parse().ok().filter(|scale| (0.1..=1.9).contains(scale)).context("give a number from 0.1 to 1.9")
}

impl TrainArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let (out, resume, from, seed) = (self.out.clone(), self.resume, self.from.clone(), self.seed);
        let shared = Shared { out, resume, eval: None, from, seed, threads: None };
        shared.inspect_folder::<Network>()?;
        let rules = Reader::open(&self.data[0])?.header.rules(registry)?;
        let (mut lessons, mut options) = (Lessons::new(&rules, self.tables.as_deref())?, plain_options());
        let start = if let Some(path) = &self.from {
            options.set("EvalFile", path, registry, &system::host()).context("--from")?;
            let network =
                options.player.and_then(|player| player.network).filter(|network| network.game == lessons.game);
            Model::of(&*network.with_context(|| format!("--from: {path} is no network for {}", lessons.game))?)
        } else {
            Model::random(lessons.layout, &mut play::stream(self.seed, &[]))
        };

        let (pool, spinner) = (Pool::new(Some(1)), system::spinner());
        for path in &self.data {
            spinner.set_message(format!("reading {}", path.display()));
            lessons.read(path, registry, self.lookahead, &pool.halt)?;
        }
        spinner.set_message("setting the targets");
        lessons.consult_tables(&pool.halt)?;
        spinner.finish_and_clear();
        if pool.halt.is_raised() {
            return Ok(INTERRUPTED.into());
        }
        let (training, held_out) = (lessons.training.len(), lessons.held_out.len());
        ensure!(training > 0 && held_out > 0, "too few positions have a score; play ten games or more");
        writeln!(output, "{training} positions to train on; {held_out} held out")?;

        let first = format!("{:016x}", start.quantised(lessons.game, Shape::of(lessons.layout)).fingerprint());
        let subject = json!({ "game": lessons.game, "first network": first });
        shared.run(&Training { arguments: self, lessons, start }, &subject, self.epochs, &pool, output)
    }
}

/// The weights, with running means of their slopes and of the slopes' squares.
#[derive(Clone, Serialize, Deserialize)]
struct Adam {
    model: Model,
    slopes: Vec<f32>,
    variances: Vec<f32>,
}

impl Adam {
    /// Makes update number `count`, from 1, and clears the batch's slopes.
    #[inline(always)]
    fn update(&mut self, batch_slopes: &mut [f32], count: f32, rate: f32, decay: f32) {
        let unbias = (1.0 - VARIANCE_MEMORY.powf(count)).sqrt() / (1.0 - MOMENTUM.powf(count));
        let means = self.slopes.iter_mut().zip(&mut self.variances);
        for ((weight, fresh), (slope, variance)) in self.model.0.iter_mut().zip(batch_slopes).zip(means) {
            // A mean that fades into the denormal numbers would slow every update a hundredfold.
            let lasting = |mean: f32| if mean.abs() < 1e-20 { 0.0 } else { mean };
            *slope = lasting(*slope + (1.0 - MOMENTUM) * (*fresh - *slope));
            *variance = lasting(*variance + (1.0 - VARIANCE_MEMORY) * (*fresh * *fresh - *variance));
            let step = unbias * *slope / (variance.sqrt() + 1e-4) + decay * *weight;
            *weight = lasting(*weight - rate * step).clamp(-Model::LARGEST_WEIGHT, Model::LARGEST_WEIGHT);
            *fresh = 0.0;
        }
    }
}

struct Training<'a> {
    arguments: &'a TrainArguments,
    lessons: Lessons,
    start: Model,
}

impl Method<Network> for Training<'_> {
    type State = Adam;

    fn recipe(&self) -> Value {
        let TrainArguments { epochs, lookahead, rate, decay, tables, .. } = self.arguments;
        json!({
            "name": "network",
            "data": format!("{:016x}", self.lessons.fingerprint),
            "tables": tables.is_some(),
            "epochs": epochs,
            "lookahead": lookahead.to_string(),
            "rate": rate.to_string(),
            "decay": decay.to_string(),
        })
    }

    fn first_state(&self) -> Adam {
        let zeros = vec![0.0; self.start.0.len()];
        Adam { model: self.start.clone(), slopes: zeros.clone(), variances: zeros }
    }

    fn accepts(&self, adam: &Adam) -> bool {
        let sound =
            |numbers: &Vec<f32>| numbers.len() == self.start.0.len() && numbers.iter().all(|number| number.is_finite());
        [&adam.model.0, &adam.slopes, &adam.variances].into_iter().all(sound)
            && adam.variances.iter().all(|&variance| variance >= 0.0)
    }

    fn step(&self, state: &mut Adam, epoch: u64, pool: &Pool) -> Result<Option<Vec<f32>>> {
        let Self { arguments, lessons, .. } = self;
        let (mut order, random) = (lessons.training.clone(), &mut play::stream(arguments.seed, &[epoch]));
        random.shuffle(&mut order);
        let (mut adam, mut batch, mut loss) = (state.clone(), Batch::new(lessons.layout), 0.0);
        let mut slopes = vec![0.0; adam.slopes.len()];
        let updates = order.len().div_ceil(BATCH) as u64;
        for (done, places) in (epoch * updates..).zip(order.chunks(BATCH)) {
            if pool.halt.is_raised() {
                return Ok(None);
            }
            let (count, left) = (done as f32 + 1.0, 1.0 - done as f32 / (updates as f32 * arguments.epochs as f32));
            let rate = arguments.rate / 1000.0 * left * (count / WARM_UP).min(1.0);
            batch.fill(lessons, places, || random.below(lessons.layout.symmetries));
            loss += batch.loss(&adam.model, Some(&mut slopes));
            dispatch!(|cpu| cpu.run(
                #[inline(always)]
                || adam.update(&mut slopes, count, rate, arguments.decay as f32)
            ));
        }
        let held_out_loss = |places: &[usize]| {
            batch.fill(lessons, places, || 0);
            batch.loss(&adam.model, None)
        };
        let held_out: f64 = lessons.held_out.chunks(BATCH).map(held_out_loss).sum();
        *state = adam;
        Ok(Some(vec![(loss / order.len() as f64) as f32, (held_out / lessons.held_out.len() as f64) as f32]))
    }

    fn weights(&self, adam: &Adam, _: &Pool) -> Result<Network> {
        let shape = Shape::of(self.lessons.layout);
        Ok(adam.model.scaled(self.arguments.scale, shape).quantised(self.lessons.game, shape))
    }

    fn chart(&self) -> Chart {
        Chart {
            title: format!("A network for {}", self.lessons.game),
            step: "epoch",
            measure: "loss",
            lines: ["training", "held out"].map(String::from).to_vec(),
        }
    }
}
