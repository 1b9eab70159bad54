//! A network as a file. `docs/formats.md` describes the format.

use std::array::from_fn;

use super::{Frame, Head, Link, MOST_BLOCKS, NEURONS, Network, Row, Shape, Tuples};
use crate::game::{InputError, MOST_COUNTS, MOST_SEATS, MOST_WORDS, mix, quoted, refuse};

const MAGIC: &str = "plyforge-network";
const MOST_HEADS: usize = 64;
/// What the numbers that format 2 adds to the second line are in format 1: one block, two seats and no tuples.
const PLAIN: [u64; 8] = [1, 2, 0, 0, 0, 0, 0, 0];

impl Network {
    /// Whether these bytes are meant to be a network, sound or not.
    pub fn is_announced_by(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC.as_bytes())
    }

    /// Reads a file of any format so far.
    pub fn read(bytes: &[u8]) -> Result<Self, InputError> {
        let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
        let mut line = || String::from_utf8_lossy(parts.next().unwrap_or_default());
        let (first, second) = (line(), line());
        let implied: &[u64] = match first.split_once(' ') {
            Some((MAGIC, "1")) => &PLAIN,
            Some((MAGIC, "2")) => &[],
            Some((MAGIC, version)) if version.contains('\r') => {
                refuse!("its line ends were converted; copy it as binary")
            }
            Some((MAGIC, version)) => refuse!("it has format {}, and this release reads 1 and 2", quoted(version)),
            _ => refuse!("it is not a network, which starts with '{MAGIC}'"),
        };
        let body = parts.next().and_then(<[u8]>::split_last_chunk);
        let Some((numbers, _)) = body.filter(|(_, sum)| **sum == checksum(&bytes[..bytes.len() - 8]).to_le_bytes())
        else {
            refuse!("it is damaged or cut off: its checksum is wrong");
        };
        let mut source = Source { bytes: numbers, ran_out: false };
        let Some((game, shape)) = source.shape(&second, implied) else {
            refuse!("its second line must give a game and its words, counts and heads, not {}", quoted(&second));
        };
        let network = source.network(game, shape?);
        if source.ran_out || !source.bytes.is_empty() {
            refuse!("its length does not fit its second line");
        }
        Ok(network)
    }

    /// The file, in the earliest format that holds it. So a network has one fingerprint in all releases.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Shape { words, counts, heads, blocks, seats, tuples } = &self.shape;
        let mut added = [*blocks as u64, *seats as u64, 0, 0, 0, 0, 0, 0];
        if let Some(tuples) = tuples {
            let Frame { stride, places, fingerprint } = tuples.frame();
            let sizes = [tuples.sizes().len(), tuples.links().len(), tuples.views(), stride, places];
            added[2..7].copy_from_slice(&sizes.map(|size| size as u64));
            added[7] = fingerprint;
        }
        let (version, added) =
            if added == PLAIN { (1, String::new()) } else { (2, added.map(|number| format!(" {number}")).concat()) };
        let mut bytes = format!("{MAGIC} {version}\n{} {words} {counts} {heads}{added}\n", self.game).into_bytes();
        if let Some(tuples) = tuples {
            let links = tuples.links().iter().flat_map(|link| [link.view, link.bit, link.tuple, link.step]);
            bytes.extend(tuples.sizes().iter().copied().chain(links).flat_map(u16::to_le_bytes));
        }
        bytes.extend(self.biases.iter().chain(&self.rows).flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        for head in &self.heads {
            bytes.extend(head.weights.iter().flat_map(|row| row.0).flatten().flat_map(i16::to_le_bytes));
            bytes.extend(head.biases.into_iter().flat_map(i32::to_le_bytes));
            for (weights, bias) in &head.outputs[..self.shape.outputs()] {
                bytes.extend(weights.iter().copied().flat_map(i16::to_le_bytes).chain(bias.to_le_bytes()));
            }
        }
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Tells this network from any other.
    pub fn fingerprint(&self) -> u64 {
        checksum(&self.to_bytes())
    }
}

/// The hash that ends a network's file. It takes eight bytes at a time, since the first search of a game waits for it.
pub fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let values = words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
    values.fold(bytes.len() as u64, |sum, value| mix(sum ^ value))
}

struct Source<'a> {
    bytes: &'a [u8],
    ran_out: bool,
}

impl Source<'_> {
    fn next<const SIZE: usize>(&mut self) -> [u8; SIZE] {
        let Some((number, rest)) = self.bytes.split_first_chunk() else {
            self.ran_out = true;
            return [0; SIZE];
        };
        self.bytes = rest;
        *number
    }

    fn short_numbers<const COUNT: usize>(&mut self) -> [i16; COUNT] {
        from_fn(|_| i16::from_le_bytes(self.next()))
    }

    /// Stops where the bytes do, whatever a header promises.
    fn many<T>(&mut self, count: usize, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map_while(|_| (!self.ran_out).then(|| read(self))).collect()
    }

    fn shape<'a>(&mut self, line: &'a str, implied: &[u64]) -> Option<(&'a str, Result<Shape, InputError>)> {
        let (game, numbers) = line.split_once(' ')?;
        let numbers = numbers.split(' ').map(|number| number.parse().ok()).chain(implied.iter().copied().map(Some));
        let [sizes @ .., fingerprint] = <[u64; 11]>::try_from(numbers.collect::<Option<Vec<_>>>()?).ok()?;
        let [words, counts, heads, blocks, seats, tuples, links, views, stride, places] =
            sizes.map(|size| size.min(u32::MAX.into()) as usize);
        let fits = (words <= MOST_WORDS && counts <= MOST_COUNTS && counts % 2 == 0)
            && ((1..=MOST_HEADS).contains(&heads) && (1..=MOST_BLOCKS).contains(&blocks))
            && (2..=MOST_SEATS).contains(&seats);
        let sizes = self.many(tuples, |source| u16::from_le_bytes(source.next()));
        let links = self.many(links, |source| {
            let [view, bit, tuple, step] = source.short_numbers().map(|number| number as u16);
            Link { view, bit, tuple, step }
        });
        fits.then(|| {
            let tuples =
                (tuples > 0).then(|| Tuples::new(Frame { stride, places, fingerprint }, words, views, sizes, links));
            (game, tuples.transpose().map(|tuples| Shape { words, counts, heads, blocks, seats, tuples }))
        })
    }

    fn network(&mut self, game: &str, shape: Shape) -> Network {
        Network {
            game: game.to_owned(),
            biases: self.many(shape.blocks, |source| Row(source.short_numbers())),
            rows: self.many(shape.rows() * shape.blocks, |source| Row(source.short_numbers())),
            heads: self.many(shape.heads, |source| source.head(&shape)),
            shape,
        }
    }

    fn head(&mut self, shape: &Shape) -> Head {
        Head {
            weights: self.many(shape.inputs() / 2, |source| Row(from_fn(|_| source.short_numbers()))),
            biases: from_fn(|_| i32::from_le_bytes(self.next())),
            outputs: from_fn(|output| {
                if output < shape.outputs() {
                    (self.short_numbers(), i32::from_le_bytes(self.next()))
                } else {
                    ([0; NEURONS], 0)
                }
            }),
        }
    }
}
