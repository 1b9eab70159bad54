//! Where rings can go, which markers they can turn, and which rows they can make, for all rings at once.

use super::axes::{Axes, Stored};
use super::geometry::{Points, STEPS, each_point, ray};
use super::rules::State;
use crate::game::{Cpu, Seat};

/// For each point, the rays down and up each axis.
static RAYS: [[Stored; 2]; 128] = {
    const fn rays(point: usize, upward: bool) -> Stored {
        Stored::new([ray(point, STEPS[0], upward), ray(point, STEPS[1], upward), ray(point, STEPS[2], upward)])
    }
    let (mut table, mut point) = ([[Stored::new([0; 3]); 2]; 128], 0);
    while point < 128 {
        table[point] = [rays(point, false), rays(point, true)];
        point += 1;
    }
    table
};

/// What all rings move over.
#[derive(Clone, Copy)]
pub(super) struct Ground<C: Cpu> {
    free: Axes<C>,
    markers: Axes<C>,
}

/// What a side's rings can do in one direction of each axis. Rings block each other, so there their paths never meet.
#[derive(Clone, Copy)]
pub(super) struct Reach<C: Cpu> {
    /// The free points that they can slide to, and the markers that they can cross.
    pub passed: Axes<C>,
    /// The rings that can move.
    pub mobile: Axes<C>,
}

impl<C: Cpu> Ground<C> {
    #[inline(always)]
    pub fn new(cpu: C, state: &State) -> Self {
        Self { free: Axes::spread(cpu, state.free()), markers: Axes::spread(cpu, state.markers[0] | state.markers[1]) }
    }

    /// The points that a ring may pass over on its way further: it must stop behind a marker.
    #[inline(always)]
    fn passable(self, upward: bool, markers: Axes<C>) -> Axes<C> {
        self.free.without(self.markers.shifted(upward, 1)) | markers
    }

    /// The points that these rings pass, and those at which their ways end, free or not.
    #[inline(always)]
    pub fn touched(self, upward: bool, rings: Axes<C>) -> Axes<C> {
        let passable = self.passable(upward, self.markers);
        let passed = (rings.shifted(upward, 1) & passable).filled(upward, passable);
        (rings | passed).shifted(upward, 1)
    }

    #[inline(always)]
    pub fn landings(self, upward: bool, rings: Axes<C>) -> Axes<C> {
        self.touched(upward, rings) & self.free
    }

    /// What each of these sides can do in one direction. The ninth step of a slide is left out.
    #[inline(always)]
    fn reach<const SIDES: usize>(self, upward: bool, rings: [Axes<C>; SIDES]) -> [Reach<C>; SIDES] {
        // Only markers with a free point at the end of their stretch can be crossed.
        let crossable = (self.free.shifted(!upward, 1) & self.markers).filled(!upward, self.markers);
        let passable = self.passable(upward, crossable);
        let can_start = passable.shifted(!upward, 1);
        let mut reaches = [Reach { passed: passable, mobile: can_start }; SIDES];
        for (reach, rings) in reaches.iter_mut().zip(rings) {
            reach.passed = (rings.shifted(upward, 1) & passable).filled(upward, passable);
            reach.mobile = rings & can_start;
        }
        reaches
    }
}

/// Visits each of these rings with the points that it can land on.
#[inline(always)]
pub(super) fn each_ring<C: Cpu>(cpu: C, state: &State, rings: Points, mut visit: impl FnMut(usize, Points)) {
    let (ground, spread) = (Ground::new(cpu, state), Axes::spread(cpu, rings));
    let (mut down, mut up) = (ground.landings(false, spread), ground.landings(true, spread));
    // A landing belongs to the nearest ring behind it, so the ring furthest ahead takes its own first.
    let (mut found, mut count) = ([(0, down); 5], 0);
    for ring in each_point(rings).take(found.len()) {
        found[count] = (ring, down & Axes::load(cpu, &RAYS[ring][0]));
        down = down ^ found[count].1;
        count += 1;
    }
    for &(ring, below) in found[..count].iter().rev() {
        let above = up & Axes::load(cpu, &RAYS[ring % 128][1]);
        up = up ^ above;
        visit(ring, (below | above).union());
    }
}

/// What one side could do if it were to move.
#[derive(Clone, Copy)]
pub(super) struct Prospects<C: Cpu> {
    pub down: Reach<C>,
    pub up: Reach<C>,
    pub own: Axes<C>,
    markers: Axes<C>,
}

impl<C: Cpu> Prospects<C> {
    /// Several sides share much of the work.
    #[inline(always)]
    pub fn of<const SIDES: usize>(cpu: C, state: &State, seats: [Seat; SIDES]) -> [Self; SIDES] {
        let ground = Ground::new(cpu, state);
        let mut rings = [ground.free; SIDES];
        for side in 0..SIDES {
            rings[side] = Axes::spread(cpu, state.rings[seats[side] % 2]);
        }
        let (down, up) = (ground.reach(false, rings), ground.reach(true, rings));
        let mut prospects = [Self { down: down[0], up: up[0], own: rings[0], markers: ground.markers }; SIDES];
        for side in 0..SIDES {
            let own = Axes::spread(cpu, state.markers[seats[side] % 2]);
            prospects[side] = Self { down: down[side], up: up[side], own, markers: ground.markers };
        }
        prospects
    }

    /// By the axis of the move: the enemy markers that it can turn.
    #[inline(always)]
    pub fn captures(&self) -> Axes<C> {
        (self.down.passed | self.up.passed) & self.markers.without(self.own)
    }

    /// By the axis of the move: the points that it can give a marker of ours.
    #[inline(always)]
    pub fn gains(&self) -> Axes<C> {
        self.captures() | self.down.mobile | self.up.mobile
    }

    /// The lowest point of each row that a move makes along its own line.
    #[inline(always)]
    pub fn rows_in_line(&self) -> Axes<C> {
        // Paths do not meet and each ends on a free point, so all rings may be moved at once.
        let after_down = (self.own ^ (self.down.passed & self.markers)) | self.down.mobile;
        let after_up = (self.own ^ (self.up.passed & self.markers)) | self.up.mobile;
        after_down.fives() | after_up.fives()
    }

    /// A point for each place in which one move makes a row, given the gaps in the side's lines.
    #[inline(always)]
    pub fn threats(&self, gaps: [Points; 3]) -> Points {
        shared(across(gaps), self.gains().split()) | self.rows_in_line().union()
    }
}

/// What an evaluation needs to know about one side.
pub(super) struct Side<C: Cpu> {
    pub seat: Seat,
    pub prospects: Prospects<C>,
    /// The points that its rings can slide to or cross.
    pub passed: Points,
}

impl<C: Cpu> Side<C> {
    /// The side to move, and the other.
    #[inline(always)]
    pub fn both(cpu: C, state: &State) -> [Self; 2] {
        let seats = [state.side(), 1 - state.side()];
        let [mover, waiter] = Prospects::of(cpu, state, seats);
        [Self::new(seats[0], mover), Self::new(seats[1], waiter)]
    }

    #[inline(always)]
    fn new(seat: Seat, prospects: Prospects<C>) -> Self {
        Self { seat: seat % 2, prospects, passed: (prospects.down.passed | prospects.up.passed).union() }
    }
}

/// By the axis of a move: the gaps in lines of the other two axes. Only there does it change one point alone.
#[inline(always)]
pub(super) fn across([first, second, third]: [Points; 3]) -> [Points; 3] {
    [second | third, first | third, first | second]
}

/// The points that are in both sets on the same axis.
#[inline(always)]
pub(super) fn shared(left: [Points; 3], right: [Points; 3]) -> Points {
    (left[0] & right[0]) | (left[1] & right[1]) | (left[2] & right[2])
}
