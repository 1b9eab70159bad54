//! What holds however the others play, found by trying every way to finish the game.
//!
//! Paranoid search proves wins. Its draws and losses show only what the others could do if they worked together.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::game::{Derived, Hints, Move, Outcome, Rules, Seat};
use crate::search::path::Path;
use crate::search::report::Value;

/// Beyond these, the end is too far off. Most attempts fail on their first way down, at little cost.
const MOST_POSITIONS: u32 = 1000;
const MOST_MOVES: usize = 16;

/// An end of the game for one seat, the better the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct End {
    /// Against a draw.
    result: Ordering,
    /// The margin where that counts. Otherwise the number of moves, negated for a win.
    amount: i32,
}

/// The ends that a seat comes to if the others do their worst for it, and their best.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    worst: End,
    best: End,
}

impl Reach {
    pub fn is_won(self) -> bool {
        self.worst.result == Greater
    }

    /// Whether the other move can do no better than this one's [`Self::value`] says.
    pub fn rules_out(self, other: Self) -> bool {
        if self.worst == self.best { other.best <= self.worst } else { other.best.result <= self.worst.result }
    }

    /// As much as is the same at both ends.
    pub fn value(self, for_margin: bool) -> Option<Value> {
        let amount = (self.worst == self.best).then_some(self.worst.amount);
        let moves = amount.map(i32::unsigned_abs);
        (self.worst.result == self.best.result).then_some(match (self.worst.result, amount) {
            // Two others who share the lead draw the game for a seat that is behind, too.
            (result, Some(margin)) if for_margin && margin.cmp(&0) == result => Value::Margin(margin),
            (Greater, _) => Value::Win(moves),
            (Equal, _) => Value::Draw,
            (Less, _) => Value::Loss(moves),
        })
    }
}

/// Where a move can lead the seat that makes it, if the end is near enough to tell.
pub(super) fn reach<G: Rules>(game: &G, root: &G::State, earlier: &[u64], action: Move) -> Option<Reach> {
    let path = Path::new(game, root, earlier);
    Walk { game, seat: game.seat(root), path, positions_left: MOST_POSITIONS }.reach(&game.after(root, action), 1)
}

struct Walk<'a, G> {
    game: &'a G,
    seat: Seat,
    path: Path,
    positions_left: u32,
}

impl<G: Rules> Walk<'_, G> {
    fn reach(&mut self, state: &G::State, ply: usize) -> Option<Reach> {
        let (game, seat) = (self.game, self.seat);
        self.positions_left = self.positions_left.checked_sub(1)?;
        if let Some(outcome) = game.checked_outcome(state) {
            let result = match outcome {
                Outcome::Win(winner) if winner == seat => Greater,
                Outcome::Win(_) => Less,
                Outcome::Draw => Equal,
            };
            let amount =
                if game.hints().plays_for_margin() { game.margin(state, seat) } else { -(result as i32) * ply as i32 };
            let end = End { result, amount };
            return Some(Reach { worst: end, best: end });
        }
        if ply >= MOST_MOVES || self.path.repeats(game, state, ply) {
            return None;
        }
        self.path.enter(ply, game.key(state));
        let choose = if game.seat(state) == seat { End::max } else { End::min };
        let mut whole: Option<Reach> = None;
        for action in game.legal_moves(state) {
            let Reach { worst, best } = self.reach(&game.after(state, action), ply + 1)?;
            let so_far = whole.unwrap_or(Reach { worst, best });
            whole = Some(Reach { worst: choose(so_far.worst, worst), best: so_far.best.max(best) });
        }
        whole
    }
}
