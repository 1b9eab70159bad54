//! The classic player: its evaluation of 14 terms, and its rule for placing rings.
//!
//! Counts carry the sign, so that every weight is positive. A pair of terms is for our side, then for the other.

use super::axes::Axes;
use super::geometry::{BOARD, CENTRE, CIRCLES, Points, distance, each_point, lines_through, only, size};
use super::reach::{Prospects, across, shared};
use super::rules::{State, ends, join};
use crate::game::{Cpu, Evaluation, Move, Random, Seat, Sink, terms};

terms! {
    RINGS_REMOVED,
    /// Four markers in a row with a ring next in line, whether or not it can finish the row.
    FOUR_BESIDE_RING[2],
    /// The mean distance from the centre, of our pieces only.
    RING_DISTANCE,
    MARKER_DISTANCE,
    MARKER_LEAD,
    RING_AMID_FOUR[2],
    /// Four enemy markers in a row that a ring can cross from end to end.
    FOUR_TO_TURN[2],
    /// Four markers in a row that a ring on their line can slide up to.
    FOUR_TO_EXTEND[2],
    /// Enemy markers that a ring can turn to complete a row.
    ONE_TO_TURN[2],
}

pub(super) const EVALUATION: Evaluation =
    Evaluation { name: "classic", terms: TERMS, weights: Some(include_str!("classic.txt")) };

#[inline(always)]
pub(super) fn count<C: Cpu>(cpu: C, state: &State, seat: Seat, sink: &mut impl Sink) {
    let (own, other) = (seat % 2, 1 - seat % 2);
    sink.add(RINGS_REMOVED, i32::from(state.removed[own]) - i32::from(state.removed[other]));
    sink.add(MARKER_LEAD, size(state.markers[own]) - size(state.markers[other]));
    for (term, points) in [(RING_DISTANCE, state.rings[own]), (MARKER_DISTANCE, state.markers[own])] {
        let mut steps = 0;
        for (distance, circle) in (0..).zip(CIRCLES) {
            steps += distance * size(points & circle);
        }
        sink.add_ratio(term, -steps, size(points).max(1));
    }
    let gaps = [Axes::spread(cpu, state.markers[own]).gaps(), Axes::spread(cpu, state.markers[other]).gaps()];
    // Each term that is left needs four markers of a colour within five points.
    if (gaps[0].all() | gaps[1].all()).is_empty() {
        return;
    }
    let [ours, theirs] = Prospects::of(cpu, state, [own, other]);
    for (role, side, prospects, sign) in [(0, own, ours, 1), (1, other, theirs, -1)] {
        let (gaps, turned) = (gaps[role], prospects.captures());
        let (rings, free) = (Axes::spread(cpu, state.rings[side]), Axes::spread(cpu, state.free()));
        let extensions = free & ((gaps.below_four & prospects.up.passed) | (gaps.above_four & prospects.down.passed));
        sink.add(FOUR_BESIDE_RING + role, sign * ((gaps.above_four | gaps.below_four) & rings).total());
        sink.add(RING_AMID_FOUR + role, sign * (gaps.inner & rings).total());
        sink.add(FOUR_TO_TURN + role, sign * turned.fours().total());
        sink.add(FOUR_TO_EXTEND + role, sign * extensions.total());
        sink.add(ONE_TO_TURN + role, sign * size(shared(across(gaps.all().split()), turned.split())));
    }
}

/// Every point, outward from the centre. The six corners to start from and the two ways round are equally good.
fn spiral(random: &mut Random) -> Vec<usize> {
    let mut ways = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
    ways.rotate_left(random.below(6));
    if random.below(2) == 1 {
        ways.reverse();
    }
    let mut points = vec![CENTRE];
    for radius in 1..=5 {
        for (side, (across, up)) in ways.into_iter().enumerate() {
            let (along_across, along_up): (i32, i32) = ways[(side + 2) % 6];
            let offsets =
                (0..radius).map(|step| 11 * (radius * across + step * along_across) + radius * up + step * along_up);
            points.extend(offsets.map(|offset| (CENTRE as i32 + offset) as usize));
        }
    }
    points.retain(|&point| BOARD & only(point) != 0);
    points
}

/// The first of these placements along the spiral that shares no line with our rings, or else the one nearest to an
/// enemy ring and the centre.
pub(super) fn placement(state: &State, moves: &[Move], random: &mut Random) -> Move {
    let allowed = moves.iter().fold(0, |points, &action| points | only(ends(action).1));
    let covered: Points = each_point(state.rings[state.side()]).fold(0, |lines, ring| lines | lines_through(ring));
    let remoteness = |point: usize| {
        let enemy = each_point(state.rings[1 - state.side()]).map(|ring| distance(ring, point)).min();
        if covered & only(point) == 0 { 0 } else { 1 + enemy.unwrap_or(0) + distance(CENTRE, point) }
    };
    let candidates = spiral(random).into_iter().filter(|&point| allowed & only(point) != 0);
    candidates.min_by_key(|&point| remoteness(point)).map_or(moves[0], |point| join(point, point))
}
