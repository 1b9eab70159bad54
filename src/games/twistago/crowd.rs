//! What a network sees of three or four seats on the standard board: all of it turned so that the seat to act sits
//! where red does.

use super::board::Twistago;
use super::network::{LAYOUT, SCALES, progress};
use super::squares::{MOST_SQUARES, Squares, members};
use super::state::State;
use crate::game::{Inputs, Layout, MOST_SEATS};

/// Those of `tuned`, and one more.
const SEAT_COUNTS: usize = SCALES.len() + 1;
/// The count of `tuned` that the order of the seats makes needless.
const WAIT: usize = 26;
/// The words before the planes, with each seat's progress.
const PROGRESS_PLANES: usize = 1;

/// With three seats a corner is empty, so each opponent may sit in one of two and has planes for both.
const fn layout(seats: usize, places: usize) -> Layout {
    Layout {
        words: 2 * (PROGRESS_PLANES + 1 + 2 * places),
        counts: (SEAT_COUNTS * seats + 4).next_multiple_of(2),
        ..LAYOUT
    }
}

pub(super) const THREE: Layout = layout(3, 5);
pub(super) const FOUR: Layout = layout(4, 4);

impl Twistago {
    #[inline(always)]
    pub(super) fn crowd_inputs<const SEATS: usize>(&self, state: &State) -> Inputs {
        let (mut inputs, mover) = (Inputs::EMPTY, state.mover());
        let view = &self.views[mover];
        let (profiles, least_effort) = self.profiles(state, SEATS);
        let (mut seen, mut reach) = ([0; MOST_SEATS], [0; MOST_SEATS]);
        for seat in 0..SEATS {
            for square in members(state.pieces[seat]).map(|square| usize::from(square) % MOST_SQUARES) {
                seen[seat] |= view[square];
                reach[seat] |= self.beside[square];
            }
        }
        let cores = members(state.cores).fold(0, |cores, square| cores | view[usize::from(square) % MOST_SQUARES]);
        inputs.set_plane(PROGRESS_PLANES, cores);
        for role in 0..SEATS {
            let seat = (mover + role) % SEATS;
            let corner = (seat + MOST_SEATS - mover) % MOST_SEATS;
            let plane =
                PROGRESS_PLANES + 1 + 2 * if SEATS == MOST_SEATS { role } else { (role + corner).saturating_sub(1) };
            inputs.set_plane(plane, seen[seat]);
            inputs.set_plane(plane + 1, view.get(usize::from(state.commander[seat])).copied().unwrap_or(0));
            inputs.words[role / 2] |= progress(state, seat) << (32 * (role % 2));

            let counts = &mut inputs.counts[SEAT_COUNTS * role..][..SEAT_COUNTS];
            for (input, (count, scale)) in counts.iter_mut().zip(profiles[seat].0.into_iter().zip(SCALES)) {
                *input = (count * scale) as i16;
            }
            // What an opponent can spin, it can send the wrong way.
            let hostile: Squares = (1..MOST_SEATS).fold(0, |set, step| set | reach[(seat + step) % MOST_SEATS]);
            counts[WAIT] = 96 * (hostile & state.pieces[seat]).count_ones() as i16;
            counts[SCALES.len()] = 256 * i16::from(hostile & state.commander_square(seat) != 0);
        }
        inputs.counts[SEAT_COUNTS * SEATS..][..4].copy_from_slice(&[
            6 * least_effort as i16 - 128,
            2 * state.quiet as i16,
            64 * i16::from(state.cores_in_hole),
            64 * state.cores.count_ones() as i16,
        ]);
        inputs.head = self.head(least_effort);
        inputs
    }
}
