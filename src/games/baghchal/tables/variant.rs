//! The game that a set of tables solves: Bagh-Chal, or a miniature of it that tests can solve in a moment.

use super::super::geometry::{self, NEIGHBOURS, each_point};
use super::super::rules::{GOATS_TO_WIN, HERD};
use super::window::WORD_SLOTS;

pub(super) const POINTS: usize = 25;

/// Where a symmetry of the board sends each point.
pub(super) type Symmetry = [u8; POINTS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    /// The points in play, a bit each.
    pub points: u32,
    pub tigers: u8,
    pub goats: u8,
    /// How many goats the tigers must take.
    pub captures: u8,
}

impl Variant {
    pub const STANDARD: Self = Self { points: geometry::POINTS, tigers: 4, goats: HERD, captures: GOATS_TO_WIN };

    /// Whether the tables' number types and word-wise methods can hold this game.
    pub fn is_solvable(self) -> bool {
        let most = Self::STANDARD;
        self.points <= most.points
            && (1..=most.tigers).contains(&self.tigers)
            && (1..=most.captures).contains(&self.captures)
            && self.points.count_ones() >= u32::from(self.tigers) + WORD_SLOTS as u32
            && self.slots() <= most.slots()
            && self.slots() == usize::from(self.goats) + 1
    }

    /// How many points the tigers leave for goats.
    pub fn slots(self) -> usize {
        self.points.count_ones() as usize - usize::from(self.tigers)
    }

    /// How many points are empty once every goat is placed and `taken` of them are gone.
    pub fn gaps(self, taken: u8) -> usize {
        self.slots() - usize::from(self.goats - taken)
    }

    pub fn neighbours(self, point: usize) -> u32 {
        NEIGHBOURS[point] & self.points
    }

    /// The jumps from a point, as the point passed over and the point landed on.
    pub fn jumps(self, point: usize) -> impl Iterator<Item = (usize, usize)> {
        each_point(self.neighbours(point)).filter_map(move |over| {
            let landing = (2 * over).checked_sub(point).filter(|&landing| landing < POINTS)?;
            (self.neighbours(over) >> landing & 1 == 1).then_some((over, landing))
        })
    }

    /// The turns and reflections that keep the points in play, the identity first.
    pub fn symmetries(self) -> Vec<Symmetry> {
        let all = (0..8).map(|kind| {
            std::array::from_fn(|point| {
                let (file, rank) = (point as u8 % 5, point as u8 / 5);
                let file = if kind & 1 == 0 { file } else { 4 - file };
                let rank = if kind & 2 == 0 { rank } else { 4 - rank };
                if kind & 4 == 0 { 5 * rank + file } else { 5 * file + rank }
            })
        });
        all.filter(|symmetry| map_bits(self.points, symmetry) == self.points).collect()
    }
}

/// Moves each bit `i` of a set to `map[i]`.
#[inline(always)]
pub(super) fn map_bits(set: u32, map: &[u8; POINTS]) -> u32 {
    each_point(set).fold(0, |image, bit| image | 1 << map[bit])
}
