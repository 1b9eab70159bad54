//! What follows from the rules of any game.

use std::borrow::Borrow;
use std::fmt::Display;

use super::{MOST_SEATS, Move, Outcome, Rules, Seat};

/// Conveniences that every [`Rules`] has.
pub trait Derived: Rules {
    /// The legal moves, none in a finished game.
    fn legal_moves(&self, state: &Self::State) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.outcome(state).is_none() {
            moves.reserve(64);
            self.moves(state, |action| moves.push(action));
        }
        moves
    }

    /// The position after a legal move.
    fn after(&self, state: &Self::State, action: Move) -> Self::State {
        let mut next = *state;
        self.apply(&mut next, action);
        next
    }

    /// Whether a turn starts here.
    #[inline(always)]
    fn is_settled(&self, state: &Self::State) -> bool {
        !self.is_mid_turn(state)
    }

    /// Each seat's [`Rules::score`], and zero for the seats that the game lacks.
    #[inline(always)]
    fn scores(&self, state: &Self::State) -> [i32; MOST_SEATS] {
        std::array::from_fn(|seat| if seat < self.seats() { self.score(state, seat).into() } else { 0 })
    }

    /// The seat's score less the best opponent's.
    #[inline(always)]
    fn margin(&self, state: &Self::State, seat: Seat) -> i32 {
        let others = (0..self.seats()).filter(|&other| other != seat).map(|other| self.score(state, other));
        i32::from(self.score(state, seat)) - i32::from(others.max().unwrap_or(0))
    }

    /// [`Rules::outcome`] for a search. It panics at a winner who has no seat.
    #[inline(always)]
    fn checked_outcome(&self, state: &Self::State) -> Option<Outcome> {
        let outcome = self.outcome(state);
        if let Some(Outcome::Win(seat)) = outcome {
            check_seat(self, state, seat, "outcome");
        }
        outcome
    }
}

impl<R: Rules> Derived for R {}

/// A game as it has the parts that it does not implement: with their defaults.
#[repr(transparent)]
pub(super) struct Usual<R>(R);

impl<R> Usual<R> {
    #[inline(always)]
    pub fn of(rules: &R) -> &Self {
        // SAFETY: the type is transparent, so the two have one layout, and the borrow is as long.
        unsafe { &*std::ptr::from_ref(rules).cast() }
    }
}

impl<R> Borrow<R> for Usual<R> {
    #[inline(always)]
    fn borrow(&self) -> &R {
        &self.0
    }
}

/// A search trusts its game. So what would make it hang, or quietly play nonsense, ends in this panic.
#[cold]
#[inline(never)]
pub(super) fn fail<R: Rules>(rules: &R, state: &R::State, mistake: impl Display) -> ! {
    panic!("a mistake in the rules of {}: {mistake}, in the position {}", R::NAME, rules.write_fen(state))
}

#[inline(always)]
pub(super) fn check_seat<R: Rules>(rules: &R, state: &R::State, seat: Seat, method: &str) {
    if seat >= rules.seats() {
        fail(rules, state, format_args!("`{method}` gives seat {seat}, but the seats are 0 to {}", rules.seats() - 1));
    }
}
