//! Finds repetition between the root and the position being searched.

use crate::game::{Hints, Rules};

/// The keys on the way from the root.
pub(super) struct Path {
    keys: Vec<u64>,
    /// Positions that the game has already seen twice.
    seen_twice: Vec<u64>,
    /// Until [`Rules::MOST_MOVES`].
    moves_left: usize,
}

impl Path {
    /// The furthest from the root that any searcher goes.
    pub const LONGEST: usize = 1024;

    /// `earlier` has the keys of the game's positions before the root.
    pub fn new<G: Rules>(game: &G, root: &G::State, earlier: &[u64]) -> Self {
        let recent = &earlier[earlier.len().saturating_sub(game.hints().reversible_moves(root))..];
        let seen_twice =
            (0..recent.len()).filter(|&at| recent[..at].contains(&recent[at])).map(|at| recent[at]).collect();
        let mut keys = vec![0; Self::LONGEST + 1];
        keys[0] = game.key(root);
        Self {
            keys,
            seen_twice,
            moves_left: G::MOST_MOVES.map_or(usize::MAX, |most| most.saturating_sub(earlier.len())),
        }
    }

    /// Whether a game that has not ended by its rules is drawn for its length.
    #[inline(always)]
    pub fn is_too_long<G: Rules>(&self, ply: usize) -> bool {
        G::MOST_MOVES.is_some() && ply >= self.moves_left
    }

    /// Call this before searching the moves of the position at `ply`.
    #[inline(always)]
    pub fn enter(&mut self, ply: usize, key: u64) {
        self.keys[ply] = key;
    }

    /// Whether the position counts as drawn. What was worth repeating once within a search is worth repeating
    /// again, so that is enough.
    #[inline(always)]
    pub fn repeats<G: Rules>(&self, game: &G, state: &G::State, ply: usize) -> bool {
        let reversible = game.hints().reversible_moves(state);
        if reversible < 2 {
            return self.is_too_long::<G>(ply);
        }
        let key = game.key(state);
        self.keys[ply.saturating_sub(reversible)..ply].iter().chain(&self.seen_twice).any(|&earlier| earlier == key)
            || self.is_too_long::<G>(ply)
    }
}
