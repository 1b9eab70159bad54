//! The running totals of a match. They come from records alone, so a resumed match ends with the same ones.

use std::collections::BTreeMap;

use ahash::AHashMap;
use serde::Serialize;

use super::repeats::{Marks, Seen, marks};
use super::schedule::{Fixture, Schedule};
use crate::tools::records::{Ending, GameRecord, MoveRecord};
use crate::tools::statistics::{GAME_POINTS, Meetings, Samples};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Results {
    pub wins: u64,
    pub losses: u64,
    /// Games in which the point was shared.
    pub draws: u64,
}

impl Results {
    fn add(&mut self, points: u32) {
        match points {
            GAME_POINTS => self.wins += 1,
            0 => self.losses += 1,
            _ => self.draws += 1,
        }
    }
}

/// How one engine has done. One that holds several seats in a game has a result for each.
#[derive(Clone)]
pub(crate) struct Standing {
    pub results: Results,
    pub samples: Samples,
}

/// A sum and the number of its terms.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, term: Option<f64>) {
        self.sum += term.unwrap_or(0.0);
        self.count += u64::from(term.is_some());
    }

    pub fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// How one engine has behaved.
#[derive(Clone, Default)]
pub(crate) struct Conduct {
    pub time: Mean,
    pub longest_time: f64,
    pub depth: Mean,
    pub nodes: Mean,
    pub forfeits: BTreeMap<String, u64>,
}

impl Conduct {
    fn add(&mut self, played: &MoveRecord) {
        self.time.add(played.time);
        self.longest_time = self.longest_time.max(played.time.unwrap_or(0.0));
        self.depth.add(played.depth.map(f64::from));
        self.nodes.add(played.nodes.map(|nodes| nodes as f64));
    }
}

pub(crate) struct Tally {
    pub games: usize,
    /// Those of rotations that hold a game for the second time. They have results, but give no sample.
    pub repeated_games: usize,
    /// No round from this one on has given a sample.
    pub first_stale_round: usize,
    pub meetings: Meetings,
    seen: Seen,
    /// For each entrant.
    pub standings: Vec<Standing>,
    pub conduct: Vec<Conduct>,
    /// For each table, that of its first entrant.
    pub tables: Vec<Standing>,
    /// For each seat, whoever held it, and when the first entrant did.
    pub seats: Vec<(Results, Results)>,
    pub endings: BTreeMap<String, u64>,
    pub length: Mean,
    pub choices: Mean,
    /// The rotations that have begun: the games that are in, and each entrant's points.
    open: AHashMap<usize, (Vec<Marks>, Vec<u32>)>,
}

impl Tally {
    pub fn new(schedule: &Schedule, entrants: usize) -> Self {
        let standing = Standing { results: Results::default(), samples: Samples::new(schedule.seats) };
        Self {
            games: 0,
            repeated_games: 0,
            first_stale_round: 0,
            meetings: Meetings::default(),
            seen: Seen::default(),
            standings: vec![standing.clone(); entrants],
            conduct: vec![Conduct::default(); entrants],
            tables: vec![standing; schedule.tables.len()],
            seats: vec![Default::default(); schedule.seats],
            endings: BTreeMap::new(),
            length: Mean::default(),
            choices: Mean::default(),
            open: AHashMap::new(),
        }
    }

    pub fn has_begun(&self, rotation: usize) -> bool {
        self.open.contains_key(&rotation)
    }

    /// `start` is the key of the position after the opening.
    pub fn add(&mut self, schedule: &Schedule, fixture: &Fixture, record: &GameRecord, start: u64, ending: &Ending) {
        self.games += 1;
        let marks = marks(record, &fixture.seating, start);
        self.add_points(fixture, marks, schedule.tables[fixture.table][0], &points(ending, schedule.seats));
        let entrant_in = |seat: Option<usize>| fixture.seating.get(seat?.checked_sub(1)?).copied();
        let how = if ending.cause == Ending::BY_THE_RULES { &ending.reason } else { &ending.cause };
        *self.endings.entry(how.clone()).or_default() += 1;
        if let Some(offender) = entrant_in(ending.offender) {
            *self.conduct[offender].forfeits.entry(ending.cause.clone()).or_default() += 1;
        }
        self.length.add(Some((record.opening.moves.len() + record.moves.len()) as f64));
        for played in &record.moves {
            self.choices.add(played.legal.map(|legal| legal as f64));
            if let Some(entrant) = entrant_in(played.seat) {
                self.conduct[entrant].add(played);
            }
        }
    }

    fn add_points(&mut self, fixture: &Fixture, marks: Marks, table_head: usize, points: &[u32]) {
        let (games, totals) =
            self.open.entry(fixture.rotation).or_insert_with(|| (Vec::new(), vec![0; self.standings.len()]));
        games.push(marks);
        for (seat, (&entrant, &points)) in fixture.seating.iter().zip(points).enumerate() {
            totals[entrant] += points;
            self.standings[entrant].results.add(points);
            self.seats[seat].0.add(points);
            if entrant == 0 {
                self.seats[seat].1.add(points);
            }
            if entrant == table_head {
                self.tables[fixture.table].results.add(points);
            }
        }
        if games.len() == fixture.seating.len() {
            let (games, totals) = self.open.remove(&fixture.rotation).unwrap_or_default();
            if self.seen.admits(&games) {
                self.add_sample(fixture, table_head, &totals);
            } else {
                self.repeated_games += games.len();
            }
        }
    }

    fn add_sample(&mut self, fixture: &Fixture, table_head: usize, totals: &[u32]) {
        let mut lineup = Vec::new();
        for (entrant, total) in totals.iter().enumerate() {
            let seats_held = fixture.seating.iter().filter(|&&other| other == entrant).count();
            let Some(sample) = total.checked_div(seats_held as u32) else { continue };
            lineup.extend(std::iter::repeat_n((entrant, sample), seats_held));
            self.standings[entrant].samples.add(sample);
            if entrant == table_head {
                self.tables[fixture.table].samples.add(sample);
            }
        }
        self.meetings.add(lineup);
        self.first_stale_round = self.first_stale_round.max(fixture.round + 1);
    }
}

/// Each seat's part of a game's points.
fn points(ending: &Ending, seats: usize) -> Vec<u32> {
    let shares = |seat: usize| ending.winner.map_or(ending.offender != Some(seat), |winner| winner == seat);
    let count = (1..=seats).filter(|&seat| shares(seat)).count() as u32;
    (1..=seats).map(|seat| if shares(seat) { GAME_POINTS / count } else { 0 }).collect()
}

#[cfg(test)]
mod tests {
    use super::super::schedule::Tournament;
    use super::*;

    /// Each game is its number, its winner and its offender.
    fn tally(seats: usize, games: &[(usize, Option<usize>, Option<usize>)]) -> Tally {
        let schedule = Schedule::new(Tournament::RoundRobin, 2, seats);
        let mut tally = Tally::new(&schedule, 2);
        for &(game, winner, offender) in games {
            let ending = Ending { winner, offender, ..Ending::default() };
            tally.add(
                &schedule,
                &schedule.fixture(game),
                &GameRecord { spec: game.to_string(), ..GameRecord::default() },
                game as u64,
                &ending,
            );
        }
        tally
    }

    #[test]
    fn pairs_are_matched_by_number_and_half_a_pair_is_no_sample() {
        let games = [(2, Some(2), None), (0, Some(1), None), (4, Some(1), None), (3, None, None), (1, Some(2), None)];
        let tally = tally(2, &games);
        assert_eq!(tally.standings[0].samples.pentanomial().unwrap(), [0, 1, 0, 0, 1]);
        assert_eq!(tally.standings[1].samples.pentanomial().unwrap(), [1, 0, 0, 1, 0]);
        let Results { wins, losses, draws } = tally.standings[0].results;
        assert_eq!((wins, losses, draws), (3, 1, 1));
        assert!(tally.has_begun(2) && !tally.has_begun(1));
    }

    #[test]
    fn with_three_seats_a_win_a_draw_and_a_forfeit_share_out_all_points() {
        let tally = tally(3, &[(0, Some(1), None), (1, None, None), (2, None, Some(1))]);
        let [first, second] = [0, 1].map(|entrant| tally.standings[entrant].samples.share().value);
        assert!((first - (1.0 + 1.0 / 3.0 + 0.5) / 3.0).abs() < 0.002, "{first}");
        assert!((first + 2.0 * second - 1.0).abs() < 0.005, "{second}");
    }
}
