//! What must hold for the rules, notation and evaluations of any game.

use std::time::Duration;

use ahash::AHashMap;

use super::{perft_rows, position, random_game, samples, specs};
use crate::eval::{Evaluator, Linear};
use crate::games::Position;
use crate::search::{Control, Limits, Signals};

fn perft(position: &dyn Position, depth: u32, bulk: bool) -> u64 {
    let (signals, clock) = (Signals::default(), || Duration::ZERO);
    position.perft(depth, bulk, &Control::new(Limits::default(), 1, &signals, &clock, Duration::ZERO)).unwrap()
}

#[test]
fn move_counts_are_the_known_ones() {
    for [spec, name, fen, counts] in perft_rows() {
        let position = position(spec, fen);
        for (depth, count) in (1..).zip(counts.split(' ').map(|count| count.parse::<u64>().unwrap())) {
            for bulk in [true, false].into_iter().filter(|&bulk| count < if bulk { 20_000_000 } else { 300_000 }) {
                assert_eq!(perft(&*position, depth, bulk), count, "{spec}, {name}, depth {depth}, bulk {bulk}");
            }
        }
    }
}

#[test]
fn games_end_and_only_then_run_out_of_moves() {
    for spec in specs() {
        for position in (0..5).flat_map(|seed| random_game(spec, seed)) {
            assert_eq!(position.legal_moves().is_empty(), position.outcome().is_some(), "{spec} {}", position.fen());
            assert_eq!(position.ending().is_some(), position.outcome().is_some(), "{spec} {}", position.fen());
            assert!(position.seat() < position.seats() && position.scores().len() == position.seats());
            assert!(position.diagram().lines().all(|line| !line.trim().is_empty()), "hosts fail on blank lines");
        }
    }
}

#[test]
fn moves_survive_being_written_and_read() {
    for spec in specs() {
        for position in samples(spec, 1, 40) {
            for action in position.legal_moves() {
                let word = position.write_move(action);
                assert_eq!(position.read_word(&word.to_uppercase()), Ok(vec![action]), "{word} in {}", position.fen());
            }
        }
    }
}

#[test]
fn a_position_read_from_its_fen_is_the_one_that_was_played() {
    let words = |position: &dyn Position| {
        let mut words: Vec<_> = position.legal_moves().into_iter().map(|action| position.write_move(action)).collect();
        words.sort();
        words
    };
    for spec in specs() {
        for played in samples(spec, 2, 60) {
            let read = position(spec, &played.fen());
            assert_eq!((read.fen(), read.scores(), words(&*read)), (played.fen(), played.scores(), words(&*played)));
            // An Annexation FEN is a new board, on which taken patches have become one, so its key is its own.
            if played.game_name() != "annexation" {
                assert_eq!(read.key(), played.key(), "{spec} {}", played.fen());
            }
        }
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

#[test]
fn built_in_weights_load_and_the_tuner_sees_what_is_played() {
    for spec in specs() {
        let positions = samples(spec, 3, 20);
        let evaluations = positions[0].evaluations();
        for (index, evaluation) in evaluations.iter().enumerate() {
            let (file, linear) = (evaluation.built_in(), Linear::built_in(evaluations, index));
            let evaluator = Evaluator::Linear(linear.clone());
            assert_eq!(
                (file.game.as_str(), file.evaluation.as_deref()),
                (positions[0].game_name(), Some(evaluation.name))
            );
            for position in positions.iter().filter(|position| position.is_settled()) {
                let sum: f64 =
                    position.features(index, 0).iter().map(|&(term, count)| linear.weight(term) * count).sum();
                let value = position.evaluate(&evaluator, 0);
                assert!((sum.clamp(-15e3, 15e3) - f64::from(value)).abs() < 1.5, "{spec}: {sum} against {value}");
                if index == 0 && position.seats() == 2 {
                    assert_eq!(position.evaluate(&evaluator, 1), -value, "{spec} {}", position.fen());
                }
            }
        }
    }
}
