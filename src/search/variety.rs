//! Lets the Seed choose among the first moves of a game that are about equally good.

use std::cmp::Reverse;

use super::report::Line;
use super::skill::{danger, takes};
use super::task::{Request, Settings, Task};
use crate::game::{Rules, mix};

/// How many of the best moves are compared.
pub(super) const LINES: usize = 4;
/// For each seat.
const OPENING_MOVES: usize = 4;
/// The most that a choice may cost in an even game, in `cp`. The mean is far less, since the best move starts ahead.
const MOST_COST: i32 = 12;

/// Whether this search is for a move in the opening of a game, and not for analysis.
pub(super) fn applies<G: Rules>(game: &G, root: &G::State, earlier: &[u64], request: &Request) -> bool {
    let Settings { seed, lines, solving, .. } = *request.settings;
    let is_for_play = lines == 1 && !solving && request.limits.mate.is_none() && !request.limits.is_endless();
    seed != 0
        && is_for_play
        && request.settings.wants_the_best()
        && earlier.len() < OPENING_MOVES * game.seats()
        && earlier.first().map_or_else(|| game.key(root), |&first| first) == game.key(&game.start())
}

/// Brings the line that the Seed likes best to the front. A proof leaves no choice.
pub(super) fn choose<G: Rules>(task: &Task<G>, lines: &mut [Line]) {
    let (best, taste) = (lines[0].rating, task.random(4).bits());
    // The further a game is decided, the less each `cp` is worth.
    let most_cost = MOST_COST + best.abs() / 16;
    let is_open = |line: &Line| line.value.is_none() && line.rating.abs() < super::presentation::AS_GOOD_AS_DECIDED;
    let appeal = |line: &Line| {
        let liking = (mix(taste ^ u64::from(line.moves[0])) % 1024) as i32;
        1024 * line.rating.min(best) + liking * most_cost
    };
    // Giving a piece away or passing one up may cost little by the score, but it looks like a blunder.
    let plainness = |line: &Line| (Reverse(danger(task, line.moves[0])), takes(task, line.moves[0]));
    let open = lines.iter().take(LINES).take_while(|line| is_open(line)).enumerate();
    let near = open.filter(|(_, line)| line.rating >= best - most_cost);
    if let Some((chosen, _)) = near.max_by_key(|(_, line)| (plainness(line), appeal(line))) {
        lines[..=chosen].rotate_right(1);
    }
}
