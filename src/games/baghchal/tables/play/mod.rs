//! Perfect play: the tables' answer in a searcher's place.

mod choice;
mod glance;
mod history;
mod shelf;
#[cfg(test)]
mod tests;
mod traps;

use choice::{Candidate, Chooser};
use history::{History, Verdict};

use super::super::rules::{BaghChal, QUIET_LIMIT, State};
use super::board::Board;
use super::code::merit;
use super::error::Damage;
use super::folder::Folder;
use super::format::Tables;
use super::probe::Prober;
use super::variant::Variant;
use crate::game::{Derived, Move, Rules};
use crate::search::{Line, Meter, Task, Value};

/// The most work on what the game's history does to a value, which bounds the memory that it takes.
const MOST_WORK: u64 = 10_000_000;

/// See [`crate::search::Oracle::answer`].
pub(in super::super) fn answer(task: &Task<BaghChal>) -> Option<Vec<Line>> {
    let path = task.settings.table_path.as_ref().filter(|_| task.settings.wants_the_best())?;
    shelf::with_tables(&Folder(path.into()), task.listener, |tables| {
        let lines = best_lines(task, tables)?;
        task.report(1, 1, 0, &lines);
        Ok(lines)
    })
}

fn best_lines(task: &Task<BaghChal>, tables: &Tables) -> Result<Vec<Line>, Damage> {
    let mut moves = task.moves.clone();
    task.random(1).shuffle(&mut moves);
    let boards: Vec<Board> = moves.iter().map(|&action| Board::of(&task.game.after(&task.root, action))).collect();

    // Values and traps take a few milliseconds whatever the limits. Only a doubt about the history can take longer.
    let mut meter = Meter::new(&task.control);
    for _ in &moves {
        meter.tick();
    }
    let may_go_on = &mut |work| work < MOST_WORK && meter.tick() && !task.control.is_past_soft_limit(1.0);
    let (prober, history, wanted) = (&mut Prober::new(tables), &history(&task.root, task.earlier), task.wanted_lines());
    let mut ranked = Chooser { prober, root: Board::of(&task.root), history, wanted, may_go_on }.rank(&boards)?;

    // A lone line speaks for the position, which is not known to be lost while another move may draw.
    if let Verdict::Proven(value @ Value::Loss(_)) = ranked[0].verdict
        && wanted == 1
        && ranked.iter().any(|other| other.hope() > merit(value))
    {
        ranked[0].verdict = Verdict::Doubtful(value);
    }
    Ok(ranked[..wanted].iter().map(|&Candidate { index, verdict, .. }| line(moves[index], verdict)).collect())
}

fn line(action: Move, verdict: Verdict) -> Line {
    match verdict {
        Verdict::Proven(value) => Line::proven(vec![action], value),
        Verdict::Doubtful(value) => Line::of(action, value.centipawns() / 2),
    }
}

/// The game keeps only the keys of its positions. Each is one step back from the next, which recovers the boards.
fn history(root: &State, earlier: &[u64]) -> History {
    let mut boards = vec![Board::of(root)];
    for &key in earlier.iter().rev().take(root.quiet.into()) {
        let steps_back = boards[boards.len() - 1].passed().children(Variant::STANDARD);
        let has_key = |&Board { goats, tigers, tigers_to_move, .. }: &Board| {
            BaghChal.key(&State { goats, tigers, tigers_to_move, ..*root }) == key
        };
        let Some(before) = steps_back.iter().map(|step| step.passed()).find(has_key) else { break };
        boards.push(before);
    }
    History { boards, moves_left: QUIET_LIMIT.saturating_sub(root.quiet).into() }
}
