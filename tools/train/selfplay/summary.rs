//! `selfplay stats`: what a file's games were like.

use std::fmt::{self, Display};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use ahash::{AHashSet, RandomState};
use anyhow::{Context, Result};

use crate::Registry;
use crate::eval::expected_result;
use crate::game::Outcome;
use crate::tools::records::Ruleset;
use crate::tools::train::calibration::best_factor;
use crate::tools::train::play::result_for;
use crate::tools::training_games::{Header, PlayedGame, Reader};

/// More scores than this make the factor slower to find, and no more exact.
const MOST_SCORES: usize = 1 << 20;

#[derive(clap::Args)]
pub(super) struct StatsArguments {
    /// A file from selfplay
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// In a game for two, say how the side fared that the search favoured after this many turns each
    #[arg(long, value_name = "TURNS", default_value_t = 5)]
    after: u16,
}

impl StatsArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let mut reader = Reader::open(&self.file)?;
        let place = || self.file.display().to_string();
        let rules = reader.header.rules(registry).with_context(place)?;
        let mut summary = Summary::new(reader.header.clone(), rules.variant.start().seats(), self.after.into());
        while let Some(game) = reader.next_game()? {
            summary.add(&game, registry, &rules).with_context(place)?;
        }
        write!(output, "{summary}")?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Clone, Copy, Default)]
struct Mean {
    count: u64,
    sum: f64,
    squares: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.count, self.sum, self.squares) = (self.count + 1, self.sum + value, self.squares + value * value);
    }
}

/// With half the width of its 95% interval, in the alternate form.
impl Display for Mean {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let count = self.count.max(1) as f64;
        let mean = self.sum / count;
        let error = 1.96 * ((self.squares / count - mean * mean).max(0.0) / count).sqrt();
        if formatter.alternate() {
            write!(formatter, "{mean:.1} +/- {error:.1}")
        } else {
            write!(formatter, "{mean:.1}")
        }
    }
}

struct Summary {
    header: Header,
    forecast_turns: usize,
    wins_by_seat: Vec<u64>,
    draws: u64,
    /// The first player's.
    wins: u64,
    games: u64,
    /// A hash of each game. One that comes again is counted, but adds to no mean that has an interval.
    seen: AHashSet<u64>,
    turns: Mean,
    choices: Mean,
    /// The first player's own turns in the games that it won.
    turns_to_win: Mean,
    /// In per cent.
    favourite_expects: Mean,
    favourite_wins: Mean,
    scores_and_results: Vec<(f32, f32)>,
}

impl Summary {
    fn new(header: Header, seats: usize, forecast_turns: usize) -> Self {
        let none = Mean::default();
        Self {
            header,
            forecast_turns,
            wins_by_seat: vec![0; seats],
            draws: 0,
            wins: 0,
            games: 0,
            seen: AHashSet::default(),
            turns: none,
            choices: none,
            turns_to_win: none,
            favourite_expects: none,
            favourite_wins: none,
            scores_and_results: Vec::new(),
        }
    }

    fn add(&mut self, game: &PlayedGame, registry: &Registry, rules: &Ruleset) -> Result<()> {
        let seats = self.wins_by_seat.len();
        let (mut turns, own_seat) = (vec![0_usize; seats], (game.number % seats as u64) as usize);
        let words: Vec<_> = game.plies.iter().map(|ply| &ply.word).collect();
        let identity = (game.board, self.header.opponent.as_ref().map(|_| own_seat), words);
        let is_new = self.seen.insert(RandomState::with_seeds(1, 2, 3, 4).hash_one(identity));
        self.games += 1;
        game.replay(registry, rules, |position, ply| {
            let seat = position.seat();
            self.choices.add(position.legal_moves().len() as f64);
            if let Some(score) = ply.score.filter(|_| is_new && position.is_settled()) {
                if self.scores_and_results.len() < MOST_SCORES {
                    self.scores_and_results.push((score as f32, result_for(game.outcome, seat, seats) as f32));
                }
                if turns == [self.forecast_turns; 2] && score != 0 {
                    let favourite = if score > 0 { seat } else { 1 - seat };
                    self.favourite_expects.add(100.0 * expected_result(score.unsigned_abs().into()));
                    self.favourite_wins.add(100.0 * f64::from(game.outcome == Outcome::Win(favourite)));
                }
            }
            turns[seat] += usize::from(position.is_settled());
        })?;
        if is_new {
            self.turns.add(turns.iter().sum::<usize>() as f64);
        }
        match game.outcome {
            Outcome::Draw => self.draws += 1,
            Outcome::Win(winner) => {
                self.wins_by_seat[winner] += 1;
                self.wins += u64::from(winner == own_seat);
                if is_new && winner == own_seat {
                    self.turns_to_win.add(turns[winner] as f64);
                }
            }
        }
        Ok(())
    }
}

impl Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            header, games, wins, draws, turns, choices, turns_to_win, favourite_expects, favourite_wins, ..
        } = self;
        writeln!(formatter, "game: {}\nplayer: {}", header.spec, header.player)?;
        if let Some(opponent) = &header.opponent {
            let losses = games - wins - draws;
            writeln!(formatter, "opponent: {opponent}\nplayer's wins, draws and losses: {wins} {draws} {losses}")?;
            writeln!(formatter, "player's own turns in a win: {turns_to_win:#}")?;
        }
        let wins: Vec<_> = self.wins_by_seat.iter().map(u64::to_string).collect();
        writeln!(formatter, "games: {games}\npositions: {}", choices.count)?;
        if turns.count < *games {
            writeln!(formatter, "repeated games, which count for no interval: {}", games - turns.count)?;
        }
        writeln!(formatter, "wins by seat: {}\ndraws: {draws}", wins.join(" "))?;
        writeln!(formatter, "turns a game: {turns:#}\nlegal moves a position: {choices}")?;
        if favourite_wins.count > 0 {
            let (after, games) = (self.forecast_turns, favourite_wins.count);
            let fate = format!("expects {favourite_expects}%, wins {favourite_wins:#}% of {games} games");
            writeln!(formatter, "favourite after {after} turns each: {fate}")?;
        }
        if self.scores_and_results.iter().any(|&(score, _)| score != 0.0) {
            writeln!(formatter, "factor that fits scores to results: {:.2}", best_factor(&self.scores_and_results))?;
        }
        Ok(())
    }
}
