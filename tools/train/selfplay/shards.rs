//! Self-play in shards. Its work is its games, by their own numbers.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{PlayArguments, Recipe};
use crate::game::Outcome;
use crate::tools::halt::Halt;
use crate::tools::shards::{Inputs, Job, Merger, Shard, Sharing, Wanted, print_results};
use crate::tools::train::pool::Pool;
use crate::tools::training_games::{PlayedGame, Ply};

#[derive(Serialize, Deserialize)]
struct SharedGame {
    board: Option<u64>,
    /// A seat, from 1.
    winner: Option<usize>,
    /// Each with its score.
    moves: Vec<(String, Option<i32>)>,
}

impl SharedGame {
    fn of(game: &PlayedGame) -> Self {
        let winner = if let Outcome::Win(seat) = game.outcome { Some(seat + 1) } else { None };
        Self {
            board: game.board,
            winner,
            moves: game.plies.iter().map(|ply| (ply.word.to_string(), ply.score)).collect(),
        }
    }

    fn checked(self, recipe: &Recipe, number: u64) -> Result<PlayedGame> {
        let outcome = self.winner.and_then(|seat| seat.checked_sub(1)).map_or(Outcome::Draw, Outcome::Win);
        let plies = self.moves.into_iter().map(|(word, score)| Ply { word: word.into(), score }).collect();
        let game = PlayedGame { seed: recipe.seed, number, board: self.board, outcome, plies };
        game.replay(recipe.registry, &recipe.rules, |_, _| {}).context("a shard is damaged")?;
        Ok(game)
    }
}

impl PlayArguments {
    fn job(&self, recipe: &Recipe) -> Result<Job> {
        let mut inputs = Inputs::new(&recipe.rules)?;
        self.player.iter().chain(&self.opponent).try_for_each(|words| inputs.add_player(words))?;
        Job::new("selfplay", json!({ "seed": self.seed, "games": recipe.header() }), inputs)
    }

    pub(super) fn play_shard(&self, recipe: &Recipe, shard: &Shard, output: &mut dyn Write) -> Result<ExitCode> {
        let numbers = shard.within(self.first..self.first + self.games)?;
        print_results(&self.job(recipe)?, output, |print| {
            let take = |game: PlayedGame| print(game.number, SharedGame::of(&game));
            Pool::new(Some(1)).run(numbers, |playground, number| recipe.play(playground, number), take)
        })
    }

    pub(super) fn merge(&self, recipe: &Recipe, sharing: &Sharing, output: &mut dyn Write) -> Result<ExitCode> {
        let (job, halt) = (self.job(recipe)?, Halt::on_interrupt());
        let (mut writer, played) = self.open(recipe)?;
        let mut backlog = self.out.clone().into_os_string();
        backlog.push(".pending");
        let mut merger = Merger::<SharedGame>::open(sharing, job, Some(PathBuf::from(backlog)), self.resume, &halt)?;
        let ending = self.fill(&mut writer, played, &mut *sharing.report_to(output), |numbers, append| {
            for number in numbers.clone() {
                let note = &mut |_| Ok(None);
                let wanted = Wanted { numbers: number..number + 1, horizon: numbers.end, grain: 1, note };
                let Some(game) = merger.take(wanted)?.and_then(|mut games| games.pop()) else { return Ok(false) };
                append(game.checked(recipe, number)?)?;
            }
            Ok(true)
        });
        merger.finish(ending)
    }
}
