//! Tests that every game in the registry runs, and the helpers that tests of a single game share with them.

mod alphabeta;
mod mcts;
mod networks;
mod parsers;
mod rules;

use std::time::Instant;

use crate::play::Host;
use crate::search::Settings;
use crate::{Analysis, Definition, Error, Limits, Options, Position, Registry, Searcher, testing};

/// The rows of a tab-separated file, without its header.
pub(crate) fn rows<const COLUMNS: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; COLUMNS]> {
    table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

fn perft_rows() -> impl Iterator<Item = [&'static str; 4]> {
    rows(include_str!("../../tests/data/perft.tsv"))
}

/// Every game's default spec and samples.
fn specs() -> Vec<&'static str> {
    crate::games::BUILT_IN.iter().flat_map(Definition::specs).collect()
}

/// `setup` is a FEN or `startpos`, perhaps followed by `moves ...`.
pub(crate) fn try_position(spec: &str, setup: &str) -> Result<Position, Error> {
    Registry::built_in().open(spec)?.set_up(setup)
}

pub(crate) fn position(spec: &str, setup: &str) -> Position {
    try_position(spec, setup).unwrap()
}

/// Every position of a game that is played at random.
pub(crate) fn random_game(spec: &str, seed: u64) -> Vec<Position> {
    testing::random_game(&Registry::built_in().open(spec).unwrap(), seed)
}

/// A few unfinished positions from all stages of a random game.
fn samples(spec: &str, seed: u64, count: usize) -> Vec<Position> {
    let game = random_game(spec, seed);
    (1..=count).map(|sample| game[(game.len() - 2) * sample / count].clone()).collect()
}

/// The settings that these options give, as `NAME=VALUE`.
pub(crate) fn settings(position: &Position, options: &[&str]) -> Settings {
    let (registry, host) = (Registry::built_in(), Host::new(|| std::time::Duration::ZERO));
    let mut chosen = Options::default();
    for (name, value) in options.iter().map(|option| option.split_once('=').unwrap()) {
        chosen.set(name, value, &registry, &host).unwrap();
    }
    chosen.resolve(position).settings
}

pub(crate) fn searcher(hash_mebibytes: usize) -> Searcher {
    let start = Instant::now();
    let mut searcher = Searcher::new(move || start.elapsed());
    searcher.set_options(Options { hash_mebibytes, ..Options::default() }).unwrap();
    searcher
}

/// A finished game has no lines.
pub(crate) fn search_in(searcher: &mut Searcher, position: &Position, settings: &Settings, limits: Limits) -> Analysis {
    searcher.impose(position, settings.clone());
    let analysis = match searcher.search(position, limits) {
        Err(Error::GameOver(_)) => Analysis::default(),
        found => found.unwrap(),
    };
    for line in &analysis.lines {
        line.moves.iter().fold(position.clone(), |position, &action| {
            assert!(position.legal_moves().contains(&action) || position.outcome().is_some(), "an illegal line");
            position.after(action)
        });
    }
    analysis
}

/// Searches with a fresh, small memory, and checks that the lines are legal.
pub(crate) fn search(position: &Position, settings: &Settings, limits: Limits) -> Analysis {
    search_in(&mut searcher(1), position, settings, limits)
}

pub(crate) fn depth(turns: u32) -> Limits {
    Limits::depth(turns)
}

pub(crate) fn nodes(count: u64) -> Limits {
    Limits::nodes(count)
}
