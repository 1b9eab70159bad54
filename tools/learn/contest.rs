//! Games between two players in this process, for as long as there is time.

use std::time::{Duration, Instant};

use ahash::AHashSet;
use anyhow::Result;

use crate::Registry;
use crate::eval::FULL_SKILL;
use crate::tools::records::Ruleset;
use crate::tools::train::contestant::Contestant;
use crate::tools::train::play::{self, Playground};
use crate::tools::train::pool::Pool;

pub(super) struct Contest<'a> {
    pub registry: &'a Registry,
    pub rules: &'a Ruleset,
    pub pool: &'a Pool,
    pub opening_moves: usize,
    pub seed: u64,
}

impl Contest<'_> {
    /// Plays at least `least` rotations, each between the two that `players` gives for its number. Gives each number
    /// with the first one's lead, from -1 to 1. An opening that comes again is no new evidence, and is left out.
    pub fn leads(
        &self,
        time: Duration,
        least: u64,
        players: impl Fn(u64) -> [Contestant; 2] + Sync,
    ) -> Result<Vec<(u64, f64)>> {
        let (started, mut used, mut leads) = (Instant::now(), AHashSet::new(), Vec::new());
        let play = |playground: &mut Playground, number: u64| {
            let start =
                play::opening(self.registry, self.rules, self.opening_moves, &mut play::stream(self.seed, &[number]))?;
            // With more than two seats one player sits alone, so they take turns at that.
            let (players, alone) = (players(number), (number % 2) as usize);
            // Below full skill each Seed brings another game, and a won game may yet be lost.
            let is_fallible = players.iter().any(|player| player.options.skill_level < FULL_SKILL);
            playground.adjudicates = !is_fallible;
            let results = playground.rotate(&start, &players[alone], &players[1 - alone])?;
            let seats = results.len() as f64;
            let lead =
                results.iter().map(|&result| [-1.0 / (seats - 1.0), 0.0, 1.0][(2.0 * result) as usize]).sum::<f64>()
                    / seats;
            let opening = (start.rules.spec.to_string(), start.position.key(), is_fallible.then_some(number));
            Ok((opening, number, [lead, -lead][alone]))
        };
        self.pool.run_while(
            |number| number < least || started.elapsed() < time,
            play,
            |(opening, number, lead)| {
                leads.extend(used.insert(opening).then_some((number, lead)));
                Ok(())
            },
        )?;
        Ok(leads)
    }

    /// The challenger's score from 0 to 1 as it would be with two seats, and the games that it rests on.
    pub fn score(&self, time: Duration, least: u64, players: &[Contestant; 2]) -> Result<(f64, usize)> {
        let leads = self.leads(time, least, |_| players.clone())?;
        let lead = leads.iter().map(|(_, lead)| lead).sum::<f64>() / leads.len().max(1) as f64;
        // The same gap in Elo gives a smaller lead among more seats.
        let seats = self.rules.variant.start().seats();
        Ok((0.5 + (lead * seats as f64 / 2.0).clamp(-1.0, 1.0) / 2.0, leads.len() * seats))
    }
}
