//! How another searcher has the main search run on a part of the tree.

use super::picker::Ranked;
use crate::game::Move;

/// One thread's view of which moves exist. It sees the positions below the root that have depth left.
pub(in crate::search) trait MoveFilter<State> {
    /// The search has come to `ply` by `played`, which is [`NO_MOVE`] for a null move. Returns what must be mixed
    /// into the table's key, since the moves that are left may depend on the way there.
    fn enter(&mut self, ply: usize, played: Move) -> u64;

    /// The one move to try in the position at `ply`, or none to try all of `moves`.
    fn only_move(&mut self, state: &State, ply: usize, moves: &[Ranked]) -> Option<Move>;
}

/// Makes a filter for each thread.
pub(in crate::search) type NewFilter<'a, State> = dyn Fn() -> Box<dyn MoveFilter<State> + 'a> + Sync + 'a;
