//! Finds the best moves by narrowing each move's bounds with null-window tests.

use std::ops::RangeInclusive;

/// A move, with proven bounds on what its maker gains on the other seat from here to the end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub colour: u8,
    pub lower: i32,
    pub upper: i32,
}

/// A search on whichever map and processor level suit the position.
pub(super) trait Prover {
    /// The legal moves, the most promising first.
    fn candidates(&self) -> Vec<Candidate>;

    /// A lower bound on the move's gain if that is at least `need`, else an upper bound. None when the budget is spent.
    fn test(&mut self, colour: u8, need: i32) -> Option<i32>;

    /// The move and play after it that keeps within its bounds, as far as the budget lasts.
    fn line(&mut self, chosen: Candidate) -> Vec<u8>;
}

/// Brings a best candidate to the front, with bounds that fix its gain within `window`: all gains beyond an end of
/// that count as equal. The first test is for `guess`. With None, the front holds the best move proven so far.
pub(super) fn find_best(
    prover: &mut dyn Prover,
    candidates: &mut [Candidate],
    window: &RangeInclusive<i32>,
    mut guess: i32,
) -> Option<()> {
    let clamp = |gain: i32| gain.clamp(*window.start(), *window.end());
    loop {
        let lower = candidates.iter().map(|candidate| clamp(candidate.lower)).max()?;
        let upper = candidates.iter().map(|candidate| clamp(candidate.upper)).max()?;
        let leader = candidates.iter().position(|candidate| clamp(candidate.lower) == lower)?;
        if lower == upper {
            candidates[..=leader].rotate_right(1);
            return Some(());
        }
        let need = guess.clamp(lower + 1, upper);
        guess = need - 1;
        for index in 0..candidates.len() {
            let candidate = &mut candidates[index];
            if candidate.upper < need {
                continue;
            }
            let bound = prover.test(candidate.colour, need)?;
            if bound >= need {
                (candidate.lower, guess) = (bound, bound + 1);
                candidates[..=index].rotate_right(1);
                break;
            }
            candidate.upper = bound;
        }
    }
}
