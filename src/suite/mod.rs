//! Tests that every game in the registry runs, and the helpers that tests of a single game share with them.

mod alphabeta;
mod mcts;
mod networks;
mod parsers;
mod rules;

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::engine::{Options, Registry};
use crate::game::{InputError, Random, Spec, refuse};
use crate::games::Position;
use crate::search::{Event, Limits, Line, Memory, Request, Settings, Signals};

/// The rows of a tab-separated file, without its header.
pub(crate) fn rows<const COLUMNS: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; COLUMNS]> {
    table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

fn perft_rows() -> impl Iterator<Item = [&'static str; 4]> {
    rows(include_str!("../../tests/data/perft.tsv"))
}

/// Every game with its defaults, and every spec that has move counts.
fn specs() -> Vec<&'static str> {
    let names = crate::games::BUILT_IN.iter().map(|definition| definition.name);
    let mut specs: Vec<_> = names.chain(perft_rows().map(|row| row[0])).chain(["yinsh:rows=1"]).collect();
    specs.sort_unstable();
    specs.dedup();
    specs
}

/// `setup` is a FEN or `startpos`, perhaps followed by `moves ...`.
pub(crate) fn try_position(spec: &str, setup: &str) -> Result<Box<dyn Position>, InputError> {
    Registry::built_in().open(&spec.parse()?, &|_| refuse!("tests read no files"))?.set_up(setup)
}

pub(crate) fn position(spec: &str, setup: &str) -> Box<dyn Position> {
    try_position(spec, setup).unwrap()
}

/// Every position of a game that is played at random.
pub(crate) fn random_game(spec: &str, seed: u64) -> Vec<Box<dyn Position>> {
    const FAR_TOO_LONG: usize = 5000;
    let mut random = Random::new(seed);
    let game = std::iter::successors(Some(position(spec, "startpos")), |position| {
        let moves = position.legal_moves();
        (!moves.is_empty()).then(|| position.after(moves[random.below(moves.len())]))
    });
    let positions: Vec<_> = game.take(FAR_TOO_LONG).collect();
    assert!(positions.last().unwrap().outcome().is_some(), "{spec} does not end");
    positions
}

/// A few unfinished positions from all stages of a random game.
fn samples(spec: &str, seed: u64, count: usize) -> Vec<Box<dyn Position>> {
    let game = random_game(spec, seed);
    (1..=count).map(|sample| game[(game.len() - 2) * sample / count].clone()).collect()
}

/// The settings that these options give, as `NAME=VALUE`.
pub(crate) fn settings(position: &dyn Position, options: &[&str]) -> Settings {
    let (registry, host) = (Registry::built_in(), crate::engine::Host::new(std::sync::Arc::new(|| Duration::ZERO)));
    let mut chosen = Options::new(Spec::named(position.game_name()));
    for (name, value) in options.iter().map(|option| option.split_once('=').unwrap()) {
        chosen.set(name, value, &registry, &host).unwrap();
    }
    chosen.resolve(position).settings
}

pub(crate) struct Searched {
    pub lines: Vec<Line>,
    /// Of the last report.
    pub nodes: u64,
    pub fullness: u32,
}

pub(crate) fn search_in(memory: &mut Memory, position: &dyn Position, settings: &Settings, limits: Limits) -> Searched {
    let (start, last) = (Instant::now(), Mutex::new((0, 0)));
    let listener = &|event: Event| {
        if let Event::Progress(report) = event {
            *last.lock() = (report.nodes, report.fullness);
        }
    };
    let (signals, clock) = (&Signals::default(), &move || start.elapsed());
    let request = Request { settings, limits, only: &[], signals, clock, started: Duration::ZERO, listener };
    let lines = position.search(&request, memory);
    for line in &lines {
        line.moves.iter().fold(position.duplicate(), |position, &action| {
            assert!(position.legal_moves().contains(&action) || position.outcome().is_some(), "an illegal line");
            position.after(action)
        });
    }
    let (nodes, fullness) = *last.lock();
    Searched { lines, nodes, fullness }
}

/// Searches with a fresh, small memory, and checks that the lines are legal.
pub(crate) fn search(position: &dyn Position, settings: &Settings, limits: Limits) -> Searched {
    search_in(&mut Memory::new(1).unwrap(), position, settings, limits)
}

pub(crate) fn depth(turns: u32) -> Limits {
    Limits { depth: Some(turns), ..Limits::default() }
}

pub(crate) fn nodes(count: u64) -> Limits {
    Limits { nodes: Some(count), ..Limits::default() }
}
