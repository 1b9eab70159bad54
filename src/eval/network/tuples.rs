//! Tuples of places. Each picks one row by what stands on all its places, which tells a network far more than the
//! places one by one.

use super::{Frame, Row};
use crate::game::{InputError, MOST_SEATS, refuse};

/// The tuples whose rows' numbers fill two vectors.
pub(super) const LANES: usize = 32;
/// The most that a network has.
pub const MOST_TUPLES: usize = 512;

/// In a seat's view, a bit that is set moves a tuple on by so many rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The seat to act, or 0 if all seats have one view.
    pub view: u16,
    /// Of the inputs' words.
    pub bit: u16,
    /// The tuple's index.
    pub tuple: u16,
    /// The rows that it moves on by.
    pub step: u16,
}

/// How a network sees a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuples {
    frame: Frame,
    views: usize,
    /// How many rows each tuple has.
    sizes: Vec<u16>,
    links: Vec<Link>,
    /// Each tuple's row on an empty board. Rows' numbers are added up as the network's sums are.
    pub(super) firsts: Vec<Row<[i16; LANES]>>,
    /// By view and bit, a row like [`Self::firsts`].
    pub(super) steps: Vec<Row<[i16; LANES]>>,
    rows: usize,
}

impl Tuples {
    /// Tuples with these numbers of rows, over so many words of bits.
    pub fn new(
        frame: Frame,
        words: usize,
        views: usize,
        sizes: Vec<u16>,
        links: Vec<Link>,
    ) -> Result<Self, InputError> {
        let (lanes, rows) = (sizes.len().div_ceil(LANES), sizes.iter().map(|&size| usize::from(size)).sum());
        let fits = |link: &Link| {
            let size = sizes.get(usize::from(link.tuple));
            usize::from(link.view) < views
                && usize::from(link.bit) < 64 * words
                && size.is_some_and(|&size| link.step < size)
        };
        let is_sound = (1..=MOST_SEATS).contains(&views) && !sizes.contains(&0) && links.iter().all(fits);
        if !is_sound || !(1..=MOST_TUPLES).contains(&sizes.len()) || rows > usize::from(u16::MAX) {
            refuse!("its tuples do not fit its bits, or there are more than {MOST_TUPLES}");
        }
        let (mut firsts, mut first) = (vec![Row([0; LANES]); lanes], 0);
        for (tuple, size) in sizes.iter().enumerate() {
            firsts[tuple / LANES].0[tuple % LANES] = first as i16;
            first += size;
        }
        let mut steps = vec![Row([0; LANES]); views * 64 * words * lanes];
        for link in &links {
            let (row, tuple) = (usize::from(link.view) * 64 * words + usize::from(link.bit), usize::from(link.tuple));
            steps[row * lanes + tuple / LANES].0[tuple % LANES] = link.step as i16;
        }
        Ok(Self { frame, views, sizes, links, firsts, steps, rows })
    }

    /// The board that they lie on.
    #[inline(always)]
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// One for each seat if the board looks alike to them all once it is turned their way, or else 1.
    #[inline(always)]
    pub fn views(&self) -> usize {
        self.views
    }

    /// How many rows each tuple has.
    #[inline(always)]
    pub fn sizes(&self) -> &[u16] {
        &self.sizes
    }

    /// What each bit does to them.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    /// The steps of all bits when this seat acts.
    #[inline(always)]
    pub(super) fn steps(&self, mover: usize) -> &[Row<[i16; LANES]>] {
        if self.views == 1 { &self.steps } else { &self.steps[self.steps.len() / self.views * (mover % self.views)..] }
    }

    /// Adds each tuple's row to `rows`, for a position with these bits set.
    #[inline(always)]
    pub fn pick(&self, mover: usize, bits: &[u16], rows: &mut Vec<u16>) {
        let (steps, lanes, end) = (self.steps(mover), self.firsts.len(), rows.len() + self.sizes.len());
        for (lane, &Row(mut picked)) in self.firsts.iter().enumerate() {
            for &bit in bits {
                for (row, step) in picked.iter_mut().zip(&steps[usize::from(bit) * lanes + lane].0) {
                    *row = row.wrapping_add(*step);
                }
            }
            rows.extend(picked.map(|row| (row as u16).min(self.rows as u16 - 1)));
        }
        rows.truncate(end);
    }
}
