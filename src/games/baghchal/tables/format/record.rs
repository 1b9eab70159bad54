//! One placement's table in stored form: a tag for each block, then the blocks.
//!
//! A tag is [`CLEAR`] or [`SET`] for a block whose positions agree, [`PLAIN`] for one that is not compressed, and
//! otherwise [`CODED`] plus its length. A table whose positions all agree is that one tag alone.

use super::super::window::Window;
use super::block::{BLOCK, BLOCK_WORDS, Bytes, Shape};
use super::entropy::{self, CONTEXTS, Decoder, Model, Share, Speller};

const CLEAR: u8 = 0;
const SET: u8 = 1;
const CODED: u8 = 2;
const PLAIN: u8 = u8::MAX;

/// How many bytes follow for a block with this tag.
#[inline(always)]
pub(super) fn stored_length(tag: u8) -> usize {
    if tag == PLAIN { BLOCK } else { tag.saturating_sub(CODED).into() }
}

/// A placement's table as the generator has it.
#[derive(Clone, Copy)]
pub(in super::super) enum Unpacked<'a> {
    Codes(&'a [u8]),
    Bits(&'a [u64], &'a Window),
}

impl Unpacked<'_> {
    fn blocks(self) -> usize {
        match self {
            Self::Codes(codes) => codes.len().div_ceil(BLOCK),
            Self::Bits(words, _) => words.len().div_ceil(BLOCK_WORDS),
        }
    }

    /// Copies a block out, or returns its tag if its positions agree.
    #[inline(always)]
    fn block(self, block: usize, bytes: &mut Bytes) -> Result<Shape, u8> {
        bytes.fill(0);
        match self {
            Self::Codes(codes) => {
                let codes = &codes[block * BLOCK..codes.len().min((block + 1) * BLOCK)];
                bytes[..codes.len()].copy_from_slice(codes);
                Ok(Shape::Codes)
            }
            Self::Bits(words, window) => {
                let words = &words[block * BLOCK_WORDS..words.len().min((block + 1) * BLOCK_WORDS)];
                if let Some(bit) = window.common_bit(block * BLOCK_WORDS, words) {
                    return Err(if bit { SET } else { CLEAR });
                }
                for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
                    *bytes = word.to_le_bytes();
                }
                Ok(Shape::Bits { taken: *window.goats.end() as i32 - block.count_ones() as i32 })
            }
        }
    }

    #[inline(always)]
    fn visit(self, classes: &[u8; 256], mut visit: impl FnMut(usize, u8)) {
        let mut bytes = [0; BLOCK + 1];
        for block in 0..self.blocks() {
            if let Ok(shape) = self.block(block, &mut bytes) {
                walk_block(shape, classes, &mut bytes, &mut visit);
            }
        }
    }
}

#[inline(always)]
fn walk_block(shape: Shape, classes: &[u8; 256], bytes: &mut Bytes, mut visit: impl FnMut(usize, u8)) {
    for word in 0..BLOCK_WORDS {
        shape.walk(
            classes,
            bytes,
            word,
            #[inline(always)]
            |context, byte| {
                visit(context, byte);
                byte
            },
        );
    }
}

/// Turns tables into records, with a model that was fitted to a sample of them.
pub(in super::super) struct Packer {
    speller: Speller,
    pub(super) description: Vec<u8>,
}

impl Packer {
    #[inline(always)]
    pub fn fitted_to(sample: &[Unpacked]) -> Self {
        let mut frequencies = [0; 256];
        for table in sample {
            table.visit(&[0; 256], |_, byte| frequencies[usize::from(byte)] += 1);
        }
        let classes = Model::classes_for(&frequencies);
        let mut seen = vec![[0; 256]; CONTEXTS];
        for table in sample {
            table.visit(&classes, |context, byte| seen[context][usize::from(byte)] += 1);
        }
        let description = Model::describe(&classes, &seen);
        let model = Model::parse(&description).expect("a fresh description is well formed");
        Self { speller: Speller::new(model), description }
    }

    #[inline(always)]
    pub fn pack(&self, table: Unpacked) -> Vec<u8> {
        if let Unpacked::Bits(words, window) = table
            && let Some(bit) = window.common_bit(0, words)
        {
            return vec![if bit { SET } else { CLEAR }];
        }
        let mut record = vec![0; table.blocks()];
        let (mut bytes, mut message) = ([0; BLOCK + 1], Vec::with_capacity(2 * BLOCK));
        for block in 0..table.blocks() {
            record[block] = match table.block(block, &mut bytes) {
                Ok(shape) => self.append(shape, &mut bytes, &mut message, &mut record),
                Err(tag) => tag,
            };
        }
        record
    }

    /// Appends a block to a record and returns its tag. `message` saves an allocation.
    #[inline(always)]
    fn append(&self, shape: Shape, bytes: &mut Bytes, message: &mut Vec<Share>, record: &mut Vec<u8>) -> u8 {
        message.clear();
        walk_block(
            shape,
            &self.speller.model.classes,
            bytes,
            #[inline(always)]
            |context, byte| self.speller.spell(context, byte, message),
        );
        let start = record.len();
        entropy::encode(message, record);
        if record.len() - start < usize::from(PLAIN - CODED) {
            return CODED + (record.len() - start) as u8;
        }
        record.truncate(start);
        record.extend(&bytes[..BLOCK]);
        PLAIN
    }
}

/// A block that is decoded only as far as it has been asked about.
pub(in super::super) struct Block<'a> {
    bytes: Bytes,
    decoded_words: usize,
    decoder: Decoder<'a>,
    model: &'a Model,
    shape: Shape,
}

impl<'a> Block<'a> {
    /// `stored` has the length that the tag gives.
    pub(super) fn new(tag: u8, stored: &'a [u8], model: &'a Model, shape: Shape) -> Self {
        let mut bytes = [if tag == SET { u8::MAX } else { 0 }; BLOCK + 1];
        if tag == PLAIN {
            bytes[..BLOCK].copy_from_slice(stored);
        }
        let decoded_words = if (CODED..PLAIN).contains(&tag) { 0 } else { BLOCK_WORDS };
        Self { bytes, decoded_words, decoder: Decoder::new(stored), model, shape }
    }

    /// The byte at an index. Adds the words decoded and the bytes read to `work`, as each takes about as long.
    #[inline(always)]
    pub fn byte(&mut self, index: usize, work: &mut u64) -> u8 {
        if self.decoded_words <= index / 8 {
            let (words, unread) = (self.decoded_words, self.decoder.unread());
            self.decode_through(index / 8);
            *work += (self.decoded_words - words + unread - self.decoder.unread()) as u64;
        }
        self.bytes[index]
    }

    fn decode_through(&mut self, word: usize) {
        let (mut decoder, model) = (self.decoder, self.model);
        while self.decoded_words <= word {
            self.shape.walk(
                &model.classes,
                &mut self.bytes,
                self.decoded_words,
                #[inline(always)]
                |context, _| decoder.next(model, context),
            );
            self.decoded_words += 1;
        }
        self.decoder = decoder;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;

    #[test]
    fn noise_is_stored_plain_between_coded_blocks() {
        let mut random = Random::new(2);
        let codes: Vec<u8> =
            (0..3 * BLOCK).map(|index| if index / BLOCK == 1 { random.bits() as u8 } else { 9 }).collect();
        let packer = Packer::fitted_to(&[Unpacked::Codes(&codes[..BLOCK])]);
        let record = packer.pack(Unpacked::Codes(&codes));
        let (tags, mut stored) = record.split_at(3);
        assert!(tags[0] < 20 && tags[1] == PLAIN && tags[2] < 20, "{tags:?}");
        for (&tag, codes) in tags.iter().zip(codes.chunks(BLOCK)) {
            let own = stored.split_off(..stored_length(tag)).unwrap();
            let mut block = Block::new(tag, own, &packer.speller.model, Shape::Codes);
            assert!((0..BLOCK).all(|index| block.byte(index, &mut 0) == codes[index]));
        }
    }
}
