//! Positions from files of games, as an evaluation's counts with the expected result that it should give.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Subject;
use crate::Registry;
use crate::eval::expected_result;
use crate::game::{Outcome, Seat, mix};
use crate::tools::halt::Halt;
use crate::tools::records::Ruleset;
use crate::tools::train::data::{PlayedGame, Reader};
use crate::tools::train::play::result_for;

/// One game in this many is kept out of training, whole, since a game's positions resemble each other.
pub(super) const HELD_OUT_ONE_IN: usize = 10;

pub(super) struct Sample {
    counts: Range<usize>,
    pub target: f32,
    /// The game's result, unless a random move came between.
    pub result: Option<f32>,
}

#[derive(Default)]
pub(super) struct Samples {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    counts: Vec<(u16, f32)>,
    games: usize,
    /// Tells these games from any others.
    pub fingerprint: u64,
}

/// Who moved, and what its search expected. A random move has no expectation.
pub(super) type Verdict = (Seat, Option<f64>);

/// What `seat` should expect before each move: the mean of the searches' expectations from there on and the result,
/// each counting `lookahead` times as much as the one before (TD(λ)). What follows a random move says nothing about
/// the positions before it. With more than two seats, neither does another seat's score.
pub(super) fn targets(
    verdicts: &[Verdict],
    outcome: Outcome,
    seat: Seat,
    seats: usize,
    lookahead: f64,
) -> Vec<Option<f64>> {
    let mut later = Some(result_for(outcome, seat, seats));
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

impl Samples {
    pub fn counts(&self, sample: &Sample) -> &[(u16, f32)] {
        &self.counts[sample.counts.clone()]
    }

    /// Adds a file's games, or some of them if halted.
    pub fn read(
        &mut self,
        path: &Path,
        registry: &Registry,
        subject: &Subject,
        lookahead: f64,
        halt: &Halt,
    ) -> Result<()> {
        let (mut reader, place) = (Reader::open(path)?, || path.display().to_string());
        let rules = reader.header.rules(registry).with_context(place)?;
        let (held, tuned) = (rules.variant.start().game_name(), &subject.start.game);
        ensure!(held == tuned, "{} holds games of {held}, not of {tuned}", path.display());
        while let Some(game) = reader.next_game()?.filter(|_| !halt.is_raised()) {
            self.add(&game, registry, &rules, subject.index, lookahead).with_context(place)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        game: &PlayedGame,
        registry: &Registry,
        rules: &Ruleset,
        evaluation: usize,
        lookahead: f64,
    ) -> Result<()> {
        let seats = rules.variant.start().seats();
        let (mut verdicts, mut views) = (Vec::<Verdict>::new(), Vec::new());
        game.replay(registry, rules, |position, ply| {
            let (mover, place) = (position.seat(), verdicts.len());
            verdicts.push((mover, ply.score.map(|score| expected_result(score.into()))));
            self.fingerprint = mix(self.fingerprint ^ position.key()).wrapping_add(ply.score.unwrap_or(0) as u64);
            // A search asks for the root seat's view whoever acts, and only some evaluations just change their sign.
            let other = (seats > 2 || evaluation != 0)
                .then(|| (mover + 1 + mix(position.key()) as usize % (seats - 1)) % seats);
            for seat in std::iter::once(mover).chain(other).filter(|_| position.is_settled() && ply.score.is_some()) {
                let first = self.counts.len();
                let counts = position.features(evaluation, seat);
                self.counts.extend(counts.into_iter().map(|(term, count)| (term as u16, count as f32)));
                views.push((place, seat, first..self.counts.len()));
            }
        })?;
        let targets: Vec<_> = (0..seats).map(|seat| targets(&verdicts, game.outcome, seat, seats, lookahead)).collect();
        let last_random = verdicts.iter().rposition(|(_, expected)| expected.is_none());
        self.games += 1;
        let samples = if self.games.is_multiple_of(HELD_OUT_ONE_IN) { &mut self.held_out } else { &mut self.training };
        samples.extend(views.into_iter().filter_map(|(place, seat, counts)| {
            let result = (last_random < Some(place)).then(|| result_for(game.outcome, seat, seats) as f32);
            Some(Sample { counts, target: targets[seat][place]? as f32, result })
        }));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERDICTS: [Verdict; 4] = [(0, Some(0.25)), (1, None), (0, Some(0.5)), (1, Some(0.5))];

    #[test]
    fn a_target_blends_later_scores_with_the_result_up_to_a_random_move() {
        let expected = [Some(0.25), None, Some(0.625), Some(0.75)];
        assert_eq!(targets(&VERDICTS, Outcome::Win(0), 0, 2, 0.5), expected);
        assert_eq!(targets(&VERDICTS, Outcome::Win(0), 1, 2, 0.5), expected.map(|target| target.map(|own| 1.0 - own)));
        assert_eq!(targets(&VERDICTS, Outcome::Win(0), 0, 2, 1.0)[2..], [Some(1.0); 2]);
        assert_eq!(targets(&VERDICTS, Outcome::Win(0), 0, 2, 0.0)[2..], [Some(0.5); 2]);
    }

    #[test]
    fn with_three_seats_only_a_seats_own_scores_count() {
        assert_eq!(targets(&VERDICTS, Outcome::Win(2), 0, 3, 0.5), [Some(0.25), None, Some(0.25), Some(0.0)]);
        assert_eq!(targets(&VERDICTS, Outcome::Draw, 0, 4, 1.0)[3], Some(0.25), "all seats share a draw");
    }
}
