//! A match in shards. Its work is its games, numbered from zero.
//!
//! A random opening depends on all before it, and drawing those again would soon take longer than a shard's games. So
//! the merge draws each once, and a shard's note spells out the ones that it needs.

use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::referee::Referee;
use super::runner::{Plan, Runner, check_ids};
use super::session::Venue;
use crate::Registry;
use crate::tools::openings::{Openings, Source, Start};
use crate::tools::progress::Progress;
use crate::tools::records::{GameRecord, Opening, Ruleset};
use crate::tools::shards::{Job, Merger, Shard, Wanted, print_results};

/// Stands for the end of a match that has none, and leaves room for sums.
const ENDLESS: u64 = u32::MAX as u64;

fn horizon(plan: &Plan) -> u64 {
    plan.games.map_or(ENDLESS, |games| games as u64)
}

fn rounds(plan: &Plan, games: &Range<u64>) -> Range<usize> {
    let per_round = plan.schedule.games_per_round();
    games.start as usize / per_round..(games.end as usize).div_ceil(per_round)
}

pub(super) fn play(
    registry: &Registry,
    plan: &Plan,
    venue: &Venue,
    (job, shard): (&Job, &Shard),
    output: &mut dyn Write,
) -> Result<ExitCode> {
    let games = shard.within(0..horizon(plan))?;
    let rounds = rounds(plan, &games);
    let mut openings = Openings::new(registry, &plan.rules, &plan.openings, plan.seed)?;
    match (&plan.openings, &shard.note) {
        (Source::Book(_), _) => openings.skip_to(rounds.start),
        (_, None) => {}
        (_, Some(note)) => {
            const MISFIT: &str = "the shard's note does not fit this match; take the shard from --list-shards";
            ensure!(note.split(',').count() >= rounds.len(), MISFIT);
            openings.skip_to(rounds.start);
            for (round, word) in rounds.zip(note.split(',')) {
                let (spec, opening) = read_opening(registry, &plan.rules, word).context(MISFIT)?;
                openings.remember(round, spec, opening);
            }
        }
    }
    print_results(job, output, |print| {
        let mut referee = Referee::new(venue);
        for game in games {
            let fixture = plan.schedule.fixture(game as usize);
            let start = openings.of_round(fixture.round)?;
            let Some(record) = referee.play(&fixture, &start)? else { return Ok(false) };
            print(game, record)?;
        }
        referee.dismiss();
        Ok(true)
    })
}

/// Records the shards' games in order, until the match is over or they run out.
pub(super) fn merge(runner: &mut Runner, plan: &Plan, ids: &[String], merger: &mut Merger<GameRecord>) -> Result<()> {
    let mut progress = Progress::new(runner.tally.games, plan.games);
    let mut drawn = Drawn::default();
    while let Some(fixture) = runner.first_missing() {
        let note = &mut |games: Range<u64>| {
            let Source::Random { .. } = plan.openings else { return Ok(None) };
            let rounds = drawn.of(&mut runner.openings, rounds(plan, &games))?;
            Ok(Some(rounds.iter().map(|round| round.word.as_str()).collect::<Vec<_>>().join(",")))
        };
        let (game, number) = (fixture.game as u64, fixture.game + 1);
        // A rotation stays on one machine, so that a slow machine is slow for both sides.
        let wanted =
            Wanted { numbers: game..game + 1, horizon: horizon(plan), grain: plan.schedule.seats as u64, note };
        let Some(record) = merger.take(wanted)?.and_then(|mut records| records.pop()) else { break };

        let Round { spec, opening, .. } = &drawn.of(&mut runner.openings, fixture.round..fixture.round + 1)?[0];
        let is_same =
            (&record.spec, &record.opening.fen, &record.opening.moves) == (spec, &opening.fen, &opening.moves);
        ensure!(is_same && record.game == Some(number), "the shard's game {number} has not this match's opening");
        check_ids(&fixture, &record, ids)?;
        runner.record(&record, &mut progress)?;
    }
    Ok(())
}

struct Round {
    spec: String,
    opening: Opening,
    word: String,
}

/// The openings so far. Shards are cut ahead of the games that are merged, so both look them up here.
#[derive(Default)]
struct Drawn(Vec<Round>);

impl Drawn {
    fn of(&mut self, openings: &mut Openings, rounds: Range<usize>) -> Result<&[Round]> {
        for round in self.0.len()..rounds.end {
            let start = openings.of_round(round)?;
            let word = spell_opening(&start).unwrap_or_default();
            self.0.push(Round { spec: start.rules.spec.to_string(), opening: start.opening.clone(), word });
        }
        Ok(&self.0[rounds])
    }
}

/// `[BOARD:]N.N.N`, with each move's place among the legal ones, since a move's own spelling may not suit a shell.
/// A book's opening may have no such spelling, and needs none.
fn spell_opening(start: &Start) -> Option<String> {
    let (mut position, mut places) = (start.rules.variant.start(), Vec::new());
    for word in &start.opening.moves {
        let legal = position.legal_moves();
        let place = legal.iter().position(|&action| position.write_move(action) == *word)?;
        position.play_unchecked(legal[place]);
        places.push(place.to_string());
    }
    let board = start.rules.spec.get("seed").map(|seed| format!("{seed}:"));
    Some(board.unwrap_or_default() + &places.join("."))
}

fn read_opening(registry: &Registry, rules: &Ruleset, word: &str) -> Result<(String, Opening)> {
    let (spec, places) = match word.split_once(':') {
        Some((board, places)) if rules.spec.get("seed").is_none() => (rules.spec.clone().with("seed", board), places),
        Some((_, places)) => (rules.spec.clone(), places),
        None => (rules.spec.clone(), word),
    };
    let mut position = Ruleset::with_files(registry, spec.clone(), rules.files.clone())?.variant.start();
    let mut opening = Opening::default();
    for place in places.split_terminator('.') {
        let action = *position.legal_moves().get(place.parse::<usize>()?).context("there is no such move")?;
        opening.moves.push(position.write_move(action));
        position.play_unchecked(action);
        ensure!(position.outcome().is_none(), "the opening ends the game");
    }
    Ok((spec.to_string(), opening))
}
