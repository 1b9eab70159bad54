//! How many positions are won, drawn and lost, as counted while they were solved.

use std::fmt::{self, Display};

use super::code::{GOATS, TIGERS};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    /// By goats taken and side to move, up to symmetry: the mover's wins, draws and losses, the longest win and the
    /// longest loss.
    pub(super) sliding: Vec<[[u64; 5]; 2]>,
    /// By goats placed and side to move, mirror images included: the tigers' wins, draws and the goats' wins.
    pub(super) drops: Vec<[[u64; 3]; 2]>,
}

impl Counts {
    pub(super) fn zeros(captures: u8, goats: u8) -> Self {
        Self { sliding: vec![[[0; 5]; 2]; captures.into()], drops: vec![[[0; 3]; 2]; goats.into()] }
    }

    /// Every figure, in the order in which a file has them.
    pub(super) fn figures(&mut self) -> impl Iterator<Item = &mut u64> {
        self.sliding.iter_mut().flatten().flatten().chain(self.drops.iter_mut().flatten().flatten())
    }
}

/// Two tab-separated tables with a blank line between them.
impl Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "captured\tto move\twins\tdraws\tlosses\tlongest win\tlongest loss")?;
        for (taken, sides) in self.sliding.iter().enumerate() {
            write_row(formatter, taken, 'g', &sides[GOATS])?;
            write_row(formatter, taken, 't', &sides[TIGERS])?;
        }
        writeln!(formatter, "\ngoats placed\tto move\ttigers win\tdraws\tgoats win")?;
        for (placed, sides) in self.drops.iter().enumerate() {
            write_row(formatter, placed, 'g', &sides[GOATS])?;
            if placed > 0 {
                write_row(formatter, placed, 't', &sides[TIGERS])?;
            }
        }
        Ok(())
    }
}

fn write_row(formatter: &mut fmt::Formatter, goats: usize, side: char, figures: &[u64]) -> fmt::Result {
    write!(formatter, "{goats}\t{side}")?;
    figures.iter().try_for_each(|figure| write!(formatter, "\t{figure}"))?;
    writeln!(formatter)
}
