//! A fixed index for each move.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ahash::AHashMap;
use plyforge::game::{MOST_SEATS, NO_MOVE};
use plyforge::{Move, Position};

use super::vocabulary::Vocabulary;
use crate::failure::{Failure, Kind};

/// The name of the last action, which stands for a move that random games have not shown.
const SPARE: &str = "<other>";

pub struct Actions {
    /// None where an action is the game's own number for the move.
    pub words: Option<Vec<String>>,
    indexes: AHashMap<String, u32>,
    spare: Option<u32>,
    /// One more than the index of each move that has been looked up, by its slot. Writing a word takes long.
    known: Vec<AtomicU32>,
}

impl Actions {
    pub fn new(vocabulary: Option<&Vocabulary>) -> Self {
        let spare = |vocabulary: &Vocabulary| vocabulary.names_places().then(|| SPARE.to_owned());
        let words: Option<Vec<_>> = vocabulary.map(|all| all.texts().into_iter().chain(spare(all)).collect());
        let slots = if vocabulary.is_some_and(|all| all.is_steady) { (2 * MOST_SEATS) << Move::BITS } else { 0 };
        let indexes: AHashMap<_, _> = words.iter().flatten().cloned().zip(0..).collect();
        let spare = indexes.get(SPARE).copied();
        Self { words, indexes, spare, known: std::iter::repeat_with(AtomicU32::default).take(slots).collect() }
    }

    pub fn count(&self) -> usize {
        self.words.as_ref().map_or(NO_MOVE.into(), Vec::len)
    }

    /// The same number may be another move for another seat, or within a turn.
    pub fn slot(position: &Position, action: Move) -> usize {
        (2 * position.seat() + usize::from(position.is_settled())) << Move::BITS | usize::from(action)
    }

    /// Puts each legal move with its index in place of what `legal` holds.
    pub fn list(&self, position: &Position, legal: &mut Vec<(u32, Move)>) -> Result<(), Failure> {
        legal.clear();
        let (first_slot, mut spare) = (Self::slot(position, 0), self.spare);
        for action in position.legal_moves() {
            let known = self.known.get(first_slot + usize::from(action));
            let index = match known.and_then(|known| known.load(Relaxed).checked_sub(1)) {
                Some(index) => index,
                None if self.words.is_none() => action.into(),
                None => {
                    let word = position.write_move(action);
                    let index = self.indexes.get(&word).copied();
                    index.zip(known).into_iter().for_each(|(index, known)| known.store(index + 1, Relaxed));
                    let lack = || format!("the move {word} is like none in random games; use actions=\"numbers\"");
                    index.or_else(|| spare.take()).ok_or_else(|| Failure::usage(lack()))?
                }
            };
            legal.push((index, action));
        }
        Ok(())
    }

    pub fn legal(&self, position: &Position) -> Result<Vec<(u32, Move)>, Failure> {
        let mut legal = Vec::with_capacity(16);
        self.list(position, &mut legal).map(|()| legal)
    }

    /// The index of a word that is one legal move.
    pub fn of_word(&self, position: &Position, word: &str) -> Result<u32, Failure> {
        let moves = position.read_word(word)?;
        let found = self.legal(position)?.into_iter().find(|&(_, action)| moves == [action]);
        found.map(|(index, _)| index).ok_or_else(|| Failure::usage(format!("{word} is more than one move")))
    }

    /// The move of an index, among the legal ones.
    pub fn find(legal: &[(u32, Move)], index: i64) -> Result<Move, Failure> {
        let found = legal.iter().find(|&&(legal, _)| i64::from(legal) == index);
        found.map(|&(_, action)| action).ok_or_else(|| match legal {
            [] => Failure::new(Kind::GameOver, "the game is over"),
            _ => Failure::new(Kind::IllegalMove, format!("action {index} is not legal here")),
        })
    }
}
