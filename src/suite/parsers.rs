//! Seeded property tests: damaged text is refused or read, and never panics.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{nodes, perft_rows, position, search, settings, specs, try_position};
use crate::Registry;
use crate::engine::Engine;
use crate::eval::WeightsFile;
use crate::protocol::{Command, Reply};

const WEIGHTS: &str = include_str!("../../tests/data/weights-1.txt");

/// The text with a few characters replaced, added or dropped.
fn damaged(text: impl Strategy<Value = &'static str>) -> impl Strategy<Value = String> {
    let piece = prop_oneof![4 => "[0-9a-kwWBGTrRxy/ .,:=;+^@-]{0,2}", 1 => "\\PC", 1 => "[0-9]{3,24}"];
    (text, prop::collection::vec((any::<Index>(), 0..3usize, piece), 0..3)).prop_map(|(text, edits)| {
        let mut characters: Vec<char> = text.chars().collect();
        for (place, length, piece) in edits {
            let start = place.index(characters.len() + 1);
            characters.splice(start..(start + length).min(characters.len()), piece.chars());
        }
        characters.into_iter().collect()
    })
}

fn command() -> impl Strategy<Value = String> {
    damaged(select(vec![
        "position startpos moves e3 a5 b5",
        "position fen WW2/7/8/9/2wwWww3/1bbwbb3/10/9/8/7/BBB1 w move w moves e5-f5;xe3-e7xa2",
        "moves c3 a1-a2",
        "setoption name Game value baghchal",
        "setoption name Game value yinsh:rows=1",
        "setoption name Move Overhead value 5",
        "setoption name MultiPV value 3",
        "setoption name Level value easy",
        "setoption name Eval value area",
        "go p1time 5 p2time 5 p1inc 1 movestogo 3 nodes 50",
        "go depth 1 searchmoves e4 c3",
        "go ponder movetime 2",
        "go mate 1 nodes 50",
        "query moves",
        "ugi",
        "eval",
        "d",
    ]))
}

fn fen() -> impl Strategy<Value = (&'static str, String)> {
    select(perft_rows().collect::<Vec<_>>()).prop_flat_map(|[spec, _, fen, _]| (Just(spec), damaged(Just(fen))))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_command_reads_back_from_its_own_text(line in command()) {
        match Command::parse(&line) {
            Ok(Some(Command::Go(go))) if go.fault.is_some() => {}
            Ok(Some(command)) => prop_assert_eq!(Command::parse(&command.to_string()), Ok(Some(command))),
            Ok(None) => prop_assert!(line.trim().is_empty() || line.trim().starts_with('#')),
            Err(error) => prop_assert!(error.0.len() < 400 && !error.0.contains('\n')),
        }
    }

    #[test]
    fn a_fen_that_is_accepted_can_be_played_from((spec, text) in fen()) {
        if let Ok(read) = try_position(spec, &text) {
            prop_assert_eq!(position(spec, &read.fen()).fen(), read.fen());
            prop_assert_eq!(search(&read, &settings(&read, &[]), nodes(60)).lines.is_empty(), read.outcome().is_some());
        }
    }

    #[test]
    fn a_legal_move_is_accepted_and_an_accepted_move_is_legal(
        row in select(perft_rows().collect::<Vec<_>>()),
        choice in any::<Index>(),
        word in damaged(select(vec!["e5-f5;xe3-e7xa2", "xa2", "pass", "a1xc3", "mA1C1(B1)", "Bx1232", "red", "d4+d4^c2@e4"])),
    ) {
        let mut position = position(row[0], row[2]);
        // Damaged words are nearly all refused, so a sound one shows that refusing is not all that the reader does.
        if let legal @ [_, ..] = &position.legal_moves()[..] {
            let action = *choice.get(legal);
            prop_assert_eq!(position.read_word(&position.write_move(action)), Ok(vec![action]));
        }
        for action in position.read_word(&word).unwrap_or_default() {
            prop_assert!(position.legal_moves().contains(&action));
            position.play_unchecked(action);
        }
    }

    #[test]
    fn a_spec_that_is_accepted_has_a_start_with_moves(spec in damaged(select(specs()))) {
        if let Ok(start) = try_position(&spec, "startpos") {
            prop_assert!(!start.legal_moves().is_empty());
        }
    }

    #[test]
    fn weights_that_are_accepted_can_be_written_and_read_again(text in damaged(Just(WEIGHTS))) {
        if let Ok(file) = text.parse::<WeightsFile>() {
            prop_assert_eq!(file.to_string().parse::<WeightsFile>().map(|again| again.to_string()), Ok(file.to_string()));
        }
    }

    #[test]
    fn every_go_gets_one_move_and_errors_change_nothing(lines in prop::collection::vec(command(), 1..5)) {
        let mut engine = Engine::new(Registry::built_in(), || Duration::ZERO);
        let stopper = engine.stopper();
        let mut ask = |line: &str| {
            let mut replies = Vec::new();
            engine.execute(line, |reply| {
                stopper.stop();
                replies.push(Reply::parse(reply));
            });
            replies
        };
        ask("setoption name Hash value 1");
        for line in lines {
            let (before, replies) = (ask("query fen"), ask(&line));
            let moves = replies.iter().filter(|reply| matches!(reply, Reply::BestMove { .. })).count();
            prop_assert_eq!(moves, usize::from(matches!(Command::parse(&line), Ok(Some(Command::Go(_))))));
            if replies.iter().any(|reply| matches!(reply, Reply::Error(_))) {
                prop_assert_eq!(ask("query fen"), before);
            }
        }
    }
}

#[test]
fn a_weights_file_of_format_1_opens_and_a_cut_off_one_does_not() {
    let file: WeightsFile = WEIGHTS.parse().unwrap();
    let start = position("baghchal", "startpos");
    assert_eq!(file.values(&start.evaluations()[1]), Ok(vec![300.0, -125.0, 0.0]));
    assert_eq!(file.adjust(crate::game::Parameters::PLAIN).aspiration, 55);
    for length in 0..WEIGHTS.trim_end().len() {
        assert!(WEIGHTS[..length].parse::<WeightsFile>().is_err(), "cut after {length} bytes");
    }
}
