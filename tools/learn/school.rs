//! A run's games, and the lessons from the latest of them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::folder::Folder;
use super::pace::Pace;
use super::pupil::Pupil;
use crate::eval::network::Sight;
use crate::eval::{PlayerFile, centipawns};
use crate::game::Random;
use crate::tools::records::Ruleset;
use crate::tools::train::contestant::{Contestant, plain_options};
use crate::tools::train::data::{Reader, Writer};
use crate::tools::train::network::{Lessons, Teaching, Trainer};
use crate::tools::train::play;
use crate::tools::train::pool::Pool;
use crate::tools::train::selfplay::Recipe;
use crate::{Limits, Options, Registry};

/// Training looks back over this share of all games. Those of weaker players would hold it back.
const WINDOW: f64 = 0.6;
const LOOKAHEAD: f64 = 0.85;
/// A young network's scores are so flat that what they tell drowns in the noise of results. They are stretched until
/// half of them lie this many centipawns from an even game.
const USUAL_LEAD: f64 = 150.0;
/// The part of a result that a young network takes from the final margin.
const MARGIN_SHARE: f64 = 0.5;
/// So that some are held out, however short the round.
const FEWEST_GAMES: u64 = 10;
/// The turns in a game that start with a random move.
const RANDOM_TURNS: f64 = 1.5;
const SHORTEST_MOVE: Duration = Duration::from_micros(100);

pub(super) struct School<'a> {
    pub registry: &'a Registry,
    pub rules: &'a Ruleset,
    pub sight: &'a Sight,
    pub pool: &'a Pool,
    pub game: &'static str,
    pub opening_moves: usize,
    /// What a move of self-play has taken here.
    pub move_time: Duration,
    threads: rayon::ThreadPool,
    /// The moves of a game, as last seen.
    length: f64,
    /// Of another command's self-play, as last seen.
    nodes_a_second: Option<f64>,
    /// Oldest first.
    lessons: Vec<(PathBuf, Lessons)>,
}

impl<'a> School<'a> {
    /// `length` is that of a random game.
    pub fn new(
        registry: &'a Registry,
        rules: &'a Ruleset,
        sight: &'a Sight,
        pool: &'a Pool,
        length: usize,
    ) -> Result<Self> {
        Ok(Self {
            registry,
            rules,
            sight,
            pool,
            game: rules.variant.start().game_name(),
            opening_moves: play::usual_opening_moves(rules).min(length / 3),
            move_time: SHORTEST_MOVE,
            threads: Trainer::pool(pool.threads)?,
            length: length as f64,
            nodes_a_second: None,
            lessons: Vec::new(),
        })
    }

    /// Adds a file of games by this player. `command` plays most of them, if there is one.
    pub fn play(
        &mut self,
        folder: &Folder,
        player: &PlayerFile,
        pace: &Pace,
        command: Option<&str>,
        seed: u64,
    ) -> Result<()> {
        let (files, path) = folder.games()?;
        let options = Options { player: Some(player.clone()), ..plain_options() };
        let noise = (RANDOM_TURNS / self.length).min(0.1);
        // Short openings teach the first moves, and long ones bring variety.
        let opening_moves = self.opening_moves * [3, 1, 4, 2][files.len() % 4] / 3;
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
        match command.filter(|_| !self.pool.halt.is_raised()) {
            Some(command) => self.have_played(command, &recipe, folder, pace).context("--selfplay-with"),
            None => Ok(()),
        }
    }

    /// Asks for as many games as the command last played in the time that there is.
    fn have_played(&mut self, command: &str, recipe: &Recipe, folder: &Folder, pace: &Pace) -> Result<()> {
        let words = crate::tools::words::split(command)?;
        let (program, words) = words.split_first().context("it names no program")?;
        let nodes_a_game = pace.nodes as f64 * self.length;
        let here = pace.nodes as f64 * self.pool.threads as f64 / self.move_time.as_secs_f64();
        let games = (self.nodes_a_second.unwrap_or(here) * pace.for_games().as_secs_f64() / nodes_a_game)
            .ceil()
            .max(FEWEST_GAMES as f64);
        let player = format!("option.EvalFile={}", folder.path.join(Folder::BEST).display());
        let player = shlex::try_join([player.as_str(), &format!("nodes={}", pace.nodes)])?;
        let (mut child, started) = (Command::new(program), Instant::now());
        child
            .args(words)
            .args(["selfplay", "--game", &self.rules.spec.to_string(), "--player", &player, "--out"])
            .arg(folder.games()?.1);
        let numbers =
            [("--games", games), ("--noise", recipe.player.noise), ("--opening-moves", recipe.opening_moves as f64)];
        child.args(numbers.map(|(name, number)| format!("{name}={number}"))).arg(format!("--seed={}", !recipe.seed));
        let status = child
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .status()
            .with_context(|| format!("cannot start {program}"))?;
        ensure!(status.success() || self.pool.halt.is_raised(), "{program} has failed ({status})");
        // A start that takes long must not shrink the rounds to nothing.
        self.nodes_a_second = Some((games * nodes_a_game / started.elapsed().as_secs_f64()).max(here));
        Ok(())
    }

    /// Brings the lessons up to the folder's latest games, and gives how many are new.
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
        let window: Vec<_> = files.iter().skip_while(is_old).collect();
        self.lessons.retain(|(path, _)| window.contains(&path));
        for path in window {
            if self.lessons.iter().all(|(known, _)| known != path) {
                let lessons = self.lessons_of(path, &folder.path, pace)?;
                new += lessons.count(false) + lessons.count(true);
                self.lessons.push((path.clone(), lessons));
            }
        }
        Ok(new)
    }

    fn lessons_of(&self, path: &Path, scratch: &Path, pace: &Pace) -> Result<Lessons> {
        let Self { registry, game, sight, ref threads, .. } = *self;
        let sharpness = (USUAL_LEAD / usual_lead(&mut Reader::open(path)?, sight.seats)?).max(1.0).powf(pace.youth);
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

/// The median distance from an even game among the scores of a file's first games.
fn usual_lead(reader: &mut Reader, seats: usize) -> Result<f64> {
    let (even, mut leads) = (centipawns(1.0 / seats as f64), Vec::new());
    for game in std::iter::from_fn(|| reader.next_game().transpose()).take(200) {
        leads.extend(game?.plies.iter().filter_map(|ply| ply.score).map(|score| score.abs_diff(even)));
    }
    leads.sort_unstable();
    Ok(leads.get(leads.len() / 2).map_or(1.0, |&lead| f64::from(lead.max(1))))
}
