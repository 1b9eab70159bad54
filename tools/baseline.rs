//! Our rules and evaluations for the search in `benches/minimax.rs`. It is no part of the stable interface.

use anyhow::{Result, ensure};

use super::records::Ruleset;
use crate::Registry;
use crate::engine::Options;
use crate::eval::Evaluator;
pub use crate::games::turns::{Turn, Turns};

/// A built-in game for two, with the evaluation that `auto` means.
pub struct Duel {
    rules: Ruleset,
    evaluator: Evaluator,
}

impl Duel {
    /// # Errors
    ///
    /// If the spec is wrong, or has more than two seats.
    pub fn open(spec: &str) -> Result<Self> {
        let rules = Ruleset::open(&Registry::built_in(), spec)?;
        let start = rules.variant.start();
        ensure!(start.seats() == 2, "{spec} is not a game for two");
        Ok(Self { evaluator: Options::new(rules.spec.clone()).resolve(&*start).settings.evaluator, rules })
    }

    /// `setup` is a FEN or `startpos`, perhaps followed by `moves ...`.
    ///
    /// # Errors
    ///
    /// If the FEN or a move is wrong.
    pub fn position<'a>(&'a self, setup: &str) -> Result<Box<dyn Turns<'a> + 'a>> {
        Ok(self.rules.variant.set_up(setup)?.turns(&self.evaluator))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Position;
    use crate::suite::random_game;

    /// Each way for `seat` to go on until the other acts, with the key that it leads to.
    fn whole_turns(position: &dyn Position, seat: usize) -> Vec<(Vec<String>, u64)> {
        if position.seat() != seat || position.outcome().is_some() {
            return vec![(Vec::new(), position.key())];
        }
        let after = |action| {
            let rests = whole_turns(&*position.after(action), seat).into_iter();
            rests.map(move |(rest, key)| ([vec![position.write_move(action)], rest].concat(), key))
        };
        position.legal_moves().into_iter().flat_map(after).collect()
    }

    #[test]
    fn the_listed_turns_are_those_of_the_rules() {
        let mut longest = 0;
        for (spec, seed) in [("yinsh", 1), ("yinsh", 2), ("yinsh", 3), ("annexation", 1), ("twistago", 1)] {
            let duel = Duel::open(spec).unwrap();
            for position in random_game(spec, seed).iter().take(100).filter(|position| position.outcome().is_none()) {
                let (mut board, mut turns) = (position.turns(&duel.evaluator), Vec::new());
                board.list(&mut turns);
                let play = |turn| {
                    let words = board.words(turn);
                    board.play(turn);
                    let key = board.key();
                    board.undo();
                    (words, key)
                };
                let mut listed: Vec<_> = turns.into_iter().map(play).collect();
                let mut expected = whole_turns(&**position, position.seat());
                listed.sort();
                expected.sort();
                assert_eq!(listed, expected, "{spec} {}", position.fen());
                longest = listed.iter().fold(longest, |longest, (words, _)| longest.max(words.len()));
            }
        }
        assert!(longest >= 3, "no turn had follow-ups");
    }
}
