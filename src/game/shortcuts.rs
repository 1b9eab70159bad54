//! How searches list and play moves.

use std::borrow::Borrow;

use super::derived::{Usual, check_seat, fail};
use super::{Cpu, Move, NO_MOVE, Random, Rules};

/// Faster ways to the same answers as those of [`Rules`]. Searches call these in their place.
///
/// Write `impl Shortcuts for YourGame` with the items that you need, and `parts!(shortcuts);` in its [`Rules`]. The
/// defaults check the rules' answers at every node, and panic at a mistake.
pub trait Shortcuts<R: Rules = Self>: Borrow<R> {
    /// [`Rules::moves`] with a processor's vector instructions.
    #[inline(always)]
    fn moves_on<C: Cpu>(&self, _cpu: C, state: &R::State, mut visit: impl FnMut(Move)) {
        let (rules, mut highest) = (self.borrow(), None);
        rules.moves(
            state,
            #[inline(always)]
            |action| {
                highest = highest.max(Some(action));
                visit(action);
            },
        );
        match highest {
            None => fail(rules, state, "there is neither an outcome nor a legal move"),
            Some(NO_MOVE) => fail(rules, state, "a move is 65535, and must be less"),
            Some(_) => {}
        }
    }

    /// [`Rules::apply`] with a processor's vector instructions.
    #[inline(always)]
    fn apply_on<C: Cpu>(&self, _cpu: C, state: &mut R::State, action: Move) {
        let rules = self.borrow();
        rules.apply(state, action);
        check_seat(rules, state, rules.seat(state), "seat");
    }

    /// Whether an unfinished game has this move, which may be any number. If that is quicker to tell than to list the
    /// moves, a search can try the table's move first.
    #[inline(always)]
    fn is_legal<C: Cpu>(&self, cpu: C, state: &R::State, action: Move) -> bool {
        let mut found = false;
        self.moves_on(
            cpu,
            state,
            #[inline(always)]
            |legal| found |= legal == action,
        );
        found
    }

    /// How many legal moves an unfinished game has.
    #[inline(always)]
    fn count_moves<C: Cpu>(&self, cpu: C, state: &R::State) -> usize {
        let mut count = 0;
        self.moves_on(cpu, state, |_| count += 1);
        count
    }

    /// A legal move of an unfinished game, each as likely as the others. `scratch` saves an allocation.
    #[inline(always)]
    fn random_move<C: Cpu>(&self, cpu: C, state: &R::State, random: &mut Random, scratch: &mut Vec<Move>) -> Move {
        scratch.clear();
        self.moves_on(cpu, state, |action| scratch.push(action));
        scratch[random.below(scratch.len())]
    }
}

impl<R: Rules> Shortcuts<R> for Usual<R> {}
