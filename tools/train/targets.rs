//! What a position should teach.

use crate::game::Seat;

/// One game in this many is kept out of training, whole, since a game's positions resemble each other.
pub(super) const HELD_OUT_ONE_IN: usize = 10;

/// Who moved, and what its search expected. A random move has no expectation.
pub(super) type Verdict = (Seat, Option<f64>);

/// What `seat` should expect before each move: the mean of the searches' expectations from there on and the result,
/// each counting `lookahead` times as much as the one before (TD(λ)). What follows a random move says nothing about
/// the positions before it. With more than two seats, neither does another seat's score.
pub(super) fn targets(verdicts: &[Verdict], result: f64, seat: Seat, seats: usize, lookahead: f64) -> Vec<Option<f64>> {
    let mut later = Some(result);
    let look_back = |&(mover, expected): &Verdict| {
        let blend = |own: f64| Some(own + lookahead * (later.unwrap_or(own) - own));
        later = match expected {
            None => None,
            Some(expected) if mover == seat => blend(expected),
            Some(expected) if seats == 2 => blend(1.0 - expected),
            Some(_) => later,
        };
        later
    };
    let mut targets: Vec<_> = verdicts.iter().rev().map(look_back).collect();
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERDICTS: [Verdict; 4] = [(0, Some(0.25)), (1, None), (0, Some(0.5)), (1, Some(0.5))];

    #[test]
    fn a_target_blends_later_scores_with_the_result_up_to_a_random_move() {
        let expected = [Some(0.25), None, Some(0.625), Some(0.75)];
        assert_eq!(targets(&VERDICTS, 1.0, 0, 2, 0.5), expected);
        assert_eq!(targets(&VERDICTS, 0.0, 1, 2, 0.5), expected.map(|target| target.map(|own| 1.0 - own)));
        assert_eq!(targets(&VERDICTS, 1.0, 0, 2, 1.0)[2..], [Some(1.0); 2]);
        assert_eq!(targets(&VERDICTS, 1.0, 0, 2, 0.0)[2..], [Some(0.5); 2]);
    }

    #[test]
    fn with_three_seats_only_a_seats_own_scores_count() {
        assert_eq!(targets(&VERDICTS, 0.0, 0, 3, 0.5), [Some(0.25), None, Some(0.25), Some(0.0)]);
        assert_eq!(
            targets(&VERDICTS, crate::tools::train::play::result_for(crate::Outcome::Draw, 0, 4), 0, 4, 1.0)[3],
            Some(0.25),
            "all seats share a draw"
        );
    }
}
