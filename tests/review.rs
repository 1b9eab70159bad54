//! `analyze`, and how `gui` starts. The page itself is tested in `tests/browser`.

#![cfg(feature = "tools")]

mod matches_support;

use matches_support::{Run, Scratch};
use serde_json::json;

const ENGINE: &str = "--engine 'option.Hash=1 option.TablePath=<empty>'";
/// With b2 the goats give away the fifth goat.
const BLUNDER: &str = "[Goats \"Ann\u{1B}[2J\"]\n[FEN \"T3T/5/5/5/T3T g 16 4 0\"]\n1. G42 Bx5133# 0-1\n";

fn analyze(game: &str, arguments: &str) -> Run {
    let scratch = Scratch::new();
    scratch.write("game", game);
    scratch.run(&format!("analyze game {ENGINE} {arguments}"))
}

#[test]
fn a_blunder_is_marked_with_the_better_move() {
    let game = "Game: filler\nFEN: rrgb/yrrp/kgpp 1 0\nred";
    let moves = &analyze(game, "--movetime 3000 --json").succeeds().json()["moves"];
    assert_eq!(moves[0]["fault"], "blunder", "{moves}");
    assert_eq!((&moves[0]["loss"], &moves[0]["expected"]), (&json!(1.0), &json!(0.0)), "{moves}");
    assert_ne!(moves[0]["best"][0], moves[0]["move"]);
}

#[test]
fn the_text_names_the_players_and_keeps_control_characters_out() {
    let text = analyze(BLUNDER, "--movetime 30").succeeds().output;
    assert!(text.starts_with("baghchal: Ann [2J (Goats) against Tigers\nWon by Tigers: five goats taken.\n"), "{text}");
    let line = |word: &str| text.lines().find(|line| line.contains(word)).unwrap_or_else(|| panic!("{text}"));
    assert!(line(" b2").contains("loss in 2") && line("a1xc3").contains("loss in 1"), "{text}");
    assert!(line("Tigers: inaccuracies").ends_with("0, mistakes 0, blunders 0, mean loss 0.0%"), "{text}");
}

#[test]
fn every_move_of_three_seats_is_judged_within_a_time_for_the_game() {
    let review = analyze("Game: twistago:players=3\nc3 c7 g7 b2", "--time 0.2 --json").succeeds().json();
    let seats: Vec<_> = review["moves"].as_array().unwrap().iter().map(|played| &played["seat"]).collect();
    assert_eq!(seats, [1, 2, 3, 1]);
    assert_eq!(review["players"][1]["side"], "Yellow");
}

#[test]
fn each_game_of_a_file_is_reviewed_unless_one_is_chosen() {
    let games = "1. G33\n1. G13 B1122\n";
    assert_eq!(analyze(games, "--movetime 1 --json").succeeds().output.lines().count(), 2);
    assert_eq!(analyze(games, "--movetime 1 --json --number 2").succeeds().json()["moves"][1]["move"], "a5-b4");
    analyze(games, "--number 3").fails_with("the last game of game is number 2");
}

#[test]
fn the_html_file_never_replaces_the_games() {
    analyze(BLUNDER, "--html game").fails_with("it is the file that holds the games");
    analyze(BLUNDER, "--html nowhere/review.html").fails_with("cannot write nowhere/review.html");
}

#[cfg(unix)]
#[test]
fn an_engine_that_fails_is_reported() {
    let scratch = Scratch::new();
    scratch.write("game", "1.e3 2.a5");
    for (fault, cause) in [("crash", "index out of bounds"), ("illegal", "move is illegal"), ("no-move", "no move")] {
        scratch.run(&format!("analyze game --engine '{}'", scratch.faulty(fault))).fails_with(cause);
    }
    scratch.run("gui --no-open --port 0 --engine ./missing").fails_with("the engine ./missing cannot start");
}

#[test]
fn a_port_that_is_taken_is_reported() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Scratch::new().run(&format!("gui --no-open --port {port}")).fails_with(&format!("cannot listen on port {port}"));
}
