//! What a player without tables sees: a shallow search over goats taken, goats in danger and tigers shut in.

use super::super::board::Board;
use super::super::variant::Variant;
use crate::games::baghchal::geometry::each_point;
use crate::search::Value;

const GOAT: i32 = 100;
const THREAT: i32 = 25;
const SHUT_IN: i32 = 20;
/// A won game. Each move on the way takes one off.
const WON: i32 = 1000;
const SLOWEST_WIN: i32 = 900;

/// How good a position looks to the side to move, `depth` moves ahead, in hundredths of a goat.
pub(super) fn glance(variant: Variant, board: Board, depth: u32) -> i32 {
    search(variant, board, depth, 0, -WON, WON)
}

/// Adds the distance to a win or loss that has none, if the end is at most `depth` moves away.
pub(super) fn with_distance(variant: Variant, board: Board, value: Value, depth: u32) -> Value {
    let moves = |score: i32| (score > SLOWEST_WIN).then_some((WON - score) as u32);
    match value {
        Value::Win(None) => Value::Win(moves(search(variant, board, depth, 0, SLOWEST_WIN, WON))),
        Value::Loss(None) => Value::Loss(moves(-search(variant, board, depth, 0, -WON, -SLOWEST_WIN))),
        known => known,
    }
}

fn search(variant: Variant, board: Board, depth: u32, ply: i32, mut alpha: i32, beta: i32) -> i32 {
    if board.is_eaten(variant) {
        return ply - WON;
    }
    if depth == 0 {
        return evaluate(variant, board, ply);
    }
    alpha = alpha.max(ply - WON);
    for &child in board.children(variant).iter() {
        alpha = alpha.max(-search(variant, child, depth - 1, ply + 1, -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

fn evaluate(variant: Variant, board: Board, ply: i32) -> i32 {
    let (mut hunters, mut prey) = (0, 0_u32);
    board.jumps(variant, |from, over, _| {
        hunters |= 1 << from;
        prey |= 1 << over;
    });
    let empty = board.empty(variant);
    let shut_in = each_point(board.tigers & !hunters).filter(|&tiger| variant.neighbours(tiger) & empty == 0).count();
    let is_stuck = if board.tigers_to_move {
        shut_in == usize::from(variant.tigers)
    } else {
        board.is_sliding(variant) && each_point(empty).all(|gap| variant.neighbours(gap) & board.goats == 0)
    };
    if is_stuck {
        return ply - WON;
    }
    let score = GOAT * i32::from(board.taken) + THREAT * prey.count_ones() as i32 - SHUT_IN * shut_in as i32;
    if board.tigers_to_move { score } else { -score }
}
