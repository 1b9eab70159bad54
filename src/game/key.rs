//! A position's key from its `Hash`.

use std::hash::{Hash, Hasher};

use super::mix;

/// The same in every run, unlike the standard hasher, and whatever the width of `usize`.
#[inline(always)]
pub(crate) fn of<T: Hash>(value: &T, salt: u64) -> u64 {
    let mut key = Key(salt);
    T::hash(value, &mut key);
    key.finish()
}

struct Key(u64);

impl Hasher for Key {
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    #[inline(always)]
    fn write_u64(&mut self, value: u64) {
        // `mix` leaves zero alone, and a run of empty fields must still count.
        self.0 = mix(self.0.wrapping_add(0x9E37_79B9_7F4A_7C15) ^ value);
    }

    #[inline(always)]
    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn boards_that_differ_in_one_piece_or_in_their_salt_have_different_keys() {
        let mut keys = HashSet::new();
        for (cell, piece) in (0..81).flat_map(|cell| [(cell, 1), (cell, 2)]) {
            let mut board = [0_u8; 81];
            board[cell] = piece;
            for (seat, salt) in [(0_usize, mix(1)), (1, mix(1)), (0, mix(2))] {
                assert!(keys.insert(of(&(board, seat), salt)), "{cell} {piece} {seat}");
            }
        }
    }
}
