//! Reads a file of games, one at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::coding::{Dictionary, checksum};
use super::{Header, MAGIC, PlayedGame, VERSION};
use crate::game::quoted;
use crate::tools::warn;

/// The header may hold a board file.
const LONGEST_HEADER: u64 = 16 << 20;
/// A frame starts with the length of its game, that length inverted, and the game's checksum.
const FRAME_START: usize = 12;

pub(crate) struct Reader {
    pub header: Header,
    path: PathBuf,
    input: BufReader<File>,
    pub(super) dictionary: Dictionary,
    /// The bytes up to the end of the last whole game.
    pub(super) length: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let mut input = BufReader::new(File::open(path)?);
            let (header, length) = read_header(&mut input)?;
            anyhow::Ok(Self { header, path: path.to_owned(), input, dictionary: Dictionary::default(), length })
        };
        open().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The next game. One that a kill cut short ends the file, with a warning.
    pub fn next_game(&mut self) -> Result<Option<PlayedGame>> {
        self.read_frame().with_context(|| format!("cannot read {}", self.path.display()))
    }

    fn read_frame(&mut self) -> Result<Option<PlayedGame>> {
        let start = self.read_up_to(FRAME_START as u64)?;
        let &[length, inverted, sum] = start.as_chunks().0 else { return Ok(self.end(!start.is_empty())) };
        let [length, inverted, sum] = [length, inverted, sum].map(u32::from_le_bytes);
        // A power cut may leave zeros in place of the last games.
        if [length, inverted, sum] == [0; 3] && self.only_zeros_follow()? {
            return Ok(self.end(true));
        }
        let damage = format!("the game at byte {} is damaged", self.length);
        ensure!(length == !inverted, damage);
        let bytes = self.read_up_to(length.into())?;
        let is_sound = checksum(&bytes) == sum;
        if bytes.len() < length as usize || (!is_sound && bytes.ends_with(&[0; 4]) && self.only_zeros_follow()?) {
            return Ok(self.end(true));
        }
        ensure!(is_sound, damage);
        self.length += (FRAME_START + bytes.len()) as u64;
        self.dictionary.decode(&bytes).map(Some).context(damage)
    }

    fn read_up_to(&mut self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&mut self.input).take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn only_zeros_follow(&mut self) -> Result<bool> {
        Ok((&mut self.input).bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none())
    }

    fn end(&self, is_cut_short: bool) -> Option<PlayedGame> {
        if is_cut_short {
            warn(format_args!("the last game in {} is cut short, and does not count", self.path.display()));
        }
        None
    }
}

fn read_header(input: &mut impl BufRead) -> Result<(Header, u64)> {
    let (mut first, mut second) = (Vec::new(), Vec::new());
    input.take(64).read_until(b'\n', &mut first)?;
    match String::from_utf8_lossy(&first).split_once(' ') {
        Some((MAGIC, version)) if version.strip_suffix('\n') == Some(VERSION) => {}
        Some((MAGIC, version)) if version.contains('\r') => bail!("its line ends were converted; copy it as binary"),
        Some((MAGIC, version)) => bail!("it has format {}, and this release reads {VERSION}", quoted(version.trim())),
        _ => bail!("it is not a file of games from selfplay, which starts with '{MAGIC} {VERSION}'"),
    }
    input.take(LONGEST_HEADER).read_until(b'\n', &mut second)?;
    ensure!(second.ends_with(b"\n"), "its header is cut short");
    let header = serde_json::from_slice(&second).context("its header is damaged")?;
    Ok((header, (first.len() + second.len()) as u64))
}
