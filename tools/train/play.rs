//! Plays one game.

use anyhow::{Context, Result, bail, ensure};

use super::contestant::Contestant;
use crate::game::{Move, Outcome, Random, Seat, mix};
use crate::play::Host;
use crate::process::system;
use crate::tools::openings::{Start, random_start};
use crate::tools::records::Ruleset;
use crate::{Options, Position, Registry, Searcher, Stopper};

/// A generator for one of many things, such as games, that depends on nothing but the seed and these numbers.
pub(crate) fn stream(seed: u64, numbers: &[u64]) -> Random {
    Random::new(numbers.iter().fold(mix(seed), |hash, &number| mix(hash.wrapping_add(number)).wrapping_add(1)))
}

/// A number from 0 up to, but not including, 1.
pub(crate) fn fraction(random: &mut Random) -> f64 {
    (random.bits() >> 11) as f64 / (1_u64 << 53) as f64
}

/// Random moves, on a fresh board where the game has many.
pub(crate) fn opening(registry: &Registry, rules: &Ruleset, moves: usize, random: &mut Random) -> Result<Start> {
    const MOST_DRAWS: usize = 200;
    for _ in 0..MOST_DRAWS {
        let seed = random.bits();
        if let Some(start) = random_start(registry, rules, random, moves, seed)? {
            return Ok(start);
        }
    }
    bail!("random moves keep ending the game; lower --opening-moves")
}

/// How many random moves make games differ. A fresh board needs none, but gains positions that good play avoids.
pub(crate) fn usual_opening_moves(rules: &Ruleset) -> usize {
    rules.variant.start().seats() * if rules.has_seeded_boards() { 1 } else { 3 }
}

/// What a score promises: a win is 1, and a draw is shared by all seats.
pub(crate) fn result_for(outcome: Outcome, seat: Seat, seats: usize) -> f64 {
    match outcome {
        Outcome::Win(winner) => f64::from(winner == seat),
        Outcome::Draw => 1.0 / seats as f64,
    }
}

/// Who sits where when `player` has one seat and `opponent` all the others.
pub(crate) fn seating<'a>(
    seats: usize,
    seat: Seat,
    player: &'a Contestant,
    opponent: &'a Contestant,
) -> Vec<&'a Contestant> {
    (0..seats).map(|other| if other == seat { player } else { opponent }).collect()
}

/// What one thread plays its games with.
pub(crate) struct Playground<'a> {
    stopper: &'a Stopper,
    /// How many playgrounds share the machine's memory.
    threads: usize,
    /// One for each seat, since scores by different weights must not meet.
    searchers: Vec<Searcher>,
    /// Ends a game for two once both sides are all but sure of the winner.
    pub adjudicates: bool,
}

/// In `cp`, an expected result of 99%.
const ALL_BUT_SURE: i32 = 800;

type Watcher<'a> = &'a mut dyn FnMut(&Position, Move, Option<i32>);

impl<'a> Playground<'a> {
    pub fn new(stopper: &'a Stopper, threads: usize) -> Self {
        Self { stopper, threads, searchers: Vec::new(), adjudicates: false }
    }

    /// Plays to the end, and shows `watch` each move with its search's score, or without one if it was random.
    /// Every seat gets the largest Hash of the players.
    pub fn play(&mut self, start: &Start, seating: &[&Contestant], mut watch: Option<Watcher>) -> Result<Outcome> {
        let (mut position, mut random) = (start.position.clone(), Random::new(start.seed));
        self.prepare(seating, &mut random)?;
        let mut favourites = [None; 2];
        loop {
            if let Some(outcome) = position.outcome() {
                return Ok(outcome);
            }
            ensure!(!self.stopper.is_stopped(), "the game was stopped");
            let Contestant { limits, noise, .. } = *seating[position.seat()];
            let (action, score) = if position.is_settled() && fraction(&mut random) < noise {
                let moves = position.legal_moves();
                (moves[random.below(moves.len())], None)
            } else {
                let search = self.searchers[position.seat()].prepare(&position, limits).stopped_by(self.stopper);
                let analysis = if watch.is_some() { search } else { search.for_the_move_alone() }.run()?;
                (analysis.best_move(), Some(analysis.lines[0].centipawns))
            };
            if self.adjudicates && position.seats() == 2 {
                let sure = score.filter(|score| score.abs() >= ALL_BUT_SURE);
                favourites[position.seat()] = sure.map(|score| position.seat() ^ usize::from(score < 0));
                if let [Some(winner), Some(other)] = favourites
                    && winner == other
                {
                    return Ok(Outcome::Win(winner));
                }
            }
            if let Some(watch) = &mut watch {
                watch(&position, action, score);
            }
            position.play_unchecked(action);
        }
    }

    /// The results of `player` in each seat in turn. A draw is a half, with any number of seats.
    pub fn rotate(&mut self, start: &Start, player: &Contestant, opponent: &Contestant) -> Result<Vec<f64>> {
        let seats = start.position.seats();
        let game = |seat| Ok(result_for(self.play(start, &seating(seats, seat, player, opponent), None)?, seat, 2));
        (0..seats).map(game).collect()
    }

    fn prepare(&mut self, seating: &[&Contestant], random: &mut Random) -> Result<()> {
        let hash_mebibytes = seating.iter().map(|contestant| contestant.options.hash_mebibytes).max().unwrap_or(1);
        if self.searchers.is_empty() && hash_mebibytes > 1 {
            let count = self.threads * seating.len();
            let fits = system::host().check_memory(count * hash_mebibytes, 0);
            fits.with_context(|| format!("each seat on each thread has {hash_mebibytes} MiB, and there are {count}"))?;
        }
        self.searchers.resize_with(seating.len(), || Searcher::on(Host { free_memory: || None, ..system::host() }));
        for (searcher, contestant) in self.searchers.iter_mut().zip(seating) {
            searcher.set_options(Options { hash_mebibytes, seed: random.bits(), ..contestant.options.clone() })?;
            if contestant.remembers {
                searcher.forget();
            }
        }
        Ok(())
    }
}
