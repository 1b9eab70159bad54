//! Tells a new game from one that the match has seen, which is no further evidence.

use std::hash::{BuildHasher, Hash};

use ahash::{AHashSet, RandomState};

use crate::tools::records::GameRecord;

/// Two games are one if either of their marks is the same.
pub(crate) type Marks = [u64; 2];

/// `start` is the key of the position after the opening.
pub(crate) fn marks(record: &GameRecord, seating: &[usize], start: u64) -> Marks {
    fn hash(value: impl Hash) -> u64 {
        BuildHasher::hash_one(&RandomState::with_seeds(1, 2, 3, 4), value)
    }
    let (moves, opening) = (record.all_moves(), &record.opening);
    // Two openings may lead to one position, and one may be the other with the moves that the engines would add.
    [hash((seating, start, &moves[opening.moves.len()..])), hash((seating, &record.spec, &opening.fen, &moves))]
}

#[derive(Default)]
pub(crate) struct Seen(AHashSet<u64>);

impl Seen {
    /// Notes a rotation's games, and says whether all of them are new.
    pub fn admits(&mut self, games: &[Marks]) -> bool {
        let are_new = games.as_flattened().iter().all(|mark| !self.0.contains(mark));
        self.0.extend(games.as_flattened());
        are_new
    }
}
