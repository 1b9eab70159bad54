//! A match's result, in the shape that `--json` prints.

use std::collections::BTreeMap;

use serde::Serialize;

use super::runner::Plan;
use super::tally::{Results, Standing, Tally};
use crate::tools::statistics::{Sprt, Verdict};

#[derive(Serialize)]
pub(crate) struct Summary {
    pub version: u32,
    pub game: String,
    pub seats: usize,
    pub seed: u64,
    pub games: usize,
    pub interrupted: bool,
    /// The first engine's.
    #[serde(flatten)]
    pub strength: Strength,
    pub sprt: Option<Test>,
    pub by_seat: Vec<SeatSummary>,
    pub endings: BTreeMap<String, u64>,
    pub mean_game_length: Option<f64>,
    pub moves_per_position: Option<f64>,
    pub engines: Vec<EngineSummary>,
    pub tables: Vec<TableSummary>,
}

/// Estimates rest on whole rotations, and are absent before the first.
#[derive(Serialize)]
pub(crate) struct Strength {
    #[serde(flatten)]
    pub results: Results,
    pub rotations: u64,
    pub share: Option<f64>,
    pub share_interval: Option<[f64; 2]>,
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    pub pentanomial: Option<Vec<u64>>,
}

impl Strength {
    pub fn of(Standing { results, samples }: &Standing) -> Self {
        let rotations = samples.count();
        let (share, elo) = (rotations > 0).then(|| (samples.share(), samples.elo())).unzip();
        Self {
            results: *results,
            rotations,
            share: share.map(|share| share.value),
            share_interval: share.map(|_| samples.share_interval()),
            elo: elo.map(|elo| elo.value),
            elo_error: elo.map(|elo| elo.error),
            pentanomial: samples.pentanomial(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Test {
    #[serde(flatten)]
    pub sprt: Sprt,
    pub llr: f64,
    pub llr_bounds: [f64; 2],
    pub verdict: Verdict,
}

impl Test {
    pub fn of(sprt: Sprt, llr: f64) -> Self {
        Self { sprt, llr, llr_bounds: [-Sprt::BOUND, Sprt::BOUND], verdict: Sprt::verdict(llr) }
    }
}

#[derive(Serialize)]
pub(crate) struct SeatSummary {
    pub seat: usize,
    #[serde(flatten)]
    pub results: Results,
    pub first_engine: Results,
}

#[derive(Serialize)]
pub(crate) struct EngineSummary {
    pub name: String,
    pub id: String,
    pub limit: String,
    #[serde(flatten)]
    pub strength: Strength,
    pub mean_time_ms: Option<f64>,
    pub longest_time_ms: f64,
    pub mean_depth: Option<f64>,
    pub mean_nodes: Option<f64>,
    pub forfeits: BTreeMap<String, u64>,
}

#[derive(Serialize)]
pub(crate) struct TableSummary {
    pub engines: Vec<String>,
    /// That of the table's first engine.
    #[serde(flatten)]
    pub strength: Strength,
}

impl Summary {
    const VERSION: u32 = 1;

    pub fn new(plan: &Plan, ids: &[String], tally: &Tally, interrupted: bool) -> Self {
        let engine = |index: usize| {
            let (entrant, conduct) = (&plan.entrants[index], &tally.conduct[index]);
            EngineSummary {
                name: entrant.name.clone(),
                id: ids[index].clone(),
                limit: entrant.limit.to_string(),
                strength: Strength::of(&tally.standings[index]),
                mean_time_ms: conduct.time.value(),
                longest_time_ms: conduct.longest_time,
                mean_depth: conduct.depth.value(),
                mean_nodes: conduct.nodes.value(),
                forfeits: conduct.forfeits.clone(),
            }
        };
        let table = |(seating, standing): (&Vec<usize>, _)| TableSummary {
            engines: seating.iter().map(|&entrant| plan.entrants[entrant].name.clone()).collect(),
            strength: Strength::of(standing),
        };
        let seat = |(seat, &(results, first_engine))| SeatSummary { seat, results, first_engine };
        Self {
            version: Self::VERSION,
            game: plan.rules.spec.to_string(),
            seats: plan.schedule.seats,
            seed: plan.seed,
            games: tally.games,
            interrupted,
            strength: Strength::of(&tally.standings[0]),
            sprt: plan.test(tally),
            by_seat: (1..).zip(&tally.seats).map(seat).collect(),
            endings: tally.endings.clone(),
            mean_game_length: tally.length.value(),
            moves_per_position: tally.choices.value(),
            engines: (0..plan.entrants.len()).map(engine).collect(),
            tables: plan.schedule.tables.iter().zip(&tally.tables).map(table).collect(),
        }
    }
}
