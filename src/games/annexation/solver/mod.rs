//! The exact solver for two seats, and when to use it.
//!
//! It always plays to the full board. A seat with more than half of the cells wins that game too, so the game that
//! ends at a majority needs only the sign of the margin.

mod map;
mod node;
mod outlook;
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
use super::rules::Customs;
use crate::game::{Derived, Hints, Outcome, Rules, Seat, dispatch};
use crate::search::{Event, Line, Memory, Meter, Task};
use map::{Map, SmallMap};
use node::{Node, STALL};
use outlook::{Allowance, Outlook};
use root::Prover;
use search::{Budget, Role, Search};
use table::ProofTable;
use verdict::Question;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

/// What is left of a game: its free regions alone, numbered afresh so that they fit the smallest sets.
struct Endgame {
    patches: Patches,
    rules: Customs,
    seat: Seat,
    idle: u8,
}

/// What one thread does with its search.
type Work<'a> = &'a mut dyn FnMut(&mut dyn Prover);

impl Endgame {
    fn solve(&self, table: &ProofTable, budget: Budget, work: Work) {
        match self.patches.regions.len() {
            count if count <= SmallMap::CAPACITY => self.solve_on(&SmallMap::new(&self.patches), table, budget, work),
            count if count <= Bits::<1>::CAPACITY => {
                self.solve_on(&Graph::<1>::new(&self.patches), table, budget, work);
            }
            _ => self.solve_on(&Graph::<4>::new(&self.patches), table, budget, work),
        }
    }

    fn solve_on<M: Map>(&self, map: &M, table: &ProofTable, budget: Budget, work: Work) {
        let root = Node::first(map, &self.patches, self.seat, self.idle);
        dispatch!(|cpu| work(&mut Search::new(cpu, map, self.rules, root, table, budget)));
    }
}

/// Answers a task exactly, if that is asked for or the end is within reach.
pub(super) fn answer<const BLOCKS: usize>(task: &Task<Annexation<BLOCKS>>, memory: &mut Memory) -> Option<Vec<Line>> {
    let (game, settings) = (task.game, task.settings);
    if game.seats() != 2 || !(settings.solving || settings.wants_the_best()) {
        return None;
    }
    let outlook = Outlook::of(game, &task.root);
    if !settings.solving {
        return solve(task, memory, outlook.allowance_in_play(&task.control).filter(|_| !task.is_forced())?);
    }
    let lines = outlook.allowance_in_solving(&task.control).and_then(|allowance| solve(task, memory, allowance));
    let lines = lines.unwrap_or_else(|| vec![Line::of(task.moves[0], 0)]);
    if lines[0].value.is_none() && !task.control.must_stop() {
        let (contested, free) = (outlook.contested, outlook.free);
        let notice = format!(
            "the end is out of reach: {free} patches of colour are left, {contested} of them open to both seats"
        );
        (task.listener)(Event::Notice(&notice));
    }
    Some(lines)
}

fn solve<const BLOCKS: usize>(
    task: &Task<Annexation<BLOCKS>>,
    memory: &mut Memory,
    allowance: Allowance,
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
        allowance.time.is_none_or(|time| now < time)
    };
    let (endgame, table) = (Endgame { patches, rules, seat, idle }, ProofTable::new(memory.tree_with::<()>().0));
    let threads = task.settings.threads;
    let most_nodes = allowance.nodes / threads as u64;
    let help = |_| {
        let budget = Budget { role: Role::Helper, meter: Meter::new(&task.control), most_nodes, watch: &|_| true };
        endgame.solve(&table, budget, &mut |prover| drop(question.answer(prover, &mut |_| ())));
    };
    let (answer, _) = task.control.with_helpers(1..threads, help, || {
        let (role, mut answer) = (if threads == 1 { Role::Alone } else { Role::Leader }, None);
        let budget = Budget { role, meter: Meter::new(&task.control), most_nodes, watch: &watch };
        endgame.solve(&table, budget, &mut |prover| {
            answer = question.answer(prover, &mut |lines| lines.clone_into(&mut latest.borrow_mut()));
        });
        answer
    });
    latest.replace(answer?.into_iter().map(|line| within_the_game(task, line)).collect());
    report(table.fullness());
    Some(latest.take())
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
