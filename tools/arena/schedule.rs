//! Who sits where in each game. A game's number alone decides it, so a match can be resumed or
//! split at any point.
//!
//! A round is one opening. Each table plays it once in every rotation of its seats.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tournament {
    /// Every engine meets every other
    #[default]
    #[value(alias = "roundrobin")]
    RoundRobin,
    /// The first engine meets each of the others
    Gauntlet,
}

/// A game's place in the schedule. Everything counts from zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    pub game: usize,
    pub round: usize,
    /// The games that share this number make up one sample.
    pub rotation: usize,
    pub table: usize,
    /// The entrant in each seat.
    pub seating: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub seats: usize,
    pub tables: Vec<Vec<usize>>,
}

impl Schedule {
    pub fn new(tournament: Tournament, entrants: usize, seats: usize) -> Self {
        let tables = if entrants == 2 || tournament == Tournament::Gauntlet {
            let against = |opponent| (0..seats).map(|seat| if seat == 0 { 0 } else { opponent }).collect();
            (1..entrants).map(against).collect()
        } else if entrants < seats {
            // Each entrant in turn fills the spare seat.
            (0..entrants).map(|first| (0..seats).map(|seat| (first + seat) % entrants).collect()).collect()
        } else {
            combinations(0, entrants, seats)
        };
        Self { seats, tables }
    }

    pub fn games_per_round(&self) -> usize {
        self.tables.len() * self.seats
    }

    pub fn fixture(&self, game: usize) -> Fixture {
        let (round, rotation) = (game / self.games_per_round(), game / self.seats);
        let table = rotation % self.tables.len();
        let mut seating = self.tables[table].clone();
        // Rotating never changes who follows whom, so the rounds go through every order.
        let others = self.seats - 1;
        seating[1..].rotate_left(round % others);
        if round / others % 2 == 1 {
            seating[1..].reverse();
        }
        seating.rotate_right(game % self.seats);
        Fixture { game, round, rotation, table, seating }
    }
}

/// Every way to pick `count` of the numbers from `first` up to `end`.
fn combinations(first: usize, end: usize, count: usize) -> Vec<Vec<usize>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    let led_by = |head| combinations(head + 1, end, count - 1).into_iter().map(move |tail| [vec![head], tail].concat());
    (first..end).flat_map(led_by).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn seatings(schedule: &Schedule, games: usize) -> Vec<Vec<usize>> {
        (0..games).map(|game| schedule.fixture(game).seating).collect()
    }

    #[test]
    fn the_first_engine_faces_a_table_full_of_each_opponent() {
        let schedule = Schedule::new(Tournament::Gauntlet, 3, 3);
        assert_eq!(seatings(&schedule, 6), [[0, 1, 1], [1, 0, 1], [1, 1, 0], [0, 2, 2], [2, 0, 2], [2, 2, 0]]);
        assert_eq!((schedule.fixture(5).round, schedule.fixture(6).round), (0, 1));
    }

    #[test]
    fn a_round_robin_gives_everyone_every_seat_equally_often() {
        for (entrants, seats) in [(2, 2), (3, 2), (5, 2), (3, 3), (4, 3), (3, 4), (4, 4), (6, 4)] {
            let schedule = Schedule::new(Tournament::RoundRobin, entrants, seats);
            let round = seatings(&schedule, schedule.games_per_round());
            for (entrant, seat) in (0..entrants * seats).map(|index| (index / seats, index % seats)) {
                let times = round.iter().filter(|seating| seating[seat] == entrant).count();
                assert_eq!(times * entrants, round.len(), "{entrants} engines, {seats} seats");
            }
        }
    }

    #[test]
    fn six_rounds_seat_four_engines_in_every_order() {
        let schedule = Schedule::new(Tournament::RoundRobin, 4, 4);
        assert_eq!(seatings(&schedule, 24).into_iter().collect::<BTreeSet<_>>().len(), 24);
    }
}
