//! The network that a run trains from round to round, whether or not its last match was won.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::folder::Round;
use crate::eval::Network;
use crate::eval::network::{MOST_BLOCKS, SUMS, Shape};
use crate::game::Random;
use crate::tools::train::network::{Adam, Block, Model, Schedule, Trainer, fits_a_file};

const DECAY: f32 = 0.05;
/// The rate ends each round at this share of its start.
const LAST_RATE: f32 = 0.03;
/// A network gets another block once it has so many positions, in all symmetries, for each weight that it would have,
/// times its blocks: each one slows the search, and brings less than the one before.
const POSITIONS_PER_WEIGHT: usize = 80;
/// A wider network gives way to the best one after it has lost so many matches.
const CHANCES: usize = 2;

pub(super) struct Pupil {
    pub shape: Shape,
    adam: Adam,
    /// The lessons that Adam has had.
    earlier: usize,
    /// Lessons a second, when it last trained.
    speed: f64,
}

impl Pupil {
    fn with(shape: Shape, model: Model) -> Self {
        Self { shape, adam: Adam::new(model), earlier: 0, speed: 500_000.0 }
    }

    pub fn blank(shape: Shape, random: &mut Random) -> Self {
        let model = Model::random(&shape, random);
        Self::with(shape, model)
    }

    pub fn of(network: &Network) -> Self {
        Self::with(network.shape.clone(), Model::of(network))
    }

    pub fn network(&self, game: &str) -> Network {
        self.adam.model.quantised(game, &self.shape)
    }

    /// Takes the width that suits so many positions. One that has lost to `best` waits until the run is twice as old.
    pub fn fit(&mut self, positions: usize, best: Option<&Network>, rounds: &[Round], random: &mut Random) {
        if let Some(best) = best {
            let is_wider = |round: &&Round| round.width > SUMS * best.shape.blocks;
            if rounds.iter().rev().take_while(is_wider).count() >= CHANCES {
                *self = Self::of(best);
            }
            if rounds
                .iter()
                .rfind(is_wider)
                .zip(rounds.last())
                .is_some_and(|(wide, now)| now.seconds < 2.0 * wide.seconds)
            {
                return;
            }
        }
        let mut wider = Shape { blocks: self.shape.blocks + 1, ..self.shape.clone() };
        if wider.blocks <= MOST_BLOCKS
            && fits_a_file(&wider)
            && positions > POSITIONS_PER_WEIGHT * wider.rows().max(2000) * wider.blocks.pow(2) * SUMS
        {
            wider.blocks -= 1;
            let model = self.adam.model.widened(&mut wider, random);
            *self = Self { speed: self.speed / 2.0, ..Self::with(wider, model) };
        }
    }

    /// Trains on up to `most` lessons from the blocks, within about `time`. Gives the loss on `held_out`, unless halted.
    pub fn train(
        &mut self,
        trainer: &Trainer,
        [blocks, held_out]: [&[Block]; 2],
        most: usize,
        time: Duration,
        rate: f32,
        random: &mut Random,
    ) -> Result<Option<f64>> {
        let (mut order, mut chosen) = (blocks.to_vec(), Vec::new());
        random.shuffle(&mut order);
        let (wanted, mut count) = (most.min((self.speed * time.as_secs_f64()) as usize), 0);
        for &block in order.iter().cycle() {
            chosen.push(block);
            count += trainer.count(&[block]);
            if count >= wanted {
                break;
            }
        }
        let (schedule, started) =
            (Schedule { earlier: self.earlier, rates: [rate, LAST_RATE * rate], decay: DECAY }, Instant::now());
        if trainer.pass(&self.shape, &mut self.adam, chosen, &schedule, random)?.is_none() {
            return Ok(None);
        }
        (self.earlier, self.speed) = (self.earlier + count, count.max(1) as f64 / started.elapsed().as_secs_f64());
        trainer.judge(&self.shape, &self.adam.model, held_out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_network_that_keeps_losing_gives_way_and_is_tried_again_later() {
        let (shape, random) =
            (Shape { words: 1, counts: 2, heads: 1, blocks: 1, seats: 2, tuples: None }, &mut Random::new(1));
        let (mut pupil, mut rounds) = (Pupil::blank(shape, random), Vec::new());
        let best = pupil.adam.model.quantised("test", &pupil.shape);
        for number in 1..=6 {
            pupil.fit(usize::MAX, Some(&best), &rounds, random);
            rounds.push(Round { seconds: number.into(), width: SUMS * pupil.shape.blocks, ..Round::default() });
        }
        assert_eq!(rounds.iter().map(|round| round.width).collect::<Vec<_>>(), [256, 256, 128, 128, 256, 256]);
    }
}
