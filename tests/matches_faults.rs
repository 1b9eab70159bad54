//! The match runner against engines that misbehave, and against being killed.

#![cfg(all(unix, feature = "tools"))]

mod matches_support;

use matches_support::{ENGINE, PAIR, Run, Scratch, signal, wait_until};
use serde_json::json;

const GOOD: &str = "--engine 'name=Good nodes=1 option.Hash=1'";

/// Waits for the end of every process that the faulty engine was or started. A zombie has ended.
fn assert_no_survivor(scratch: &Scratch) {
    let pids = scratch.read("pids");
    assert!(!pids.is_empty());
    for pid in pids.lines() {
        let is_zombie = || std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z"));
        let is_gone = || !signal("0", pid);
        wait_until(&format!("process {pid} has ended"), || is_zombie() || is_gone());
    }
}

/// The engine misbehaves in the first game, and must be restarted to finish the second.
fn assert_loses_once(fault: &str, limit: &str, cause: &str, reason: &str) {
    let scratch = Scratch::new();
    let faulty = format!("{} \"arg={ENGINE}\" {limit}", scratch.faulty(fault));
    let run = scratch.run(&format!("match --game yinsh:rows=1 --engine '{faulty}' {GOOD} --games 2 --out m --json"));
    let run = run.succeeds();
    let records = scratch.records("m");
    let ending = &records[0]["ending"];
    assert_eq!([&ending["cause"], &ending["offender"], &ending["winner"]], [&json!(cause), &json!(1), &json!(2)]);
    assert!(ending["reason"].as_str().unwrap().contains(reason), "{ending}");
    assert!(run.errors.contains(&format!("game 1: Faulty loses ({cause})")), "{run:#?}");
    assert_eq!(records[1]["ending"]["cause"], "rules");
    assert_eq!(run.json()["engines"][0]["forfeits"], json!({ cause: 1 }));
    assert_no_survivor(&scratch);
}

#[test]
fn a_crash_loses_one_game() {
    assert_loses_once("crash", "depth=1", "crash", "101 after writing 'index out of bounds'");
    assert_loses_once("orphan", "depth=1", "crash", "exit status: 1");
    assert_loses_once("deaf", "depth=1", "crash", "closed its output");
}

#[test]
fn a_flood_loses_one_game() {
    assert_loses_once("flood", "depth=1", "flood", "4 MiB");
    assert_loses_once("long-line", "depth=1", "flood", "4 MiB");
}

#[test]
fn an_illegal_move_loses_one_game() {
    assert_loses_once("illegal", "depth=1", "illegal", "'z9'");
    assert_loses_once("no-move", "depth=1", "illegal", "no move");
    assert_loses_once("bare", "depth=1", "illegal", "no move");
}

/// Every game is lost, and the cause of each is returned.
fn causes(fault: &str, arguments: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let faulty = scratch.faulty(fault);
    let arguments =
        format!("match --game yinsh --engine '{faulty}' {GOOD} --games 2 --concurrency 2 --out m {arguments}");
    assert!(scratch.run(&arguments).succeeds().output.contains("0 wins, 2 losses"));
    assert_no_survivor(&scratch);
    scratch.records("m").iter().map(|record| record["ending"]["cause"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_hang_loses_under_a_clock_and_without_one() {
    assert_eq!(causes("hang", "--tc 0.05"), ["hang", "hang"]);
    assert_eq!(causes("hang", "--depth 1 --timeout 1"), ["hang", "hang"]);
}

#[test]
fn an_overrun_loses_on_time() {
    assert_eq!(causes("slow", "--tc 0.6+5"), ["time", "time"]);
    assert_eq!(causes("slow", "--movetime 350"), ["time", "time"]);
}

#[test]
fn a_crash_between_games_loses_the_next() {
    assert_eq!(causes("new-game", "--depth 1"), ["crash", "crash"]);
}

#[test]
fn an_engine_that_cannot_start_or_take_its_options_stops_the_match() {
    let scratch = Scratch::new();
    for (engine, cause) in [
        ("name=Gone cmd=./nowhere".to_owned(), "Gone cannot start"),
        ("name=Lost dir=nowhere".to_owned(), "no folder nowhere"),
        (scratch.faulty("dead"), "no network file"),
        (scratch.faulty("mute"), "ugiok"),
        (scratch.faulty("option") + " option.Contempt=5", "No such option"),
        (scratch.faulty("late-error"), "the EvalFile is for another game"),
        ("name=Ours option.Hash=many".to_owned(), "Ours reports"),
        ("name=Ours option.Contempt=5".to_owned(), "Contempt"),
    ] {
        // A folder without a game is free for the next attempt.
        let arguments = format!("match --game yinsh {GOOD} --engine '{engine}' --depth 1 --timeout 1 --out m");
        scratch.run(&arguments).fails_with(cause);
        assert_eq!(scratch.read("m/games.jsonl"), "");
    }
    assert_no_survivor(&scratch);
}

#[test]
fn no_engine_outlives_a_signal_to_the_runner() {
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let scratch = Scratch::new();
        let faulty = scratch.faulty("hang");
        let runner = scratch.start(&format!("match --game yinsh --engine '{faulty}' {GOOD} --depth 1 --out m"));
        // The engine at the roll call, the one that plays, and its child.
        wait_until("the engine hangs", || scratch.read("pids").lines().count() == 3);
        assert!(signal(name, &runner.id().to_string()));
        assert_eq!(Run::of(runner).status, status);
        assert_no_survivor(&scratch);
        assert_eq!(scratch.read("m/games.jsonl"), "", "the broken-off game is nobody's loss");
    }
}

#[test]
fn a_killed_match_resumes_to_the_same_games() {
    let scratch = Scratch::new();
    let arguments = format!("match --game yinsh {PAIR} --seed 5 --concurrency 2 --json");
    let mut runner = scratch.start(&format!("{arguments} --games 100000 --out killed"));
    wait_until("three games are over", || scratch.read("killed/games.jsonl").lines().count() > 3);
    scratch.run(&format!("{arguments} --out killed --resume")).fails_with("is running");
    runner.kill().unwrap();
    runner.wait().unwrap();

    // Leave a gap among the games, and half of a line.
    let text = scratch.read("killed/games.jsonl");
    let lines: Vec<_> = text.split_inclusive('\n').filter(|line| line.ends_with('\n')).collect();
    let kept = lines[1..].concat();
    scratch.write("killed/games.jsonl", format!("{kept}{}", &lines[0][..300]));

    let arguments = format!("{arguments} --games {}", text.lines().count() + 20);
    let resumed = scratch.run(&format!("{arguments} --out killed --resume")).succeeds().json();
    let whole = scratch.run(&format!("{arguments} --out whole")).succeeds().json();
    assert!(scratch.read("killed/games.jsonl").starts_with(&kept));
    assert_eq!(scratch.games("killed"), scratch.games("whole"));
    for key in ["games", "wins", "pentanomial", "by_seat", "endings", "moves_per_position"] {
        assert_eq!(resumed[key], whole[key], "{key}");
    }
}
