//! Makes one tiger move in every position of a placement at once.
//!
//! A table has a bit for each set of goats, and the move renames the slots, so it permutes the bits of the
//! table's index. The six lowest of those choose a bit within a word and the others choose the word. Permuting
//! the latter costs nothing but addressing. Trading k of one kind for k of the other takes a *group* of 2^k
//! words through k rounds of shifts and masks. Many groups go side by side, so that those rounds are vector code.

use std::ops::RangeInclusive;

use super::super::window::WORD_SLOTS;
use super::links::Link;

/// For each slot within a word, the bits of a word whose positions have no goat on it.
pub(super) const EMPTY: [u64; WORD_SLOTS] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

const LANES: usize = 32;

/// Room for the groups in flight: a row for each word of a group, a lane for each group.
#[repr(align(64))]
pub(super) struct Tile([[u64; LANES]; 1 << WORD_SLOTS]);

impl Tile {
    pub fn new() -> Self {
        Self([[0; LANES]; 1 << WORD_SLOTS])
    }
}

/// Word offsets in the table that is read (after the move) and in the one that is written (before it).
#[derive(Clone, Copy, Default)]
struct Offsets {
    read: u16,
    write: u16,
}

pub(super) struct Plan {
    pub target: usize,
    /// What changes from one group to the next, by the number of trailing ones in the first one's number.
    flips: Vec<Offsets>,
    /// The row and offset of each word of a group that the move can lead to, and of each that it can start from.
    reads: Vec<(u8, u16)>,
    writes: Vec<(u8, u16)>,
    /// For each bit of the row number, the index bit within a word that it trades places with.
    trades: Vec<usize>,
    /// Masks and distances that then put the index bits within a word in order.
    swaps: Vec<(u64, u32)>,
    /// The bits in which the move is possible, and the shift that puts a jumped goat back.
    mask: u64,
    shift: u32,
    /// How many goats a group's positions have beyond those that its number stands for, at the least and the most.
    extra_goats: RangeInclusive<u32>,
}

fn word_offset(slot: usize) -> u16 {
    1 << (slot - WORD_SLOTS)
}

impl Plan {
    pub fn new(link: &Link, slots: usize) -> Self {
        let after = |slot: usize| usize::from(link.slots[slot]);
        let is_fixed = |slot: usize| slot == link.landing || Some(slot) == link.over;
        let leaving: Vec<usize> = (WORD_SLOTS..slots).filter(|&slot| after(slot) < WORD_SLOTS).collect();
        let trades: Vec<usize> = leaving.iter().map(|&slot| after(slot)).collect();
        let entering = pair_up((0..WORD_SLOTS).filter(|&slot| after(slot) >= WORD_SLOTS).collect(), &trades);

        let mut places: [usize; WORD_SLOTS] = std::array::from_fn(after);
        for (&slot, &place) in entering.iter().zip(&trades) {
            places[slot] = place;
        }
        let mut free: Vec<usize> =
            (WORD_SLOTS..slots).filter(|&slot| after(slot) >= WORD_SLOTS && !is_fixed(slot)).collect();
        // Neighbouring lanes should share cache lines in both tables.
        free.sort_by_key(|&slot| slot.min(after(slot)));

        let rows = |slots: &[usize], offset: &dyn Fn(usize) -> u16, base: u16| {
            let row = |row: u8| {
                let chosen = slots.iter().enumerate().filter(|&(bit, _)| row >> bit & 1 == 1);
                chosen.map(|(_, &slot)| (!is_fixed(slot)).then(|| offset(slot))).sum::<Option<u16>>()
            };
            (0..1 << slots.len()).filter_map(|number| Some((number, base + row(number)?))).collect::<Vec<_>>()
        };
        let fixed_in_word = (0..WORD_SLOTS).filter(|&slot| is_fixed(slot));
        let jumped = u32::from(link.over.is_some());
        let open = (0..WORD_SLOTS).chain(leaving.iter().copied()).filter(|&slot| !is_fixed(slot)).count();
        Self {
            target: link.target,
            flips: flips(free.iter().map(|&slot| Offsets { read: word_offset(after(slot)), write: word_offset(slot) })),
            reads: rows(&entering, &|slot| word_offset(after(slot)), 0),
            writes: rows(&leaving, &word_offset, link.over.filter(|&over| over >= WORD_SLOTS).map_or(0, word_offset)),
            trades,
            swaps: sorting_swaps(places),
            mask: fixed_in_word.fold(!0, |mask, slot| mask & EMPTY[slot]),
            shift: link.over.filter(|&over| over < WORD_SLOTS).map_or(0, |over| 1 << over),
            extra_goats: jumped..=jumped + open as u32,
        }
    }

    /// Sets the bit in `before` of each position where the move is possible and leads to a set bit of `after`.
    /// Positions whose number of goats is not in `goats` may be left out.
    #[inline(always)]
    pub fn apply(&self, after: &[u64], before: &mut [u64], goats: &RangeInclusive<u32>, tile: &mut Tile) {
        let Some(most) = goats.end().checked_sub(*self.extra_goats.start()) else { return };
        let spread = most - goats.start().saturating_sub(*self.extra_goats.end()).min(most);
        let mut groups = [Offsets::default(); LANES];
        let (mut filled, mut group) = (0, Offsets::default());
        for number in 0..1_u32 << (self.flips.len() - 1) {
            groups[filled % LANES] = group;
            filled += usize::from(most.wrapping_sub(number.count_ones()) <= spread);
            if filled == LANES {
                self.apply_to(&groups, after, before, tile);
                filled = 0;
            }
            let flip = self.flips[number.trailing_ones() as usize];
            group = Offsets { read: group.read ^ flip.read, write: group.write ^ flip.write };
        }
        // The spare lanes hold earlier groups, and doing those again changes nothing.
        if filled > 0 {
            self.apply_to(&groups, after, before, tile);
        }
    }

    #[inline(always)]
    fn apply_to(&self, groups: &[Offsets; LANES], after: &[u64], before: &mut [u64], tile: &mut Tile) {
        // Masking with the last index changes none of them, and spares the bounds checks.
        let last = before.len() - 1;
        let (after, before) = (&after[..=last], &mut before[..=last]);
        let rows = &mut tile.0[..1 << self.trades.len()];
        for &(row, offset) in &self.reads {
            for (word, group) in rows[usize::from(row)].iter_mut().zip(groups) {
                *word = after[usize::from(group.read | offset) & last];
            }
        }
        for (bit, &place) in self.trades.iter().enumerate() {
            for pair in rows.chunks_exact_mut(2 << bit) {
                let (lower, upper) = pair.split_at_mut(1 << bit);
                trade(lower.as_flattened_mut(), upper.as_flattened_mut(), place);
            }
        }
        for &(row, offset) in &self.writes {
            let row = &mut rows[usize::from(row)];
            for &(mask, distance) in &self.swaps {
                for word in row.iter_mut() {
                    let difference = (*word >> distance ^ *word) & mask;
                    *word ^= difference | difference << distance;
                }
            }
            if self.mask != !0 {
                for word in row.iter_mut() {
                    *word = (*word & self.mask) << self.shift;
                }
            }
            for (word, group) in row.iter().zip(groups) {
                before[usize::from(group.write | offset) & last] |= word;
            }
        }
    }
}

/// Exchanges the index bit that tells `lower` from `upper` with the one at `place` within their words.
#[inline(always)]
fn trade(lower: &mut [u64], upper: &mut [u64], place: usize) {
    let (mask, distance) = (EMPTY[place], 1 << place);
    for (lower, upper) in lower.iter_mut().zip(upper) {
        let difference = (*lower >> distance ^ *upper) & mask;
        *upper ^= difference;
        *lower ^= difference << distance;
    }
}

/// Orders the slots that enter the word so that each takes its own place wherever that is one of `places`.
fn pair_up(mut slots: Vec<usize>, places: &[usize]) -> Vec<usize> {
    for (index, place) in places.iter().enumerate() {
        if let Some(found) = slots.iter().position(|slot| slot == place) {
            slots.swap(index, found);
        }
    }
    slots
}

/// The exchanges within a word that bring each slot's index bit from `places[slot]` to `slot`.
fn sorting_swaps(mut places: [usize; WORD_SLOTS]) -> Vec<(u64, u32)> {
    let mut swaps = Vec::new();
    for slot in 0..WORD_SLOTS {
        let place = places[slot];
        if place != slot {
            swaps.push((!EMPTY[slot] & EMPTY[place], (1 << place) - (1 << slot)));
            places = places.map(|each| if each == slot { place } else { each });
            places[slot] = slot;
        }
    }
    swaps
}

/// Counting up flips a number's lowest bits; these are the matching flips of the offsets, and one to end on.
fn flips(bits: impl Iterator<Item = Offsets>) -> Vec<Offsets> {
    let sums = bits.scan(Offsets::default(), |sum, bit| {
        *sum = Offsets { read: sum.read | bit.read, write: sum.write | bit.write };
        Some(*sum)
    });
    sums.chain([Offsets::default()]).collect()
}
