//! The 25 points and their lines. A set of points has bit `5 * rank + file` for each, so a1 is bit 0.

use crate::game::cpu::{Cpu, Words};
pub(super) use crate::game::ones as each_point;

pub(super) const POINTS: u32 = (1 << 25) - 1;

/// The four axes as steps of file and rank. Each raises the bit number.
const AXES: [(i32, i32); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];
const STEPS: [u64; 4] = [1, 4, 5, 6];

/// The point `distance` steps along an axis as a set, which is empty if no line leads there.
const fn along(point: usize, axis: usize, distance: i32) -> u32 {
    let (across, up) = AXES[axis];
    let (file, rank) = ((point % 5) as i32 + across * distance, (point / 5) as i32 + up * distance);
    let has_line = across == 0 || up == 0 || point.is_multiple_of(2);
    if has_line && file >= 0 && file < 5 && rank >= 0 && rank < 5 { 1 << (5 * rank + file) } else { 0 }
}

const fn at_distance(distance: i32) -> [u32; 32] {
    let mut table = [0; 32];
    let mut index = 0;
    while index < 25 * 4 {
        let (point, axis) = (index / 4, index % 4);
        table[point] |= along(point, axis, distance) | along(point, axis, -distance);
        index += 1;
    }
    table
}

/// For each point, those one step away along a line.
pub(super) static NEIGHBOURS: [u32; 32] = at_distance(1);
/// For each point, those two steps away along a line.
pub(super) static JUMPS: [u32; 32] = at_distance(2);

/// For each axis, the points from which a line leads up it.
const LINE_STARTS: [u64; 4] = {
    let mut starts = [0; 4];
    let mut index = 0;
    while index < 25 * 4 {
        starts[index % 4] |= ((along(index / 4, index % 4, 1) != 0) as u64) << (index / 4);
        index += 1;
    }
    starts
};

/// Moves sets of points along all four axes at once, one axis to a word.
#[derive(Clone, Copy)]
pub(super) struct Lines<C>(pub C);

impl<C: Cpu> Lines<C> {
    #[inline(always)]
    pub fn spread(self, points: u32) -> C::Words {
        self.0.words([points.into(); 4])
    }

    #[inline(always)]
    pub fn up(self, points: C::Words) -> C::Words {
        (points & self.0.words(LINE_STARTS)).shift_left(self.0.words(STEPS))
    }

    #[inline(always)]
    pub fn down(self, points: C::Words) -> C::Words {
        points.shift_right(self.0.words(STEPS)) & self.0.words(LINE_STARTS)
    }

    /// The points next to any of these.
    #[inline(always)]
    pub fn around(self, points: u32) -> u32 {
        let points = self.spread(points);
        union(self.up(points) | self.down(points))
    }

    /// The points with one of `these` on one side and one of `those` straight opposite.
    #[inline(always)]
    pub fn between(self, these: u32, those: u32) -> u32 {
        let (these, those) = (self.spread(these), self.spread(those));
        union((self.up(these) & self.down(those)) | (self.down(these) & self.up(those)))
    }

    /// The points straight behind one of `over`, seen from a neighbour in `from`.
    #[inline(always)]
    pub fn behind(self, from: u32, over: u32) -> u32 {
        let (from, over) = (self.spread(from), self.spread(over));
        union(self.up(self.up(from) & over) | self.down(self.down(from) & over))
    }
}

#[inline(always)]
fn union(points: impl Words) -> u32 {
    let [first, second, third, fourth] = points.to_array();
    ((first | third) | (second | fourth)) as u32
}
