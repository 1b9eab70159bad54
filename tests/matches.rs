//! `match` and `sprt` with engines that behave.

#![cfg(feature = "tools")]

mod matches_support;

use std::collections::BTreeSet;

use matches_support::{DATA, ENGINE, PAIR, Scratch};
use serde_json::{Value, json};

fn names(record: &Value) -> String {
    record["players"].as_array().unwrap().iter().map(|player| player["name"].as_str().unwrap()).collect()
}

#[test]
fn sprt_reproduces_the_reference_values() {
    let scratch = Scratch::new();
    let rows: Vec<Vec<&str>> =
        include_str!("data/sprt.tsv").lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 6);
    for row in rows {
        for (model, llr) in [("normalized", row[3]), ("logistic", row[4])] {
            let arguments = format!("sprt --pairs {} --elo0 {} --elo1 {} --model {model}", row[0], row[1], row[2]);
            let output = scratch.run(&arguments).succeeds().output;
            let words: Vec<&str> = output.split_whitespace().collect();
            assert_eq!([words[0], words[1], words[2], words[4]], ["model", model, "llr", "elo"]);
            for (printed, expected) in [(words[3], llr), (words[5], row[5]), (words[7], row[6])] {
                let Ok(expected) = expected.parse::<f64>() else { continue };
                assert!((printed.parse::<f64>().unwrap() - expected).abs() < 0.001, "{arguments}: {output}");
            }
        }
    }
}

#[test]
fn a_seed_gives_the_same_games_at_any_concurrency() {
    let scratch = Scratch::new();
    for (folder, settings) in [("one", "--seed 3"), ("three", "--seed 3 --concurrency 3"), ("other", "--seed 4")] {
        scratch.run(&format!("match --game yinsh {PAIR} --games 7 {settings} --out {folder}")).succeeds();
    }
    let games = scratch.games("one");
    assert_eq!(games, scratch.games("three"));
    assert_ne!(games[0]["opening"], scratch.games("other")[0]["opening"]);
    assert_eq!(games.iter().map(|game| game["opening"].to_string()).collect::<BTreeSet<_>>().len(), 4);
    for pair in games.chunks(2) {
        assert_eq!(pair[0]["opening"], pair[1]["opening"]);
        assert_eq!([names(&pair[0]), names(&pair[1])], ["AB", "BA"]);
    }
}

#[test]
fn the_summary_the_game_files_and_the_log_agree_with_the_records() {
    let scratch = Scratch::new();
    let arguments = format!("match --game baghchal {PAIR} --games 6 --out m --game-files --log --json");
    let summary = scratch.run(&arguments).succeeds().json();
    let (mut results, mut moves) = ([0, 0, 0], 0);
    for (number, record) in (1..).zip(scratch.records("m")) {
        let winner = record["ending"]["winner"].as_u64().map(|seat| names(&record).remove(seat as usize - 1));
        results[winner.map_or(2, |name| usize::from(name == 'B'))] += 1;
        let result = winner.map_or("draw".to_owned(), |name| format!("{name}-wins"));
        let file = scratch.read(&format!("m/games/{number:05}-{result}.jsonl"));
        assert_eq!(serde_json::from_str::<Value>(&file).unwrap(), record);
        moves += record["moves"].as_array().unwrap().len();
        assert!(record["players"][0]["id"].as_str().unwrap().to_lowercase().starts_with("plyforge"));
        assert_eq!(record["players"][1]["options"]["Hash"], "1");
        let played = &record["moves"][1 - number % 2];
        assert!(["score", "depth", "nodes", "time"].iter().all(|key| !played[key].is_null()), "{played}");
    }
    assert_eq!(json!([summary["wins"], summary["losses"], summary["draws"]]), json!(results));
    assert_eq!(summary["pentanomial"].as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>(), 3);
    let log = scratch.read("m/traffic.log");
    assert_eq!((log.matches("> go nodes ").count(), log.matches("< bestmove ").count()), (moves, moves));
}

#[test]
fn each_engine_gets_its_own_clock() {
    let scratch = Scratch::new();
    let engines = "--engine 'name=A tc=40/90+2' --engine name=B --each 'option.Hash=1 option.Level=random'";
    let log = scratch.run(&format!("match --game yinsh:rows=1 {engines} --tc 60+1 --games 1 --log")).succeeds().errors;
    let mut searches = log.lines().filter_map(|line| line.split_once("> go ")).map(|(_, limits)| limits);
    let (first, second) = (searches.next().unwrap(), searches.next().unwrap());
    for limit in ["p1time 90000", "p2time 60000", "p1inc 2000", "p2inc 1000", "movestogo 40"] {
        assert!(first.contains(limit), "{first}");
    }
    let left: u32 = second.split_whitespace().skip_while(|&word| word != "p1time").nth(1).unwrap().parse().unwrap();
    assert!(left > 80_000 && left < 92_000 && left != 90_000 && !second.contains("movestogo"), "{second}");
}

#[test]
fn an_sprt_stops_the_match_and_sets_the_exit_status() {
    let scratch = Scratch::new();
    let [strong, weak] = ["--engine 'name=A nodes=400'", "--engine 'name=B nodes=1 option.Level=random'"];
    for (engines, games, verdict, status) in
        [([strong, weak], 400, "passed", 0), ([weak, strong], 400, "failed", 3), ([strong, weak], 2, "undecided", 4)]
    {
        let settings = format!("--each option.Hash=1 --sprt -100,100 --games {games} --concurrency 2 --json");
        let run = scratch.run(&format!("match --game yinsh:rows=1 {} {settings}", engines.join(" ")));
        let summary = run.json();
        assert_eq!((run.status, &summary["sprt"]["verdict"]), (Some(status), &json!(verdict)));
        assert_eq!(summary["sprt"]["model"], "normalized");
        let played = summary["games"].as_u64().unwrap();
        assert!(played < 100 && played == 2 * summary["rotations"].as_u64().unwrap(), "{summary}");
    }
}

#[test]
fn three_engines_play_a_round_robin_or_a_gauntlet() {
    let scratch = Scratch::new();
    for (kind, tables) in [("round-robin", "AB BA AC CA BC CB"), ("gauntlet", "AB BA AC CA")] {
        let arguments = format!("match --game yinsh:rows=1 {PAIR} --engine 'name=C depth=1' --games 1");
        let run = scratch.run(&format!("{arguments} --tournament {kind} --out {kind}")).succeeds();
        assert_eq!(scratch.records(kind).iter().map(names).collect::<Vec<_>>().join(" "), tables);
        assert!(run.output.contains("A - C"), "{}", run.output);
    }
}

#[test]
fn a_file_gives_the_openings_however_it_was_saved() {
    let scratch = Scratch::new();
    let text = "\u{FEFF}# Openings\r\n\r\n1. C3\tA1B1 # the centre\r\nT3T/5/2G2/5/T3T t 19 0 moves a1-a2\r\nposition startpos moves c1";
    scratch.write("book.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let arguments = format!("match --game baghchal {PAIR} --openings book.txt --games 8");
    scratch.run(&format!("{arguments} --out m")).succeeds();
    let openings: Vec<_> = scratch.records("m").iter().step_by(2).map(|record| record["opening"].clone()).collect();
    let (first, from_fen) =
        (json!({"moves": ["c3", "a1-b1"]}), json!({"fen": "T3T/5/2G2/5/T3T t 19 0 0", "moves": ["a1-a2"]}));
    assert_eq!(openings, [first.clone(), from_fen, json!({"moves": ["c1"]}), first]);

    for (text, cause) in [
        ("c3\nc3 c3", "line 2: move 2, 'c3'"),
        ("T3T/5/5", "line 1: bad FEN"),
        ("T3T/5/5/5/T3T g 15 5", "already over"),
        ("# none", "no opening"),
    ] {
        scratch.write("book.txt", text);
        scratch.run(&arguments).fails_with(cause);
    }
}

#[test]
fn a_folder_with_games_is_never_overwritten() {
    let scratch = Scratch::new();
    let arguments = format!("match --game yinsh:rows=1 {PAIR} --games 2 --out m");
    scratch.run(&arguments).succeeds();
    let before = [scratch.read("m/games.jsonl"), scratch.read("m/match.json")];
    scratch.run(&arguments).fails_with("add --resume");
    scratch.run(&format!("{arguments} --resume --seed 1")).fails_with("another match (seed: 0 there, 1 here)");
    scratch.run(&format!("{arguments} --resume --each option.Threads=1")).fails_with("options Threads");
    assert!(scratch.run(&format!("{arguments} --resume")).succeeds().output.contains("2 games"));
    assert_eq!([scratch.read("m/games.jsonl"), scratch.read("m/match.json")], before);

    scratch.write("m/games.jsonl", before[0].repeat(2));
    scratch.run(&format!("{arguments} --resume")).fails_with("line 3: game 1 is there twice");
    std::fs::remove_file(scratch.path("m/match.json")).unwrap();
    scratch.run(&format!("{arguments} --resume")).fails_with("no match.json");
}

#[test]
fn a_folder_of_the_first_release_still_resumes() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("m")).unwrap();
    // Another engine would make it another match, so today's takes the old one's place.
    let (id, cmd) = (concat!("Plyforge ", env!("CARGO_PKG_VERSION")), json!(ENGINE).to_string());
    for name in ["games.jsonl", "match.json"] {
        let text = std::fs::read_to_string(format!("{DATA}/match-1/{name}")).unwrap();
        scratch.write(&format!("m/{name}"), text.replace("Plyforge 0.1.0", id).replace("\"plyforge\"", &cmd));
    }
    let before = scratch.records("m");
    let engines = format!("--engine 'name=A nodes=400' --engine 'name=B depth=1' --each \"'cmd={ENGINE}'\"");
    scratch.run(&format!("match --game baghchal {engines} --seed 1 --games 4 --out m --resume")).succeeds();
    let after = scratch.records("m");
    assert_eq!((after.len(), &after[..2]), (4, &before[..]));
    let manifest: Value = serde_json::from_str(&scratch.read("m/match.json")).unwrap();
    assert!(manifest["inputs"][format!("the file {ENGINE}")].is_string(), "from now on it is checked: {manifest}");
}

#[test]
fn a_bad_command_line_names_its_fault() {
    let scratch = Scratch::new();
    for (arguments, cause) in [
        (format!("match --game chess {PAIR}"), "unknown game"),
        ("match --game yinsh --engine name=A --depth 1".into(), "two engines"),
        ("match --game yinsh --engine name=A --engine name=B".into(), "A has no limit"),
        (format!("match --game yinsh {PAIR} --tc fast"), "no time control"),
        (format!("match --game yinsh {PAIR} --sprt 5,0"), "must be below"),
        (format!("match --game yinsh {PAIR} --engine depth=1 --sprt 0,5"), "compares two engines"),
        (format!("match --game yinsh {PAIR} --resume"), "--out"),
        ("sprt --pairs 1,2,3 --elo0 0 --elo1 5".into(), "five whole numbers"),
        ("sprt --pairs 0,0,0,0,0 --elo0 -3 --elo1 1".into(), "no pairs"),
    ] {
        scratch.run(&arguments).fails_with(cause);
    }
}
