//! How positions are numbered: by the tigers' placement up to symmetry, then by a set of *slots*, which are
//! the remaining points in an order of that placement's own. The numbering is part of the file format.

use ahash::AHashMap;

use super::subsets::subsets;
use super::variant::{POINTS, Variant, map_bits};
use crate::games::baghchal::geometry::each_point;

/// One placement of the tigers, which stands for all its mirror images.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    pub tigers: u32,
    /// The point of each slot.
    pub points: [u8; POINTS],
}

/// How to read a board with the tigers on certain points as one of the placements.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub placement: usize,
    /// The slot of each point that has no tiger.
    pub slots: [u8; POINTS],
}

pub(super) struct Layout {
    pub variant: Variant,
    pub placements: Vec<Placement>,
    frames: AHashMap<u32, Frame>,
}

impl Layout {
    pub fn new(variant: Variant) -> Self {
        let symmetries = variant.symmetries();
        let placements: Vec<_> = subsets(POINTS, variant.tigers.into())
            .filter(|&tigers| tigers & !variant.points == 0)
            .filter(|&tigers| symmetries.iter().all(|symmetry| map_bits(tigers, symmetry) >= tigers))
            .map(|tigers| Placement { tigers, points: slot_order(variant, tigers) })
            .collect();
        let mut frames = AHashMap::with_capacity(placements.len() * symmetries.len());
        for (index, placement) in placements.iter().enumerate() {
            for symmetry in &symmetries {
                let mut slots = [0; POINTS];
                for (slot, &point) in placement.points[..variant.slots()].iter().enumerate() {
                    slots[usize::from(symmetry[usize::from(point)])] = slot as u8;
                }
                frames.entry(map_bits(placement.tigers, symmetry)).or_insert(Frame { placement: index, slots });
            }
        }
        Self { variant, placements, frames }
    }

    /// The frame of any set of tigers that the variant allows.
    pub fn frame(&self, tigers: u32) -> &Frame {
        &self.frames[&tigers]
    }

    /// How each symmetry that leaves a placement's tigers in place permutes its slots.
    pub fn stabiliser(&self, placement: &Placement) -> Vec<[u8; POINTS]> {
        let slots = &self.frame(placement.tigers).slots;
        (self.variant.symmetries().iter())
            .filter(|symmetry| map_bits(placement.tigers, symmetry) == placement.tigers)
            .map(|symmetry| placement.points.map(|point| slots[usize::from(symmetry[usize::from(point)])]))
            .collect()
    }
}

/// The points that matter least to the tigers come first, so that positions with close numbers tend to
/// have the same value, which is what the compression lives on.
fn slot_order(variant: Variant, tigers: u32) -> [u8; POINTS] {
    let mut weights = [0; POINTS];
    for tiger in each_point(tigers) {
        for near in each_point(variant.neighbours(tiger) & !tigers) {
            weights[near] += 4;
            for (over, landing) in variant.jumps(near).filter(|&(_, landing)| tigers >> landing & 1 == 0) {
                weights[over] += 2;
                weights[landing] += 1;
            }
        }
        for (over, landing) in variant.jumps(tiger) {
            if tigers & (1 << over | 1 << landing) == 0 {
                weights[over] += 16;
                weights[landing] += 12;
            }
        }
    }
    let mut order: Vec<usize> = each_point(variant.points & !tigers).collect();
    order.sort_by_key(|&point| weights[point]);
    std::array::from_fn(|slot| order.get(slot).map_or(0, |&point| point as u8))
}
