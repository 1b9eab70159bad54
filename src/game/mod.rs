//! What a game is: its rules, its notation, and the hints that it gives a search.

mod bits;
pub(crate) mod cpu;
mod error;
mod hints;
mod notation;
mod random;
pub(crate) mod records;
#[cfg(feature = "tools")]
pub(crate) mod scene;
mod spec;
pub(crate) mod text;

use std::fmt::Debug;

pub(crate) use bits::ones;
pub(crate) use cpu::{Cpu, Portable, dispatch};
pub(crate) use error::{InputError, choose, quoted, refuse};
pub(crate) use hints::{HISTORY_SLOTS, Hints, Parameters};
pub(crate) use notation::{Notation, pack_runs, unpack_runs};
pub(crate) use random::{Random, fold, mix};
pub(crate) use spec::{ReadFile, Spec};

/// A player's index, from 0. The protocol counts seats from 1.
pub(crate) type Seat = usize;

pub(crate) const MOST_SEATS: usize = 4;

/// One decision, in an encoding of the game's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Move(pub u16);

impl Move {
    /// Stands for "no move" in tables, so no game may use it.
    pub const NONE: Self = Self(u16::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Win(Seat),
    Draw,
}

impl Outcome {
    /// The highest score wins, and a shared lead is a draw.
    #[inline(always)]
    pub fn of_scores(scores: &[i32]) -> Self {
        let best = scores.iter().max();
        let mut leaders = (0..scores.len()).filter(|&seat| Some(&scores[seat]) == best);
        match (leaders.next(), leaders.next()) {
            (Some(seat), None) => Self::Win(seat),
            _ => Self::Draw,
        }
    }
}

/// The rules of a game, with a board that may have been chosen at run time.
///
/// Searches call these methods at every node. Mark them, and what they call, `#[inline(always)]`, or they are
/// compiled for the portable processor only (see [`Cpu`]).
pub(crate) trait Game: Send + Sync + Sized + 'static {
    /// A position. Searches copy it and never undo a move.
    type State: Copy + PartialEq + Debug + Send + Sync;

    fn seats(&self) -> usize;

    /// Who acts. In a finished game, who would have been next.
    fn seat(&self, state: &Self::State) -> Seat;

    /// How the game has ended, repetition aside.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// Visits each legal move of an unfinished game once. There is always at least one.
    fn moves<C: Cpu>(&self, cpu: C, state: &Self::State, visit: impl FnMut(Move));

    /// Plays a legal move.
    fn apply<C: Cpu>(&self, cpu: C, state: &mut Self::State, action: Move);

    /// A well-mixed hash that is the same on every machine. Positions on different boards must differ in it too.
    fn key(&self, state: &Self::State) -> u64;

    /// Each seat's score by the game's own count.
    fn scores(&self, state: &Self::State) -> [i32; MOST_SEATS];

    /// What decides the places, the higher the better, where the scores alone do not.
    #[inline(always)]
    fn standings(&self, state: &Self::State) -> [i32; MOST_SEATS] {
        self.scores(state)
    }

    /// Whether a turn starts here. Otherwise the next move is a follow-up, which costs no depth.
    #[inline(always)]
    fn is_settled(&self, _state: &Self::State) -> bool {
        true
    }

    /// How many of the latest moves could be taken back by later ones. Where this can be above zero, the third
    /// occurrence of a key is a draw.
    #[inline(always)]
    fn reversible_moves(&self, _state: &Self::State) -> usize {
        0
    }

    /// Whether the game is played for the largest lead in [`Self::scores`] (at most 4,096), not only for the win.
    #[inline(always)]
    fn plays_for_margin(&self) -> bool {
        false
    }

    #[inline(always)]
    fn count_moves<C: Cpu>(&self, cpu: C, state: &Self::State) -> usize {
        let mut count = 0;
        self.moves(cpu, state, |_| count += 1);
        count
    }

    /// A legal move of an unfinished game, each as likely as the others. `scratch` saves an allocation.
    #[inline(always)]
    fn random_move<C: Cpu>(&self, cpu: C, state: &Self::State, random: &mut Random, scratch: &mut Vec<Move>) -> Move {
        scratch.clear();
        self.moves(cpu, state, |action| scratch.push(action));
        scratch[random.below(scratch.len())]
    }

    /// The seat's score less the best opponent's.
    #[inline(always)]
    fn margin(&self, state: &Self::State, seat: Seat) -> i32 {
        let scores = self.scores(state);
        let best_other = (0..self.seats()).filter(|&other| other != seat).map(|other| scores[other]).max();
        scores[seat] - best_other.unwrap_or(0)
    }

    /// The legal moves, none in a finished game. For use outside the hot path.
    fn legal_moves(&self, state: &Self::State) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.outcome(state).is_none() {
            moves.reserve(64);
            self.moves(Portable, state, |action| moves.push(action));
        }
        moves
    }

    /// The position after a legal move. For use outside the hot path.
    fn after(&self, state: &Self::State, action: Move) -> Self::State {
        let mut next = *state;
        self.apply(Portable, &mut next, action);
        next
    }
}
