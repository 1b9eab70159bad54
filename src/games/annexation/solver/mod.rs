//! The exact solver for two seats, and when to use it.
//!
//! It always plays to the full board. A seat with more than half of the cells wins that game too, so the game that
//! ends at a majority needs only the sign of the margin.

mod map;
mod node;
mod root;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod verdict;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::bits::Bits;
use super::board::Annexation;
use super::graph::Graph;
use super::patches::Patches;
use super::rules::Rules;
use crate::game::{Game, Outcome, Seat, dispatch};
use crate::search::{Event, Line, Memory, Meter, Task};
use map::{Map, SmallMap};
use node::{Node, STALL};
use root::Prover;
use search::{Budget, Search};
use table::Table;
use verdict::Question;

/// A cautious figure for the solver's speed, to turn time into nodes.
const NODES_PER_SECOND: f64 = 3e6;
/// What an analysis without limits may spend before the searcher gets its turn.
const UNHURRIED_NODES: u64 = 10_000_000;
/// `solve` without a time limit does not set out on a proof that is expected to be larger than this.
const HOPELESS_NODES: f64 = 1e10;
/// What it spends on such a position, which may still be easy if one seat is far ahead.
const GLANCE_NODES: u64 = 1_000_000;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

/// What is left of a game: its free regions alone, numbered afresh so that they fit the smallest sets.
struct Endgame {
    patches: Patches,
    rules: Rules,
    seat: Seat,
    idle: u8,
}

impl Endgame {
    fn solve<R>(&self, memory: &mut Memory, budget: Budget, ask: &mut dyn FnMut(&mut dyn Prover) -> R) -> R {
        let table = Table::new(memory.tree_with::<()>().0);
        match self.patches.regions.len() {
            count if count <= SmallMap::CAPACITY => self.solve_on(&SmallMap::new(&self.patches), table, budget, ask),
            count if count <= Bits::<1>::CAPACITY => self.solve_on(&Graph::<1>::new(&self.patches), table, budget, ask),
            _ => self.solve_on(&Graph::<4>::new(&self.patches), table, budget, ask),
        }
    }

    fn solve_on<M: Map, R>(
        &self,
        map: &M,
        table: Table,
        budget: Budget,
        ask: &mut dyn FnMut(&mut dyn Prover) -> R,
    ) -> R {
        let root = Node::first(map, &self.patches, self.seat, self.idle);
        dispatch!(|cpu| ask(&mut Search::new(cpu, map, self.rules, root, table, budget)))
    }
}

/// The most free regions that the solver takes on.
const MOST_REGIONS: usize = Bits::<4>::CAPACITY;

/// Answers a task exactly, if that is asked for or the end is within reach.
pub(super) fn answer<const BLOCKS: usize>(task: &Task<Annexation<BLOCKS>>, memory: &mut Memory) -> Option<Vec<Line>> {
    let (game, settings) = (task.game, task.settings);
    if game.seats() != 2 || !(settings.solving || settings.wants_the_best()) {
        return None;
    }
    let contested = game.contested(&task.root).count();
    let fits = task.root.free.count() as usize <= MOST_REGIONS;
    let expected = expected_nodes(game.rules, contested);
    if !settings.solving {
        let (time, nodes) =
            allowance_in_play(task, contested).filter(|&(_, nodes)| fits && expected <= nodes as f64)?;
        // The estimate of speed only decides whether to try. With time to go by, nodes need no limit of their own.
        let most_nodes =
            if time.is_some() { task.control.limits.nodes.map_or(u64::MAX, |nodes| nodes / 2) } else { nodes };
        return solve(task, memory, time, most_nodes);
    }
    let hopeless = expected > HOPELESS_NODES && task.control.limits.is_endless();
    let lines = fits.then(|| solve(task, memory, None, if hopeless { GLANCE_NODES } else { u64::MAX })).flatten();
    let lines = lines.unwrap_or_else(|| vec![Line::of(task.moves[0], 0)]);
    if lines[0].value.is_none() && (expected > HOPELESS_NODES || !task.control.must_stop()) {
        let cause = if expected > HOPELESS_NODES {
            let most = (1..contested).take_while(|&count| expected_nodes(game.rules, count) <= HOPELESS_NODES).count();
            format!("both seats can still reach {contested} patches of colour, and more than about {most} take hours")
        } else {
            "the game has too many moves to go".to_owned()
        };
        (task.listener)(Event::Notice(&format!("this position is too large to solve: {cause}")));
    }
    Some(lines)
}

/// A rough size of the proof, from the regions that both seats can reach.
fn expected_nodes(rules: Rules, contested: u32) -> f64 {
    let growth: f64 = if rules.forced { 1.21 } else { 1.26 };
    (0..contested).fold(1.0, |nodes, _| nodes * growth)
}

/// The time and the nodes that a move may spend on solving: half, so that a search can follow a failure.
fn allowance_in_play<const BLOCKS: usize>(
    task: &Task<Annexation<BLOCKS>>,
    contested: u32,
) -> Option<(Option<Duration>, u64)> {
    let limits = task.control.limits;
    // A move takes about two regions, so a lesser depth asks for a search that stops short of the end.
    if task.is_forced() || limits.depth.is_some_and(|depth| depth <= contested / 2) {
        return None;
    }
    let time = task.control.planned_time().map(|time| time / 2);
    let by_time = time.map(|time| (time.as_secs_f64() * NODES_PER_SECOND) as u64);
    Some((time, by_time.into_iter().chain(limits.nodes.map(|nodes| nodes / 2)).min().unwrap_or(UNHURRIED_NODES)))
}

fn solve<const BLOCKS: usize>(
    task: &Task<Annexation<BLOCKS>>,
    memory: &mut Memory,
    time: Option<Duration>,
    most_nodes: u64,
) -> Option<Vec<Line>> {
    let (game, state) = (task.game, &task.root);
    let (rules, seat) = (game.rules, game.seat(state));
    let patches = Patches::new(&game.layout, &game.cell_colours(state), rules.seats).ok()?;
    let idle = if rules.forced { 0 } else { state.idle.min(STALL.into()) as u8 };
    let wins_at_once = |&action: &_| game.outcome(&game.after(state, action)) == Some(Outcome::Win(seat));
    let question = Question {
        moves: &task.moves,
        winning_move: task.moves.iter().copied().find(wins_at_once).filter(|_| rules.majority),
        lead: game.margin(state, seat),
        for_margin: game.plays_for_margin(),
        wanted: task.wanted_lines(),
        solving: task.settings.solving,
    };
    let (latest, last_report) = (RefCell::new(vec![Line::of(task.moves[0], 0)]), Cell::new(Duration::ZERO));
    let report = |fullness| {
        let lines = latest.borrow();
        let length = lines[0].moves.len() as u32;
        task.report(length.min(task.control.limits.depth.unwrap_or(length)), length, fullness, &lines);
        last_report.set(task.control.elapsed());
    };
    let watch = |fullness| {
        let now = task.control.elapsed();
        if question.solving && now >= last_report.get() + PROGRESS_INTERVAL {
            report(fullness);
        }
        time.is_none_or(|time| now < time)
    };
    let budget = Budget { meter: Meter::new(&task.control), most_nodes, watch: &watch };
    Endgame { patches, rules, seat, idle }.solve(memory, budget, &mut |prover| {
        let lines = question.answer(prover, &mut |lines| lines.clone_into(&mut latest.borrow_mut()))?;
        latest.replace(lines.into_iter().map(|line| within_the_game(task, line)).collect());
        report(prover.flush());
        Some(latest.take())
    })
}

/// The solver's lines go on to the full board, even where a majority ends the game.
fn within_the_game<const BLOCKS: usize>(task: &Task<Annexation<BLOCKS>>, mut line: Line) -> Line {
    let mut state = task.root;
    line.moves.retain(|&action| {
        let going = task.game.outcome(&state).is_none();
        if going {
            state = task.game.after(&state, action);
        }
        going
    });
    line
}
