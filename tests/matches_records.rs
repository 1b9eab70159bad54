//! Stored records and `convert`.

#![cfg(feature = "tools")]

mod matches_support;

use matches_support::{DATA, PAIR, Run, Scratch};
use serde_json::{Value, json};

fn convert(record: &str, arguments: &str) -> Run {
    let scratch = Scratch::new();
    scratch.write("game", record);
    scratch.run(&format!("convert game {arguments}"))
}

const SHORT: &str = r#"{"version":1,"spec":"baghchal","opening":{"moves":["B1"]},"moves":[{"move":"a1c1"}]}"#;

#[test]
fn a_folder_of_the_first_release_still_converts() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("m")).unwrap();
    for name in ["games.jsonl", "match.json"] {
        std::fs::copy(format!("{DATA}/match-1/{name}"), scratch.path("m").join(name)).unwrap();
    }
    let moves = scratch.run("convert m --to moves").succeeds().output;
    assert_eq!(moves, include_str!("data/match-1/moves.txt"));
    assert_eq!(scratch.run("convert m --to jsonl").succeeds().output, scratch.read("m/games.jsonl"));
}

#[test]
fn a_fresh_match_converts_to_its_openings_and_moves() {
    let scratch = Scratch::new();
    scratch.run(&format!("match --game yinsh {PAIR} --games 2 --out m")).succeeds();
    let lines = scratch.run("convert m/games.jsonl --to moves --game yinsh").succeeds().output;
    let expected = |record: &Value| {
        let played = record["moves"].as_array().unwrap().iter().map(|played| &played["move"]);
        let moves = record["opening"]["moves"].as_array().unwrap().iter().chain(played);
        moves.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ") + "\n"
    };
    assert_eq!(lines, scratch.records("m").iter().map(expected).collect::<String>());
}

#[test]
fn records_read_the_same_after_an_editor_or_a_pretty_printer() {
    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<Value>(SHORT).unwrap()).unwrap();
    let text = format!("\u{FEFF}{SHORT}\r\n\r\n\u{FEFF}{pretty}[{SHORT}, {SHORT}]");
    assert_eq!(convert(&text, "--to position").succeeds().output, "position startpos moves b1 a1xc1\n".repeat(4));
}

#[test]
fn unknown_keys_are_skipped_and_kept() {
    let played =
        json!({"move": "c3", "comment": "!", "variations": [[{"move": "c1"}]], "score": {"cp": 3, "wdl": [1]}});
    let record = json!({"version": 1, "event": "club night", "spec": "baghchal", "moves": [played]});
    assert_eq!(convert(&record.to_string(), "--to moves").succeeds().output, "c3\n");
    let again = convert(&record.to_string(), "--to jsonl").succeeds().json();
    assert_eq!((&again["event"], &again["moves"]), (&record["event"], &record["moves"]));
}

#[test]
fn a_last_record_cut_short_costs_only_itself() {
    let run = convert(&format!("{SHORT}\n{}", &SHORT[..40]), "--to moves").succeeds();
    assert!(run.output == "b1 a1xc1\n" && run.errors.contains("line 2: the last record is cut short"), "{run:#?}");
}

#[test]
fn a_bad_record_is_refused_with_its_place() {
    for (text, cause) in [
        (format!("{SHORT}\n\n{}", SHORT.replace("a1c1", "a1a5")), "line 3: move 2, 'a1a5'"),
        (format!("{SHORT}\n{}\n{SHORT}", &SHORT[..40]), "line 2: this is no game record"),
        (r#"{"version":2,"plies":[]}"#.to_owned(), "format version 2"),
        (SHORT.replace("baghchal", "chess"), "unknown game"),
        (r#"{"e4": "e5"}"#.to_owned(), "no game record"),
        (String::new(), "holds no game"),
    ] {
        convert(&text, "--to moves").fails_with(cause);
    }
    convert(SHORT, "--to moves --game yinsh").fails_with("not yinsh");
}
