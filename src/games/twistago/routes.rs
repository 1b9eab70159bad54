//! Tables, made from one seat's distances, that the evaluation and the move ordering look up.

use super::board::Twistago;
use super::circle::Circle;
use super::distance::Distances;
use super::squares::{MOST_SQUARES, Squares, bit, members};

/// A shortest way home from one square, around the hole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Route {
    /// The squares on it, the mothership aside. Pieces that share a way share its spins.
    pub(super) path: Squares,
    /// The squares whose pieces also gain from its first spin.
    pub(super) convoy: Squares,
}

#[derive(Clone, Debug)]
pub(super) struct Routes {
    pub(super) from: Box<[Route; MOST_SQUARES]>,
    /// By circle and pattern of pieces, how many spins nearer home they come. One that sinks counts nothing.
    pub(super) gains: Vec<[i16; 16]>,
    /// The squares at most [`Self::NEAR`] spins from home.
    pub(super) near: Squares,
    /// The sum of the crew's distances at the start.
    pub(super) journey: i32,
}

impl Routes {
    const NEAR: u8 = 3;

    pub(super) fn new(board: &Twistago, distances: &Distances, start: Squares) -> Self {
        let distance = |square: u8| distances.direct[usize::from(square)];
        let gain = |circle: &Circle, square: u8| {
            let afloat = (circle.brink | board.hole) & bit(square) == 0;
            if afloat { i16::from(distance(square)) - i16::from(distance(circle.carry(square))) } else { 0 }
        };
        let mut nearest_first: Vec<u8> = (0..board.points.len()).map(|square| square as u8).collect();
        nearest_first.sort_by_key(|&square| distance(square));
        let mut from = Box::new([Route::default(); MOST_SQUARES]);
        for &square in &nearest_first {
            let gaining = |circle: &Circle| {
                members(circle.mask).filter(|&at| gain(circle, at) > 0).fold(0, |set, at| set | bit(at))
            };
            if let Some(circle) = board.circles.iter().find(|circle| gain(circle, square) > 0) {
                let path = bit(square) | from[usize::from(circle.carry(square))].path;
                from[usize::from(square)] = Route { path, convoy: gaining(circle) ^ bit(square) };
            }
        }
        let gains = |circle: &Circle| {
            std::array::from_fn(|pattern| circle.squares_of(pattern).map(|at| gain(circle, at)).sum())
        };
        Self {
            from,
            gains: board.circles.iter().map(gains).collect(),
            near: nearest_first
                .iter()
                .filter(|&&square| distance(square) <= Self::NEAR)
                .fold(0, |set, &square| set | bit(square)),
            journey: members(start).map(|square| i32::from(distance(square))).sum(),
        }
    }
}
