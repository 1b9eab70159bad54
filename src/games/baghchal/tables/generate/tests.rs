//! Parts of the generator on the full board. The whole of it is tested on smaller ones.

use super::super::board::Board;
use super::super::code::{LOST, backed_up, merit, value};
use super::super::subsets::Ranking;
use super::permute::Tile;
use super::*;
use crate::game::{Portable, Random, dispatch};
use crate::search::Value;

#[test]
fn a_move_of_a_whole_table_is_that_move_in_each_position() {
    let (layout, mut random) = (Layout::new(Variant::STANDARD), Random::new(3));
    assert_eq!(layout.placements.len(), 1666);
    let after: Vec<u64> = (0..1 << 15).map(|_| random.bits()).collect();
    let bit = |table: &[u64], goats: u32| table[goats as usize / 64] >> (goats % 64) & 1 == 1;
    for link in layout.placements.iter().step_by(111).flat_map(|placement| links::links(&layout, placement)) {
        let (plan, mut before) = (Plan::new(&link, 21), vec![0; after.len()]);
        dispatch!(|cpu| cpu.run(|| plan.apply(&after, &mut before, &(7..=11), &mut Tile::new())));
        let over = link.over.map_or(0, |over| 1 << over);
        for goats in (0..1000).map(|_| random.below(1 << 21) as u32).filter(|set| (7..=11).contains(&set.count_ones()))
        {
            let is_legal = goats & (over | 1 << link.landing) == over;
            assert_eq!(bit(&before, goats), is_legal && bit(&after, map_bits(goats ^ over, &link.slots)));
        }
    }
}

/// Minimax that calls whatever lasts longer than `depth` a draw.
fn minimax(variant: Variant, board: Board, depth: u32) -> Value {
    let children = board.children(variant);
    if depth == 0 && !children.is_empty() {
        return Value::Draw;
    }
    let values = children.iter().map(|&child| backed_up(minimax(variant, child, depth - 1)));
    values.max_by_key(|&value| merit(value)).unwrap_or(value(LOST))
}

#[test]
fn sliding_to_the_first_capture_agrees_with_minimax() {
    const DEPTH: u32 = 9;
    let variant = Variant { captures: 1, ..Variant::STANDARD };
    let layout = Layout::new(variant);
    let links: Vec<_> = layout.placements.iter().map(|placement| links::links(&layout, placement)).collect();
    let codes = Solver::new(&layout, &links, 0, None).solve(Portable, 2);
    let (ranking, mut random, mut deep) = (Ranking::new(21, 1), Random::new(4), 0);
    for side in [GOATS, TIGERS].repeat(500) {
        let board = Board::random(variant, 20, 0, side == TIGERS, &mut random);
        let frame = layout.frame(board.tigers);
        let code = codes[frame.placement][side][ranking.rank(map_bits(board.empty(variant), &frame.slots))];
        let expected = if u32::from(code) > DEPTH + 1 { Value::Draw } else { value(code) };
        assert_eq!(minimax(variant, board, DEPTH), expected, "{board}");
        deep += usize::from(code > 4);
    }
    assert!(deep > 50, "{deep}");
}
