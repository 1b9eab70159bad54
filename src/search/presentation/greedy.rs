//! Play in which each seat takes the move that its own evaluation likes best.

use super::forecast::Shares;
use crate::eval::{Evaluator, Judge, centipawns, expected_result};
use crate::game::{Derived, MOST_PLIES, Outcome, Rules, Seat, dispatch};
use crate::search::score::{self};

pub(super) struct Greedy<'a, G> {
    pub game: &'a G,
    judge: Judge<'a>,
    /// How many positions have been judged.
    pub work: usize,
}

impl<'a, G: Rules> Greedy<'a, G> {
    pub fn new(game: &'a G, evaluator: &'a Evaluator) -> Self {
        Self { game, judge: Judge::new(evaluator), work: 0 }
    }

    /// The position after the mover's choice, unless the game is over.
    pub fn next(&mut self, state: &G::State) -> Option<G::State> {
        let (game, seat) = (self.game, self.game.seat(state));
        let choices: Vec<_> = game.legal_moves(state).into_iter().map(|action| game.after(state, action)).collect();
        choices.into_iter().max_by_key(|next| self.worth(next, seat))
    }

    /// Each seat's expected result, where a network can tell it.
    pub fn network_shares(&mut self, state: &G::State) -> Option<Shares> {
        let game = self.game;
        let can_tell =
            matches!(self.judge, Judge::Network(..)) && game.outcome(state).is_none() && game.is_settled(state);
        can_tell.then(|| {
            self.work += 1;
            let mut shares =
                dispatch!(|cpu| self.judge.evaluate_all(cpu, game, state)).map(|score| expected_result(score.into()));
            shares[game.seats()..].fill(0.0);
            let total: f64 = shares.iter().sum();
            shares.map(|share| share / total)
        })
    }

    /// What any position is worth to `seat`. Only whole turns can be judged, so one that is under way is ended anyhow.
    pub fn worth(&mut self, state: &G::State, seat: Seat) -> i32 {
        let (game, mut state) = (self.game, *state);
        self.work += 1;
        for _ in 0..MOST_PLIES {
            match game.checked_outcome(&state) {
                Some(Outcome::Draw) => break,
                Some(outcome) => return score::finished(game, &state, outcome, seat, 0),
                None if game.is_settled(&state) => {
                    return dispatch!(|cpu| self.judge.evaluate(cpu, game, &state, seat));
                }
                None => state = game.after(&state, game.legal_moves(&state)[0]),
            }
        }
        centipawns(1.0 / game.seats() as f64)
    }
}
