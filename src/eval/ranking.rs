//! A learned order of moves: a weight for each trait that a move can have.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::game::{Cpu, Hints, InputError, MOST_TRAITS, Move, Parameters, Rules, quoted, refuse};

/// Where the ranks of quiet moves centre, which leaves history room to lift them.
const USUAL_RANK: i32 = -3000;
const LOWEST_RANK: i32 = -12_000;

/// The weights for [`Hints::weigh_traits`]. Of two moves, the one whose sum is [`Self::UNIT`] higher is e times as
/// likely to be the best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking(pub Box<[i16; MOST_TRAITS]>);

impl Ranking {
    /// The weight that multiplies a move's odds by e.
    pub const UNIT: f32 = 256.0;

    /// Ranks the moves of a position by the weights, or without them as [`Hints::ranking`] does.
    #[inline(always)]
    pub fn of_moves<G: Rules, C: Cpu>(
        ranking: Option<&Self>,
        cpu: C,
        game: &G,
        state: &G::State,
    ) -> impl Fn(Move) -> i32 {
        let sums = if let Some(Self(weights)) = ranking {
            game.hints().weigh_traits(
                cpu,
                state,
                #[inline(always)]
                |index| weights[index % MOST_TRAITS].into(),
            )
        } else {
            None
        };
        let own = if sums.is_none() { Some(game.hints().ranking(cpu, state)) } else { None };
        #[inline(always)]
        move |action| match (&sums, &own) {
            (Some(sums), _) => match sums(action) {
                (sum, true) => (2 * Parameters::URGENT + sum / 2).clamp(Parameters::URGENT, 3 * Parameters::URGENT),
                (sum, false) => (USUAL_RANK + sum).clamp(LOWEST_RANK, Parameters::URGENT - 1),
            },
            (None, Some(own)) => own(action),
            (None, None) => 0,
        }
    }
}

/// The weights with commas between them, up to the last that is not zero.
impl Display for Ranking {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let used = self.0.iter().rposition(|&weight| weight != 0).unwrap_or(0);
        formatter.write_str(&self.0[..=used].iter().map(i16::to_string).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for Ranking {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut weights = Box::new([0; MOST_TRAITS]);
        for (index, word) in text.split(',').enumerate() {
            match (weights.get_mut(index), word.parse()) {
                (Some(weight), Ok(number)) => *weight = number,
                (Some(_), Err(_)) => {
                    refuse!("a ranking has whole numbers up to 32767 between commas, not {}", quoted(word))
                }
                (None, _) => refuse!("a ranking has at most {MOST_TRAITS} weights"),
            }
        }
        Ok(Self(weights))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_text_gives_it_back_and_a_wrong_one_names_the_cause() {
        assert_eq!("0,-7,32767,0,0".parse::<Ranking>().unwrap().to_string(), "0,-7,32767");
        for (text, cause) in
            [("1,,2", "not ''"), ("1.5", "not '1.5'"), ("40000", "32767"), (&"1,".repeat(9000), "8192")]
        {
            let error = text.parse::<Ranking>().unwrap_err().0;
            assert!(error.contains(cause), "{error}");
        }
    }
}
