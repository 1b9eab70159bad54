//! What a game's evaluations see of a position.

use std::borrow::Borrow;

use super::derived::{Usual, fail};
use super::{Cpu, Evaluation, Inputs, Layout, Rules, Seat, Sink, Term};

/// For a game that needs more than [`Rules::TERMS`]: several evaluations, counts that are not the same for each seat,
/// or a network with inputs of its own.
///
/// Write `impl Features for YourGame` with the items that you need, and `parts!(features);` in its [`Rules`].
pub trait Features<R: Rules = Self>: Borrow<R> {
    /// The linear evaluations, at least one. Without a built-in network, the first is what `auto` means.
    fn evaluations(&self) -> &'static [Evaluation] {
        const {
            let terms = if R::TERMS.is_empty() { Term::SCORE_ALONE } else { R::TERMS };
            &[Evaluation { name: "tuned", terms, weights: R::WEIGHTS }]
        }
    }

    /// Gives the counts of one of the evaluations at the start of a turn in an unfinished game, as `seat` sees them.
    /// In the first evaluation of a game for two, the other seat's counts must be these negated.
    #[inline(always)]
    fn count<C: Cpu>(&self, _cpu: C, _evaluation: usize, state: &R::State, seat: Seat, sink: &mut impl Sink) {
        let rules = self.borrow();
        let (total, opponents) = (const { Term::total(R::TERMS) }, rules.seats() as i32 - 1);
        for owner in 0..rules.seats() {
            let mut add = |index: usize, count: i32| match (owner == seat, opponents) {
                (true, _) => sink.add(index, count),
                // Spares two seats the division.
                (false, 1) => sink.add(index, -count),
                (false, _) => sink.add_ratio(index, -count, opponents),
            };
            if total == 0 {
                add(0, rules.score(state, owner).into());
            }
            rules.count_terms(
                state,
                owner,
                #[inline(always)]
                |index, count| {
                    if index >= total {
                        fail(rules, state, format!("`count_terms` gives index {index}, and TERMS has {total} weights"));
                    }
                    add(index, count);
                },
            );
        }
    }

    /// Whether counting takes much longer than a look at the table, so that evaluations are worth keeping.
    #[inline(always)]
    fn is_slow(&self) -> bool {
        false
    }

    /// Gives numbers that a network sees beside the [`Rules::board`], at the start of a turn in an unfinished game: as
    /// many in every position and at most 124, from the view of the seat to act, and usually near 256 in size.
    #[inline(always)]
    fn counts<C: Cpu>(&self, _cpu: C, _state: &R::State, _add: impl FnMut(i16)) {}

    /// The shape of [`Self::inputs`], in a game that shows a network other things than its board.
    #[inline(always)]
    fn layout(&self) -> Option<&'static Layout> {
        None
    }

    /// Whether the layout suits this board and this number of seats. With more than two, its inputs must take the seats
    /// in turn from the one to act.
    fn suits_layout(&self) -> bool {
        self.borrow().seats() == 2
    }

    /// What a network of the layout sees at the start of a turn in an unfinished game.
    #[inline(always)]
    fn inputs<C: Cpu>(&self, _cpu: C, _state: &R::State) -> Inputs {
        Inputs::EMPTY
    }
}

impl<R: Rules> Features<R> for Usual<R> {}
