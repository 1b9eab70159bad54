//! Replays the fuzzers' seeds, and the inputs with which they found faults.

use anyhow::Result;

use crate::suite::rows;

fn entry_point(target: &str) -> fn(&[u8]) -> Result<()> {
    match target {
        "boards" => super::boards,
        "checkpoints" => super::checkpoints,
        "commands" => super::commands,
        "fens" => super::fens,
        "imports" => super::imports,
        "matches" => super::matches,
        "moves" => super::moves,
        "networks" => super::networks,
        "records" => super::records,
        "shards" => super::shards,
        "specs" => super::specs,
        "tables" => super::tables,
        "training" => super::training,
        "weights" => super::weights,
        _ => panic!("there is no target {target}"),
    }
}

/// The input is a text in which `\n` ends a line, or `<` and a file of `tests/data`.
fn bytes_of(input: &str) -> Vec<u8> {
    match input.strip_prefix('<') {
        Some(name) => std::fs::read(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap(),
        None => input.replace("\\n", "\n").into_bytes(),
    }
}

#[test]
fn each_kept_input_is_read_or_refused_with_its_cause() {
    let mut wrong = Vec::new();
    for [target, expected, input] in rows(include_str!("../../tests/data/inputs.tsv")) {
        let read = entry_point(target);
        let verdict = read(&bytes_of(input)).map_or_else(|error| format!("refused: {error:#}"), |()| "ok".to_owned());
        if (verdict == "ok") != (expected == "ok") || !verdict.contains(expected) {
            wrong.push(format!("{target}, {input}: {verdict}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_sample_match_and_book_get_through_the_readers_of_a_match() {
    crate::tools::arena::fuzzing::book(&bytes_of("<openings.txt")).unwrap();
    crate::tools::arena::fuzzing::resume(&bytes_of("<match-1/games.jsonl")).unwrap();
}
