//! Many games that take a step together.

use std::sync::Arc;

use plyforge::game::Random;
use plyforge::{Move, Outcome};

use super::{Actions, Encoding};
use crate::failure::Failure;
use crate::game::Game;

pub struct Batch {
    pub encoding: Arc<Encoding>,
    pub games: Vec<Game>,
    /// For each game.
    legal: Vec<Vec<(u32, Move)>>,
    /// The start of all games, unless each has a board of its own.
    start: Option<Game>,
    random: Random,
    /// A step has failed when some games had moved.
    is_torn: bool,
}

impl Batch {
    const MOST_GAMES: usize = 1 << 20;

    pub fn new(encoding: Arc<Encoding>, size: usize, seed: u64) -> Result<Self, Failure> {
        if !(1..=Self::MOST_GAMES).contains(&size) {
            return Err(Failure::usage(format!("a batch has 1 to {} games, not {size}", Self::MOST_GAMES)));
        }
        let start = (!encoding.has_many_boards()).then(|| encoding.start(None)).transpose()?;
        let mut batch =
            Self { encoding, games: Vec::new(), legal: Vec::new(), start, random: Random::new(seed), is_torn: false };
        for _ in 0..size {
            let game = batch.new_game()?;
            batch.legal.push(batch.encoding.actions.legal(&game.position)?);
            batch.games.push(game);
        }
        Ok(batch)
    }

    fn new_game(&mut self) -> Result<Game, Failure> {
        self.start.clone().map_or_else(|| self.encoding.start(Some(self.random.bits())), Ok)
    }

    pub fn check(&self) -> Result<(), Failure> {
        if self.is_torn {
            return Err(Failure::usage("an earlier step has failed halfway; make a new batch"));
        }
        Ok(())
    }

    pub fn seats(&self) -> usize {
        self.games[0].position.seats()
    }

    /// Plays an action in each game: all, or if one is illegal none. A game that ends starts again. Gives each seat's
    /// reward in each game, and whether the game has ended.
    pub fn step(&mut self, actions: &[i64]) -> Result<(Vec<f32>, Vec<bool>), Failure> {
        self.check()?;
        let (size, seats) = (self.games.len(), self.seats());
        if actions.len() != size {
            return Err(Failure::usage(format!("the batch has {size} games, and got {} actions", actions.len())));
        }
        let mut moves = Vec::with_capacity(size);
        for (index, (legal, &action)) in self.legal.iter().zip(actions).enumerate() {
            let within = |failure: Failure| Failure::new(failure.kind, format!("game {index}: {}", failure.message));
            moves.push(Actions::find(legal, action).map_err(within)?);
        }
        let (mut rewards, mut ended) = (vec![0.0; size * seats], vec![false; size]);
        self.is_torn = true;
        for (index, action) in moves.into_iter().enumerate() {
            self.games[index].play_unchecked(action);
            self.encoding.actions.list(&self.games[index].position, &mut self.legal[index])?;
            if !self.legal[index].is_empty() {
                continue;
            }
            if let Some(Outcome::Win(winner)) = self.games[index].position.outcome() {
                rewards[index * seats..][..seats].fill(-1.0 / (seats - 1) as f32);
                rewards[index * seats + winner] = 1.0;
            }
            (self.games[index], ended[index]) = (self.new_game()?, true);
            self.encoding.actions.list(&self.games[index].position, &mut self.legal[index])?;
        }
        self.is_torn = false;
        Ok((rewards, ended))
    }

    /// `masks` holds a row of zeros for each game.
    pub fn write_masks(&self, masks: &mut [bool]) {
        for (mask, legal) in masks.chunks_exact_mut(self.encoding.actions.count()).zip(&self.legal) {
            for &(index, _) in legal {
                mask[index as usize] = true;
            }
        }
    }

    pub fn random_actions(&mut self) -> Vec<i64> {
        self.legal.iter().map(|legal| legal[self.random.below(legal.len())].0.into()).collect()
    }
}
