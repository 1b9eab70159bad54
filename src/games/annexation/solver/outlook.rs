//! Whether the end is within reach, and how much a proof may then spend.

use std::time::Duration;

use super::super::bits::Bits;
use super::super::board::{Annexation, State};
use crate::search::Control;

/// The most free regions that the solver takes on.
const MOST_REGIONS: u32 = Bits::<4>::CAPACITY as u32;
/// A middling figure for the solver's speed, to turn time into nodes.
const NODES_PER_SECOND: f64 = 2e6;
/// What an analysis without limits may spend before the searcher gets its turn.
const UNHURRIED_NODES: u64 = 5_000_000;
const TRIFLING_NODES: f64 = 1000.0;
/// The estimate is rough, so a proof counts as hopeless only when it is this many times too large.
const HOPELESS: f64 = 1000.0;
/// The share of its limits that a hopeless proof still gets, since it may be easy when one seat is far ahead.
const GLANCE: u64 = 100;

#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub time: Option<Duration>,
    pub nodes: u64,
}

/// The regions that are left, and a guess at the size of the proof.
pub(super) struct Outlook {
    pub free: u32,
    pub contested: u32,
    expected_nodes: f64,
    /// A margin is at stake, which an evaluation does not count, and its proof costs no more than a shallow search.
    is_trifling: bool,
}

impl Outlook {
    /// Fitted to proofs on all tilings, most of which it gets within a factor of ten. A long front eats the
    /// contested regions in few moves, and each move has about as many choices as there are colours to spare.
    pub fn of<const BLOCKS: usize>(game: &Annexation<BLOCKS>, state: &State<BLOCKS>) -> Self {
        let (rules, contested) = (game.rules, game.contested(state));
        let front = f64::from(((state.frontier(0) | state.frontier(1)) & contested).count()) / 5.7;
        let distance = (f64::from(contested.count()) + front * front).sqrt() - front;
        let pace = if rules.majority { 0.87 } else { 1.14 } + if rules.forced { 0.0 } else { 0.1 };
        let expected_nodes = f64::from(rules.colours - 2).powf(distance * pace);
        let is_trifling = !rules.majority && expected_nodes <= TRIFLING_NODES;
        Self { free: state.free.count(), contested: contested.count(), expected_nodes, is_trifling }
    }

    /// Half of the move's time and nodes, so that a search can follow a failure. None if a proof is unlikely.
    pub fn allowance_in_play(&self, control: &Control) -> Option<Allowance> {
        // A move takes about two regions, so a lesser depth asks for a search that stops short of the end.
        let stops_short = control.limits.depth.is_some_and(|depth| depth <= self.contested / 2);
        if self.free > MOST_REGIONS || (stops_short && !self.is_trifling) {
            return None;
        }
        let affordable = affordable_nodes(control).map_or(UNHURRIED_NODES, |nodes| nodes / 2);
        let time = control.planned_time().map(|time| time / 2);
        let nodes = if time.is_some() { control.limits.nodes.map_or(u64::MAX, |nodes| nodes / 2) } else { affordable };
        (self.expected_nodes <= affordable as f64).then_some(Allowance { time, nodes })
    }

    /// All that the limits allow, unless that would plainly be a waste of the user's time.
    pub fn allowance_in_solving(&self, control: &Control) -> Option<Allowance> {
        let too_few = affordable_nodes(control).filter(|&nodes| self.expected_nodes > HOPELESS * nodes as f64);
        let time = too_few.and(control.planned_time()).map(|time| time / GLANCE as u32);
        (self.free <= MOST_REGIONS)
            .then_some(Allowance { time, nodes: too_few.map_or(u64::MAX, |nodes| nodes / GLANCE) })
    }
}

fn affordable_nodes(control: &Control) -> Option<u64> {
    let by_time = control.planned_time().map(|time| (time.as_secs_f64() * NODES_PER_SECOND) as u64);
    by_time.into_iter().chain(control.limits.nodes).min()
}
