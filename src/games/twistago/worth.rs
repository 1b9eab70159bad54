//! What a turn does, told without playing it: its worth in spins, and its traits for a learned ranking.

use super::board::Twistago;
use super::rules::nth_member;
use super::squares::{MOST_SQUARES, Squares, bit};
use super::state::{HOME, State};
use super::turn::Turn;
use crate::game::{MOST_SEATS, Seat};

/// The traits, each a table. A change of distance is told apart up to half of `CHANGES` either way.
const CHANGES: usize = 16;
/// The pieces that a seat has on the board.
const CREWS: usize = 8;
const SPINS: usize = 0;
const WORTH: usize = SPINS + MOST_SEATS * 512;
/// For each seat from the mover on: the change for its pieces, and that for its commander.
const NEARER: usize = WORTH + CREWS * 64;
const COMMANDER_NEARER: usize = NEARER + MOST_SEATS * CREWS * CHANGES;
/// For each seat from the mover on: its pieces that end beside the hole, those that began there, and whether any sinks.
const ON_BRINK: usize = COMMANDER_NEARER + MOST_SEATS * CREWS * CHANGES;
const RESCUES: usize = ON_BRINK + MOST_SEATS * 32;
const CORES_ON_BRINK: usize = RESCUES + MOST_SEATS * 16;

/// What the parts of a turn are worth, in spins saved.
const LANDING: i32 = 3;
const CORE: i32 = 7;
const BEAM: i32 = 12;
const RESCUE: i32 = 6;
const UNPAID_SINKING: i32 = -12;

impl Twistago {
    #[inline(always)]
    pub(super) fn spins_home(&self, seat: Seat, square: u8) -> i32 {
        self.crews[seat].distances.direct[usize::from(square) % MOST_SQUARES].into()
    }

    /// About how many spins a turn saves the mover. Only its own pieces and the cores are followed.
    #[inline(always)]
    pub(super) fn worth(&self, state: &State, turn: Turn) -> i32 {
        let mover = state.mover();
        let crew = &self.crews[mover];
        let (mut pieces, mut cores, mut commander) = (state.pieces[mover], state.cores, state.commander[mover]);
        let mut worth = 0;
        for spin in 0..usize::from(turn.first != 0) + usize::from(turn.second != 0) {
            let index = if spin == 0 { usize::from(turn.first - 1) } else { self.second_circle(commander, turn) };
            let circle = &self.circles[index];
            worth += i32::from(crew.routes.gains[index][circle.pattern(pieces)]);
            let sinking = pieces & circle.brink;
            (pieces, cores, commander) = (circle.turn(pieces), circle.turn(cores), circle.carry(commander));
            if circle.has_exit {
                worth += CORE * i32::from(cores & self.hole != 0) + self.worth_of_sinking(state, sinking);
                worth += LANDING * i32::from(pieces & bit(crew.mothership) != 0);
                (pieces, cores) = (pieces & !self.hole & !bit(crew.mothership), cores & !self.hole);
            }
        }
        if turn.beam != 0 {
            let ordinary = if commander < HOME { pieces & !bit(commander) } else { pieces };
            worth += BEAM + self.spins_home(mover, nth_member(ordinary, turn.beam));
        }
        if turn.rescue != 0 {
            let square = self.rescue_squares[usize::from(turn.rescue - 1)];
            worth += RESCUE + i32::from(crew.distances.nearest_rescue) - self.spins_home(mover, square);
        }
        worth
    }

    /// The shortcut is worth what it saves, less half a core, to a mover who can pay for the rescue.
    #[inline(always)]
    fn worth_of_sinking(&self, state: &State, pieces: Squares) -> i32 {
        let mover = state.mover();
        match pieces {
            0 => 0,
            _ if state.held[mover] <= state.sunk[mover] => UNPAID_SINKING,
            _ => {
                let from_hole = i32::from(self.crews[mover].distances.nearest_rescue);
                self.spins_home(mover, pieces.trailing_zeros() as u8) - from_hole - CORE / 2
            }
        }
    }

    #[inline(always)]
    pub(super) fn weigh_turn(&self, state: &State, turn: Turn, weight: &impl Fn(usize) -> i32) -> i32 {
        let (mover, seats) = (state.mover(), self.crews.len());
        let few = |set: Squares| (set.count_ones() as usize).min(3);
        let crew = |seat: Seat| (state.pieces[seat].count_ones() as usize).min(CREWS - 1);
        let change = |spins: i32| (spins + CHANGES as i32 / 2).clamp(0, CHANGES as i32 - 1) as usize;
        let mut sum = weight(SPINS + 512 * mover + usize::from(turn.spins()))
            + weight(WORTH + 64 * crew(mover) + (self.worth(state, turn) + 20).clamp(0, 63) as usize)
            + weight(RESCUES + 16 * mover + usize::from(turn.rescue));
        let Some(first) = usize::from(turn.first).checked_sub(1) else { return sum };
        let second =
            (turn.second != 0).then(|| self.second_circle(self.circles[first].carry(state.commander[mover]), turn));
        let spun = second.map_or(0, |second| self.circles[second].mask) | self.circles[first].mask;
        for role in 0..seats {
            let seat = if mover + role < seats { mover + role } else { mover + role - seats } % MOST_SEATS;
            let (before, leader) = (state.pieces[seat], state.commander[seat]);
            // The seats that a turn leaves alone have no part in it.
            if before & spun == 0 {
                continue;
            }
            let (mut pieces, mut commander, mut gain, mut sinks) = (before, leader, 0, false);
            for index in std::iter::once(first).chain(second) {
                let circle = &self.circles[index];
                gain += i32::from(self.crews[seat].routes.gains[index][circle.pattern(pieces)]);
                sinks |= pieces & circle.brink != 0;
                (pieces, commander) = (circle.turn(pieces) & !self.hole, circle.carry(commander));
            }
            let table = CHANGES * (CREWS * role + crew(seat));
            let led = self.spins_home(seat, leader) - self.spins_home(seat, commander);
            let brinks = 4 * few(pieces & spun & self.brink) + few(before & spun & self.brink);
            sum += weight(NEARER + table + change(gain))
                + weight(COMMANDER_NEARER + table + change(led))
                + weight(ON_BRINK + 32 * role + 2 * brinks + usize::from(sinks));
        }
        let cores =
            std::iter::once(first).chain(second).fold(state.cores, |cores, index| self.circles[index].turn(cores));
        sum + weight(CORES_ON_BRINK + 4 * few(cores & spun & self.brink) + few(state.cores & spun & self.brink))
    }
}
