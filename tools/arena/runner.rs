//! Hands out a match's games to referees that work in parallel, and collects the records.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result, anyhow, ensure};
use crossbeam::channel::{self, Receiver, Sender};

use super::folder::Folder;
use super::referee::Referee;
use super::schedule::{Fixture, Schedule};
use super::session::Venue;
use super::strength::{Strength, Test};
use super::tally::Tally;
use crate::Registry;
use crate::game::{Spec, quoted};
use crate::tools::entrant::Entrant;
use crate::tools::openings::{Openings, Source, Start};
use crate::tools::progress::Progress;
use crate::tools::records::{GameRecord, Participant, Ruleset};
use crate::tools::statistics::{Sprt, Verdict};

/// A match ends after this many rounds in a row without a sample. Engines that vary their play hardly ever do that.
pub(super) const MOST_STALE_ROUNDS: usize = 20;

/// What a match is to play.
pub(crate) struct Plan {
    pub rules: Ruleset,
    pub entrants: Vec<Entrant>,
    pub schedule: Schedule,
    pub openings: Source,
    pub seed: u64,
    /// Whole rounds. None leaves the end to the test.
    pub games: Option<usize>,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
}

impl Plan {
    pub fn test(&self, tally: &Tally) -> Option<Test> {
        self.sprt.map(|sprt| Test::of(sprt, sprt.llr(&tally.standings[0].samples)))
    }
}

type Job = (Fixture, Arc<Start>);
/// No record means that the match was halted during the game.
type Played = Result<Option<GameRecord>>;

pub(crate) struct Runner<'a> {
    registry: &'a Registry,
    plan: &'a Plan,
    folder: Option<&'a Folder>,
    pub openings: Openings<'a>,
    pub tally: Tally,
    finished: AHashSet<usize>,
    /// Every game before this one is recorded.
    first_missing: usize,
    /// Whether the match has ended for want of new games.
    pub is_exhausted: bool,
}

impl<'a> Runner<'a> {
    /// Takes up the games that the folder already holds. `ids` are what the entrants call themselves.
    pub fn new(registry: &'a Registry, plan: &'a Plan, ids: &[String], folder: Option<&'a Folder>) -> Result<Self> {
        let mut runner = Self {
            registry,
            plan,
            folder,
            openings: Openings::new(registry, &plan.rules, &plan.openings, plan.seed)?,
            tally: Tally::new(&plan.schedule, plan.entrants.len()),
            finished: AHashSet::new(),
            first_missing: 0,
            is_exhausted: false,
        };
        if let Some(folder) = folder {
            folder.read_games(|record| runner.take_up(record, ids))?;
        }
        Ok(runner)
    }

    fn take_up(&mut self, record: &GameRecord, ids: &[String]) -> Result<()> {
        let fixture = self.count(record)?;
        check_ids(&fixture, record, ids)?;
        self.openings.remember(fixture.round, record.spec.clone(), record.opening.clone());
        Ok(())
    }

    /// Plays until the games run out, no new ones come, the test decides, or the venue is halted.
    pub fn run(&mut self, venue: &Venue) -> Result<()> {
        std::thread::scope(|scope| {
            let (jobs, waiting_jobs) = channel::unbounded();
            let (played, results) = channel::unbounded();
            let result = (0..self.plan.concurrency)
                .try_for_each(|_| {
                    let (jobs, played) = (waiting_jobs.clone(), played.clone());
                    std::thread::Builder::new().spawn_scoped(scope, move || work(venue, &jobs, &played)).map(drop)
                })
                .context("cannot start a thread for each game; lower --concurrency")
                .and_then(|()| self.direct(venue, &jobs, &results));
            if result.is_err() {
                venue.halt.raise();
            }
            result
        })
    }

    fn direct(&mut self, venue: &Venue, jobs: &Sender<Job>, results: &Receiver<(usize, Played)>) -> Result<()> {
        let mut progress = Progress::new(self.tally.games, self.plan.games);
        let (mut next_game, mut running, mut early) = (0, 0, AHashMap::new());
        while self.first_missing().is_some() {
            while running < self.plan.concurrency
                && !venue.halt.is_raised()
                && let Some(game) =
                    (next_game..self.plan.games.unwrap_or(usize::MAX)).find(|game| !self.finished.contains(game))
            {
                let fixture = self.plan.schedule.fixture(game);
                let start = self.openings.of_round(fixture.round)?;
                jobs.send((fixture, start)).map_err(|_| anyhow!("the referees have stopped"))?;
                (next_game, running) = (game + 1, running + 1);
            }
            if running == 0 {
                break;
            }
            let (game, played) = results.recv()?;
            running -= 1;
            let Some(record) = played? else { continue };
            if self.plan.sprt.is_none() && !self.openings.has_repeated {
                self.record(&record, &mut progress)?;
                continue;
            }
            // A match that may end early takes its games in order, so that where it stops does not depend on timing.
            early.insert(game, record);
            while let Some(record) = self.first_missing().and_then(|fixture| early.remove(&fixture.game)) {
                self.record(&record, &mut progress)?;
            }
        }
        Ok(())
    }

    /// The first game that is not recorded, unless the match is over. It ends only between rotations.
    pub fn first_missing(&mut self) -> Option<Fixture> {
        self.first_missing =
            (self.first_missing..self.plan.games.unwrap_or(usize::MAX)).find(|game| !self.finished.contains(game))?;
        let fixture = self.plan.schedule.fixture(self.first_missing);
        if self.tally.has_begun(fixture.rotation) {
            return Some(fixture);
        }
        let is_decided = self.plan.test(&self.tally).is_some_and(|test| test.verdict != Verdict::Undecided);
        let first_stale_round = self.tally.first_stale_round.max(self.plan.openings.rounds_to_try_all());
        self.is_exhausted = !is_decided && fixture.round >= first_stale_round + MOST_STALE_ROUNDS;
        (!is_decided && !self.is_exhausted).then_some(fixture)
    }

    pub fn record(&mut self, record: &GameRecord, progress: &mut Progress) -> Result<()> {
        self.count(record)?;
        self.folder.map_or(Ok(()), |folder| folder.append(record))?;
        if let Some(ending) = &record.ending
            && let Some(offender) = ending.offender
        {
            let (game, name) = (record.game.unwrap_or_default(), &record.players[offender - 1].name);
            progress.say(&format!("game {game}: {name} loses ({}): it {}", ending.cause, ending.reason));
        }
        progress.advance(|| self.running_score());
        Ok(())
    }

    fn count(&mut self, record: &GameRecord) -> Result<Fixture> {
        let number = record.game.filter(|&number| number > 0).context("the game has no number")?;
        let ending = record.ending.as_ref().context("the game has no ending")?;
        let fixture = self.plan.schedule.fixture(number - 1);
        let names = fixture.seating.iter().map(|&entrant| &self.plan.entrants[entrant].name);
        ensure!(names.eq(record.players.iter().map(|player| &player.name)), "game {number} is from another match");
        let is_seat = |seat: &usize| (1..=fixture.seating.len()).contains(seat);
        ensure!(ending.winner.iter().chain(&ending.offender).all(is_seat), "game {number} names a seat that it lacks");
        ensure!(self.finished.insert(fixture.game), "game {number} is there twice");
        let start = self.start_key(record).with_context(|| format!("the opening of game {number}"))?;
        self.tally.add(&self.plan.schedule, &fixture, record, start, ending);
        Ok(fixture)
    }

    fn start_key(&self, GameRecord { spec, opening, .. }: &GameRecord) -> Result<u64> {
        let own = &self.plan.rules;
        let variant = match spec.parse::<Spec>()? {
            spec if spec == own.spec => own.variant.clone(),
            spec => Ruleset::with_files(self.registry, spec, own.files.clone())?.variant,
        };
        Ok(variant.position(opening.fen.as_deref(), &opening.moves)?.key())
    }

    fn running_score(&self) -> String {
        let llr = self.plan.test(&self.tally).map(|test| format!(", LLR {:.2}", test.llr));
        format!("{}{}", Strength::of(&self.tally.standings[0]), llr.unwrap_or_default())
    }
}

/// `ids` are what the entrants call themselves now.
pub(super) fn check_ids(fixture: &Fixture, record: &GameRecord, ids: &[String]) -> Result<()> {
    for (&entrant, Participant { name, id, .. }) in fixture.seating.iter().zip(&record.players) {
        let now = &ids[entrant];
        ensure!(id == now, "this is another match: {name} was {} and is now {}", quoted(id), quoted(now));
    }
    Ok(())
}

fn work(venue: &Venue, jobs: &Receiver<Job>, results: &Sender<(usize, Played)>) {
    let mut referee = Referee::new(venue);
    for (fixture, start) in jobs {
        // The rules may be anyone's, and a panic in them must not leave the match waiting for this game.
        let played = catch_unwind(AssertUnwindSafe(|| referee.play(&fixture, &start)))
            .unwrap_or_else(|_| Err(anyhow!("the referee failed in game {}", fixture.game + 1)));
        if results.send((fixture.game, played)).is_err() {
            break;
        }
    }
    referee.dismiss();
}
