//! A position and its moves in any [`Variant`], without the counter that the game's own state has.

use std::fmt::{self, Display};

use super::variant::Variant;
use crate::game::{Random, pack_runs};
use crate::games::baghchal::geometry::each_point;
use crate::games::baghchal::rules::{HERD, State};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Board {
    pub goats: u32,
    pub tigers: u32,
    pub placed: u8,
    pub taken: u8,
    pub tigers_to_move: bool,
}

/// The positions that one position's moves lead to.
pub(super) struct Children {
    /// Five gaps with eight neighbours each bound the goats' moves, and the tigers have fewer.
    boards: [Board; 40],
    count: usize,
}

impl Children {
    #[inline(always)]
    fn push(&mut self, board: Board) {
        self.boards[self.count] = board;
        self.count += 1;
    }
}

impl std::ops::Deref for Children {
    type Target = [Board];

    fn deref(&self) -> &[Board] {
        &self.boards[..self.count]
    }
}

impl Board {
    pub fn of(state: &State) -> Self {
        let State { goats, tigers, in_hand, taken, tigers_to_move, .. } = *state;
        Self { goats, tigers, placed: HERD - in_hand, taken, tigers_to_move }
    }

    /// Any position with these numbers of goats, reachable or not.
    pub fn random(variant: Variant, placed: u8, taken: u8, tigers_to_move: bool, random: &mut Random) -> Self {
        let mut points: Vec<u32> = each_point(variant.points).map(|point| 1 << point).collect();
        random.shuffle(&mut points);
        let (tigers, rest) = points.split_at(variant.tigers.into());
        let goats = rest[..usize::from(placed - taken)].iter().sum();
        Self { goats, tigers: tigers.iter().sum(), placed, taken, tigers_to_move }
    }

    #[inline(always)]
    pub fn empty(self, variant: Variant) -> u32 {
        variant.points & !(self.goats | self.tigers)
    }

    #[inline(always)]
    pub fn is_sliding(self, variant: Variant) -> bool {
        self.placed == variant.goats
    }

    /// Whether the tigers have taken enough goats.
    #[inline(always)]
    pub fn is_eaten(self, variant: Variant) -> bool {
        self.taken >= variant.captures
    }

    /// Visits each jump open to the tigers: its start, the goat, and the landing.
    #[inline(always)]
    pub fn jumps(self, variant: Variant, mut visit: impl FnMut(usize, usize, usize)) {
        let empty = self.empty(variant);
        for from in each_point(self.tigers) {
            for over in each_point(variant.neighbours(from) & self.goats) {
                let landing = (2 * over).wrapping_sub(from).min(31);
                if (variant.neighbours(over) & empty) >> landing & 1 == 1 {
                    visit(from, over, landing);
                }
            }
        }
    }

    /// Jumps come first. The side to move has lost if there is no child.
    #[inline(always)]
    pub fn children(self, variant: Variant) -> Children {
        let mut children = Children { boards: [Self::default(); 40], count: 0 };
        if self.is_eaten(variant) {
            return children;
        }
        let (next, empty) = (self.passed(), self.empty(variant));
        if self.tigers_to_move {
            self.jumps(variant, |from, over, landing| {
                let (goats, tigers) = (self.goats ^ 1 << over, self.tigers ^ (1 << from | 1 << landing));
                children.push(Self { goats, tigers, taken: self.taken + 1, ..next });
            });
            for from in each_point(self.tigers) {
                for to in each_point(variant.neighbours(from) & empty) {
                    children.push(Self { tigers: self.tigers ^ (1 << from | 1 << to), ..next });
                }
            }
        } else if self.is_sliding(variant) {
            for to in each_point(empty) {
                for from in each_point(variant.neighbours(to) & self.goats) {
                    children.push(Self { goats: self.goats ^ (1 << from | 1 << to), ..next });
                }
            }
        } else {
            each_point(empty).for_each(|point| children.push(self.with_drop(point)));
        }
        children
    }

    #[inline(always)]
    pub fn with_drop(self, point: usize) -> Self {
        Self { goats: self.goats | 1 << point, placed: self.placed + 1, ..self.passed() }
    }

    /// The same board with the other side to move.
    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { tigers_to_move: !self.tigers_to_move, ..self }
    }
}

impl Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let piece = |point: u32| ['.', 'G', 'T'][((self.goats >> point & 1) + 2 * (self.tigers >> point & 1)) as usize];
        let ranks = [4, 3, 2, 1, 0].map(|rank| pack_runs((0..5).map(|file| piece(5 * rank + file))));
        let side = if self.tigers_to_move { 't' } else { 'g' };
        write!(formatter, "{} {side} {} {}", ranks.join("/"), Variant::STANDARD.goats - self.placed, self.taken)
    }
}
