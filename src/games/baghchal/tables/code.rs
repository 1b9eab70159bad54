//! What the tables hold about a position.
//!
//! In the sliding phase that is a *code*: 0 for a draw, else one more than the number of moves left, a number that
//! is odd when the side to move wins. In the drop phase it is one bit for each [`Aim`].

use crate::search::Value;

/// Indices for the side to move.
pub(super) const GOATS: usize = 0;
pub(super) const TIGERS: usize = 1;

pub(super) const DRAW: u8 = 0;
/// The game is over.
pub(super) const LOST: u8 = 1;

#[inline(always)]
pub(super) fn is_win(code: u8) -> bool {
    code != DRAW && code.is_multiple_of(2)
}

pub(super) fn value(code: u8) -> Value {
    match code {
        DRAW => Value::Draw,
        _ if is_win(code) => Value::Win(Some(u32::from(code) - 1)),
        _ => Value::Loss(Some(u32::from(code) - 1)),
    }
}

/// The value of a move, from that of the position that it leads to.
pub(super) fn backed_up(value: Value) -> Value {
    match value {
        Value::Win(moves) => Value::Loss(moves.map(|moves| moves + 1)),
        Value::Loss(moves) => Value::Win(moves.map(|moves| moves + 1)),
        other => other,
    }
}

/// Larger for better values. An unknown distance counts as a long one.
pub(super) fn merit(value: Value) -> i32 {
    const LONG: i32 = 1000;
    let haste = |moves: Option<u32>| 2 * LONG - moves.map_or(LONG, |moves| moves as i32);
    match value {
        Value::Win(moves) => haste(moves),
        Value::Loss(moves) => -haste(moves),
        _ => 0,
    }
}

/// A result that the tigers may or may not be able to force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aim {
    Win,
    AtLeastDraw,
}

impl Aim {
    pub const BOTH: [Self; 2] = [Self::Win, Self::AtLeastDraw];

    /// Whether the tigers reach it from a position with this code.
    #[inline(always)]
    pub fn is_reached(self, code: u8, tigers_to_move: bool) -> bool {
        if code == DRAW { self == Self::AtLeastDraw } else { is_win(code) == tigers_to_move }
    }
}
