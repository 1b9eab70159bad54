//! A closed pipe, a full disk and too little memory end in a message, and cost no finished work.

#![cfg(all(target_os = "linux", feature = "tools", feature = "tables"))]

mod matches_support;

use std::fs::{self, File};
use std::process::{Command, Stdio};

use matches_support::{DATA, ENGINE, PAIR, Run, Scratch};

const TOOLS: &str = env!("CARGO_BIN_EXE_plyforge-tools");
const SELFPLAY: &str = "selfplay --game baghchal --player nodes=20 --games 30";
const SPSA: &str = "tune spsa --game baghchal --games 2 --player nodes=20";

fn command(scratch: &Scratch, program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(shlex::split(arguments).unwrap()).current_dir(scratch.path(""));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs the tools where a write fails, as on a full disk, once a file has this many blocks of 512 bytes.
fn with_room(scratch: &Scratch, blocks: u32, arguments: &str) -> Run {
    let shell = format!(r#"-c 'ulimit -f {blocks}; exec "$0" "$@"' '{TOOLS}' {arguments}"#);
    Run::of(command(scratch, "sh", &shell).spawn().unwrap())
}

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    fs::read(scratch.path(name)).unwrap()
}

fn assert_no_draft(scratch: &Scratch, folder: &str) {
    let names: Vec<_> = fs::read_dir(scratch.path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(names.iter().all(|name| name.extension().is_none_or(|ending| ending != "part")), "{names:?}");
}

#[test]
fn every_command_says_that_it_cannot_write_its_output() {
    let engine = ["", "--help", "--version", "completions bash", "bench --game filler", "perft --game yinsh --depth 1"];
    let engine = engine.into_iter().chain(["solve --game filler:size=3x3", "tables stats --dir data/tables"]);
    let (matched, checked) = (format!("match --game baghchal {PAIR} --games 2"), format!("check '{ENGINE}'"));
    let (played, tuned) = (format!("{SELFPLAY} --out games"), format!("{SPSA} --iterations 1 --out run"));
    let tools = [
        "--help",
        "completions zsh",
        &matched,
        "sprt --pairs 1,2,3,4,5 --elo0 0 --elo1 5",
        &checked,
        "convert data/match-1 --to jsonl",
        "analyze data/games/saved-1.jsonl --movetime 1",
        "gui --no-open --port 0",
        &played,
        "selfplay stats data/training/annexation.games",
        "selfplay join data/training/annexation.games --out games",
        &tuned,
        "train --data lessons --epochs 1 --out run",
    ];
    let source = Scratch::new();
    source.run(&format!("{SELFPLAY} --out lessons")).succeeds();
    for (program, arguments) in engine.map(|words| (ENGINE, words)).chain(tools.map(|words| (TOOLS, words))) {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let full = Stdio::from(File::options().write(true).open("/dev/full").unwrap());
        for (output, errors, cause) in
            [(closed(), Stdio::piped(), "Broken pipe"), (full, Stdio::piped(), "No space"), (closed(), closed(), "")]
        {
            let scratch = Scratch::new();
            std::os::unix::fs::symlink(DATA, scratch.path("data")).unwrap();
            scratch.write("lessons", bytes(&source, "lessons"));
            scratch.write("input", "ugi\n");
            let mut command = command(&scratch, program, arguments);
            command.stdin(File::open(scratch.path("input")).unwrap()).stdout(output).stderr(errors);
            let run = Run::of(command.spawn().unwrap());
            let says = run.errors.starts_with(&format!("error: cannot write to standard output: {cause}"));
            assert!(run.status == Some(1) && (says || cause.is_empty()), "{arguments}: {run:?}");
        }
    }
}

#[test]
fn a_match_on_a_full_disk_keeps_its_games_and_goes_on_later() {
    let (scratch, play) = (Scratch::new(), format!("match --game baghchal {PAIR} --games 8"));
    scratch.run(&format!("{play} --out whole")).succeeds();
    let parts = format!("{play} --out parts --game-files --resume");
    with_room(&scratch, 0, &parts).fails_with("cannot write parts/match.json");
    let half = bytes(&scratch, "whole/games.jsonl").len() as u32 / 1024;
    with_room(&scratch, half, &parts).fails_with("cannot write parts/games.jsonl");
    assert!(!scratch.run("convert parts --to moves").succeeds().output.is_empty());
    scratch.run(&parts).succeeds();
    assert_eq!(scratch.games("parts"), scratch.games("whole"));
}

#[test]
fn selfplay_on_a_full_disk_keeps_its_games_and_goes_on_later() {
    let scratch = Scratch::new();
    scratch.run(&format!("{SELFPLAY} --out whole")).succeeds();
    with_room(&scratch, 2, &format!("{SELFPLAY} --out parts")).fails_with("cannot write parts");
    let stats = scratch.run("selfplay stats parts").succeeds();
    assert!(stats.errors.is_empty() && !stats.output.contains("games: 0"), "{stats:?}");
    scratch.run(&format!("{SELFPLAY} --out parts --resume")).succeeds();
    assert_eq!(bytes(&scratch, "parts"), bytes(&scratch, "whole"));

    with_room(&scratch, 2, "selfplay join whole --out joined").fails_with("cannot write joined");
    assert!(!scratch.path("joined").exists());
}

#[test]
fn a_full_disk_in_the_middle_of_a_header_does_not_spoil_the_file() {
    let scratch = Scratch::new();
    scratch.write("long", format!("{}# {}\n", include_str!("data/twistago-1.board"), "-".repeat(2000)));
    let play = "selfplay --game twistago:board=long --player nodes=5 --games 1 --out games --resume";
    with_room(&scratch, 1, play).fails_with("cannot write games");
    assert_eq!(scratch.run(play).succeeds().output, "1 games in games\n");
}

#[test]
fn a_tuner_on_a_full_disk_keeps_its_last_checkpoint() {
    let scratch = Scratch::new();
    scratch.run(&format!("{SPSA} --iterations 1 --out run")).succeeds();
    let (before, longer) = (scratch.read("run/checkpoint.json"), format!("{SPSA} --iterations 2 --out run --resume"));
    with_room(&scratch, 1, &longer).fails_with("cannot write run/checkpoint.json");
    assert_eq!(scratch.read("run/checkpoint.json"), before);
    assert_no_draft(&scratch, "run");
    assert!(scratch.run(&longer).succeeds().output.starts_with("iteration 2"));
}

#[test]
fn a_review_on_a_full_disk_is_printed_and_spares_the_earlier_page() {
    let scratch = Scratch::new();
    scratch.write("game", "1. G33 B1112");
    scratch.run("analyze game --nodes 1 --html earlier.html").succeeds();
    let earlier = scratch.read("earlier.html");
    scratch.write("game", "1. G13");
    std::os::unix::fs::symlink("earlier.html", scratch.path("link.html")).unwrap();
    let review = "analyze game --movetime 1 --json --html link.html";
    let run = with_room(&scratch, 8, review);
    run.fails_with("cannot write link.html");
    assert!(run.json()["spec"] == "baghchal" && scratch.read("earlier.html") == earlier);
    assert_no_draft(&scratch, "");
    scratch.run(review).succeeds();
    assert!(scratch.read("earlier.html").starts_with("<!doctype html>") && scratch.read("earlier.html") != earlier);
}

#[test]
fn a_hash_larger_than_the_machine_is_refused_by_every_command_that_takes_one() {
    const HUGE: &str = "option.Hash=1048576";
    let scratch = Scratch::new();
    scratch.write("game", "1. G33");
    let mut solve = command(&scratch, ENGINE, "solve --game filler --option Hash=1048576");
    Run::of(solve.spawn().unwrap()).fails_with("MiB are free");
    for arguments in [
        format!("match --game baghchal --engine name=A --engine name=B --nodes 1 --each {HUGE}"),
        format!("analyze game --engine {HUGE}"),
        format!("gui --no-open --port 0 --engine {HUGE}"),
        format!("tune spsa --game baghchal --player {HUGE} --out run"),
    ] {
        scratch.run(&arguments).fails_with("MiB are free");
    }
    // Each table alone would be granted.
    let many = "selfplay --game twistago:players=4 --player option.Hash=2048 --threads 128 --out games";
    scratch.run(many).fails_with("there are 512: a Hash of 1048576 MiB cannot be had");
}

#[test]
fn learning_on_a_full_disk_keeps_its_best_player_and_goes_on_later() {
    let (scratch, learn) = (Scratch::new(), "learn --game baghchal --out run --resume --minutes");
    scratch.run(&format!("{learn} 0.001 --from scratch")).succeeds();
    let best = bytes(&scratch, "run/best.player");
    with_room(&scratch, 40, &format!("{learn} 600")).fails_with("cannot write");
    assert_eq!(bytes(&scratch, "run/best.player"), best);
    assert_no_draft(&scratch, "run");
    let journal: serde_json::Value = serde_json::from_str(&scratch.read("run/learn.json")).unwrap();
    let minutes = journal["seconds"].as_f64().unwrap() / 60.0 + 0.02;
    assert!(scratch.run(&format!("{learn} {minutes}")).succeeds().output.starts_with("round "));
}
