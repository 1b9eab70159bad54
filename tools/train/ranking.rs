//! Fits a ranking to the moves that searches chose: a softmax over the sums of each move's traits, by `AdaGrad`.

use std::sync::Arc;

use crate::Position;
use crate::eval::Ranking;
use crate::game::{MOST_TRAITS, Move};

const RATE: f32 = 0.1;
/// A new trait counts as seen so often, or one position would settle its weight.
const FIRST_SQUARES: f32 = 1.0;
/// The same for a weight that has been learned before.
const KNOWN_SQUARES: f32 = 30.0;
/// In `cp`. In a game that is decided, any move may do.
const DECIDED: i32 = 900;
/// Fewer positions teach a worse order than a game's own.
const FEWEST_POSITIONS: usize = 10_000;

pub(crate) struct Ranker {
    weights: Vec<f32>,
    /// Of each weight's slopes so far.
    squares: Vec<f32>,
    slopes: Vec<f32>,
    positions: usize,
}

impl Ranker {
    pub fn new(start: Option<&Ranking>) -> Self {
        let weights =
            (0..MOST_TRAITS).map(|index| start.map_or(0.0, |start| f32::from(start.0[index]) / Ranking::UNIT));
        let (squares, positions) = if start.is_some() { (KNOWN_SQUARES, FEWEST_POSITIONS) } else { (FIRST_SQUARES, 0) };
        Self {
            weights: weights.collect(),
            squares: vec![squares; MOST_TRAITS],
            slopes: vec![0.0; MOST_TRAITS],
            positions,
        }
    }

    /// None until it has learned enough.
    pub fn ranking(&self) -> Option<Arc<Ranking>> {
        let whole = |index: usize| (self.weights[index] * Ranking::UNIT).round() as i16;
        (self.positions >= FEWEST_POSITIONS).then(|| Arc::new(Ranking(Box::new(std::array::from_fn(whole)))))
    }

    /// Makes a search's choice likelier. Gives the chance that it had, unless there was nothing to learn.
    pub fn learn(&mut self, position: &Position, chosen: Move, score: i32) -> Option<f32> {
        let moves = position.legal_moves();
        let place = moves.iter().position(|&action| action == chosen).filter(|_| score.abs() < DECIDED)?;
        let traits = Some(position.traits(&moves)).filter(|traits| moves.len() > 1 && !traits.is_empty())?;
        let traits = || traits.iter().map(|&(place, index)| (usize::from(place), usize::from(index)));
        let mut chances = vec![0.0_f32; moves.len()];
        traits().for_each(|(place, index)| chances[place] += self.weights[index]);
        let best = chances.iter().copied().fold(f32::MIN, f32::max);
        for sum in &mut chances {
            *sum = (*sum - best).exp();
        }
        let total: f32 = chances.iter().sum();
        traits().for_each(|(other, index)| self.slopes[index] += chances[other] / total - f32::from(other == place));
        for (_, index) in traits() {
            let slope = std::mem::take(&mut self.slopes[index]);
            if slope != 0.0 {
                self.squares[index] += slope * slope;
                self.weights[index] -= RATE * slope / self.squares[index].sqrt();
            }
        }
        self.positions += 1;
        Some(chances[place] / total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Registry, testing};

    #[test]
    fn it_learns_a_taste_from_choices_and_goes_on_from_its_file() {
        let variant = Registry::built_in().open("twistago").unwrap();
        let positions = |seed| testing::random_game(&variant, seed).into_iter().filter(|one| one.outcome().is_none());
        // The last of the legal moves spins the circle that lies furthest up the board.
        let teach = |ranker: &mut Ranker, seed| {
            let chances = positions(seed).filter_map(|one| ranker.learn(&one, *one.legal_moves().last().unwrap(), 0));
            let (sum, count) = chances.fold((0.0, 0.0), |(sum, count), chance| (sum + chance, count + 1.0));
            sum / count
        };
        let mut ranker = Ranker::new(None);
        let first = teach(&mut ranker, 0);
        assert!(ranker.ranking().is_none(), "one game is too little");
        let ranking = (1..).find_map(|seed| (teach(&mut ranker, seed), ranker.ranking()).1).unwrap();
        let later = teach(&mut Ranker::new(Some(&ranking)), 0);
        assert!(later > 0.5 && later > 1.5 * first, "{first}, {later}");
        let start = variant.start();
        assert_eq!(ranker.learn(&start, start.legal_moves()[0], DECIDED), None);
    }
}
