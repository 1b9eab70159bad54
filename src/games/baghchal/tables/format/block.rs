//! The unit of compression, and the context in which each of its bytes is coded.

use super::entropy::CLASSES;

pub(in super::super) const BLOCK: usize = 512;
pub(super) const BLOCK_WORDS: usize = BLOCK / 8;

/// A block's bytes, and a zero after them that stands in for a neighbour that does not exist.
pub(super) type Bytes = [u8; BLOCK + 1];

/// For each index, the last one before it with as many bits set.
const PEERS: [u16; BLOCK] = {
    let (mut peers, mut last, mut index) = ([0; BLOCK], [BLOCK as u16; 16], 0);
    while index < BLOCK {
        peers[index] = last[index.count_ones() as usize];
        last[index.count_ones() as usize] = index as u16;
        index += 1;
    }
    peers
};

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// A code a byte.
    Codes,
    /// A position a bit. The first has `taken` goats taken, which need not be a number that the game allows.
    Bits { taken: i32 },
}

impl Shape {
    /// Replaces each byte of one word by `visit(context, byte)`. Contexts come from earlier bytes only, so the same
    /// walk serves to train, to encode and to decode.
    #[inline(always)]
    pub fn walk(self, classes: &[u8; 256], bytes: &mut Bytes, word: usize, mut visit: impl FnMut(usize, u8) -> u8) {
        let class = |byte: u8| usize::from(classes[usize::from(byte)]);
        let first = 8 * (word % BLOCK_WORDS);
        let Self::Bits { taken } = self else {
            for index in first..first + 8 {
                let before = |distance| class(bytes[index.checked_sub(distance).unwrap_or(BLOCK)]);
                let context = (before(3).min(7) * CLASSES + before(2)) * CLASSES + before(1);
                bytes[index] = visit(context, bytes[index]);
            }
            return;
        };
        // Tigers that fail with one more goat taken nearly always fail without it, so the positions with a goat
        // fewer give a ceiling. Those with a goat elsewhere give a second opinion.
        let ceilings = ceilings(bytes, first);
        let taken = taken - first.count_ones() as i32;
        for (place, &ceiling) in ceilings.iter().enumerate() {
            let index = first + place;
            bytes[index] = match taken - place.count_ones() as i32 {
                ..0 => 0,
                8.. => u8::MAX,
                taken => {
                    let fewer = |bit: usize| bytes[index & !bit] | u8::from(place & bit != 0).wrapping_sub(1);
                    let ceiling = ceiling & fewer(1) & fewer(2) & fewer(4);
                    let peer = bytes[usize::from(PEERS[index])];
                    visit((taken as usize * CLASSES + class(ceiling)) * CLASSES + class(peer), bytes[index])
                }
            };
        }
    }
}

/// What the words with one goat fewer than the one at `first` have in common.
#[inline(always)]
fn ceilings(bytes: &Bytes, first: usize) -> [u8; 8] {
    let (words, _) = bytes.as_chunks::<8>();
    let word = first / 8;
    // A bit that the index lacks leads to the word itself, which is masked out.
    let fewer = |bit: usize| u64::from_le_bytes(words[word & !(1 << bit)]) | ((word >> bit & 1) as u64).wrapping_sub(1);
    (0..BLOCK_WORDS.ilog2() as usize).fold(u64::MAX, |all, bit| all & fewer(bit)).to_le_bytes()
}
