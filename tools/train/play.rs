//! Plays one game.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::contestant::Contestant;
use crate::Registry;
use crate::engine::process::system;
use crate::game::{Move, Outcome, Random, Seat, mix};
use crate::games::Position;
use crate::search::{Memory, Request, Signals};
use crate::tools::openings::{Start, random_start};
use crate::tools::records::Ruleset;

/// A generator for one of many things, such as games, that depends on nothing but the seed and these numbers.
pub(super) fn stream(seed: u64, numbers: &[u64]) -> Random {
    Random::new(numbers.iter().fold(mix(seed), |hash, &number| mix(hash.wrapping_add(number)).wrapping_add(1)))
}

/// A number from 0 up to, but not including, 1.
pub(super) fn fraction(random: &mut Random) -> f64 {
    (random.bits() >> 11) as f64 / (1_u64 << 53) as f64
}

/// Random moves, on a fresh board where the game has many.
pub(super) fn opening(registry: &Registry, rules: &Ruleset, moves: usize, random: &mut Random) -> Result<Start> {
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
pub(super) fn usual_opening_moves(rules: &Ruleset) -> usize {
    rules.variant.start().seats() * if rules.has_seeded_boards() { 1 } else { 3 }
}

/// What a score promises: a win is 1, and a draw is shared by all seats.
pub(super) fn result_for(outcome: Outcome, seat: Seat, seats: usize) -> f64 {
    match outcome {
        Outcome::Win(winner) => f64::from(winner == seat),
        Outcome::Draw => 1.0 / seats as f64,
    }
}

/// Who sits where when `player` has one seat and `opponent` all the others.
pub(super) fn seating<'a>(
    seats: usize,
    seat: Seat,
    player: &'a Contestant,
    opponent: &'a Contestant,
) -> Vec<&'a Contestant> {
    (0..seats).map(|other| if other == seat { player } else { opponent }).collect()
}

/// What one thread plays its games with.
pub(super) struct Playground<'a> {
    signals: &'a Signals,
    /// How many playgrounds share the machine's memory.
    threads: usize,
    /// One for each seat, since scores by different weights must not meet.
    memories: Vec<Memory>,
}

impl<'a> Playground<'a> {
    pub fn new(signals: &'a Signals, threads: usize) -> Self {
        Self { signals, threads, memories: Vec::new() }
    }

    /// Plays to the end, and shows `watch` each move with its search's score, or without one if it was random.
    /// Every seat gets the largest Hash of the first game's players.
    pub fn play(
        &mut self,
        start: &Start,
        seating: &[&Contestant],
        mut watch: impl FnMut(&dyn Position, Move, Option<i32>),
    ) -> Result<Outcome> {
        self.prepare(seating)?;
        let (mut position, mut random) = (start.position.clone(), Random::new(start.seed));
        let mut settings: Vec<_> = seating.iter().map(|contestant| contestant.settings.clone()).collect();
        for settings in &mut settings {
            settings.seed = random.bits();
        }
        loop {
            if let Some(outcome) = position.outcome() {
                return Ok(outcome);
            }
            ensure!(!self.signals.is_stopped(), "the game was stopped");
            let seat = position.seat();
            let Contestant { limits, noise, .. } = *seating[seat];
            let (action, score) = if position.is_settled() && fraction(&mut random) < noise {
                let moves = position.legal_moves();
                (moves[random.below(moves.len())], None)
            } else {
                // Without a time limit the clock stands still, which makes the games repeat and saves reading it.
                let began = limits.movetime.map(|_| Instant::now());
                let request = Request {
                    settings: &settings[seat],
                    limits,
                    only: &[],
                    signals: self.signals,
                    clock: &|| began.map_or(Duration::ZERO, |began| began.elapsed()),
                    started: Duration::ZERO,
                    listener: &|_| {},
                };
                let line = &position.search(&request, &mut self.memories[seat])[0];
                (line.moves[0], Some(line.centipawns))
            };
            watch(&*position, action, score);
            position.play(action);
        }
    }

    /// The results of `player` in each seat in turn. A draw is a half, with any number of seats.
    pub fn rotate(&mut self, start: &Start, player: &Contestant, opponent: &Contestant) -> Result<Vec<f64>> {
        let seats = start.position.seats();
        let [mut player, mut opponent] = [player.clone(), opponent.clone()];
        // Nobody reads these games' scores.
        (player.settings.forecaster, opponent.settings.forecaster) = (None, None);
        let game =
            |seat| Ok(result_for(self.play(start, &seating(seats, seat, &player, &opponent), |_, _, _| {})?, seat, 2));
        (0..seats).map(game).collect()
    }

    fn prepare(&mut self, seating: &[&Contestant]) -> Result<()> {
        let mebibytes = seating.iter().map(|contestant| contestant.hash_mebibytes).max().unwrap_or(1);
        if self.memories.is_empty() && mebibytes > 1 {
            let count = self.threads * seating.len();
            let fits = system::host().check_memory(count * mebibytes, 0);
            fits.with_context(|| format!("each seat on each thread has {mebibytes} MiB, and there are {count}"))?;
        }
        while self.memories.len() < seating.len() {
            self.memories.push(Memory::new(mebibytes)?);
        }
        for (memory, _) in self.memories.iter_mut().zip(seating).filter(|(_, contestant)| contestant.remembers()) {
            memory.forget();
        }
        Ok(())
    }
}
