//! Matches in games with seeded boards, board files and more than two seats.

#![cfg(feature = "tools")]

mod matches_support;

use std::collections::BTreeSet;

use matches_support::{PAIR, Scratch};
use serde_json::{Value, json};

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
fn with_more_seats_a_rotation_is_one_sample_of_the_win_share() {
    for (game, seats) in [("annexation:players=3,size=8x7", 3), ("annexation:players=4,size=8x7", 4)] {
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
        assert!((share - points / (2 * seats) as f64).abs() < 0.01 && low < share && share < high, "{summary}");
    }
}
