//! What must hold for the rules of every built-in game, beyond the test kit.

use ahash::AHashMap;

use super::{perft_rows, position, random_game, samples, specs};
use crate::game::scene::Draft;
use crate::{Registry, Stopper, testing};

#[test]
fn every_game_passes_the_test_kit() {
    testing::check(&Registry::built_in());
}

#[test]
fn move_counts_are_the_known_ones() {
    for [spec, name, fen, counts] in perft_rows() {
        let position = position(spec, fen);
        for (depth, count) in (1..).zip(counts.split(' ').map(|count| count.parse::<u64>().unwrap())) {
            for bulk in [true, false].into_iter().filter(|&bulk| count < if bulk { 20_000_000 } else { 300_000 }) {
                let counted = position.perft(depth, bulk, &Stopper::default(), |_, _| ());
                assert_eq!(counted, Ok(Some(count)), "{spec}, {name}, depth {depth}, bulk {bulk}");
            }
        }
    }
}

#[test]
fn a_position_read_from_its_fen_has_the_key_of_the_one_that_was_played() {
    for played in
        specs().into_iter().flat_map(|spec| samples(spec, 2, 60).into_iter().map(move |played| (spec, played)))
    {
        let (read, played) = (position(played.0, &played.1.fen()), played.1);
        // A FEN that brings its own board has keys of its own.
        let is_on_one_board = played.state::<crate::games::annexation::Annexation<1>>().is_none();
        assert!(read.key() == played.key() || !is_on_one_board, "{played:?}");
    }
}

#[test]
fn a_wild_draft_gives_a_fen_that_is_refused() {
    let wild = Draft {
        pieces: vec![(usize::MAX, 0), (0, usize::MAX), (1, 0), (2, 0)],
        seat: usize::MAX,
        counters: vec![255; 20],
    };
    for spec in specs() {
        assert!(super::try_position(spec, &position(spec, "startpos").picture().write_draft(&wild)).is_err(), "{spec}");
    }
}

#[test]
fn keys_tell_positions_apart() {
    for spec in specs() {
        let mut seen = AHashMap::default();
        for position in (0..20).flat_map(|seed| random_game(spec, seed)) {
            let board_and_seat = (position.fen().split(' ').next().unwrap().to_owned(), position.seat());
            assert_eq!(*seen.entry(position.key()).or_insert(board_and_seat.clone()), board_and_seat, "{spec}");
        }
    }
}
