//! Play below full skill. As a person does, it looks over the moves, picks a few that seem good, and thinks about
//! those for a short while. So it errs by what it overlooks, and no move of it is a random one.
//!
//! Nothing here depends on the clock, the threads, the Hash or earlier searches.

mod glance;

use std::cmp::Reverse;

use parking_lot::Mutex;

use super::memory::Memory;
use super::report::{Event, Line, Value};
use super::task::{Request, Settings, Task};
use super::{run, score};
use crate::eval::Rung;
use crate::game::{Hints, Move, Random, Rules};
use glance::{Danger, Glance};
pub(super) use glance::{danger, takes};

/// A sacrifice must rest on a search that can see what it brings.
const NODES_FOR_A_SACRIFICE: u32 = 1000;
/// What it will pay, in `cp`, rather than take its last move back, leave something to be taken or pass up a catch.
const PRICE_OF_PLAIN_PLAY: i32 = 60;

#[derive(Clone, Copy)]
struct Candidate {
    action: Move,
    /// The score at the end of its turn.
    look: i32,
    danger: Danger,
    goes_back: bool,
    takes: bool,
}

impl Candidate {
    /// The lowest is what a person plays unless there is a reason not to.
    fn oddness(&self) -> (Danger, bool, bool) {
        (self.danger, self.goes_back, !self.takes)
    }

    /// A catch stands out, even where the evaluation knows that it changes little.
    fn appeal(&self) -> i32 {
        self.look + if self.takes { PRICE_OF_PLAIN_PLAY } else { 0 }
    }
}

/// `before` is where the last turn of the seat to act began.
pub(super) fn search<G: Rules>(task: &Task<G>, rung: Rung, before: G::State) -> Vec<Line> {
    let (mut glance, mut random) = (Glance::new(task, before), task.random(3));
    let candidates = candidates(task, rung, &mut glance, &mut random);
    let (depth, mut lines) = if let [only] = candidates[..] {
        (1, vec![score::line(task.game, vec![only.action], only.look, false)])
    } else {
        // A budget that varies smooths the cliff from one depth to the next.
        let nodes =
            u64::from(rung.nodes / task.game.hints().node_cost().max(1)) * (200 + random.below(201) as u64) / 300;
        decide(task, &candidates, nodes)
    };
    // Only a win holds for the position whatever the other moves are worth.
    for line in lines.iter_mut().filter(|_| candidates.len() < task.moves.len()) {
        line.value = match line.value {
            Some(Value::Margin(1..)) => Some(Value::Win(None)),
            value => value.filter(|value| matches!(value, Value::Win(_))),
        };
    }
    task.control.count(task.moves.len() as u64);
    task.report(depth, depth.max(lines[0].moves.len() as u32), 0, &lines);
    lines
}

/// The moves that get some thought, at least one.
fn candidates<G: Rules>(task: &Task<G>, rung: Rung, glance: &mut Glance<G>, random: &mut Random) -> Vec<Candidate> {
    let seen = |&action: &Move| Candidate {
        action,
        look: glance.look(action),
        danger: Danger::None,
        goes_back: false,
        takes: takes(task, action),
    };
    let mut moves: Vec<_> = task.moves.iter().map(seen).collect();
    let lapse = random.below(100) as u32;
    let (sees_ends, sees_stakes) = (lapse < 2 * rung.alertness, lapse < rung.alertness);
    let wins = moves.iter().filter(|own| own.look > 0 && score::is_decisive(own.look));
    if let Some(&win) = wins.max_by_key(|win| win.look).filter(|_| sees_ends) {
        return vec![win];
    }
    order_by_first_sight(&mut moves, rung.blur, random);

    let count = (rung.candidates as usize + random.below(10)) / 10;
    let (mut checked, mut sound) = (Vec::new(), 0);
    for own in moves {
        let danger = match danger(task, own.action) {
            Danger::Loses if !sees_ends => Danger::None,
            Danger::Exposes if !sees_stakes => Danger::None,
            danger => danger,
        };
        let goes_back = glance.goes_back(own.action);
        checked.push(Candidate { danger, goes_back, ..own });
        sound += usize::from(danger == Danger::None && !goes_back);
        if sound == count {
            break;
        }
    }
    checked.sort_by_key(Candidate::oddness);
    let may_sacrifice = rung.nodes >= NODES_FOR_A_SACRIFICE;
    let worst = checked[0].danger.max(if may_sacrifice { Danger::Gives } else { Danger::None });
    checked.retain(|own| own.danger <= worst);
    checked.truncate(count);
    checked
}

/// Brings the moves that seem best to the front. The error is measured by how much the moves differ, so it means the
/// same in every game, and a move that stands out is seldom missed.
fn order_by_first_sight(moves: &mut [Candidate], blur: u32, random: &mut Random) {
    const GRAIN: usize = 1000;
    let mut looks: Vec<_> = moves.iter().filter(|own| !score::is_decisive(own.look)).map(Candidate::appeal).collect();
    looks.sort_unstable();
    let [lowest, lower, _, higher, highest] =
        [0, 1, 2, 3, 4].map(|quarter| looks.get(looks.len().saturating_sub(1) * quarter / 4).map_or(0, |&look| look));
    let spread = i64::from((higher - lower).max((highest - lowest) / 16).max(1));
    moves.sort_by_cached_key(|own| {
        let chance = (random.below(GRAIN) + random.below(GRAIN)) as i64;
        let look = i64::from(own.appeal().clamp(lowest - 1, highest + 1));
        Reverse(50 * GRAIN as i64 * look + chance * spread * i64::from(blur))
    });
}

/// Gives the depth that it reached, and the lines.
fn decide<G: Rules>(task: &Task<G>, candidates: &[Candidate], nodes: u64) -> (u32, Vec<Line>) {
    let mut memory = Memory::new(1).expect("out of memory");
    let all: Vec<_> = candidates.iter().map(|own| own.action).collect();
    let is_plain = |own: &&Candidate| own.oddness() == candidates[0].oddness();
    let plain: Vec<_> = candidates.iter().filter(is_plain).map(|own| own.action).collect();
    let first = think(task, &all, nodes, &mut memory);
    let best = &first.1[0];
    if plain.contains(&best.moves[0]) || best.value.is_some() {
        return first;
    }
    let second = think(task, &plain, nodes / 2, &mut memory);
    if second.1[0].rating >= best.rating - PRICE_OF_PLAIN_PLAY { second } else { first }
}

fn think<G: Rules>(task: &Task<G>, only: &[Move], nodes: u64, memory: &mut Memory) -> (u32, Vec<Line>) {
    let settings = &Settings { skill: None, threads: 1, forecaster: None, ..task.settings.clone() };
    let depth = Mutex::new(1);
    let listener = &|event: Event| {
        if let Event::Progress(report) = event {
            *depth.lock() = report.depth;
        }
    };
    let left = task.control.limits.nodes.map(|most| most.saturating_sub(task.control.nodes()));
    let limits = task.control.limits.capped(None, left).capped(None, Some(nodes));
    let request = Request { settings, limits, only, listener, is_watched: false, ..task.request };
    let part = Task::new(task.game, task.root, task.earlier, &request);
    let lines = part.present(&run::run_searcher(&part, memory));
    task.control.count(part.control.nodes());
    (*depth.lock(), lines)
}
