//! A match's result, in the shape that `--json` prints.

use std::collections::BTreeMap;

use serde::Serialize;

use super::runner::{Plan, Runner};
use super::strength::{Strength, Test};
use super::tally::{Results, Tally};

#[derive(Serialize)]
pub(crate) struct Summary {
    pub version: u32,
    pub game: String,
    pub seats: usize,
    pub seed: u64,
    pub games: usize,
    /// Games in rotations that repeat an earlier game. No estimate rests on them.
    pub repeated_games: usize,
    /// Whether the match ended because it brought no more new games.
    pub exhausted: bool,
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
    /// The strongest first.
    pub ratings: Option<Vec<Rating>>,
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

#[derive(Serialize)]
pub(crate) struct Rating {
    pub name: String,
    pub elo: f64,
    pub elo_error: f64,
}

fn ratings(plan: &Plan, tally: &Tally) -> Option<Vec<Rating>> {
    let fitted = plan.entrants.iter().zip(tally.meetings.ratings(plan.entrants.len())?);
    let mut ratings: Vec<_> = fitted
        .map(|(entrant, fit)| Rating { name: entrant.name.clone(), elo: fit.value, elo_error: fit.error })
        .collect();
    ratings.sort_by(|left, right| right.elo.total_cmp(&left.elo));
    Some(ratings)
}

impl Summary {
    const VERSION: u32 = 1;

    pub fn new(plan: &Plan, ids: &[String], runner: &Runner, interrupted: bool) -> Self {
        let tally = &runner.tally;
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
            repeated_games: tally.repeated_games,
            exhausted: runner.is_exhausted,
            interrupted,
            strength: Strength::of(&tally.standings[0]),
            sprt: plan.test(tally),
            by_seat: (1..).zip(&tally.seats).map(seat).collect(),
            endings: tally.endings.clone(),
            mean_game_length: tally.length.value(),
            moves_per_position: tally.choices.value(),
            engines: (0..plan.entrants.len()).map(engine).collect(),
            tables: plan.schedule.tables.iter().zip(&tally.tables).map(table).collect(),
            ratings: (plan.entrants.len() > 2).then(|| ratings(plan, tally)).flatten(),
        }
    }
}
