//! A game as bytes. Each move is spelled out once in a file, and from then on stands as its number.

use std::sync::Arc;

use ahash::AHashMap;

use super::{PlayedGame, Ply};
use crate::game::{MOST_SEATS, Outcome};

/// FNV-1a.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// LEB128.
fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take(bytes: &mut &[u8]) -> Option<u64> {
    let length = 1 + bytes.iter().take(10).position(|&byte| byte < 0x80)?;
    let digits = bytes.split_off(..length)?;
    Some(digits.iter().rev().fold(0, |number, &digit| number << 7 | u64::from(digit & 0x7F)))
}

/// The moves that a file has used so far.
#[derive(Default)]
pub(super) struct Dictionary {
    words: Vec<Arc<str>>,
    numbers: AHashMap<Arc<str>, u64>,
}

impl Dictionary {
    fn learn(&mut self, word: Arc<str>) {
        self.numbers.insert(word.clone(), self.words.len() as u64);
        self.words.push(word);
    }

    pub fn encode(&mut self, game: &PlayedGame) -> Vec<u8> {
        let mut bytes = Vec::new();
        let winner = if let Outcome::Win(seat) = game.outcome { seat as u64 + 1 } else { 0 };
        for number in [game.seed, game.number, winner, game.board.is_some().into()].into_iter().chain(game.board) {
            put(&mut bytes, number);
        }
        for Ply { word, score } in &game.plies {
            if let Some(&number) = self.numbers.get(word) {
                put(&mut bytes, number);
            } else {
                put(&mut bytes, self.words.len() as u64);
                put(&mut bytes, word.len() as u64);
                bytes.extend(word.bytes());
                self.learn(word.clone());
            }
            put(&mut bytes, score.map_or(0, |score| 2 * u64::from(score.unsigned_abs()) + u64::from(score >= 0)));
        }
        bytes
    }

    pub fn decode(&mut self, mut bytes: &[u8]) -> Option<PlayedGame> {
        let bytes = &mut bytes;
        let (seed, number) = (take(bytes)?, take(bytes)?);
        let winner = take(bytes).filter(|&winner| winner <= MOST_SEATS as u64)?;
        let outcome = (winner as usize).checked_sub(1).map_or(Outcome::Draw, Outcome::Win);
        let board = if take(bytes)? == 0 { None } else { Some(take(bytes)?) };
        let mut plies = Vec::new();
        while !bytes.is_empty() {
            let index = usize::try_from(take(bytes)?).ok()?;
            if index == self.words.len() {
                let length = usize::try_from(take(bytes)?).ok()?;
                self.learn(str::from_utf8(bytes.split_off(..length)?).ok()?.into());
            }
            let code = take(bytes)?;
            let size = i32::try_from(code / 2).ok()?;
            let score = (code > 0).then_some(if code % 2 == 1 { size } else { -size });
            plies.push(Ply { word: self.words.get(index)?.clone(), score });
        }
        Some(PlayedGame { seed, number, board, outcome, plies })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn game(board: Option<u64>, outcome: Outcome) -> PlayedGame {
        let plies = [("e4", None), ("e4-e7", Some(0)), ("e4", Some(-1)), ("pass", Some(2000)), ("pass", Some(-15_000))];
        let plies = plies.map(|(word, score)| Ply { word: word.into(), score }).to_vec();
        PlayedGame { seed: u64::MAX, number: 300, board, outcome, plies }
    }

    #[test]
    fn games_come_back_as_they_went_in_and_known_moves_are_not_spelled_again() {
        let (mut writing, mut reading) = (Dictionary::default(), Dictionary::default());
        for (game, spells) in [(game(None, Outcome::Draw), true), (game(Some(u64::MAX), Outcome::Win(3)), false)] {
            let bytes = writing.encode(&game);
            assert_eq!(bytes.windows(4).any(|part| part == b"pass"), spells);
            assert_eq!(reading.decode(&bytes), Some(game));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_is_read_can_be_written_again(place in 0..40_usize, byte: u8) {
            let mut bytes = Dictionary::default().encode(&game(Some(7), Outcome::Win(0)));
            bytes[place] = byte;
            if let Some(game) = Dictionary::default().decode(&bytes) {
                let again = Dictionary::default().encode(&game);
                prop_assert_eq!(Dictionary::default().decode(&again), Some(game));
            }
        }
    }
}
