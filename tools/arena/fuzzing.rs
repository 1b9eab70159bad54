//! The readers of a match, as `tools::fuzzing` reaches them.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use super::folder::Folder;
use super::runner::{Plan, Runner};
use super::schedule::{Schedule, Tournament};
use super::summary::Summary;
use crate::Registry;
use crate::protocol::Reply;
use crate::tools::difference::difference;
use crate::tools::entrant::Entrant;
use crate::tools::limit::{Clock, Limit};
use crate::tools::openings::{Source, book};
use crate::tools::records::{GameRecord, MoveRecord, Ruleset};
use crate::tools::wire;

/// Takes up these records as the match in `tests/data/match-1` would.
pub(crate) fn resume(records: &[u8]) -> Result<()> {
    let (registry, directory) = (Registry::built_in(), TempDir::new().unwrap());
    std::fs::write(directory.path().join(GameRecord::FILE_NAME), records).unwrap();
    let plan = Plan {
        rules: Ruleset::open(&registry, "baghchal")?,
        entrants: Entrant::read_all(&["name=A".to_owned(), "name=B".to_owned()], &[], Some(Limit::Depth(1)))?,
        schedule: Schedule::new(Tournament::RoundRobin, 2, 2),
        openings: Source::Random { moves: None, balance: 200 },
        seed: 1,
        games: None,
        sprt: None,
        concurrency: 1,
    };
    let (folder, ids) = (Folder::open(directory.path(), true)?, vec!["Plyforge 0.1.0".to_owned(); 2]);
    let summary = Summary::new(&plan, &ids, &Runner::new(&registry, &plan, &ids, Some(&folder))?, false);
    assert!(!summary.to_string().is_empty() && serde_json::to_string(&summary).is_ok());
    Ok(())
}

pub(crate) fn manifest(text: &str) -> Result<()> {
    let sample: Value = serde_json::from_str(include_str!("../../tests/data/match-1/match.json")).unwrap();
    difference("", &serde_json::from_str(text)?, &sample).map_or(Ok(()), |difference| bail!(difference))
}

/// Accepts a book for any game.
pub(crate) fn book(bytes: &[u8]) -> Result<()> {
    let (registry, file) = (Registry::built_in(), NamedTempFile::new().unwrap());
    std::fs::write(&file, bytes).unwrap();
    let read = |name| {
        let rules = Ruleset::open(&registry, name)?;
        for opening in book::read(file.path(), &rules)? {
            assert!(rules.variant.position(opening.fen.as_deref(), &opening.moves).unwrap().outcome().is_none());
        }
        Ok(())
    };
    registry.definitions().iter().map(|definition| read(definition.name)).reduce(Result::or).unwrap()
}

pub(crate) fn engine(words: &str) -> Result<()> {
    let entrants = Entrant::read_all(&[words.to_owned(), "depth=1".to_owned()], &[], None)?;
    let Entrant { options, limit, .. } = &entrants[0];
    let mut clock = if let Limit::Clock(control) = *limit { Some(Clock::new(control)) } else { None };
    if let Some(clock) = &mut clock {
        clock.charge(Duration::from_millis(1));
    }
    let commands = options.clone().into_iter().map(wire::set_option).chain([wire::go(*limit, 0, &[clock, None])]);
    assert_eq!(wire::lines(commands).lines().count(), options.len() + 1, "a word became a command of its own");
    Ok(())
}

pub(crate) fn replies(text: &str) -> Result<()> {
    let (mut report, mut has_moved) = (MoveRecord::default(), false);
    for line in text.lines() {
        match wire::hear(line) {
            Reply::Info(info) => wire::note(*info, &mut report),
            Reply::Option { description, .. } => drop(wire::largest_value(&description)),
            Reply::BestMove { best, .. } => has_moved = best.is_some(),
            _ => {}
        }
    }
    ensure!(has_moved, "the engine plays no move");
    Ok(())
}
