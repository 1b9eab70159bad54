//! The file of tables. `docs/formats.md` describes it byte by byte.

mod block;
mod container;
mod entropy;
mod record;

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::OnceLock;

use memmap2::Mmap;

pub(super) use block::BLOCK;
use block::Shape;
pub(super) use container::MAGIC;
use container::{Fields, Input, Output};
use entropy::Model;
pub(super) use record::{Block, Packer, Unpacked};

use super::code::Aim;
use super::counts::Counts;
use super::error::Damage;
use super::layout::Layout;
use super::subsets::Ranking;
use super::variant::Variant;

/// A part of the file, with a record for each placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Section {
    Sliding {
        taken: u8,
        tigers_to_move: bool,
    },
    /// A layer of the drop phase with the tigers to move.
    Drops {
        placed: u8,
        aim: Aim,
    },
}

impl Section {
    const COUNT: usize = 64;

    /// Its number in the file.
    pub fn number(self) -> usize {
        match self {
            Self::Sliding { taken, tigers_to_move } => 2 * usize::from(taken) + usize::from(tigers_to_move),
            Self::Drops { placed, aim } => 16 + 2 * usize::from(placed) + aim as usize,
        }
    }
}

pub(super) struct Writer {
    output: Output,
    /// The contents page's entry for each section so far.
    entries: Vec<u8>,
}

impl Writer {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { output: Output::new(file)?, entries: Vec::new() })
    }

    /// Writes the records, and after them the section's head: where each starts, where the last ends, and the model.
    pub fn add(&mut self, section: Section, packer: &Packer, records: &[Vec<u8>]) -> io::Result<()> {
        let mut head = self.output.position().to_le_bytes().to_vec();
        for record in records {
            self.output.append(record)?;
            head.extend(self.output.position().to_le_bytes());
        }
        head.extend(&packer.description);
        self.entries.push(section.number() as u8);
        self.entries.extend(self.output.position().to_le_bytes());
        self.output.append(&head)?;
        self.entries.extend(self.output.position().to_le_bytes());
        Ok(())
    }

    pub fn finish(self, variant: Variant, mut counts: Counts) -> io::Result<()> {
        let mut contents = variant.points.to_le_bytes().to_vec();
        contents.extend([variant.tigers, variant.goats, variant.captures]);
        contents.extend(counts.figures().flat_map(|figure| figure.to_le_bytes()));
        contents.extend(self.entries);
        self.output.finish(&contents)
    }
}

struct Head {
    bounds: Vec<u32>,
    model: Model,
}

/// Where a section's head lies, and the head once it has been needed.
type Entry = (Range<usize>, OnceLock<Result<Head, Damage>>);

/// An open file of tables.
pub(super) struct Tables {
    input: Input,
    pub layout: Layout,
    pub counts: Counts,
    /// The numbering of the sliding positions, by goats taken.
    pub rankings: Vec<Ranking>,
    entries: Vec<Option<Entry>>,
}

impl Tables {
    pub fn new(map: Mmap) -> Result<Self, Damage> {
        let input = Input::new(map)?;
        let mut fields = Fields(input.contents()?);
        let (points, [tigers, goats, captures]) = (fields.word()?, fields.array()?);
        let variant = Variant { points, tigers, goats, captures };
        if !variant.is_solvable() {
            return Err(Damage::Malformed);
        }
        let mut counts = Counts::zeros(captures, goats);
        for figure in counts.figures() {
            *figure = u64::from_le_bytes(fields.array()?);
        }
        let mut entries: Vec<_> = (0..Section::COUNT).map(|_| None).collect();
        while !fields.0.is_empty() {
            let entry = entries.get_mut(usize::from(fields.byte()?)).ok_or(Damage::Malformed)?;
            *entry = Some((fields.word()? as usize..fields.word()? as usize, OnceLock::new()));
        }
        let rankings = (0..captures).map(|taken| Ranking::new(variant.slots(), variant.gaps(taken))).collect();
        Ok(Self { input, layout: Layout::new(variant), counts, rankings, entries })
    }

    pub fn size(&self) -> u64 {
        self.input.size()
    }

    pub fn check_all_sums(&self) -> Result<(), Damage> {
        self.input.check_all()
    }

    pub fn has(&self, section: Section) -> bool {
        self.entries[section.number()].is_some()
    }

    fn head(&self, section: Section) -> Result<&Head, Damage> {
        let (range, head) = self.entries[section.number()].as_ref().ok_or(Damage::Malformed)?;
        let parse = || {
            let mut fields = Fields(self.input.read(range.clone())?);
            let bounds = (0..=self.layout.placements.len()).map(|_| fields.word()).collect::<Result<_, _>>()?;
            Ok(Head { bounds, model: Model::parse(fields.0)? })
        };
        head.get_or_init(parse).as_ref().map_err(Damage::clone)
    }

    pub fn block(&self, section: Section, placement: usize, block: usize) -> Result<Block<'_>, Damage> {
        let (bytes, shape) = match section {
            Section::Sliding { taken, .. } => (self.rankings[usize::from(taken)].count(), Shape::Codes),
            Section::Drops { placed, .. } => (
                1 << (self.layout.variant.slots() - 3),
                Shape::Bits { taken: i32::from(placed) - block.count_ones() as i32 },
            ),
        };
        let head = self.head(section)?;
        let (start, end) = (head.bounds[placement] as usize, head.bounds[placement + 1] as usize);
        let (blocks, block) = if end == start + 1 { (1, 0) } else { (bytes.div_ceil(BLOCK), block) };
        let tags = self.input.read(start..start + block + 1)?;
        let first = start + blocks + tags[..block].iter().map(|&tag| record::stored_length(tag)).sum::<usize>();
        let stored = match record::stored_length(tags[block]) {
            0 => &[],
            length => self.input.read(first..first + length)?,
        };
        Ok(Block::new(tags[block], stored, &head.model, shape))
    }
}
