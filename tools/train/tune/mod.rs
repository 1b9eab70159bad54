//! The `tune` command: three methods, and the run of steps that they share with `train`.

mod curve;
mod folder;
mod genetic;
mod gradient;
mod network;
mod samples;
mod spsa;
mod subject;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::pool::Pool;
use crate::Registry;
use crate::eval::WeightsFile;
use crate::tools::halt::INTERRUPTED;
use crate::tools::progress::Progress;
use curve::Chart;
use folder::{Checkpoint, Folder, Product};
pub(crate) use network::TrainArguments;
use subject::Subject;

/// A kill loses about this much work, or one step.
const CHECKPOINT_PERIOD: Duration = Duration::from_secs(2);
const MOST_STEPS: i64 = 100_000;

#[derive(clap::Args)]
pub(crate) struct TuneArguments {
    #[command(subcommand)]
    method: MethodArguments,
}

#[derive(clap::Subcommand)]
enum MethodArguments {
    /// Evolve weights by games that look one turn ahead
    Genetic(genetic::Arguments),
    /// Fit weights to the scores and results in files from selfplay
    Gradient(gradient::Arguments),
    /// Tune search parameters by games between two guesses
    Spsa(spsa::Arguments),
}

impl TuneArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        match &self.method {
            MethodArguments::Genetic(arguments) => arguments.run(registry, output),
            MethodArguments::Gradient(arguments) => arguments.run(registry, output),
            MethodArguments::Spsa(arguments) => arguments.run(registry, output),
        }
    }
}

/// A way of tuning. A step depends on the recipe, the state and its own number alone, so a run that is resumed or
/// made longer equals one that never stopped.
trait Method<Made = WeightsFile> {
    type State: Serialize + DeserializeOwned;

    /// All that shapes the steps, besides the subject and the seed.
    fn recipe(&self) -> Value;

    fn first_state(&self) -> Self::State;

    /// Whether a state from a checkpoint has the shape that the steps rely on.
    fn accepts(&self, state: &Self::State) -> bool;

    /// Takes a step, and returns a value for each line of the chart. If halted, it leaves the state alone.
    fn step(&self, state: &mut Self::State, number: u64, pool: &Pool) -> Result<Option<Vec<f32>>>;

    fn weights(&self, state: &Self::State, pool: &Pool) -> Result<Made>;

    fn chart(&self) -> Chart;
}

#[derive(clap::Args)]
struct Shared {
    /// The folder for weights.txt, curve.svg and the checkpoint
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Go on from the checkpoint in DIR, also to make a finished run longer
    #[arg(long)]
    resume: bool,
    /// The evaluation to use [default: that of --from, or else classic for genetic, tuned for gradient, auto for spsa]
    #[arg(long, value_name = "NAME")]
    eval: Option<String>,
    /// Start from this weights file, not from the built-in weights
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// Drives every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Threads to work on [default: one for each core]
    #[arg(long, visible_alias = "concurrency", value_name = "K")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Shared {
    fn tune<M: Method>(
        &self,
        method: &M,
        subject: &Subject,
        steps: u32,
        pool: &Pool,
        output: &mut dyn Write,
    ) -> Result<ExitCode> {
        self.run(method, &subject.describe(), steps, pool, output)
    }

    /// Takes steps until there have been `steps` in all.
    fn run<Made: Product>(
        &self,
        method: &impl Method<Made>,
        subject: &Value,
        steps: u32,
        pool: &Pool,
        output: &mut dyn Write,
    ) -> Result<ExitCode> {
        let (chart, steps) = (method.chart(), steps as usize);
        let recipe = json!({ "subject": subject, "seed": self.seed, "method": method.recipe() });
        let (folder, stored) = Folder::open::<Made, _>(self, &recipe)?;
        let mut checkpoint = match stored {
            Some(stored) => Some(stored)
                .filter(|stored| method.accepts(&stored.state) && chart.accepts(&stored.curve))
                .with_context(|| format!("the checkpoint in {} is damaged", self.out.display()))?,
            None => Checkpoint::new(recipe, method.first_state()),
        };

        let (mut progress, mut saved) = (Progress::new(checkpoint.curve.len(), Some(steps)), Instant::now());
        while checkpoint.curve.len() < steps && !pool.halt.is_raised() {
            let Some(point) = method.step(&mut checkpoint.state, checkpoint.curve.len() as u64, pool)? else { break };
            progress.advance(|| chart.status(&point));
            checkpoint.curve.push(point);
            if saved.elapsed() >= CHECKPOINT_PERIOD {
                folder.save(&checkpoint, &chart)?;
                saved = Instant::now();
            }
        }
        drop(progress);

        folder.save(&checkpoint, &chart)?;
        let path = folder.save_weights(&method.weights(&checkpoint.state, pool)?)?;
        if let Some(point) = checkpoint.curve.last() {
            writeln!(output, "{} {}: {}", chart.step, checkpoint.curve.len(), chart.status(point))?;
        }
        let halted = pool.halt.is_raised();
        writeln!(output, "weights in {}{}", path.display(), if halted { "; add --resume to go on" } else { "" })?;
        Ok(ExitCode::from(if halted { INTERRUPTED } else { 0 }))
    }
}

fn parse_rate(text: &str) -> Result<f32> {
    text.parse().ok().filter(|&rate| rate > 0.0 && rate <= 100.0).context("give a number above 0, up to 100")
}
