//! The evaluations. A weight is the tigers' gain.

use super::geometry::Lines;
use super::network;
use super::rules::{BaghChal, State, TIGERS};
use crate::game::{Cpu, Evaluation, Features, Inputs, Layout, Seat, Sink};

impl Features for BaghChal {
    fn evaluations(&self) -> &'static [Evaluation] {
        &[tuned::EVALUATION, classic::EVALUATION]
    }

    #[inline(always)]
    fn layout(&self) -> Option<&'static Layout> {
        Some(&network::LAYOUT)
    }

    #[inline(always)]
    fn count<C: Cpu>(&self, cpu: C, evaluation: usize, state: &State, seat: Seat, sink: &mut impl Sink) {
        if evaluation == 0 {
            tuned::count(cpu, state, sink);
        } else {
            classic::count(cpu, state, sink);
        }
        sink.negate_if(seat != TIGERS);
    }

    #[inline(always)]
    fn inputs<C: Cpu>(&self, cpu: C, state: &State) -> Inputs {
        network::inputs(cpu, state)
    }
}

#[inline(always)]
fn size(points: u32) -> i32 {
    points.count_ones() as i32
}

mod classic {
    use super::{Cpu, Evaluation, Sink, State, size};
    use crate::game::terms;

    terms! { GOATS_TAKEN, TRAPPED_TIGERS, THREATENED_GOATS }

    pub const EVALUATION: Evaluation =
        Evaluation { name: "classic", terms: TERMS, weights: Some(include_str!("classic.txt")) };

    #[inline(always)]
    pub fn count<C: Cpu>(cpu: C, state: &State, sink: &mut impl Sink) {
        sink.add(GOATS_TAKEN, state.taken.into());
        sink.add(TRAPPED_TIGERS, size(state.trapped_tigers(cpu)));
        sink.add(THREATENED_GOATS, size(state.threatened_goats(cpu)));
    }
}

mod tuned {
    use super::{Cpu, Evaluation, Lines, Sink, State, size};
    use crate::game::terms;

    /// Early drops, middle drops, late drops, and sliding.
    const STAGES: usize = 4;
    const EDGE: u32 = 0b11111_10001_10001_10001_11111;
    const CORNERS: u32 = 0b10001_00000_00000_00000_10001;
    /// The points with diagonals.
    const CROSSINGS: u32 = 0b10101_01010_10101_01010_10101;

    terms! {
        /// By stage and number. So are the next three.
        GOATS_TAKEN[STAGES * 5],
        TRAPPED_TIGERS[STAGES * 5],
        /// Free points that no tiger can get near, up to four: the room that the goats need to mark time in.
        SHELTERED_POINTS[STAGES * 5],
        /// Up to two with the goats to move, then up to two with the tigers to move.
        THREATENED_GOATS[STAGES * 6],
        /// The rest are counts, by stage.
        TIGER_STEPS[STAGES],
        /// Goats with no goat on either side along some line.
        LOOSE_GOATS[STAGES],
        /// Free points on which a goat could be taken at once.
        UNSAFE_POINTS[STAGES],
        EDGE_GOATS[STAGES],
        CORNER_GOATS[STAGES],
        CROSSING_GOATS[STAGES],
        EDGE_TIGERS[STAGES],
        CORNER_TIGERS[STAGES],
        CROSSING_TIGERS[STAGES],
    }

    pub const EVALUATION: Evaluation =
        Evaluation { name: "tuned", terms: TERMS, weights: Some(include_str!("tuned.txt")) };

    #[inline(always)]
    pub fn count<C: Cpu>(cpu: C, state: &State, sink: &mut impl Sink) {
        let (lines, free, State { goats, tigers, .. }) = (Lines(cpu), state.free(), *state);
        let stage = [12, 5, 0].iter().filter(|&&most| state.in_hand <= most).count();
        let one_of = |points: u32, most: usize| (points.count_ones() as usize).min(most);

        let attacked = lines.between(tigers, free);
        let sheltered = free & !state.prowl(cpu, state.prowl(cpu, tigers));

        sink.add(GOATS_TAKEN + 5 * stage + usize::from(state.taken), 1);
        sink.add(TRAPPED_TIGERS + 5 * stage + one_of(state.trapped_tigers(cpu), 4), 1);
        sink.add(SHELTERED_POINTS + 5 * stage + one_of(sheltered, 4), 1);
        sink.add(THREATENED_GOATS + 6 * stage + 3 * usize::from(state.tigers_to_move) + one_of(attacked & goats, 2), 1);
        sink.add(TIGER_STEPS + stage, state.tiger_steps());
        sink.add(LOOSE_GOATS + stage, size(goats & lines.between(free | tigers, free)));
        sink.add(UNSAFE_POINTS + stage, size(attacked & free));
        sink.add(EDGE_GOATS + stage, size(goats & EDGE));
        sink.add(CORNER_GOATS + stage, size(goats & CORNERS));
        sink.add(CROSSING_GOATS + stage, size(goats & CROSSINGS));
        sink.add(EDGE_TIGERS + stage, size(tigers & EDGE));
        sink.add(CORNER_TIGERS + stage, size(tigers & CORNERS));
        sink.add(CROSSING_TIGERS + stage, size(tigers & CROSSINGS));
    }
}
