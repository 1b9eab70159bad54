//! Finds a player's skill levels by games: a beginner, the most that answers at once, and even steps between them.

mod command;
mod spacing;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::contest::Contest;
use crate::eval::{Ladder, PlayerFile, Rung, Slope};
use crate::process::system;
use crate::tools::train::contestant::{Contestant, plain_options};
use crate::tools::train::play::{self, Playground};
use crate::{Level, Limits, Options, Searcher, testing};
pub(crate) use command::LadderArguments;
use spacing::Link;

/// What level 19 usually takes here. Its budget varies, and a slower machine must still answer within 0.2 s.
const TOP_TIME: Duration = Duration::from_millis(30);
/// What level 0 scores against random movers.
const BEGINNERS_SCORE: f64 = 0.73;
/// The part of the time that goes to finding level 0.
const BEGINNERS_PART: f64 = 0.2;
const HALVINGS: u32 = 7;
/// With fewer games than this, a score tells too little.
const FEWEST_GAMES: u32 = 20;

/// A ladder, and what it rests on.
pub(super) struct Calibration {
    pub ladder: Arc<Ladder>,
    /// From level 0 to level 19.
    pub elo: f64,
    pub games: usize,
}

pub(super) struct Calibrator<'a> {
    pub contest: Contest<'a>,
    pub player: &'a PlayerFile,
}

impl Calibrator<'_> {
    /// Takes about `time`. Gives nothing if it was halted, or if that was too short to learn anything.
    pub fn run(&self, time: Duration) -> Result<Option<Calibration>> {
        let deadline = Instant::now() + time;
        let left = || deadline.saturating_duration_since(Instant::now());
        let Some(slope) = self.most_nodes(deadline)?.map(Slope::up_to) else { return Ok(None) };
        let Some((lowest, mut games)) = self.beginner(&slope, left().mul_f64(BEGINNERS_PART))? else { return Ok(None) };

        // The lower part is steep, and its games are cheap.
        let stride = |height| if slope.at(height).nodes == 0 { Slope::STRIDE / 2 } else { Slope::STRIDE };
        let next = |&height: &u32| {
            let next = (height + stride(height) * 3 / 2) / stride(height) * stride(height);
            (height < slope.top()).then_some(next.min(slope.top()))
        };
        let heights: Vec<_> = std::iter::successors(Some(lowest), next).collect();
        // Costly links get more time, and still fewer games.
        let claim = |&height: &u32| f64::from(200 + slope.at(height).nodes).powf(0.4);
        let mut links = Vec::new();
        for (index, pair) in heights.windows(2).enumerate() {
            let time = left().mul_f64(claim(&pair[1]) / heights[index + 1..].iter().map(claim).sum::<f64>());
            let [higher, lower] = [pair[1], pair[0]].map(|height| self.contestant(slope.at(height)));
            let (score, played) = self.contest.score(time, 0, &[higher?, lower?])?;
            links.push(Link { from: pair[0], to: pair[1], score, games: played });
            games += played;
        }
        let (heights, elo) = spacing::even_heights(&links);
        let ladder = Arc::new(Ladder(heights.map(|height| slope.at(height))));
        Ok((!self.contest.pool.halt.is_raised()).then_some(Calibration { ladder, elo, games }))
    }

    fn options(&self, rung: Rung) -> Options {
        let mut player = self.player.clone();
        player.weights.ladder = Some(Arc::new(Ladder([rung; _])));
        Options { player: Some(player), skill_level: 0, ..plain_options() }
    }

    fn contestant(&self, rung: Rung) -> Result<Contestant> {
        Contestant::new(&self.options(rung), Limits::default(), self.contest.rules)
    }

    /// The nodes with which the top of a slope takes [`TOP_TIME`] in the first half of a game.
    fn most_nodes(&self, deadline: Instant) -> Result<Option<u32>> {
        const MOST_GROWTH: f64 = 6.0;
        let games = (0..4).map(|seed| testing::random_game(&self.contest.rules.variant, seed));
        let positions: Vec<_> =
            games.flat_map(|game| [1, 2, 3].map(|eighth| game[game.len() * eighth / 8].clone())).collect();
        let (mut searcher, mut nodes) = (Searcher::on(system::host()), 200.0);
        loop {
            let slope = Slope::up_to(nodes as u32);
            let top = slope.at(slope.top());
            searcher.set_options(self.options(top))?;
            let mut times = Vec::new();
            for position in &positions {
                if Instant::now() > deadline || self.contest.pool.halt.is_raised() {
                    return Ok(None);
                }
                let analysis = searcher.search(position, Limits::default())?;
                // A search that has ended early says nothing about speed.
                let spent = analysis.nodes * u64::from(position.node_cost().max(1));
                times.extend((2 * spent > top.nodes.into()).then_some(analysis.elapsed));
            }
            times.sort_unstable();
            let Some(&usual) = times.get(times.len() / 2) else { return Ok(Some(top.nodes)) };
            let growth = TOP_TIME.div_duration_f64(usual);
            if growth < MOST_GROWTH {
                return Ok(Some((nodes * growth) as u32));
            }
            nodes *= MOST_GROWTH;
        }
    }

    /// The height of level 0, and the games that it took to find it.
    fn beginner(&self, slope: &Slope, time: Duration) -> Result<Option<(u32, usize)>> {
        let (mut low, mut high, mut all_games) = (0, 7 * Slope::STRIDE, 0);
        for halving in 0..HALVINGS {
            let height = u32::midpoint(low, high);
            let (score, games) = self.against_random_movers(slope.at(height), time / HALVINGS)?;
            if games < FEWEST_GAMES && halving == 0 {
                return Ok(None);
            }
            *(if score < BEGINNERS_SCORE { &mut low } else { &mut high }) = height;
            all_games += games as usize;
        }
        Ok(Some((u32::midpoint(low, high), all_games)))
    }

    /// Its score from each seat in turn, and the number of games.
    fn against_random_movers(&self, rung: Rung, time: Duration) -> Result<(f64, u32)> {
        let Contest { registry, rules, pool, seed, .. } = self.contest;
        let random = Contestant::new(&Options { level: Level::Random, ..plain_options() }, Limits::default(), rules)?;
        let (player, started, mut sum, mut games) = (self.contestant(rung)?, Instant::now(), 0.0, 0);
        let game = |playground: &mut Playground, number: u64| {
            let start = play::opening(registry, rules, 0, &mut play::stream(seed, &[rung.blur.into(), number]))?;
            let seats = start.position.seats();
            let seat = number as usize % seats;
            let outcome = playground.play(&start, &play::seating(seats, seat, &player, &random), None)?;
            Ok(play::result_for(outcome, seat, seats))
        };
        pool.run_while(
            |_| started.elapsed() < time,
            game,
            |result| {
                (sum, games) = (sum + result, games + 1);
                Ok(())
            },
        )?;
        Ok((sum / f64::from(games.max(1)), games))
    }
}
