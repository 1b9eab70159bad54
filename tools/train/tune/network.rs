//! The `train` command: fits a network to files of games. `docs/networks.md` is the manual.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Chart, MOST_STEPS, Method, Shared, parse_rate};
use crate::Registry;
use crate::eval::Network;
use crate::eval::network::Shape;
use crate::process::system;
use crate::tools::halt::INTERRUPTED;
use crate::tools::train::contestant::plain_options;
use crate::tools::train::network::{Adam, Lessons, Model, Schedule, Teaching, Trainer, shapes};
use crate::tools::train::pool::Pool;
use crate::tools::train::{parse_share, play};
use crate::tools::training_games::Reader;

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
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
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
        let (game, pool) = (rules.variant.start().game_name(), Pool::new(self.threads));
        let sight = &rules.variant.start().sight().with_context(|| format!("no network can judge {}", rules.spec))?;
        if let Some(folder) = &self.tables {
            // Asking about no position finds a missing file before the games are read.
            sight.teacher.with_context(|| format!("--tables: {game} has none"))?(folder, &[], &|| false)?;
        }
        let (shape, start) = if let Some(path) = &self.from {
            let mut options = plain_options();
            options.set("EvalFile", path, registry, &system::host()).context("--from")?;
            let network = options.player.and_then(|player| player.network).filter(|network| network.game == game);
            let network = network.with_context(|| format!("--from: {path} is no network for {game}"))?;
            network.check(Some(sight)).context("--from")?;
            (network.shape.clone(), Model::of(&network))
        } else {
            let shape =
                shapes(&rules.variant, sight).into_iter().next().context("the board is too large for a network")?;
            let model = Model::random(&shape, &mut play::stream(self.seed, &[]));
            (shape, model)
        };

        let (threads, spinner) = (&Trainer::pool(pool.threads)?, system::spinner());
        let (lookahead, tables) = (self.lookahead, self.tables.as_deref());
        let teaching =
            Teaching { registry, game, sight, lookahead, margin_share: 0.0, sharpness: 1.0, tables, threads };
        let mut lessons =
            Lessons::new(self.out.ancestors().find(|folder| folder.is_dir()).unwrap_or(".".as_ref()), sight)?;
        for path in &self.data {
            spinner.set_message(format!("reading {}", path.display()));
            lessons.read(path, &teaching, &pool.halt)?;
        }
        spinner.finish_and_clear();
        if pool.halt.is_raised() {
            return Ok(INTERRUPTED.into());
        }
        let (training, held_out) = (lessons.count(false), lessons.count(true));
        ensure!(training > 0 && held_out > 0, "too few positions have a score; play ten games or more");
        writeln!(output, "{training} positions to train on; {held_out} held out")?;

        let first = format!("{:016x}", start.quantised(game, &shape).fingerprint());
        let (subject, trainer) =
            (json!({ "game": game, "first network": first }), Trainer { sight, threads, halt: &pool.halt });
        shared.run(
            &Training { arguments: self, game, shape, lessons, start, trainer },
            &subject,
            self.epochs,
            &pool,
            output,
        )
    }
}

struct Training<'a> {
    arguments: &'a TrainArguments,
    game: &'static str,
    shape: Shape,
    lessons: Lessons,
    start: Model,
    trainer: Trainer<'a>,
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
        Adam::new(self.start.clone())
    }

    fn accepts(&self, adam: &Adam) -> bool {
        adam.fits(&self.start)
    }

    fn step(&self, state: &mut Adam, epoch: u64, _: &Pool) -> Result<Option<Vec<f32>>> {
        let Self { arguments, shape, lessons, trainer, .. } = self;
        let rates =
            [epoch, epoch + 1].map(|done| arguments.rate / 1000.0 * (1.0 - done as f32 / arguments.epochs as f32));
        let schedule =
            Schedule { earlier: epoch as usize * lessons.count(false), rates, decay: arguments.decay as f32 };
        let (mut adam, random) = (state.clone(), &mut play::stream(arguments.seed, &[epoch]));
        let loss = trainer.pass(shape, &mut adam, lessons.blocks(false).collect(), &schedule, random)?;
        let held_out = trainer.judge(shape, &adam.model, &lessons.blocks(true).collect::<Vec<_>>())?;
        Ok(loss.zip(held_out).map(|(loss, held_out)| {
            *state = adam;
            vec![loss as f32, held_out as f32]
        }))
    }

    fn weights(&self, adam: &Adam, _: &Pool) -> Result<Network> {
        Ok(adam.model.scaled(self.arguments.scale, &self.shape).quantised(self.game, &self.shape))
    }

    fn chart(&self) -> Chart {
        Chart {
            title: format!("A network for {}", self.game),
            step: "epoch",
            measure: "loss",
            lines: ["training", "held out"].map(String::from).to_vec(),
        }
    }
}
