//! What a learned ranking knows about a move: the lines that its ends and its turned markers lie in.

use super::axes::Axes;
use super::geometry::{BOARD, Points, axis_of, between, only};
use super::reach::{Ground, across};
use super::rules::{Phase, State, ends};
use crate::game::{Cpu, HISTORY_SLOTS, Move};

/// Each way that a point can lie in the eight sets of a position.
const KINDS: usize = 256;
const MOST_TURNED: usize = 16;

/// The first traits are the slots of ring moves. A table of kinds follows for each of these.
const LEAVES: usize = HISTORY_SLOTS;
const LANDS: usize = LEAVES + 2 * KINDS;
const CHOOSES: usize = LANDS + 4 * KINDS;
/// The point of a placement or a removal, by the phase.
const POINT: usize = CHOOSES + 4 * KINDS;
/// How many turned markers lie in each of some sets.
const TURNS: usize = POINT + 4 * 128;
const TURNED_SETS: usize = 6;
const COMPLETES: usize = TURNS + 2 * TURNED_SETS * MOST_TURNED;

/// No two ring moves share a slot: a line is too short to hold both a step and the same step less ten.
#[inline(always)]
pub(super) fn slot(action: Move) -> usize {
    static CODES: [u8; 256] = {
        let (mut codes, mut index) = ([0; 256], 0);
        while index < 3 * 9 {
            let (axis, length) = (index / 9, index % 9 + 1);
            let difference = super::geometry::STEPS[axis] * length;
            codes[difference] = (9 * axis + length) as u8;
            codes[256 - difference] = (9 * axis + 10 - length) as u8;
            index += 1;
        }
        codes
    };
    let (from, to) = ends(action);
    32 * from + usize::from(CODES[to.wrapping_sub(from) % 256])
}

/// The points of the fives without an enemy ring that hold three of a side's markers and rings, and four.
#[inline(always)]
fn lines<C: Cpu>(cpu: C, state: &State, seat: usize) -> [Points; 2] {
    let open = Axes::spread(cpu, BOARD & !state.rings[1 - seat]).fives();
    let (threes, fours) = Axes::spread(cpu, state.markers[seat] | state.rings[seat]).crowded();
    [(threes & open).whole_fives().union(), (fours & open).whole_fives().union()]
}

#[inline(always)]
pub(super) fn weigh<C: Cpu>(cpu: C, state: &State, weight: impl Fn(usize) -> i32) -> impl Fn(Move) -> (i32, bool) {
    let (seat, phase) = (state.side(), state.phase);
    let (own, enemy) = (state.markers[seat], state.markers[1 - seat]);
    let ([own_threes, own_fours], [enemy_threes, enemy_fours]) = (lines(cpu, state, seat), lines(cpu, state, 1 - seat));
    let nearly_rows = (Axes::spread(cpu, enemy).crowded().1 & Axes::spread(cpu, BOARD).fives()).whole_fives().union();
    let (ground, enemy_rings) = (Ground::new(cpu, state), Axes::spread(cpu, state.rings[1 - seat]));
    let touched = (ground.touched(false, enemy_rings) | ground.touched(true, enemy_rings)).union();
    // Placements have only rings to go by.
    let pieces = if phase == Phase::Place { state.rings } else { state.markers };
    let (near_own, near_enemy) = (beside(cpu, pieces[seat]), beside(cpu, pieces[1 - seat]));
    let sets = [own_threes, own_fours, enemy_threes, enemy_fours, nearly_rows, touched, near_own, near_enemy];
    let mut quarters = [[0; 8]; 4];
    for (index, set) in sets.into_iter().enumerate() {
        for (quarter, part) in quarters.iter_mut().enumerate() {
            part[index] = (set >> (32 * quarter)) as u32;
        }
    }
    let (fours, threatened) = (own_fours | enemy_fours, usize::from(nearly_rows != 0));
    let turned_sets: [Points; TURNED_SETS] = [
        enemy,
        own,
        enemy & fours,
        own & (fours | nearly_rows),
        enemy & (own_threes | nearly_rows),
        (enemy & !touched) | (own & touched),
    ];
    let gaps = across(Axes::spread(cpu, own).gaps().all().split());
    #[inline(always)]
    move |action| {
        let (from, to) = ends(action);
        let kind = |point: usize| cpu.column(&quarters[point / 32], point as u32 % 32);
        if phase != Phase::Move {
            return (
                weight(CHOOSES + KINDS * phase as usize + kind(to)) + weight(POINT + 128 * phase as usize + to),
                false,
            );
        }
        let crossed = between(from, to);
        let (mut sum, jumps) = (weight(slot(action)), usize::from(crossed & (own | enemy) != 0));
        for (index, set) in turned_sets.into_iter().enumerate() {
            // No two points of a line are 64 apart, so the halves fold into one word without a clash.
            let turned = ((crossed & set) as u64 | ((crossed & set) >> 64) as u64).count_ones() as usize;
            sum += weight(TURNS + MOST_TURNED * (TURNED_SETS * threatened + index) + turned);
        }
        let completes = gaps[axis_of(from, to)] & (only(from) | (crossed & enemy)) != 0;
        sum += weight(LEAVES + KINDS * threatened + kind(from))
            + weight(LANDS + KINDS * (2 * threatened + jumps) + kind(to));
        (sum + weight(COMPLETES + usize::from(completes)), completes)
    }
}

#[inline(always)]
fn beside<C: Cpu>(cpu: C, pieces: Points) -> Points {
    let pieces = Axes::spread(cpu, pieces);
    (pieces.shifted(false, 1) | pieces.shifted(true, 1)).union()
}
