//! The `selfplay` command.

mod join;
mod shards;
mod summary;

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;

use super::contestant::{Contestant, read_words};
use super::parse_share;
use super::play::{self, Playground};
use super::pool::Pool;
use crate::Registry;
use crate::tools::difference::difference;
use crate::tools::halt::INTERRUPTED;
use crate::tools::progress::Progress;
use crate::tools::records::Ruleset;
use crate::tools::shards::Sharing;
use crate::tools::training_games::{Header, PlayedGame, Ply, Reader, Writer};

/// Keeps the sum of a shard's first game and its length within a number.
const MOST_GAMES: u64 = 1 << 48;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub(crate) struct SelfplayArguments {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    play: Option<PlayArguments>,
    #[command(flatten)]
    sharing: Sharing,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Join shards into one file
    Join(join::JoinArguments),
    /// Check a file of games by the rules, and sum them up
    Stats(summary::StatsArguments),
}

#[derive(clap::Args)]
struct PlayArguments {
    /// The game, with its settings after a colon
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// The file to write the games to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=MOST_GAMES))]
    games: u64,
    /// The number of the first game. A shard is a range of games with the same seed
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u64).range(..=MOST_GAMES))]
    first: u64,
    /// With a game's number, it picks the board, the opening and the players' random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Who plays, as 'option.Eval=classic nodes=500'. Keys: option.NAME, nodes, depth, movetime
    /// [default: the engine's best, on 2000 nodes a move]
    #[arg(long, value_name = "WORDS")]
    player: Option<String>,
    /// A second player. It takes every seat but one, and each opening is played with the first in each seat
    #[arg(long, value_name = "WORDS")]
    opponent: Option<String>,
    /// Random moves in an opening [default: three for each seat, or one on a fresh board]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u8>,
    /// The chance that a later turn starts with a random move
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_share)]
    noise: f64,
    /// Games to play at a time [default: one for each core]
    #[arg(long, visible_alias = "concurrency", value_name = "K", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Go on with the games in FILE
    #[arg(long)]
    resume: bool,
}

impl SelfplayArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        match (&self.action, &self.play) {
            (Some(Action::Join(arguments)), _) => arguments.run(output),
            (Some(Action::Stats(arguments)), _) => arguments.run(registry, output),
            (None, Some(arguments)) => arguments.run(registry, &self.sharing, output),
            (None, None) => bail!("give --game and --out"),
        }
    }
}

/// All that decides which game has which number.
pub(crate) struct Recipe<'a> {
    pub registry: &'a Registry,
    pub rules: Ruleset,
    pub player: Contestant,
    pub opponent: Option<Contestant>,
    pub opening_moves: usize,
    pub seed: u64,
}

impl PlayArguments {
    fn run(&self, registry: &Registry, sharing: &Sharing, output: &mut dyn Write) -> Result<ExitCode> {
        let recipe = self.recipe(registry)?;
        sharing.warn_of_threads(self.threads);
        if let Some(shard) = &sharing.shard {
            return self.play_shard(&recipe, shard, output);
        }
        if sharing.merges() {
            return self.merge(&recipe, sharing, output);
        }
        let pool = Pool::new(self.threads);
        let (mut writer, played) = self.open(&recipe)?;
        self.fill(&mut writer, played, output, |numbers, append| {
            pool.run(numbers, |playground, number| recipe.play(playground, number), append)
        })
    }

    /// The file, ready for more games, and how many it holds.
    fn open(&self, recipe: &Recipe) -> Result<(Writer, u64)> {
        let mut writer = Writer::open(&self.out)?;
        let played = self.claim(&mut writer, &recipe.header())?;
        Ok((writer, played))
    }

    /// Appends the games that the file lacks. `supply` hands them over in order, and returns whether it finished.
    fn fill(
        &self,
        writer: &mut Writer,
        mut played: u64,
        output: &mut dyn Write,
        supply: impl FnOnce(Range<u64>, &mut dyn FnMut(PlayedGame) -> Result<()>) -> Result<bool>,
    ) -> Result<ExitCode> {
        let mut progress = Progress::new(played as usize, Some(self.games as usize));
        let finished = supply(self.first + played..self.first + self.games, &mut |game| {
            played += 1;
            progress.advance(|| "games played".to_owned());
            writer.append(&game)
        })?;
        drop(progress);
        let hint = if finished { "" } else { "; add --resume to go on" };
        writeln!(output, "{played} games in {}{hint}", self.out.display())?;
        Ok(ExitCode::from(if finished { 0 } else { INTERRUPTED }))
    }

    fn recipe<'a>(&self, registry: &'a Registry) -> Result<Recipe<'a>> {
        let rules = Ruleset::open(registry, &self.game).context("--game")?;
        let contestant = |words: &str| {
            let (options, limits) = read_words(words, registry)?;
            anyhow::Ok(Contestant { noise: self.noise, ..Contestant::new(&options, limits, &rules)? })
        };
        let player = contestant(self.player.as_deref().unwrap_or_default()).context("--player")?;
        let opponent = self.opponent.as_deref().map(contestant).transpose().context("--opponent")?;
        let opening_moves = self.opening_moves.map_or_else(|| play::usual_opening_moves(&rules), usize::from);
        Ok(Recipe { registry, rules, player, opponent, opening_moves, seed: self.seed })
    }

    fn claim(&self, writer: &mut Writer, header: &Header) -> Result<u64> {
        let file = self.out.display();
        if writer.is_empty()? {
            return writer.begin(header).map(|()| 0);
        }
        ensure!(self.resume, "{file} exists; add --resume to go on with it, or choose another file");
        let mut reader = Reader::open(&self.out)?;
        if let Some(difference) = header_difference(&reader.header, header)? {
            bail!("{file} holds other games ({difference}); choose another file");
        }
        let mut played = 0;
        while let Some(PlayedGame { seed, number, .. }) = reader.next_game()? {
            let (own_seed, own_number) = (self.seed, self.first + played);
            ensure!(
                (seed, number) == (own_seed, own_number),
                "{file} has game {number} of seed {seed} where game {own_number} of seed {own_seed} belongs; \
                 give the --seed and --first that it was begun with"
            );
            played += 1;
        }
        writer.follow(reader)?;
        Ok(played)
    }
}

fn header_difference(stored: &Header, given: &Header) -> Result<Option<String>> {
    Ok(difference("", &serde_json::to_value(stored)?, &serde_json::to_value(given)?))
}

impl Recipe<'_> {
    pub fn header(&self) -> Header {
        Header {
            spec: self.rules.spec.to_string(),
            files: self.rules.files.clone(),
            player: self.player.describe(&self.rules),
            opponent: self.opponent.as_ref().map(|opponent| opponent.describe(&self.rules)),
            opening_moves: self.opening_moves,
            noise: (self.player.noise * 1e6).round() as u32,
        }
    }

    pub fn play(&self, playground: &mut Playground, number: u64) -> Result<PlayedGame> {
        let seats = self.rules.variant.start().seats();
        let round = if self.opponent.is_some() { number / seats as u64 } else { number };
        let random = &mut play::stream(self.seed, &[round]);
        let start = play::opening(self.registry, &self.rules, self.opening_moves, random)?;
        let opponent = self.opponent.as_ref().unwrap_or(&self.player);
        let seating = play::seating(seats, (number % seats as u64) as usize, &self.player, opponent);
        let unsearched = |word: &String| Ply { word: word.as_str().into(), score: None };
        let mut plies: Vec<_> = start.opening.moves.iter().map(unsearched).collect();
        let outcome = playground.play(
            &start,
            &seating,
            Some(&mut |position, action, score| {
                plies.push(Ply { word: position.write_move(action).into(), score });
            }),
        )?;
        let board = start.rules.spec.get("seed").filter(|_| start.rules.spec != self.rules.spec);
        Ok(PlayedGame { seed: self.seed, number, board: board.map(str::parse).transpose()?, outcome, plies })
    }
}
