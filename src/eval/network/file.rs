//! A network as a file. `docs/networks.md` describes the format.

use std::array::from_fn;

use super::{Head, Network, PRODUCTS, Row};
use crate::game::{InputError, MOST_COUNTS, MOST_WORDS, mix, quoted, refuse};

const MAGIC: &str = "plyforge-network";
const VERSION: &str = "1";
const MOST_HEADS: usize = 64;

impl Network {
    /// Whether these bytes are meant to be a network, sound or not.
    pub fn is_announced_by(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC.as_bytes())
    }

    /// Reads a file.
    pub fn read(bytes: &[u8]) -> Result<Self, InputError> {
        let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
        let mut line = || String::from_utf8_lossy(parts.next().unwrap_or_default());
        let (first, second) = (line(), line());
        match first.split_once(' ') {
            Some((MAGIC, VERSION)) => {}
            Some((MAGIC, version)) if version.contains('\r') => {
                refuse!("its line ends were converted; copy it as binary")
            }
            Some((MAGIC, version)) => refuse!("it has format {}, and this release reads {VERSION}", quoted(version)),
            _ => refuse!("it is not a network, which starts with '{MAGIC} {VERSION}'"),
        }
        let body = parts.next().and_then(<[u8]>::split_last_chunk);
        let Some((numbers, _)) = body.filter(|(_, sum)| **sum == checksum(&bytes[..bytes.len() - 8]).to_le_bytes())
        else {
            refuse!("it is damaged or cut off: its checksum is wrong");
        };
        let Some((game, shape)) = read_shape(&second) else {
            refuse!("its second line must give a game and its words, counts and heads, not {}", quoted(&second));
        };
        let mut source = Source { bytes: numbers, ran_out: false };
        let network = source.network(game, shape);
        if source.ran_out || !source.bytes.is_empty() {
            refuse!("its length does not fit its second line");
        }
        Ok(network)
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let [words, counts, heads] = self.shape();
        let mut bytes = format!("{MAGIC} {VERSION}\n{} {words} {counts} {heads}\n", self.game).into_bytes();
        let rows = std::iter::once(&self.biases).chain(&self.rows);
        bytes.extend(rows.flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        for head in &self.heads {
            bytes.extend(head.weights.iter().flat_map(|row| row.0).flatten().flat_map(i16::to_le_bytes));
            bytes.extend(head.biases.into_iter().flat_map(i32::to_le_bytes));
            bytes.extend(head.output_weights.into_iter().flat_map(i16::to_le_bytes));
            bytes.extend(head.output_bias.to_le_bytes());
        }
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Tells this network from any other.
    pub fn fingerprint(&self) -> u64 {
        checksum(&self.to_bytes())
    }
}

/// Takes eight bytes at a time, since the first search of a game waits for it.
pub fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let values = words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
    values.fold(bytes.len() as u64, |sum, value| mix(sum ^ value))
}

fn read_shape(line: &str) -> Option<(&str, [usize; 3])> {
    let [game, words, counts, heads] = line.split(' ').collect::<Vec<_>>().try_into().ok()?;
    let [words, counts, heads] = [words.parse().ok()?, counts.parse().ok()?, heads.parse().ok()?];
    let fits = words <= MOST_WORDS && counts <= MOST_COUNTS && counts % 16 == 0 && (1..=MOST_HEADS).contains(&heads);
    fits.then_some((game, [words, counts, heads]))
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

    fn network(&mut self, game: &str, [words, counts, heads]: [usize; 3]) -> Network {
        Network {
            game: game.to_owned(),
            biases: Row(self.short_numbers()),
            rows: (0..64 * words).map(|_| Row(self.short_numbers())).collect(),
            heads: (0..heads).map(|_| self.head(PRODUCTS + counts)).collect(),
        }
    }

    fn head(&mut self, inputs: usize) -> Head {
        Head {
            weights: (0..inputs / 2).map(|_| Row(from_fn(|_| self.short_numbers()))).collect(),
            biases: from_fn(|_| i32::from_le_bytes(self.next())),
            output_weights: self.short_numbers(),
            output_bias: i32::from_le_bytes(self.next()),
        }
    }
}
