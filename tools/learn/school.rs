//! A run's games, and the lessons from the latest of them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::delegate::Delegate;
use super::folder::{Folder, SPARE};
use super::pace::Pace;
use super::pupil::Pupil;
use crate::eval::network::Sight;
use crate::eval::{PlayerFile, centipawns};
use crate::game::{Algorithm, Random};
use crate::tools::records::Ruleset;
use crate::tools::train::contestant::{Contestant, plain_options};
use crate::tools::train::network::{Lessons, Teaching, Trainer};
use crate::tools::train::play;
use crate::tools::train::pool::Pool;
use crate::tools::train::ranking::Ranker;
use crate::tools::train::selfplay::Recipe;
use crate::tools::training_games::{Reader, Writer};
use crate::{Limits, Options, Outcome, Position, Registry};

/// Training looks back over this share of all games. Those of weaker players would hold it back.
const WINDOW: f64 = 0.6;
/// Each file in the window holds two scratch files open, and some systems allow a program only 256.
const MOST_FILES: usize = 100;
const LOOKAHEAD: f64 = 0.85;
/// A young network's scores are so flat that what they tell drowns in the noise of results. They are stretched until
/// half of them lie this many centipawns from an even game, or less as more games are drawn.
const USUAL_LEAD: f64 = 150.0;
/// The part of a result that a young network takes from the final margin.
const MARGIN_SHARE: f64 = 0.5;
/// So that some are held out, however short the round.
pub(super) const FEWEST_GAMES: u64 = 10;
/// The turns in a game that start with a random move.
const RANDOM_TURNS: f64 = 1.5;
/// The share of moves that are random. Even the least breaks the circles of a player that knows no way forward.
const NOISE: [f64; 2] = [0.005, 0.1];
/// A search of two turns takes about so many nodes for each legal move. With fewer, it misses a win in one.
const NODES_PER_MOVE: usize = 3;
/// A descent of MCTS takes about as long as so many nodes.
const NODES_PER_DESCENT: u64 = 4;
const SHORTEST_MOVE: Duration = Duration::from_micros(100);

pub(super) struct School<'a> {
    pub registry: &'a Registry,
    pub rules: &'a Ruleset,
    pub sight: &'a Sight,
    pub pool: &'a Pool,
    pub game: &'static str,
    pub opening_moves: usize,
    fewest_nodes: u64,
    /// What a move of self-play has taken here.
    pub move_time: Duration,
    threads: rayon::ThreadPool,
    /// The moves of a game, as last seen.
    length: f64,
    delegate: Delegate,
    pub ranker: Ranker,
    /// Oldest first.
    lessons: Vec<(PathBuf, Lessons)>,
}

impl<'a> School<'a> {
    /// `games` are a few random ones.
    pub fn new(
        registry: &'a Registry,
        rules: &'a Ruleset,
        sight: &'a Sight,
        pool: &'a Pool,
        games: &[Vec<Position>],
    ) -> Result<Self> {
        let positions = games.iter().map(Vec::len).sum::<usize>();
        let moves: usize = games.iter().flatten().map(|position| position.legal_moves().len()).sum();
        let length = positions / games.len();
        Ok(Self {
            registry,
            rules,
            sight,
            pool,
            game: rules.variant.start().game_name(),
            opening_moves: play::usual_opening_moves(rules).min(length / 3),
            fewest_nodes: (NODES_PER_MOVE * moves / positions) as u64,
            move_time: SHORTEST_MOVE,
            threads: Trainer::pool(pool.threads)?,
            length: length as f64,
            delegate: Delegate::default(),
            ranker: Ranker::new(None),
            lessons: Vec::new(),
        })
    }

    /// What a player gets for a move, in place of so many nodes of alpha-beta.
    pub fn nodes_for(&self, player: &PlayerFile, nodes: u64) -> u64 {
        let options = Options { player: Some(player.clone()), ..plain_options() };
        let is_tree_search = options.resolve(&self.rules.variant.start()).settings.algorithm == Algorithm::Mcts;
        (nodes / if is_tree_search { NODES_PER_DESCENT } else { 1 }).max(self.fewest_nodes)
    }

    /// Adds a file of games by the player that `file` holds. `command` plays most of them, if there is one.
    pub fn play(
        &mut self,
        folder: &Folder,
        (player, file): (&PlayerFile, PathBuf),
        pace: &Pace,
        round: usize,
        command: Option<&str>,
        seed: u64,
    ) -> Result<()> {
        let path = folder.games()?.1;
        let options = Options { player: Some(player.clone()), ..plain_options() };
        let noise = (RANDOM_TURNS / self.length).clamp(NOISE[0], NOISE[1]);
        // Short openings teach the first moves, and long ones bring variety.
        let opening_moves = self.opening_moves * [3, 1, 4, 2][round % 4] / 3;
        let contestant = Contestant { noise, ..Contestant::new(&options, Limits::nodes(pace.nodes), self.rules)? };
        let recipe = Recipe {
            registry: self.registry,
            rules: self.rules.clone(),
            player: contestant,
            opponent: None,
            opening_moves,
            seed,
        };
        let time = if command.is_some() { Duration::ZERO } else { pace.for_games() };

        let (mut writer, started, mut games, mut moves) = (Writer::open(&path)?, Instant::now(), 0, 0);
        writer.begin(&recipe.header())?;
        let goes_on = |number| number < FEWEST_GAMES || started.elapsed() < time;
        self.pool.run_while(
            goes_on,
            |playground, number| recipe.play(playground, number),
            |game| {
                (games, moves) = (games + 1, moves + game.plies.len());
                writer.append(&game)
            },
        )?;
        if moves > 0 {
            self.length = moves as f64 / f64::from(games);
            self.move_time = started
                .elapsed()
                .mul_f64(self.pool.threads.min(games as usize) as f64 / moves as f64)
                .max(SHORTEST_MOVE);
        }
        let Some(command) = command.filter(|_| !self.pool.halt.is_raised()) else { return Ok(()) };
        let moves_a_second = self.pool.threads as f64 / self.move_time.as_secs_f64();
        self.delegate
            .have_played(
                command,
                &recipe,
                [&file, &folder.games()?.1],
                pace,
                [self.length, moves_a_second],
                &self.pool.halt,
            )
            .context("--selfplay-with")
    }

    /// Brings the lessons and the ranking up to the folder's latest games, and gives how many are new.
    pub fn read(&mut self, folder: &Folder, pace: &Pace) -> Result<usize> {
        let size = |path: &PathBuf| path.metadata().map_or(0, |metadata| metadata.len());
        let mut files = folder.games()?.0;
        // A kill may come before a file's first byte.
        files.retain(|path| size(path) > 0);
        let (mut old, mut new) = ((1.0 - WINDOW) * files.iter().map(size).sum::<u64>() as f64, 0);
        let is_old = |path: &&PathBuf| {
            old -= size(path) as f64;
            old >= 0.0
        };
        let mut window: Vec<_> = files.iter().skip_while(is_old).collect();
        window.drain(..window.len().saturating_sub(MOST_FILES));
        self.lessons.retain(|(path, _)| window.contains(&path));
        for path in window {
            if self.lessons.iter().all(|(known, _)| known != path) {
                let lessons = self.lessons_of(path, &folder.path, pace)?;
                self.rank(path)?;
                new += lessons.count(false) + lessons.count(true);
                self.lessons.push((path.clone(), lessons));
            }
        }
        Ok(new)
    }

    fn rank(&mut self, path: &Path) -> Result<()> {
        let mut reader = Reader::open(path)?;
        let rules = reader.header.rules(self.registry)?;
        while let Some(game) = reader.next_game()?.filter(|_| !self.pool.halt.is_raised()) {
            let mut has_traits = false;
            game.replay(self.registry, &rules, |position, ply| {
                if let (Some(score), Ok(&[chosen])) = (ply.score, position.read_word(&ply.word).as_deref()) {
                    has_traits |= !position.traits(&[chosen]).is_empty();
                    self.ranker.learn(position, chosen, score);
                }
            })?;
            if !has_traits && game.plies.iter().any(|ply| ply.score.is_some()) {
                break;
            }
        }
        Ok(())
    }

    fn lessons_of(&self, path: &Path, scratch: &Path, pace: &Pace) -> Result<Lessons> {
        let Self { registry, game, sight, ref threads, .. } = *self;
        let sharpness = stretch(path, sight.seats).context(SPARE)?.powf(pace.youth);
        // A run's first games may be by a network that knows nothing, so only their results count.
        let lookahead = if pace.progress == 0.0 && pace.youth > 0.0 { 1.0 } else { LOOKAHEAD };
        let margin_share = MARGIN_SHARE * pace.youth;
        let teaching = Teaching { registry, game, sight, lookahead, margin_share, sharpness, tables: None, threads };
        let mut lessons = Lessons::new(scratch, sight)?;
        lessons.read(path, &teaching, &self.pool.halt).map(|()| lessons)
    }

    pub fn positions_in_all_symmetries(&self) -> usize {
        self.lessons.iter().map(|(_, lessons)| lessons.count(false)).sum::<usize>() * self.sight.symmetries.len()
    }

    /// Trains for a round that has brought so many positions. Gives the loss on the latest games, unless halted.
    pub fn teach(
        &self,
        pupil: &mut Pupil,
        new: usize,
        time: Duration,
        rate: f32,
        random: &mut Random,
    ) -> Result<Option<f64>> {
        let blocks: Vec<_> = self.lessons.iter().flat_map(|(_, lessons)| lessons.blocks(false)).collect();
        let held_out: Vec<_> =
            self.lessons.iter().rev().flat_map(|(_, lessons)| lessons.blocks(true)).take(200).collect();
        // Seen more often than this, games are learned by heart.
        let sightings = 6 + 3 * self.sight.symmetries.len();
        let most = sightings * new.min(self.positions_in_all_symmetries() / self.sight.symmetries.len());
        let trainer = Trainer { sight: self.sight, threads: &self.threads, halt: &self.pool.halt };
        pupil.train(&trainer, [&blocks, &held_out], most, time, rate, random)
    }
}

/// What brings the scores of a file's first games up to [`USUAL_LEAD`].
fn stretch(path: &Path, seats: usize) -> Result<f64> {
    let mut reader = Reader::open(path)?;
    let games = std::iter::from_fn(|| reader.next_game().transpose()).take(200).collect::<Result<Vec<_>>>()?;
    let (even, scores) = (centipawns(1.0 / seats as f64), games.iter().flat_map(|game| &game.plies));
    let mut leads: Vec<_> = scores.filter_map(|ply| Some(ply.score?.abs_diff(even))).collect();
    leads.sort_unstable();
    let lead = leads.get(leads.len() / 2).map_or(1.0, |&lead| f64::from(lead.max(1)));
    let decided = games.iter().filter(|game| game.outcome != Outcome::Draw).count() as f64 / games.len().max(1) as f64;
    Ok((USUAL_LEAD * decided / lead).max(1.0))
}
