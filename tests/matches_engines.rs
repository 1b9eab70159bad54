//! Matches with other people's engines, paths and names, and with what else happens on their machines.

#![cfg(all(unix, feature = "tools"))]

mod matches_support;

use std::fs::{self, File};
use std::process::{Child, Command};

use matches_support::{DATA, ENGINE, PAIR, Run, Scratch, signal, wait_until};
use serde_json::json;

const GAME: &str = "yinsh:rows=1";

/// A match of two games, with `scripted.sh` first.
fn against_script(scratch: &Scratch, protocol: &str, rest: &str) -> String {
    fs::copy(format!("{DATA}/engines/scripted.sh"), scratch.path("scripted.sh")).unwrap();
    let script =
        format!("cmd=sh arg=scripted.sh protocol={protocol} arg={protocol} \"arg={ENGINE}\" arg={GAME} {rest}");
    format!("match --game {GAME} --engine '{script}' --engine 'nodes=400 option.Hash=1' --games 2 --out m")
}

/// Returns while the script is thinking about its first move.
fn start_held(scratch: &Scratch, arguments: &str) -> Child {
    scratch.write("hold", "");
    let runner = scratch.start(arguments);
    wait_until("the engine thinks", || scratch.path("held").exists());
    runner
}

#[test]
fn engines_are_spoken_to_in_their_own_protocol() {
    for (protocol, [first, second]) in [("uai", ["b", "w"]), ("uci", ["w", "b"])] {
        let scratch = Scratch::new();
        let job = against_script(&scratch, protocol, "tc=900+2 option.Hash=2 \"arg=depth 3 score mate 2\"");
        let job = job.replace("nodes=400", "tc=600+1 option.Level=random");
        scratch.run(&job).succeeds();
        let heard = scratch.read("heard");
        let greeting = format!("{protocol}\nsetoption name hash value 2\nisready\n");
        let moves = scratch.records("m")[0]["opening"]["moves"].as_array().unwrap().clone();
        let moves: Vec<_> = moves.iter().map(|word| word.as_str().unwrap()).collect();
        let go = format!("go {first}time 900000 {second}time 600000 {first}inc 2000 {second}inc 1000");
        let start = format!("{protocol}newgame\nisready\nposition startpos moves {}\n{go}\n", moves.join(" "));
        assert!(heard.starts_with(&format!("{greeting}quit\n{greeting}{start}")), "{heard}");
        assert!(!heard.contains("ugi") && !heard.contains("query"), "{heard}");
        assert!(scratch.records("m").iter().all(|record| record["ending"]["cause"] == "rules"));
        assert_eq!(scratch.records("m")[0]["moves"][0]["score"], json!({"mate": 3}));
        scratch
            .run(&format!("{} --resume", job.replace("protocol=u", "protocol=ugi name=u")))
            .fails_with("another match");
    }
    Scratch::new().run("check protocol=uai").fails_with("needs UGI");
}

#[test]
fn a_bound_is_no_score() {
    let scratch = Scratch::new();
    let lines = ["depth 1 score cp 7", "depth 2 score mate 9 lowerbound", "depth 3 score cp -50 upperbound nodes 80"];
    let words = lines.map(|line| format!("\"arg={line}\"")).join(" ");
    scratch.run(&against_script(&scratch, "ugi", &format!("depth=3 {words}"))).succeeds();
    let played = &scratch.records("m")[0]["moves"][0];
    assert_eq!(json!([played["score"], played["depth"], played["nodes"]]), json!([{"cp": 7}, 1, 80]));
}

#[test]
fn a_signal_that_reaches_the_engines_first_is_no_crash() {
    for name in ["INT", "TERM"] {
        let scratch = Scratch::new();
        let runner = start_held(&scratch, &against_script(&scratch, "ugi", "depth=1"));
        let engine = scratch.read("pids").lines().last().unwrap().to_owned();
        let both = format!("kill -s TERM {engine}; sleep 0.05; kill -s {name} {}", runner.id());
        assert!(Command::new("sh").args(["-c", &both]).status().unwrap().success());
        let run = Run::of(runner);
        assert!(
            run.status == Some(130) && run.output.contains("0 games of yinsh:rows=1, seed 0, interrupted"),
            "{run:#?}"
        );
        assert_eq!(scratch.read("m/games.jsonl"), "");
    }
}

#[test]
fn the_time_of_a_suspension_is_on_nobodys_clock() {
    let scratch = Scratch::new();
    let runner = start_held(&scratch, &against_script(&scratch, "ugi", "tc=3+60"));
    assert!(signal("STOP", &runner.id().to_string()));
    std::thread::sleep(std::time::Duration::from_millis(3200));
    fs::remove_file(scratch.path("held")).unwrap();
    assert!(signal("CONT", &runner.id().to_string()));
    Run::of(runner).succeeds();
    let record = &scratch.records("m")[0];
    assert!(record["ending"]["cause"] == "rules" && record["moves"][0]["time"].as_f64().unwrap() < 3000.0, "{record}");
}

#[test]
fn a_running_match_locks_only_a_file_that_nobody_reads() {
    let scratch = Scratch::new();
    let job = against_script(&scratch, "ugi", "depth=1");
    let runner = start_held(&scratch, &job);
    let is_free =
        ["games.jsonl", "match.json"].map(|name| File::open(scratch.path("m").join(name)).unwrap().try_lock().is_ok());
    let second = scratch.run(&job);
    fs::remove_file(scratch.path("held")).unwrap();
    Run::of(runner).succeeds();
    second.fails_with("is running");
    assert_eq!(is_free, [true; 2]);
}

#[test]
fn an_engine_is_not_restarted_with_another_evaluation() {
    let scratch = Scratch::new();
    scratch.write("net", "old");
    let job = against_script(&scratch, "ugi", "depth=1 option.EvalFile=net");
    let runner = start_held(&scratch, &job);
    scratch.write("net", "new");
    assert!(signal("KILL", scratch.read("pids").lines().last().unwrap()));
    Run::of(runner).fails_with("net has changed during the match");
}

#[test]
fn a_path_keeps_its_backslashes_and_may_start_at_home() {
    let scratch = Scratch::new();
    for name in [r"C:\engines\old.exe", r"\\server\my engine", "at home"] {
        std::os::unix::fs::symlink(ENGINE, scratch.path(name)).unwrap();
    }
    scratch.write("weights", "plyforge-weights 1\ngame baghchal\nsearch.width 3\nend\n");
    let run = |arguments: &str, words: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plyforge-tools"));
        command.args(arguments.split(' ')).args(words).env("HOME", scratch.path("")).current_dir(scratch.path(""));
        let ended = command.output().unwrap();
        assert!(ended.status.success(), "{ended:?}");
    };
    let engines =
        [r"cmd=./C:\engines\old.exe", r#""cmd=./\\server\my engine""#, r"cmd=~/at\ home option.EvalFile=~/weights"];
    run(
        "match --game baghchal --depth 1 --games 1 --each option.Hash=1",
        &engines.map(|words| ["--engine", words]).concat(),
    );
    run("selfplay --game baghchal --games 1 --out games --player", &["depth=1 option.EvalFile=~/weights"]);
}

#[test]
fn no_name_drives_the_terminal() {
    const NAME: &str = "\u{1b}]0;title\u{7}\u{9b}2J";
    let scratch = Scratch::new();
    let job =
        format!("match --game {GAME} --engine 'name={NAME}' --engine name=B --each option.Hash=1 --depth 1 --games 2");
    for arguments in [
        format!("{job} --log"),
        format!("{job} --out '{NAME}'"),
        format!("{job} --out '{NAME}'"),
        format!("{job} --each 'option.{NAME}=1'"),
        format!("convert '{NAME}' --to jsonl"),
        format!("convert 'no{NAME}' --to moves"),
        format!("selfplay --game baghchal --player depth=1 --games 1 --out '{NAME}.games'"),
    ] {
        let run = scratch.run(&arguments);
        let text = run.output + &run.errors;
        assert!(text.contains(r"\u001b]0;title\u0007\u009b2J"), "{arguments:?}: {text:?}");
        assert!(!text.contains(['\u{1b}', '\u{7}', '\u{9b}']), "{arguments:?}: {text:?}");
    }
    assert_eq!(scratch.run(&format!("{job} --json")).json()["engines"][0]["name"], NAME);
}

#[test]
fn files_that_a_match_did_not_write_are_kept() {
    const NOTES: &str = "{\"mine\": true}\n";
    let scratch = Scratch::new();
    let job = format!("match --game {GAME} {PAIR} --games 2");
    scratch.write("none", "");
    for (file, arguments) in [
        ("a/match.json", format!("{job} --out a")),
        ("b/traffic.log", format!("{job} --out b --log")),
        ("c/shards.pending", format!("{job} --out c --merge none")),
        ("d/games.pending", "selfplay --game baghchal --games 1 --out d/games --list-shards 1".to_owned()),
    ] {
        fs::create_dir(scratch.path(&file[..1])).unwrap();
        scratch.write(file, NOTES);
        scratch.run(&arguments).fails_with(file);
        assert_eq!(scratch.read(file), NOTES);
    }
    let files = ["A-wins", "B-wins", "draw"].map(|result| format!("e/games/00001-{result}.jsonl"));
    fs::create_dir_all(scratch.path("e/games")).unwrap();
    for file in &files {
        scratch.write(file, NOTES);
    }
    scratch.run(&format!("{job} --out e --game-files")).succeeds();
    assert_eq!(files.map(|file| scratch.read(&file)), [NOTES; 3]);
}
