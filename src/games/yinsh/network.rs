//! What the network sees of YINSH: where things stand, and counts of the lines that they make.

use super::axes::Axes;
use super::geometry::{BOARD, CENTRE, size};
use super::reach::Side;
use super::rules::{MARKERS, Phase, State, Yinsh};
use crate::game::{Cpu, Inputs, Layout};

/// For each side: its rings, its markers, and those of them that the enemy can turn.
const PLANES: usize = 2 * 3;
/// A bit for the number of markers, and one for the rings that both sides need.
const PROGRESS: usize = 2 * PLANES;
const SIDE_COUNTS: usize = 22;

pub(super) const LAYOUT: Layout =
    Layout { words: PROGRESS + 1, counts: 2 * SIDE_COUNTS + 4, heads: 4, symmetries: 12, image, teacher: None };

/// Turns by sixths of a circle, and mirrors in the last six symmetries.
fn image(symmetry: usize, bit: usize) -> usize {
    let (plane, point) = (bit / 128, bit % 128);
    if plane >= PLANES || BOARD >> point & 1 == 0 {
        return bit;
    }
    let (mut across, mut up) = ((point / 11) as isize - 5, (point % 11) as isize - 5);
    for _ in 0..symmetry % 6 {
        (across, up) = (across - up, across);
    }
    if symmetry >= 6 {
        (across, up) = (up, across);
    }
    128 * plane + CENTRE.wrapping_add_signed(11 * across + up)
}

impl Yinsh {
    #[inline(always)]
    pub(super) fn network_inputs<C: Cpu>(&self, cpu: C, state: &State) -> Inputs {
        let (mut inputs, [mover, waiter]) = (Inputs::EMPTY, Side::both(cpu, state));
        self.describe_side(cpu, state, 0, [&mover, &waiter], &mut inputs);
        self.describe_side(cpu, state, 1, [&waiter, &mover], &mut inputs);

        let (own_need, other_need) = (self.need(state, mover.seat), self.need(state, waiter.seat));
        let markers = i16::from(state.marker_count);
        inputs.words[PROGRESS] = 1 << markers | 1 << (usize::from(MARKERS) + 3 * own_need + other_need);
        let lateness = (markers - i16::from(MARKERS - 11)).max(0);
        let lead = (other_need as i16 - own_need as i16).signum();
        let rings = size(state.rings[0] | state.rings[1]) as i16;
        let placed = if state.phase == Phase::Place { rings } else { 0 };
        inputs.counts[2 * SIDE_COUNTS..LAYOUT.counts].copy_from_slice(&[
            8 * markers,
            48 * lead * lateness,
            32 * placed,
            256 * (placed % 2),
        ]);
        inputs.head = match (state.phase, own_need.min(other_need)) {
            (Phase::Place, _) => 3,
            (_, need) => need,
        };
        inputs
    }

    #[inline(always)]
    fn describe_side<C: Cpu>(
        &self,
        cpu: C,
        state: &State,
        role: usize,
        [side, other]: [&Side<C>; 2],
        inputs: &mut Inputs,
    ) {
        let (markers, rings, prospects) = (state.markers[side.seat], state.rings[side.seat], &side.prospects);
        let (enemy_markers, free, exposed) = (state.markers[other.seat], state.free(), markers & other.passed);
        inputs.set_plane(3 * role, rings);
        inputs.set_plane(3 * role + 1, markers);
        inputs.set_plane(3 * role + 2, exposed);

        let gaps = prospects.own.gaps().all().split();
        let (threats, any_gaps) = (size(prospects.threats(gaps)), gaps[0] | gaps[1] | gaps[2]);
        let need = self.need(state, side.seat) as i32;
        let open = Axes::spread(cpu, BOARD & !state.rings[other.seat]).fives();
        let (threes, fours) = Axes::spread(cpu, markers | rings).crowded();
        let safe = Axes::spread(cpu, (markers ^ exposed) | rings);
        let (safe_threes, safe_fours) = safe.crowded();
        // The points that are ours, or that one move could give a marker or a ring of ours.
        let near = Axes::spread(cpu, markers | rings | side.passed).fives();
        let filled = Axes::spread(cpu, markers | rings | (side.passed & enemy_markers));
        let (_, filled_fours) = filled.crowded();
        let counts: [i32; SIDE_COUNTS] = [
            256 * i32::from(threats > 0),
            256 * i32::from(threats > 1),
            512 * i32::from(threats > 0 && need == 0),
            256 * (need - 1),
            128 * size(any_gaps & free),
            128 * size(any_gaps & free & side.passed),
            128 * size(any_gaps & enemy_markers),
            128 * size(any_gaps & state.rings[other.seat]),
            32 * size(markers) - 256,
            48 * size(exposed) - 128,
            48 * size(markers & side.passed) - 128,
            16 * size(side.passed & free) - 256,
            32 * (prospects.down.mobile.total() + prospects.up.mobile.total()) - 384,
            24 * (threes & open).total() - 128,
            64 * (fours & open).total(),
            32 * (safe_threes & open).total() - 128,
            96 * (safe_fours & open).total(),
            48 * (threes & near).total(),
            96 * (fours & near).total(),
            128 * (safe_fours & near).total(),
            96 * filled.fives().total(),
            32 * (filled_fours & open).total() - 128,
        ];
        for (input, count) in inputs.counts[SIDE_COUNTS * role..].iter_mut().zip(counts) {
            *input = count as i16;
        }
    }
}
