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
    pub free: Axes<C>,
    markers: Axes<C>,
}

/// What a side's rings can do in one direction of each axis. Rings block each other, so there their paths never meet.
#[derive(Clone, Copy)]
pub(super) struct Reach<C: Cpu> {
    /// Landings with no marker on the way.
    pub slides: Axes<C>,
    /// The markers that a move can cross.
    pub turned: Axes<C>,
    /// The rings that can move.
    pub mobile: Axes<C>,
}

impl<C: Cpu> Ground<C> {
    #[inline(always)]
    pub fn new(cpu: C, state: &State) -> Self {
        Self { free: Axes::spread(cpu, state.free()), markers: Axes::spread(cpu, state.markers[0] | state.markers[1]) }
    }

    #[inline(always)]
    fn slides(self, upward: bool, rings: Axes<C>) -> Axes<C> {
        // The longest slide is nine steps, two more than a fill makes.
        let first = rings.shifted(upward, 1) & self.free;
        (first | (first.shifted(upward, 1) & self.free)).filled(upward, self.free)
    }

    #[inline(always)]
    pub fn landings(self, upward: bool, rings: Axes<C>) -> Axes<C> {
        let slides = self.slides(upward, rings);
        let crossed = ((rings | slides).shifted(upward, 1) & self.markers).filled(upward, self.markers);
        slides | (crossed.shifted(upward, 1) & self.free)
    }

    /// The markers with a free point at the end of their stretch.
    #[inline(always)]
    pub fn crossable(self, upward: bool) -> Axes<C> {
        (self.free.shifted(!upward, 1) & self.markers).filled(!upward, self.markers)
    }

    /// Leaves out the ninth step of a slide, which has no marker behind it.
    #[inline(always)]
    pub fn reach(self, upward: bool, rings: Axes<C>, crossable: Axes<C>) -> Reach<C> {
        let slides = (rings.shifted(upward, 1) & self.free).filled(upward, self.free);
        let turned = ((rings | slides).shifted(upward, 1) & crossable).filled(upward, self.markers);
        Reach { slides, turned, mobile: rings & (self.free | crossable).shifted(!upward, 1) }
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
    pub enemy: Axes<C>,
    pub rings: Axes<C>,
}

impl<C: Cpu> Prospects<C> {
    /// `crossable` is [`Ground::crossable`] downward and upward, which both sides share.
    #[inline(always)]
    pub fn new(cpu: C, state: &State, seat: Seat, ground: Ground<C>, crossable: [Axes<C>; 2]) -> Self {
        let rings = Axes::spread(cpu, state.rings[seat % 2]);
        let (own, enemy) = (Axes::spread(cpu, state.markers[seat % 2]), Axes::spread(cpu, state.markers[1 - seat % 2]));
        let (down, up) = (ground.reach(false, rings, crossable[0]), ground.reach(true, rings, crossable[1]));
        Self { down, up, own, enemy, rings }
    }

    #[inline(always)]
    pub fn of(cpu: C, state: &State, seat: Seat) -> Self {
        let ground = Ground::new(cpu, state);
        Self::new(cpu, state, seat, ground, [ground.crossable(false), ground.crossable(true)])
    }

    /// By the axis of the move: the points that it can give a marker of ours.
    #[inline(always)]
    pub fn gains(&self) -> Axes<C> {
        ((self.down.turned | self.up.turned) & self.enemy) | self.down.mobile | self.up.mobile
    }

    /// The lowest point of each row that a move makes along its own line.
    #[inline(always)]
    pub fn rows_in_line(&self) -> Axes<C> {
        // Paths do not meet and each ends on a free point, so all rings may be moved at once.
        let after_down = ((self.own ^ self.down.turned) | self.down.mobile).fives();
        after_down | ((self.own ^ self.up.turned) | self.up.mobile).fives()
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
