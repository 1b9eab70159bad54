//! Simultaneous perturbation stochastic approximation: nudge every search parameter at once, let the two opposite
//! guesses play each other, and move toward the winner.

mod shards;

use std::io::Write;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{Chart, MOST_STEPS, Method, Shared, Subject, parse_rate};
use crate::Registry;
use crate::eval::WeightsFile;
use crate::game::{Algorithm, Parameters, Random, choose};
use crate::tools::records::Ruleset;
use crate::tools::shards::{Merger, Sharing};
use crate::tools::train::contestant::{Contestant, read_words};
use crate::tools::train::play::{self, Playground, fraction};
use crate::tools::train::pool::Pool;

/// The first nudge is this share of a parameter's value, and at least 1.
const NUDGE_SHARE: f32 = 0.25;
/// A parameter that is off is nudged by this share of its range.
const RANGE_SHARE: f32 = 0.02;
/// Spall's exponents, by which steps and nudges shrink. They begin to after about `PLATEAU` iterations.
const STEP_DECAY: f32 = 0.602;
const NUDGE_DECAY: f32 = 0.101;
const PLATEAU: f32 = 50.0;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, with its settings after a colon
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// The parameters to tune, such as aspiration,reduction [default: all that the game has switched on]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    parameters: Vec<String>,
    /// Iterations in all
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u32).range(1..=MOST_STEPS))]
    iterations: u32,
    /// Games in an iteration, rounded up to whole rotations of the seats
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(1..=10_000))]
    games: u16,
    /// Who plays, as 'movetime=10'. Keys: option.NAME, nodes, depth, movetime
    #[arg(long, value_name = "WORDS", default_value = "nodes=5000")]
    player: String,
    /// By how many nudges a parameter moves at first, for each game more won than lost
    #[arg(long, value_name = "R", default_value_t = 0.02, value_parser = parse_rate)]
    rate: f32,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    sharing: Sharing,
}

impl Arguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let rules = Ruleset::open(registry, &self.game).context("--game")?;
        let (options, limits) = read_words(&self.player, registry).context("--player")?;
        let (subject, options) = Subject::for_search(registry, rules, &self.shared, options)?;
        let player = Contestant::new(&options, limits, &subject.rules)?;
        let settings = player.settings(&subject.rules);
        let is_tunable = matches!(settings.algorithm, Algorithm::AlphaBeta | Algorithm::BestReply);
        ensure!(is_tunable, "the parameters are those of alpha-beta; add option.Search=alphabeta to --player");
        let knobs = knobs(settings.parameters, &self.parameters)?;
        let method = Spsa { arguments: self, registry, subject: &subject, player, knobs, merger: Mutex::new(None) };
        self.sharing.warn_of_threads(self.shared.threads);
        if let Some(shard) = &self.sharing.shard {
            return method.play_shard(shard, output);
        }
        if self.sharing.merges() {
            return method.merge(output);
        }
        self.shared.tune(&method, &subject, self.iterations, &Pool::new(self.shared.threads), output)
    }
}

/// A parameter that is tuned.
struct Knob {
    name: &'static str,
    range: RangeInclusive<f32>,
    start: f32,
    nudge: f32,
}

impl Knob {
    fn within_range(&self, value: f32) -> f32 {
        value.clamp(*self.range.start(), *self.range.end())
    }
}

fn knobs(mut parameters: Parameters, wanted: &[String]) -> Result<Vec<Knob>> {
    let fields = parameters.fields();
    let names: Vec<_> = fields.iter().map(|&(name, ..)| (name, name)).collect();
    let wanted: Vec<_> =
        wanted.iter().map(|name| choose("a parameter", name.trim(), &names)).collect::<Result<_, _>>()?;
    let chosen = fields
        .into_iter()
        .filter(|(name, _, value)| if wanted.is_empty() { **value != 0 } else { wanted.contains(name) });
    let knobs: Vec<_> = chosen
        .map(|(name, range, value)| {
            let (range, start) = (*range.start() as f32..=*range.end() as f32, *value as f32);
            let nudge = if *value == 0 { RANGE_SHARE * range.end() } else { NUDGE_SHARE * start };
            Knob { name, range, start, nudge: nudge.max(1.0) }
        })
        .collect();
    ensure!(!knobs.is_empty(), "this player has no parameter switched on; name some with --parameters");
    Ok(knobs)
}

/// The nudges of one iteration, each up or down.
fn nudges(knobs: &[Knob], iteration: u64, random: &mut Random) -> Vec<f32> {
    let shrink = (1.0 + iteration as f32 / PLATEAU).powf(-NUDGE_DECAY);
    knobs.iter().map(|knob| knob.nudge * shrink * [1.0, -1.0][random.below(2)]).collect()
}

/// Moves along the nudges, or against them if the guess that they lead to was behind.
fn follow(knobs: &[Knob], values: &mut [f32], nudges: &[f32], iteration: u64, lead: f32) {
    let step = lead * (1.0 + iteration as f32 / PLATEAU).powf(2.0 * NUDGE_DECAY - STEP_DECAY);
    for ((value, knob), nudge) in values.iter_mut().zip(knobs).zip(nudges) {
        *value = knob.within_range(*value + step * nudge);
    }
}

struct Spsa<'a> {
    arguments: &'a Arguments,
    registry: &'a Registry,
    subject: &'a Subject,
    player: Contestant,
    knobs: Vec<Knob>,
    merger: Mutex<Option<Merger<shards::Rotation>>>,
}

impl Spsa<'_> {
    /// The starting file with these values, rounded down.
    fn file(&self, values: impl Iterator<Item = f32>) -> WeightsFile {
        let mut file = self.subject.start.clone();
        file.search.retain(|(name, _)| self.knobs.iter().all(|knob| knob.name != name));
        let setting = |(knob, value): (&Knob, f32)| (knob.name.to_owned(), knob.within_range(value) as i32);
        file.search.extend(self.knobs.iter().zip(values).map(setting));
        file
    }

    /// Rounds at random, so that a value between two whole numbers plays as a mix of them.
    fn guess(&self, values: &[f32], nudges: &[f32], sign: f32, mut random: Random) -> Contestant {
        let values =
            values.iter().zip(nudges).map(|(value, nudge)| value + sign * nudge + fraction(&mut random) as f32);
        self.player.with_weights(self.file(values))
    }

    /// An iteration's nudges, and the guesses along and against them.
    fn guesses(&self, values: &[f32], iteration: u64) -> (Vec<f32>, [Contestant; 2]) {
        let random = &mut play::stream(self.arguments.shared.seed, &[iteration]);
        let nudges = nudges(&self.knobs, iteration, random);
        let guesses = [1.0, -1.0].map(|sign| self.guess(values, &nudges, sign, random.clone()));
        (nudges, guesses)
    }

    /// The rotations in an iteration.
    fn rounds(&self) -> u64 {
        u64::from(self.arguments.games).div_ceil(self.subject.rules.variant.start().seats() as u64)
    }

    /// Plays a rotation, and returns how far the first guess is ahead.
    fn lead(&self, playground: &mut Playground, guesses: &[Contestant; 2], iteration: u64, round: u64) -> Result<f32> {
        let (rules, random) = (&self.subject.rules, &mut play::stream(self.arguments.shared.seed, &[iteration, round]));
        let start = play::opening(self.registry, rules, play::usual_opening_moves(rules), random)?;
        // With more than two seats one guess sits alone, so they take turns at that.
        let alone = ((iteration + round) % 2) as usize;
        let results = playground.rotate(&start, &guesses[alone], &guesses[1 - alone])?;
        let others = results.len() as f64 - 1.0;
        let lead: f64 = results.iter().map(|&result| [-1.0, 0.0, others][(2.0 * result) as usize]).sum();
        Ok([lead, -lead][alone] as f32)
    }
}

impl Method for Spsa<'_> {
    type State = Vec<f32>;

    fn recipe(&self) -> Value {
        let (player, rate) = (self.player.describe(&self.subject.rules), self.arguments.rate.to_string());
        let (parameters, games) = (self.chart().lines, self.arguments.games);
        json!({ "name": "spsa", "player": player, "parameters": parameters, "games": games, "rate": rate })
    }

    fn first_state(&self) -> Vec<f32> {
        self.knobs.iter().map(|knob| knob.start).collect()
    }

    fn accepts(&self, values: &Vec<f32>) -> bool {
        values.len() == self.knobs.len()
            && self.knobs.iter().zip(values).all(|(knob, value)| knob.range.contains(value))
    }

    fn step(&self, values: &mut Vec<f32>, iteration: u64, pool: &Pool) -> Result<Option<Vec<f32>>> {
        let (nudges, guesses) = self.guesses(values, iteration);
        let leads = if self.arguments.sharing.merges() {
            self.merged_leads(values, iteration, pool)?
        } else {
            pool.map(0..self.rounds(), |playground, round| self.lead(playground, &guesses, iteration, round))?
        };
        let Some(leads) = leads else { return Ok(None) };
        follow(&self.knobs, values, &nudges, iteration, self.arguments.rate * leads.iter().sum::<f32>());
        Ok(Some(self.knobs.iter().zip(values).map(|(knob, value)| (*value - knob.start) / knob.nudge).collect()))
    }

    fn weights(&self, values: &Vec<f32>, _: &Pool) -> Result<WeightsFile> {
        Ok(self.file(values.iter().map(|value| value.round())))
    }

    fn chart(&self) -> Chart {
        Chart {
            title: format!("SPSA, {}", self.subject.rules.spec),
            step: "iteration",
            measure: "nudges from the start",
            lines: self.knobs.iter().map(|knob| knob.name.to_owned()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_to_the_best_values() {
        let knobs = knobs(Parameters { aspiration: 100, reduction: 100, ..Parameters::PLAIN }, &[]).unwrap();
        let (best, mut values, random) = ([160.0, 60.0], [100.0; 2], &mut Random::new(1));
        for iteration in 0..2000 {
            let nudges = nudges(&knobs, iteration, random);
            let flaw =
                |sign: f32| (0..2).map(|knob| (values[knob] + sign * nudges[knob] - best[knob]).powi(2)).sum::<f32>();
            let chance = expected_chance(flaw(-1.0) - flaw(1.0));
            let lead: f32 = (0..16).map(|_| if fraction(random) < chance { 1.0 } else { -1.0 }).sum();
            follow(&knobs, &mut values, &nudges, iteration, 0.02 * lead);
        }
        assert!((values[0] - best[0]).abs() < 15.0 && (values[1] - best[1]).abs() < 15.0, "{values:?}");
    }

    fn expected_chance(advantage: f32) -> f64 {
        crate::eval::expected_result(f64::from(advantage) / 100.0)
    }
}
