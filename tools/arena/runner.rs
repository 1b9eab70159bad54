//! Hands out a match's games to referees that work in parallel, and collects the records.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result, anyhow, ensure};
use crossbeam::channel::{self, Receiver, Sender};

use super::entrant::Entrant;
use super::folder::Folder;
use super::openings::{Openings, Source, Start};
use super::progress::Progress;
use super::referee::Referee;
use super::schedule::{Fixture, Schedule};
use super::session::Venue;
use super::statistics::{Sprt, Verdict};
use super::summary::{Strength, Test};
use super::tally::Tally;
use crate::Registry;
use crate::game::quoted;
use crate::tools::records::{GameRecord, Participant, Rules};

/// What a match is to play.
pub(crate) struct Plan {
    pub rules: Rules,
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
    plan: &'a Plan,
    folder: Option<&'a Folder>,
    openings: Openings<'a>,
    pub tally: Tally,
    finished: AHashSet<usize>,
    /// The rotation of each game in play.
    running: AHashMap<usize, usize>,
    next_game: usize,
}

impl<'a> Runner<'a> {
    /// Takes up the games that the folder already holds. `ids` are what the entrants call themselves.
    pub fn new(registry: &'a Registry, plan: &'a Plan, ids: &[String], folder: Option<&'a Folder>) -> Result<Self> {
        let mut runner = Self {
            plan,
            folder,
            openings: Openings::new(registry, &plan.rules, &plan.openings, plan.seed)?,
            tally: Tally::new(&plan.schedule, plan.entrants.len()),
            finished: AHashSet::new(),
            running: AHashMap::new(),
            next_game: 0,
        };
        if let Some(folder) = folder {
            folder.read_games(|record| runner.take_up(record, ids))?;
        }
        Ok(runner)
    }

    fn take_up(&mut self, record: &GameRecord, ids: &[String]) -> Result<()> {
        let fixture = self.count(record)?;
        for (&entrant, Participant { name, id, .. }) in fixture.seating.iter().zip(&record.players) {
            let now = &ids[entrant];
            ensure!(id == now, "this is another match: {name} was {} and is now {}", quoted(id), quoted(now));
        }
        self.openings.remember(fixture.round, record);
        Ok(())
    }

    /// Plays until the games run out, the test decides, or the venue is halted.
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
        loop {
            while self.running.len() < self.plan.concurrency
                && !venue.halt.is_raised()
                && let Some(fixture) = self.next_fixture()
            {
                let start = self.openings.of_round(fixture.round)?;
                self.running.insert(fixture.game, fixture.rotation);
                jobs.send((fixture, start)).map_err(|_| anyhow!("the referees have stopped"))?;
            }
            if self.running.is_empty() {
                return Ok(());
            }
            let (game, played) = results.recv()?;
            self.running.remove(&game);
            if let Some(record) = played? {
                self.folder.map_or(Ok(()), |folder| folder.append(&record))?;
                self.count(&record)?;
                progress.add(&record, || self.running_score());
            }
        }
    }

    /// Once the test has decided, only rotations that have begun are played. So the verdict rests on every recorded
    /// game, and if those last games undo it, the match goes on.
    fn next_fixture(&mut self) -> Option<Fixture> {
        let game =
            (self.next_game..self.plan.games.unwrap_or(usize::MAX)).find(|game| !self.finished.contains(game))?;
        let fixture = self.plan.schedule.fixture(game);
        let has_begun =
            self.tally.has_begun(fixture.rotation) || self.running.values().any(|&other| other == fixture.rotation);
        if !has_begun && self.plan.test(&self.tally).is_some_and(|test| test.verdict != Verdict::Undecided) {
            return None;
        }
        self.next_game = game + 1;
        Some(fixture)
    }

    fn count(&mut self, record: &GameRecord) -> Result<Fixture> {
        let number = record.game.filter(|&number| number > 0).context("the game has no number")?;
        let ending = record.ending.as_ref().context("the game has no ending")?;
        let fixture = self.plan.schedule.fixture(number - 1);
        let names = fixture.seating.iter().map(|&entrant| &self.plan.entrants[entrant].name);
        ensure!(names.eq(record.players.iter().map(|player| &player.name)), "game {number} is from another match");
        ensure!(self.finished.insert(fixture.game), "game {number} is there twice");
        self.tally.add(&self.plan.schedule, &fixture, record, ending);
        Ok(fixture)
    }

    fn running_score(&self) -> String {
        let llr = self.plan.test(&self.tally).map(|test| format!(", LLR {:.2}", test.llr));
        format!("{}{}", Strength::of(&self.tally.standings[0]), llr.unwrap_or_default())
    }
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
