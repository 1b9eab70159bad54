//! A position of a two-seat game as the solver sees it: only what is still to be decided.

use super::super::patches::Patches;
use super::super::rules::{Customs, MOST_COLOURS};
use super::map::Map;
use crate::game::{Seat, fold};

/// Two seats that pass this many times in a row end a game with free choice.
pub(super) const STALL: u8 = 4;
pub(super) const GUESS_UNIT: i32 = 8;

/// In each pair, the seat to act comes first.
pub(super) struct Node<M: Map> {
    /// The free regions that touch each territory.
    pub touch: [M::Set; 2],
    /// The free regions that each seat still has a path to. Every free region is in one or both.
    pub reach: [M::Set; 2],
    pub held: [u8; 2],
    /// Stays 0 with forced captures, where it decides nothing.
    pub idle: u8,
}

impl<M: Map> Clone for Node<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Map> Copy for Node<M> {}

impl<M: Map> Node<M> {
    /// The position that `patches` and `map` were made from.
    pub fn first(map: &M, patches: &Patches, seat: Seat, idle: u8) -> Self {
        let (seats, free) = ([seat, seat ^ 1], M::set(0..patches.regions.len()));
        let touch = seats.map(|seat| M::set(patches.touching(seat)));
        let held = seats.map(|seat| patches.territories[seat].colour);
        Self { touch, reach: touch.map(|seeds| map.flood(seeds, free)), held, idle }
    }

    #[inline(always)]
    fn free(&self) -> M::Set {
        self.reach[0] | self.reach[1]
    }

    pub fn is_over(&self) -> bool {
        self.idle >= STALL || self.free() == M::EMPTY
    }

    /// The legal moves, a bit for each colour.
    #[inline(always)]
    pub fn moves(&self, map: &M, rules: Customs) -> u8 {
        let mut touching = 0;
        for colour in 0..MOST_COLOURS as u8 {
            touching |= u8::from(self.touch[0] & map.of_colour(colour) != M::EMPTY) << colour;
        }
        rules.legal_colours(1 << self.held[0] | 1 << self.held[1], touching)
    }

    /// The position after a move, and the cells that the move took.
    #[inline(always)]
    pub fn play(&self, map: &M, rules: Customs, colour: u8) -> (Self, i32) {
        let mut taken = self.touch[0] & map.of_colour(colour);
        let mut theirs = self.reach[1];
        if theirs & taken != M::EMPTY {
            theirs = map.flood(self.touch[1] & !taken, theirs & !taken);
        }
        let met = self.touch[0] | map.around(taken);
        if rules.enclosure {
            taken = self.free() & !theirs;
        }
        let mine = self.reach[0] & !taken;
        let idle = if rules.forced || taken != M::EMPTY { 0 } else { self.idle + 1 };
        let touch = [self.touch[1] & theirs, met & mine];
        (Self { touch, reach: [theirs, mine], held: [self.held[1], colour], idle }, map.weigh(taken))
    }

    /// The least and the most that the seat to act can still gain on the other.
    ///
    /// A seat is sure of the regions that only it can reach, unless the game stalls first. A
    /// colour can be withheld for one move only, so a seat that has not passed always has time.
    #[inline(always)]
    pub fn bounds(&self, map: &M) -> (i32, i32) {
        if self.idle >= STALL {
            return (0, 0);
        }
        let free = self.free();
        let mine = if self.has_time(map, 0) { free & !self.reach[1] } else { M::EMPTY };
        let theirs = if self.has_time(map, 1) { free & !self.reach[0] } else { M::EMPTY };
        let total = map.weigh(free);
        (2 * map.weigh(mine) - total, total - 2 * map.weigh(theirs))
    }

    /// Whether `side` can make a capture before the game stalls, whatever the other does.
    #[inline(always)]
    fn has_time(&self, map: &M, side: usize) -> bool {
        if self.idle + side as u8 <= 1 {
            return true;
        }
        let touch = self.touch[side];
        if side == 0 {
            return touch & !map.of_colour(self.held[1]) != M::EMPTY;
        }
        self.idle < STALL - 1 && (0..MOST_COLOURS as u8).all(|colour| touch & !map.of_colour(colour) != M::EMPTY)
    }

    /// Never 0, which marks an empty slot of the table.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        let small = u64::from(self.held[0]) | u64::from(self.held[1]) << 3 | u64::from(self.idle) << 6;
        let mut key = small.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        for set in [&self.free(), &self.touch[0], &self.touch[1]] {
            for word in M::words(set) {
                key = fold(key ^ word ^ 0x2D35_8DCC_AA6C_78A5, 0xD6E8_FEB8_6659_FD93);
            }
        }
        key | 1
    }

    /// How well the seat to act stands, for ordering moves, in [`GUESS_UNIT`]s of a cell. The weights were chosen
    /// for the smallest proofs on 8x7 boards.
    #[inline(always)]
    pub fn guess(&self, map: &M) -> i32 {
        let contested = self.reach[0] & self.reach[1];
        let (mut mine, mut theirs) = (self.touch[0] & contested, self.touch[1] & contested);
        let sure = map.weigh(self.reach[0]) - map.weigh(self.reach[1]);
        let threats = 2 * map.weigh(theirs) + 3 * map.weigh(mine & map.of_colour(self.held[1]));
        let (mut first, mut second, mut far_behind) = (mine & !theirs, theirs & !mine, M::EMPTY);
        let mut layers = [mine, theirs];
        while mine | theirs != contested {
            layers = [map.around(layers[0]) & contested & !mine, map.around(layers[1]) & contested & !theirs];
            mine = mine | layers[0];
            far_behind = far_behind | theirs & !mine;
            theirs = theirs | layers[1];
            first = first | mine & !theirs;
            second = second | theirs & !mine;
        }
        let race = 3 * map.weigh(first) - 5 * map.weigh(second) + map.weigh(contested) - 2 * map.weigh(far_behind);
        GUESS_UNIT * sure + race - threats
    }
}
