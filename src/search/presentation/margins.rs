//! Proven and unproven lines side by side, in a game that is played for the margin.
//!
//! To a search, any finished win beats any evaluation. So it would end a game at once rather than collect more of a lead
//! that nobody can take from it, and play on to a rout rather than accept a narrow loss.

use std::collections::VecDeque;

use super::greedy::Greedy;
use crate::game::{Derived, Rules};
use crate::search::report::{Line, Value};

/// The `cp` at which one game in a thousand still turns, so that only the margin is in question.
pub(in crate::search) const AS_GOOD_AS_DECIDED: i32 = 1200;
/// The most positions that are judged to play one line out.
const MOST_WORK: usize = 1000;

/// Among the lines that are as good as won, or as lost, puts each unproven one where its likely margin belongs. The
/// proven lines keep their order, and so do the unproven.
pub(super) fn reorder<G: Rules>(greedy: &mut Greedy<G>, root: &G::State, lines: &mut [Line]) {
    let class = |line: &Line| (line.centipawns / AS_GOOD_AS_DECIDED).signum();
    for group in lines.chunk_by_mut(|left, right| class(left) == class(right)) {
        if class(&group[0]) == 0 || group.iter().all(|line| line.value.is_some() == group[0].value.is_some()) {
            continue;
        }
        let judged = group.iter().map(|line| (likely_margin(greedy, root, line), line.clone()));
        let (mut proven, mut open): (VecDeque<_>, VecDeque<_>) = judged.partition(|(_, line)| line.value.is_some());
        group.fill_with(|| {
            let open_leads = open.front().map(|first| first.0) > proven.front().map(|first| first.0);
            let (_, mut line) = if open_leads { open.pop_front() } else { proven.pop_front() }.expect("one is left");
            if let Some((_, passed)) = proven.front().filter(|_| open_leads) {
                line.centipawns = line.centipawns.max(passed.centipawns);
            }
            line
        });
    }
}

/// The margin after the line's own moves, and greedy play from there.
fn likely_margin<G: Rules>(greedy: &mut Greedy<G>, root: &G::State, line: &Line) -> i32 {
    if let Some(Value::Margin(margin)) = line.value {
        return margin;
    }
    let game = greedy.game;
    let mut state = line.moves.iter().fold(*root, |state, &action| game.after(&state, action));
    greedy.work = 0;
    while greedy.work < MOST_WORK
        && let Some(next) = greedy.next(&state)
    {
        state = next;
    }
    game.margin(&state, game.seat(root))
}
