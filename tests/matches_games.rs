//! Matches in games with seeded boards, board files and more than two seats.

#![cfg(feature = "tools")]

mod matches_support;

use std::collections::BTreeSet;

use matches_support::{PAIR, Scratch};
use serde_json::{Value, json};

const BOARD: &str = include_str!("../src/games/twistago/standard.board");

fn distinct(records: &[Value], key: &str) -> usize {
    records.iter().map(|record| record[key].to_string()).collect::<BTreeSet<_>>().len()
}

#[test]
fn each_round_has_a_fresh_board_unless_the_spec_names_one() {
    let scratch = Scratch::new();
    scratch.run(&format!("match --game annexation:size=8x7 {PAIR} --games 6 --out fresh")).succeeds();
    let fresh = scratch.records("fresh");
    assert_eq!((distinct(&fresh, "spec"), distinct(&fresh[..2], "spec"), distinct(&fresh, "opening")), (3, 1, 1));
    assert!(scratch.run("convert fresh --to position").succeeds().output.starts_with("position fen "));

    scratch.run(&format!("match --game annexation:size=8x7,seed=7 {PAIR} --games 6 --out fixed")).succeeds();
    let fixed = scratch.records("fixed");
    assert_eq!((distinct(&fixed, "spec"), distinct(&fixed, "opening")), (1, 3));
}

#[test]
fn screened_boards_are_more_even_than_others() {
    let scratch = Scratch::new();
    let first_scores = |balance: u16| {
        let arguments = format!("match --game annexation {PAIR} --games 24 --balance {balance} --out {balance}");
        scratch.run(&arguments).succeeds();
        let records = scratch.records(&balance.to_string());
        records.iter().step_by(2).map(|record| record["moves"][0]["score"]["cp"].as_i64().unwrap().abs()).sum::<i64>()
    };
    let (screened, any) = (first_scores(100), first_scores(u16::MAX));
    assert!(3 * screened < 2 * any, "{screened} against {any}");
}

#[test]
fn with_more_seats_a_rotation_is_one_sample_of_the_win_share() {
    for (game, seats) in [("annexation:players=3,size=8x7", 3), ("twistago:players=4", 4)] {
        let scratch = Scratch::new();
        let summary = scratch.run(&format!("match --game {game} {PAIR} --games 5 --out m --json")).succeeds().json();
        assert_eq!(
            json!([summary["games"], summary["rotations"], summary["pentanomial"]]),
            json!([2 * seats, 2, null])
        );
        let mut points = 0.0;
        for (game, record) in scratch.records("m").iter().enumerate() {
            assert_eq!(record["players"][game % seats]["name"], "A");
            let winner = record["ending"]["winner"].as_u64();
            points += winner.map_or(1.0 / seats as f64, |seat| f64::from(seat as usize == game % seats + 1));
        }
        let [share, low, high] = [&summary["share"], &summary["share_interval"][0], &summary["share_interval"][1]]
            .map(|value| value.as_f64().unwrap());
        assert!(
            (share - points / (2 * seats) as f64).abs() < 1e-9 && low <= share && share <= high && low < high,
            "{summary}"
        );
    }
}

#[test]
fn a_record_holds_its_board_file() {
    let scratch = Scratch::new();
    scratch.write("my.board", BOARD);
    std::fs::create_dir(scratch.path("elsewhere")).unwrap();
    let arguments = format!("match --game twistago:board=my.board {PAIR} --each dir=elsewhere --games 2 --out m");
    scratch.run(&arguments).succeeds();
    assert_eq!(scratch.records("m")[0]["files"]["my.board"], BOARD);

    scratch.write("my.board", format!("{BOARD}\n\n"));
    scratch.run(&format!("{arguments} --resume")).fails_with("another match");
    std::fs::remove_file(scratch.path("my.board")).unwrap();
    assert_eq!(scratch.run("convert m --to moves").succeeds().output.lines().count(), 2);

    // A record must not be able to make its reader open a path.
    scratch.write("my.board", BOARD);
    scratch.write("bare", json!({"version": 1, "spec": "twistago:board=my.board", "moves": []}).to_string());
    scratch.run("convert bare --to moves").fails_with("lacks the text");
}
