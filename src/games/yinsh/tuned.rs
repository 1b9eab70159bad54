//! The evaluation `tuned`, from the view of the side to move. A pair of terms is for that side, then for the other.

use super::axes::Axes;
use super::geometry::{BOARD, CIRCLES, size};
use super::reach::Side;
use super::rules::{MARKERS, Phase, State, Yinsh};
use crate::game::{Cpu, Evaluation, Sink, terms};

terms! {
    /// By the rings that the mover still needs, then by those that the other side needs.
    RINGS_NEEDED[9],
    /// The lead in rings, for each marker past the fortieth: the game may end by running out of them.
    LATE_LEAD,
    PLACING,
    /// For each side: it can make a row with its next move, by the rings that it still needs.
    ROW_THREAT[6],
    /// It can do so in more than one place.
    SECOND_THREAT[2],
    OWN_MARKERS[2],
    /// Markers on the rim, which few lines cross.
    RIM_MARKERS[2],
    /// Markers that an enemy ring can turn.
    EXPOSED_MARKERS[2],
    /// Own markers in the path of own rings.
    OBSTRUCTING_MARKERS[2],
    /// Fives in a line without an enemy ring, that hold three or more of its markers and rings.
    THREES[2],
    FOURS[2],
    /// The same, counting only what the enemy cannot turn at once.
    SAFE_THREES[2],
    SAFE_FOURS[2],
    /// Free points that would complete a row.
    OPEN_GAPS[2],
    /// The points that its rings can slide to.
    MOBILITY[2],
    INNER_RINGS[2],
    RIM_RINGS[2],
}

pub(super) const EVALUATION: Evaluation =
    Evaluation { name: "tuned", terms: TERMS, weights: Some(include_str!("tuned.txt")) };

const LATE_MARKERS: u8 = MARKERS - 11;
const INNER: u128 = CIRCLES[0] | CIRCLES[1] | CIRCLES[2];

impl Yinsh {
    #[inline(always)]
    pub(super) fn tuned<C: Cpu>(&self, cpu: C, state: &State, sink: &mut impl Sink) {
        let [mover, waiter] = Side::both(cpu, state);
        let (own_need, other_need) = (self.need(state, mover.seat), self.need(state, waiter.seat));
        sink.add(RINGS_NEEDED + 3 * own_need + other_need, 1);
        let lateness = i32::from(state.marker_count.saturating_sub(LATE_MARKERS));
        sink.add(LATE_LEAD, (other_need as i32 - own_need as i32).signum() * lateness);
        sink.add(PLACING, (state.phase == Phase::Place).into());
        self.count_side(cpu, state, 0, &mover, &waiter, sink);
        self.count_side(cpu, state, 1, &waiter, &mover, sink);
    }

    #[inline(always)]
    fn count_side<C: Cpu>(
        &self,
        cpu: C,
        state: &State,
        role: usize,
        side: &Side<C>,
        other: &Side<C>,
        sink: &mut impl Sink,
    ) {
        let (markers, rings, prospects) = (state.markers[side.seat], state.rings[side.seat], &side.prospects);
        let gaps = prospects.own.gaps().all().split();
        let threats = size(prospects.threats(gaps));
        sink.add(ROW_THREAT + 3 * role + self.need(state, side.seat), (threats > 0).into());
        sink.add(SECOND_THREAT + role, (threats > 1).into());
        sink.add(OPEN_GAPS + role, size((gaps[0] | gaps[1] | gaps[2]) & state.free()));

        sink.add(OWN_MARKERS + role, size(markers));
        sink.add(RIM_MARKERS + role, size(markers & CIRCLES[5]));
        sink.add(EXPOSED_MARKERS + role, size(markers & other.passed));
        sink.add(OBSTRUCTING_MARKERS + role, size(markers & side.passed));

        let open = Axes::spread(cpu, BOARD & !state.rings[other.seat]).fives();
        let (threes, fours) = Axes::spread(cpu, markers | rings).crowded();
        sink.add(THREES + role, (threes & open).total());
        sink.add(FOURS + role, (fours & open).total());
        let (threes, fours) = Axes::spread(cpu, (markers & !other.passed) | rings).crowded();
        sink.add(SAFE_THREES + role, (threes & open).total());
        sink.add(SAFE_FOURS + role, (fours & open).total());

        sink.add(MOBILITY + role, size(side.passed & state.free()));
        sink.add(INNER_RINGS + role, size(rings & INNER));
        sink.add(RIM_RINGS + role, size(rings & CIRCLES[5]));
    }
}
