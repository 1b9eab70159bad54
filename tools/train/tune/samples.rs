//! Positions from files of games, as an evaluation's counts with the expected result that it should give.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Subject;
use crate::Registry;
use crate::eval::expected_result;
use crate::game::mix;
use crate::tools::halt::Halt;
use crate::tools::records::Ruleset;
use crate::tools::train::play::result_for;
use crate::tools::train::targets::{HELD_OUT_ONE_IN, Verdict, targets};
use crate::tools::training_games::{PlayedGame, Reader};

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
        let targets: Vec<_> = (0..seats)
            .map(|seat| targets(&verdicts, result_for(game.outcome, seat, seats), seat, seats, lookahead))
            .collect();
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
