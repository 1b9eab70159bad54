//! An entropy coder (rANS) with fixed odds for each byte in each context.
//!
//! A probe must decode a block in about a microsecond. General compressors need blocks a hundred times larger than
//! that allows, and still do worse, as they cannot know which earlier bytes are a position's neighbours.

use super::super::error::Damage;
use super::container::Fields;

/// Bytes that serve as context are told apart this finely: the commonest have a class each, the rest share one.
pub(super) const CLASSES: usize = 32;
pub(super) const CONTEXTS: usize = 8 * CLASSES * CLASSES;

const ODDS_BITS: u32 = 15;
const CERTAIN: u32 = 1 << ODDS_BITS;
/// While there are bytes to read, the state is kept at or above this.
const FLOOR: u32 = 1 << 23;
/// Stands for any byte that a context does not list. The byte follows at even odds.
const ESCAPE: u16 = 256;
const EVEN_ODDS: u32 = CERTAIN / 256;

/// A symbol's part of the range up to [`CERTAIN`].
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Share {
    symbol: u16,
    start: u16,
    size: u16,
}

impl Share {
    #[inline(always)]
    fn even(byte: u8) -> Self {
        Self { symbol: byte.into(), start: u16::from(byte) * EVEN_ODDS as u16, size: EVEN_ODDS as u16 }
    }
}

pub(super) struct Model {
    pub classes: [u8; 256],
    /// Where each context's shares begin. They run from the likeliest to the escape.
    firsts: Vec<u32>,
    shares: Vec<Share>,
}

impl Model {
    /// The classes for bytes that occur this often.
    pub fn classes_for(frequencies: &[u64; 256]) -> [u8; 256] {
        let mut bytes: Vec<usize> = (0..256).collect();
        bytes.sort_by_key(|&byte| std::cmp::Reverse(frequencies[byte]));
        let mut classes = [0; 256];
        for (place, byte) in bytes.into_iter().enumerate() {
            classes[byte] = place.min(CLASSES - 1) as u8;
        }
        classes
    }

    /// The stored form of the model for bytes seen this often in each context.
    pub fn describe(classes: &[u8; 256], seen: &[[u32; 256]]) -> Vec<u8> {
        let mut description = classes.to_vec();
        for (context, seen) in seen.iter().enumerate() {
            // One more than was seen, so that the escape has a share.
            let total = seen.iter().map(|&times| u64::from(times)).sum::<u64>() + 1;
            let mut bytes: Vec<u8> = (0..=255).filter(|&byte| seen[usize::from(byte)] > 1).take(255).collect();
            if bytes.is_empty() {
                continue;
            }
            bytes.sort_by_key(|&byte| std::cmp::Reverse(seen[usize::from(byte)]));
            description.extend((context as u16).to_le_bytes());
            description.push(bytes.len() as u8);
            let spare = u64::from(CERTAIN) - bytes.len() as u64 - 1;
            for byte in bytes {
                let size = 1 + u64::from(seen[usize::from(byte)]) * spare / total;
                description.push(byte);
                description.extend((size as u16).to_le_bytes());
            }
        }
        description
    }

    pub fn parse(description: &[u8]) -> Result<Self, Damage> {
        let mut fields = Fields(description);
        let classes = fields.array()?;
        if classes.iter().any(|&class| usize::from(class) >= CLASSES) {
            return Err(Damage::Malformed);
        }
        let mut firsts = vec![0; CONTEXTS];
        let mut shares = vec![Share { symbol: ESCAPE, start: 0, size: CERTAIN as u16 }];
        while !fields.0.is_empty() {
            *firsts.get_mut(usize::from(fields.short()?)).ok_or(Damage::Malformed)? = shares.len() as u32;
            let mut start = 0_u16;
            for _ in 0..fields.byte()? {
                let (symbol, size) = (fields.byte()?.into(), fields.short()?);
                shares.push(Share { symbol, start, size });
                start = start.checked_add(size).filter(|&end| u32::from(end) < CERTAIN).ok_or(Damage::Malformed)?;
            }
            shares.push(Share { symbol: ESCAPE, start, size: CERTAIN as u16 - start });
        }
        Ok(Self { classes, firsts, shares })
    }

    /// The share that a point of the range falls in.
    #[inline(always)]
    fn share_at(&self, context: usize, point: u32) -> Share {
        let mut index = self.firsts[context] as usize;
        while point >= u32::from(self.shares[index].start) + u32::from(self.shares[index].size) {
            index += 1;
        }
        self.shares[index]
    }
}

/// A model turned round, to find a byte's share without a search.
pub(super) struct Speller {
    pub model: Model,
    /// For each context and byte, how far into the context's shares the byte's is, or else the escape.
    places: Vec<[u8; 256]>,
}

impl Speller {
    pub fn new(model: Model) -> Self {
        let places = model.firsts.iter().map(|&first| {
            let listed = model.shares[first as usize..].iter().take_while(|share| share.symbol != ESCAPE);
            let mut places = [listed.clone().count() as u8; 256];
            listed.enumerate().for_each(|(place, share)| places[usize::from(share.symbol)] = place as u8);
            places
        });
        Self { places: places.collect(), model }
    }

    /// Adds a byte to a message for [`encode`].
    #[inline(always)]
    pub fn spell(&self, context: usize, byte: u8, message: &mut Vec<Share>) {
        let place = usize::from(self.places[context][usize::from(byte)]);
        let share = self.model.shares[self.model.firsts[context] as usize + place];
        message.push(share);
        if share.symbol == ESCAPE {
            message.push(Share::even(byte));
        }
    }
}

/// Appends a message's code. The state starts from zero, so a tail of likeliest bytes costs nothing.
#[inline(always)]
pub(super) fn encode(message: &[Share], output: &mut Vec<u8>) {
    let first = output.len();
    let mut state = 0;
    for share in message.iter().rev() {
        let size = u32::from(share.size);
        while state >= (FLOOR >> ODDS_BITS << 8) * size {
            output.push(state as u8);
            state >>= 8;
        }
        state = ((state / size) << ODDS_BITS) + state % size + u32::from(share.start);
    }
    while state > 0 {
        output.push(state as u8);
        state >>= 8;
    }
    output[first..].reverse();
}

#[derive(Clone, Copy)]
pub(super) struct Decoder<'a> {
    state: u32,
    input: &'a [u8],
}

impl<'a> Decoder<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { state: 0, input }
    }

    pub fn unread(&self) -> usize {
        self.input.len()
    }

    #[inline(always)]
    pub fn next(&mut self, model: &Model, context: usize) -> u8 {
        let mut share = model.share_at(context, self.point());
        if share.symbol == ESCAPE {
            self.consume(share);
            share = Share::even((self.point() / EVEN_ODDS) as u8);
        }
        self.consume(share);
        share.symbol as u8
    }

    #[inline(always)]
    fn point(&mut self) -> u32 {
        while self.state < FLOOR
            && let Some((&byte, rest)) = self.input.split_first()
        {
            (self.state, self.input) = (self.state << 8 | u32::from(byte), rest);
        }
        self.state % CERTAIN
    }

    #[inline(always)]
    fn consume(&mut self, share: Share) {
        self.state = u32::from(share.size) * (self.state >> ODDS_BITS) + self.state % CERTAIN - u32::from(share.start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;

    #[test]
    fn likely_unlikely_and_unseen_bytes_come_back() {
        let mut seen = vec![[0; 256]; 3];
        seen[0][..3].copy_from_slice(&[4_000_000, 2, 900]);
        seen[1] = [7; 256];
        let speller = Speller::new(Model::parse(&Model::describe(&[0; 256], &seen)).unwrap());
        let mut random = Random::new(1);
        for length in 0..400 {
            let mut draw = |bound: usize| if random.below(1 + length % 9) == 0 { random.below(bound) } else { 0 };
            let text: Vec<_> = (0..length).map(|_| (draw(3), (draw(3) + draw(254)) as u8)).collect();
            let (mut message, mut code) = (Vec::new(), Vec::new());
            for &(context, byte) in &text {
                speller.spell(context, byte, &mut message);
            }
            encode(&message, &mut code);
            let mut decoder = Decoder::new(&code);
            assert!(text.iter().all(|&(context, byte)| decoder.next(&speller.model, context) == byte), "{text:?}");
        }
    }
}
