//! Turns proven bounds into the lines that a task asks for.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use super::root::{Candidate, Prover, find_best};
use crate::game::Move;
use crate::search::{Line, Value};

const ANY_GAIN: RangeInclusive<i32> = i32::MIN..=i32::MAX;

pub(super) struct Question<'a> {
    pub moves: &'a [Move],
    /// A move that ends the game with a majority.
    pub winning_move: Option<Move>,
    /// The cells that the seat to act is ahead by now.
    pub lead: i32,
    pub for_margin: bool,
    pub wanted: usize,
    /// No search will follow, so whatever has been proven is the answer.
    pub solving: bool,
}

impl Question<'_> {
    /// The best lines as far as they are proven, or None if a search should take over. `progress` sees the lines as they are proven.
    pub fn answer(&self, prover: &mut dyn Prover, progress: &mut dyn FnMut(&[Line])) -> Option<Vec<Line>> {
        let mut candidates = prover.candidates();
        candidates.retain(|candidate| self.moves.contains(&action(candidate.colour)));
        candidates.sort_by_key(|candidate| Some(action(candidate.colour)) != self.winning_move);
        if self.winning_move.is_some() {
            candidates[0].lower = candidates[0].lower.max(1 - self.lead);
        }
        if self.solving {
            let settled = self.rank(prover, &mut candidates, 0..self.wanted, progress);
            return Some(self.bare_lines(&candidates[..self.wanted], settled));
        }
        // The best line gets all the budget that it would get alone.
        if self.rank(prover, &mut candidates, 0..1, progress) == 0 {
            // The largest margin is out of reach, but a search might throw away a win that is proven.
            let winner = candidates.iter().find(|candidate| self.lead + candidate.lower > 0)?;
            return Some(vec![Line::proven(vec![action(winner.colour)], Value::Win(None))]);
        }
        if self.value(candidates[0]) == Value::Loss(None) {
            // The narrowest loss leaves the other seat the most ways to go wrong. If time runs out, any will do.
            let _ = find_best(prover, &mut candidates, &ANY_GAIN, -self.lead);
        }
        let settled = self.rank(prover, &mut candidates, 1..self.wanted, progress);
        let line = |&candidate: &Candidate| {
            Line::proven(prover.line(candidate).into_iter().map(action).collect(), self.value(candidate))
        };
        Some(candidates[..settled].iter().map(line).collect())
    }

    /// Sorts the next best candidates into these places, and returns how many from the front have a proven value.
    fn rank(
        &self,
        prover: &mut dyn Prover,
        candidates: &mut [Candidate],
        places: Range<usize>,
        progress: &mut dyn FnMut(&[Line]),
    ) -> usize {
        let window = if self.for_margin { ANY_GAIN } else { -1 - self.lead..=1 - self.lead };
        for place in places.clone() {
            let guess = candidates[..place].last().map_or(1 - self.lead, |better| better.lower);
            if find_best(prover, &mut candidates[place..], &window, guess).is_none() {
                return place;
            }
            progress(&self.bare_lines(&candidates[..=place], place + 1));
        }
        places.end
    }

    /// Lines of one move each, of which the first `settled` have a value.
    fn bare_lines(&self, candidates: &[Candidate], settled: usize) -> Vec<Line> {
        let line = |(rank, &candidate): (usize, &Candidate)| {
            let first = action(candidate.colour);
            if rank < settled { Line::proven(vec![first], self.value(candidate)) } else { Line::of(first, 0) }
        };
        candidates.iter().enumerate().map(line).collect()
    }

    fn value(&self, candidate: Candidate) -> Value {
        let margin = self.lead + candidate.lower;
        match margin.cmp(&0) {
            _ if self.for_margin => Value::Margin(margin),
            Ordering::Greater => Value::Win(None),
            Ordering::Equal => Value::Draw,
            Ordering::Less => Value::Loss(None),
        }
    }
}

fn action(colour: u8) -> Move {
    colour.into()
}
