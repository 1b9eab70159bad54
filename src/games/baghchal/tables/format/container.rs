//! The outside of the file: a header, a body, and a checksum for every kibibyte of the body.
//!
//! The checksums are that fine so that each read can check just what it touches.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::ops::Range;

use memmap2::Mmap;

use super::super::error::Damage;

pub(in super::super) const MAGIC: &[u8; 16] = b"Plyforge tables\n";
const VERSION: u32 = 1;
/// The magic, the version, the body's length, where in the body its contents page starts, and a checksum of those.
const HEADER: usize = MAGIC.len() + 16;
const CHUNK: usize = 1024;

/// Takes little-endian numbers off the front of some bytes.
pub(super) struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        let (field, rest) = self.0.split_first_chunk().ok_or(Damage::Malformed)?;
        self.0 = rest;
        Ok(*field)
    }

    pub fn byte(&mut self) -> Result<u8, Damage> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn short(&mut self) -> Result<u16, Damage> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u32, Damage> {
        self.array().map(u32::from_le_bytes)
    }
}

pub(super) struct Output {
    file: io::BufWriter<File>,
    length: u32,
    chunk: crc32fast::Hasher,
    checksums: Vec<u8>,
}

impl Output {
    /// The header stays blank to the end, so that an unfinished file is no table under any name.
    pub fn new(file: File) -> io::Result<Self> {
        let mut file = io::BufWriter::with_capacity(1 << 22, file);
        file.write_all(&[0; HEADER])?;
        Ok(Self { file, length: 0, chunk: crc32fast::Hasher::new(), checksums: Vec::new() })
    }

    /// Where in the body the next bytes go.
    pub fn position(&self) -> u32 {
        self.length
    }

    pub fn append(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        while !bytes.is_empty() {
            let (part, rest) = bytes.split_at(bytes.len().min(CHUNK - self.length as usize % CHUNK));
            self.chunk.update(part);
            self.length += part.len() as u32;
            if (self.length as usize).is_multiple_of(CHUNK) {
                self.end_chunk();
            }
            bytes = rest;
        }
        Ok(())
    }

    fn end_chunk(&mut self) {
        self.checksums.extend(std::mem::take(&mut self.chunk).finalize().to_le_bytes());
    }

    /// Ends the body with its contents page and waits until the disk has it all.
    pub fn finish(mut self, contents: &[u8]) -> io::Result<()> {
        let contents_start = self.length;
        self.append(contents)?;
        if !(self.length as usize).is_multiple_of(CHUNK) {
            self.end_chunk();
        }
        self.file.write_all(&self.checksums)?;
        let mut header = MAGIC.to_vec();
        header.extend([VERSION, self.length, contents_start].into_iter().flat_map(u32::to_le_bytes));
        header.extend(crc32fast::hash(&header).to_le_bytes());
        self.file.rewind()?;
        self.file.write_all(&header)?;
        self.file.into_inner()?.sync_all()
    }
}

pub(super) struct Input {
    map: Mmap,
    length: usize,
    contents_start: usize,
}

impl Input {
    pub fn new(map: Mmap) -> Result<Self, Damage> {
        let found = map.len() as u64;
        if !map.iter().zip(MAGIC).all(|(byte, wanted)| byte == wanted) {
            return Err(Damage::Foreign);
        }
        let header = map.get(..HEADER).ok_or(Damage::CutOff { found })?;
        let mut fields = Fields(&header[MAGIC.len()..]);
        let (version, length, contents_start) = (fields.word()?, fields.word()? as usize, fields.word()? as usize);
        if version != VERSION {
            return Err(Damage::Version(version));
        }
        if fields.word()? != crc32fast::hash(&header[..HEADER - 4]) {
            return Err(Damage::Checksum(0));
        }
        let expected = (HEADER + 4 * length.div_ceil(CHUNK)) as u64 + length as u64;
        match found.cmp(&expected) {
            std::cmp::Ordering::Less => Err(Damage::CutOff { found }),
            std::cmp::Ordering::Greater => Err(Damage::Overlong { found, expected }),
            std::cmp::Ordering::Equal => Ok(Self { map, length, contents_start }),
        }
    }

    pub fn contents(&self) -> Result<&[u8], Damage> {
        self.read(self.contents_start..self.length)
    }

    pub fn check_all(&self) -> Result<(), Damage> {
        self.read(0..self.length).map(|_| ())
    }

    pub fn size(&self) -> u64 {
        self.map.len() as u64
    }

    /// A part of the body, after checking the chunks that it lies in.
    pub fn read(&self, range: Range<usize>) -> Result<&[u8], Damage> {
        let (body, checksums) = self.map[HEADER..].split_at(self.length);
        let bytes = body.get(range.clone()).ok_or(Damage::Malformed)?;
        for chunk in range.start / CHUNK..range.end.div_ceil(CHUNK) {
            let checksum = crc32fast::hash(&body[chunk * CHUNK..body.len().min((chunk + 1) * CHUNK)]);
            if checksum.to_le_bytes() != checksums[4 * chunk..][..4] {
                return Err(Damage::Checksum(HEADER + chunk * CHUNK));
            }
        }
        Ok(bytes)
    }
}
