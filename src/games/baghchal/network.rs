//! What the network sees of Bagh-Chal.

use super::geometry::{Lines, POINTS};
use super::rules::{HERD, State};
use crate::game::{Cpu, Inputs, Layout};

/// A word holds two sets of points. The last holds a bit for the goats in hand, the goats taken and the mover each.
const PROGRESS: usize = 3;
const TAKEN: u8 = HERD + 1;
const MOVER: u8 = TAKEN + 5;
/// The most goats in hand of each stage but the first.
const STAGES: [u8; 3] = [12, 5, 0];

pub(super) const LAYOUT: Layout = Layout {
    words: PROGRESS + 1,
    counts: 16,
    heads: 2 * (STAGES.len() + 1),
    symmetries: 8,
    image,
    #[cfg(feature = "tables")]
    teacher: Some(|folder, words, halted| {
        super::tables::teach(folder, words.as_chunks().0.iter().map(state_of), halted)
    }),
    #[cfg(not(feature = "tables"))]
    teacher: None,
};

fn image(symmetry: usize, bit: usize) -> usize {
    let point = bit % 32;
    if bit >= 64 * PROGRESS || point >= 25 {
        return bit;
    }
    let mirrored = |line: usize, mirrors: bool| if mirrors { 4 - line } else { line };
    let (file, rank) = (mirrored(point % 5, symmetry & 1 != 0), mirrored(point / 5, symmetry & 2 != 0));
    bit - point + if symmetry & 4 == 0 { 5 * rank + file } else { 5 * file + rank }
}

#[inline(always)]
pub(super) fn inputs<C: Cpu>(cpu: C, state: &State) -> Inputs {
    let (lines, free, State { goats, tigers, in_hand, taken, .. }) = (Lines(cpu), state.free(), *state);
    let (attacked, loose) = (lines.between(tigers, free), goats & lines.between(free | tigers, free));
    let near = state.prowl(cpu, tigers);
    let further = state.prowl(cpu, near);
    let (sheltered, trapped) = (free & !further, state.trapped_tigers(cpu));
    let threatened_next = goats & lines.between(near, free);

    let mut inputs = Inputs::EMPTY;
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    inputs.words[..=PROGRESS].copy_from_slice(&[
        pair(goats, tigers),
        pair(attacked & goats, sheltered),
        pair(trapped, threatened_next),
        1 << in_hand | 1 << (TAKEN + taken) | u64::from(state.tigers_to_move) << MOVER,
    ]);
    let size = |points: u32| (points & POINTS).count_ones() as i16;
    inputs.counts[..LAYOUT.counts].copy_from_slice(&[
        256 * i16::from(taken) - 256,
        256 * i16::from(taken > 0),
        256 * i16::from(taken == 4),
        32 * i16::from(in_hand) - 256,
        128 * size(trapped),
        256 * i16::from(attacked & goats != 0),
        256 * i16::from(size(attacked & goats) > 1),
        64 * size(attacked & free),
        64 * size(loose),
        96 * size(threatened_next),
        96 * size(sheltered),
        96 * size(free & !state.prowl(cpu, further)),
        64 * size(free & !near) - 128,
        64 * size(free & !attacked & lines.around(goats)) - 128,
        64 * size(goats & lines.around(sheltered)),
        32 * state.tiger_steps() as i16 - 128,
    ]);
    let stage = STAGES.iter().filter(|&&most| in_hand <= most).count();
    inputs.head = 2 * stage + usize::from(state.tigers_to_move);
    inputs
}

/// The position behind the words of [`inputs`], with a fresh counter.
#[cfg(feature = "tables")]
fn state_of(&[pieces, .., progress]: &[u64; PROGRESS + 1]) -> State {
    State {
        goats: pieces as u32,
        tigers: (pieces >> 32) as u32,
        in_hand: progress.trailing_zeros() as u8,
        taken: (progress >> TAKEN).trailing_zeros() as u8,
        quiet: 0,
        tigers_to_move: progress >> MOVER & 1 == 1,
    }
}
