//! The networks that a game could have: which places form the tuples.

use std::collections::BTreeSet;

use super::views::Handover;
use crate::Variant;
use crate::eval::network::{Link, MOST_TUPLES, SUMS, Shape, Sight, Tuples};
use crate::game::Board;
use crate::play::MOST_FILE_BYTES;

/// Four places with three contents each have 81 rows. Larger tuples are seen too seldom to be learned.
const MOST_TUPLE_ROWS: usize = 256;
const LONGEST_TUPLE: usize = 4;

/// The narrowest network of each design that suits a game and fits a file, the usual one first.
pub(crate) fn shapes(variant: &Variant, sight: &Sight) -> Vec<Shape> {
    let (words, counts, seats) = (sight.words, sight.counts, sight.seats);
    let plain = Shape { words, counts, heads: sight.heads, blocks: 1, seats, tuples: None };
    let Some((frame, board)) = sight.frame.zip(variant.start().board()) else { return vec![plain] };
    let games = Handover::games(variant);
    let handover = Handover::find(variant, &board, &games);
    let image = |piece, view| handover.as_ref().map_or(piece, |handover| handover.image(piece, view));
    let views = if handover.is_some() { seats } else { 1 };
    // A kind that belongs to no seat and that no game brings, such as a wall that only a FEN can set, gets no rows.
    let seen: BTreeSet<_> = games
        .iter()
        .flatten()
        .flat_map(|position| position.pieces(&board).each().map(|(kind, _)| kind).collect::<Vec<_>>())
        .collect();
    let kinds: Vec<_> =
        (0..board.kinds().len()).filter(|kind| seen.contains(kind) || board.kinds()[*kind].owner.is_some()).collect();
    let contents = kinds.len() + 1;
    let longest = (1..=LONGEST_TUPLE).rfind(|&length| contents.pow(length as u32) <= MOST_TUPLE_ROWS).unwrap_or(1);

    let shape = |tuples: &Vec<Vec<usize>>| {
        let mut links = Vec::new();
        for view in 0..views {
            for (&kind, &place) in kinds.iter().flat_map(|kind| board.places().keys().map(move |place| (kind, place))) {
                let (seen_kind, seen_place) = image((kind, place), view);
                let (digit, bit) =
                    (1 + kinds.binary_search(&seen_kind).ok()?, (64 * frame.stride * kind + place) as u16);
                links.extend((0..).zip(tuples).filter_map(|(tuple, places)| {
                    let step = digit * contents.pow(places.iter().position(|&other| other == seen_place)? as u32);
                    Some(Link { view: view as u16, bit, tuple, step: step as u16 })
                }));
            }
        }
        let sizes = tuples.iter().map(|places| contents.pow(places.len() as u32) as u16).collect();
        let tuples = Some(Tuples::new(frame, words, views, sizes, links).ok()?);
        let heads = sight.heads * if views == 1 { seats } else { 1 };
        Some(Shape { heads, tuples, ..plain.clone() }).filter(fits_a_file)
    };
    let singles = clusters(&board, 1);
    let design = |make: fn(&Board, usize) -> Vec<Vec<usize>>| {
        choices(&board, longest, make).map(|tuples| covering(tuples, &singles)).find_map(|tuples| shape(&tuples))
    };
    let mut shapes: Vec<_> = [design(clusters), design(lines), shape(&singles)].into_iter().flatten().collect();
    shapes.dedup();
    // Places one by one are the last resort.
    shapes.truncate(2);
    shapes
}

/// With room for the heads and the links.
pub(crate) fn fits_a_file(shape: &Shape) -> bool {
    let links = shape.tuples.as_ref().map_or(0, |tuples| 8 * tuples.links().len());
    2 * SUMS * shape.blocks * (shape.rows() + 20 * shape.heads) + 8192 * shape.heads + links < MOST_FILE_BYTES
}

/// A design's tuples, and then ever fewer and shorter ones, for a board on which those take too many rows.
fn choices(
    board: &Board,
    longest: usize,
    make: fn(&Board, usize) -> Vec<Vec<usize>>,
) -> impl Iterator<Item = Vec<Vec<usize>>> {
    let of_length = move |length| {
        let all = make(board, length);
        (1..length).rev().map(move |most_shared| thinned(&all, most_shared))
    };
    (2..=longest).rev().flat_map(of_length).filter(|tuples| tuples.len() <= MOST_TUPLES)
}

/// Leaves out each tuple that shares more than so many places with an earlier one.
fn thinned(tuples: &[Vec<usize>], most_shared: usize) -> Vec<Vec<usize>> {
    let mut kept: Vec<Vec<usize>> = Vec::new();
    for tuple in tuples {
        if kept.iter().all(|other| tuple.iter().filter(|place| other.contains(place)).count() <= most_shared) {
            kept.push(tuple.clone());
        }
    }
    kept
}

/// The largest sets of up to `longest` places that are all neighbours: on a grid, the squares of two by two.
fn clusters(board: &Board, longest: usize) -> Vec<Vec<usize>> {
    let are_linked = |one: usize, other: &usize| board.places()[&one].neighbours.contains(other);
    let (mut found, mut growing) = (Vec::new(), board.places().keys().map(|&place| vec![place]).collect::<Vec<_>>());
    while let Some(cluster) = growing.pop() {
        let joiners = board.places()[&cluster[0]]
            .neighbours
            .iter()
            .filter(|joiner| cluster.iter().all(|&member| are_linked(member, joiner)));
        let joiners: Vec<_> = joiners.copied().filter(|_| cluster.len() < longest).collect();
        let later = joiners.iter().filter(|&&joiner| joiner > cluster[cluster.len() - 1]);
        growing.extend(later.map(|&joiner| [&cluster[..], &[joiner]].concat()));
        found.extend(joiners.is_empty().then_some(cluster));
    }
    found.sort_unstable();
    found
}

/// The straight runs of `longest` neighbours, or of the greatest length below that which the board has.
fn lines(board: &Board, longest: usize) -> Vec<Vec<usize>> {
    let spot = |place: &usize| &board.places()[place];
    let onward = |run: &Vec<usize>| {
        let [.., before, last] = &run[..] else { return None };
        let (across, up) = (spot(last).x - spot(before).x, spot(last).y - spot(before).y);
        let goes_on = |next: &&usize| {
            let (next_across, next_up) = (spot(next).x - spot(last).x, spot(next).y - spot(last).y);
            across * next_across + up * next_up > 0.99 * across.hypot(up) * next_across.hypot(next_up)
        };
        spot(last).neighbours.iter().find(goes_on).map(|&next| [&run[..], &[next]].concat())
    };
    let pairs =
        board.places().iter().flat_map(|(&place, spot)| spot.neighbours.iter().map(move |&next| vec![place, next]));
    let longer = |runs: &Vec<Vec<usize>>| {
        Some(runs.iter().filter_map(onward).collect::<Vec<_>>()).filter(|runs| !runs.is_empty())
    };
    let runs = std::iter::successors(Some(pairs.collect()), longer).take(longest - 1).last().unwrap_or_default();
    runs.into_iter().filter(|run| run[0] < run[run.len() - 1]).collect()
}

/// The tuples, and each place that none of them has.
fn covering(mut tuples: Vec<Vec<usize>>, singles: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let covered: BTreeSet<_> = tuples.iter().flatten().copied().collect();
    tuples.extend(singles.iter().filter(|single| !covered.contains(&single[0])).cloned());
    tuples.sort_unstable();
    tuples
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_has_its_squares_of_two_by_two_and_its_lines_of_four() {
        let board = Board::grid(7, 6, |column, row| 7 * column + row);
        let (squares, fours) = (clusters(&board, 4), lines(&board, 4));
        assert_eq!((squares.len(), &squares[0]), (30, &vec![0, 1, 7, 8]));
        assert_eq!((fours.len(), &fours[0]), (69, &vec![0, 1, 2, 3]));
        assert_eq!(
            (clusters(&board, 1).len(), lines(&Board::grid(3, 3, |column, row| 3 * row + column), 4).len()),
            (42, 8)
        );
    }

    #[test]
    fn a_large_board_has_fewer_tuples_to_fall_back_on() {
        let board = Board::grid(15, 15, |column, row| 15 * row + column);
        let sizes = |make| choices(&board, 4, make).map(|tuples| (tuples.len(), tuples[0].len())).collect::<Vec<_>>();
        let (squares, runs) = (sizes(clusters), sizes(lines));
        assert_eq!(squares[..3], [(196, 4), (196, 4), (98, 4)]);
        assert!(runs[0].1 == 4 && runs.iter().any(|&(count, length)| length == 3 && 27 * count < 12_000), "{runs:?}");
    }
}
