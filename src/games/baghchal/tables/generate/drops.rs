//! The steps back through the drop phase, each on a whole table of bits.

use std::ops::RangeInclusive;

use super::super::code::Aim;
use super::super::layout::Layout;
use super::super::subsets::subsets;
use super::super::variant::Variant;
use super::super::window::WORD_SLOTS;
use super::links::Link;
use super::permute::{EMPTY, Plan, Tile};

pub(super) fn plans(layout: &Layout, links: &[Link]) -> Vec<Plan> {
    links.iter().map(|link| Plan::new(link, layout.variant.slots())).collect()
}

/// Fills an empty table for the tigers to move after the last drop, from their codes for each number of goats taken.
#[inline(always)]
pub(super) fn copy_sliding<'a>(variant: Variant, codes: impl Iterator<Item = &'a [u8]>, aim: Aim, table: &mut [u64]) {
    for (taken, codes) in (0..).zip(codes) {
        for (gaps, &code) in subsets(variant.slots(), variant.gaps(taken)).zip(codes) {
            let goats = gaps as usize ^ ((1 << variant.slots()) - 1);
            table[goats / 64] |= u64::from(aim.is_reached(code, true)) << (goats % 64);
        }
    }
}

/// Fills an empty table for the tigers to move from the layer, with goats to move, that their moves lead to.
#[inline(always)]
pub(super) fn move_tigers(plans: &[Plan], layer: &[Vec<u64>], goats: &RangeInclusive<u32>, table: &mut [u64]) {
    let mut tile = Tile::new();
    for plan in plans {
        plan.apply(&layer[plan.target], table, goats, &mut tile);
    }
}

/// Fills a table for the goats to move from the same placement's table after the drop: every drop must fail.
#[inline(always)]
pub(super) fn drop_goat(after: &[u64], before: &mut [u64]) {
    for (before, &after) in before.iter_mut().zip(after) {
        *before = (0..WORD_SLOTS).fold(!0, |all, slot| all & (after >> (1 << slot) | !EMPTY[slot]));
    }
    and_upper_halves::<1>(after, before);
    and_upper_halves::<2>(after, before);
    and_upper_halves::<4>(after, before);
    for bit in 3..after.len().ilog2() {
        for (before, after) in before.chunks_exact_mut(2 << bit).zip(after.chunks_exact(2 << bit)) {
            for (before, after) in before.iter_mut().zip(&after[1 << bit..]) {
                *before &= after;
            }
        }
    }
}

/// The step of [`drop_goat`] for runs so short that the compiler must know their length.
#[inline(always)]
fn and_upper_halves<const HALF: usize>(after: &[u64], before: &mut [u64]) {
    for (before, after) in before.chunks_exact_mut(2 * HALF).zip(after.chunks_exact(2 * HALF)) {
        for word in 0..HALF {
            before[word] &= after[HALF + word];
        }
    }
}
