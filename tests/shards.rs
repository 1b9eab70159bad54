//! Matches, self-play and SPSA in shards give what one machine gives.

#![cfg(feature = "tools")]

mod matches_support;

use std::fs;

use matches_support::{DATA, ENGINE, PAIR, Run, Scratch};
use serde_json::{Value, json};

const SELFPLAY: &str = "selfplay --game annexation:players=3 --player nodes=20 --noise 0.1 --first 3 --games 7";
const SPSA: &str = "tune spsa --game baghchal --player nodes=50 --games 6 --iterations 3 --rate 0.3";

fn list(scratch: &Scratch, job: &str, size: usize) -> Vec<String> {
    scratch.run(&format!("{job} --list-shards {size}")).succeeds().output.lines().map(str::to_owned).collect()
}

fn play(scratch: &Scratch, job: &str, shard: &str) -> String {
    scratch.run(&format!("{job} --shard {shard}")).succeeds().output
}

fn merge(scratch: &Scratch, job: &str, results: &str) -> Run {
    scratch.write("results", results);
    scratch.run(&format!("{job} --merge results"))
}

/// Plays a few shards at a time and merges them last first, until the job is over.
fn run_in_shards(scratch: &Scratch, job: &str, size: usize) -> Run {
    loop {
        let shards = list(scratch, job, size);
        assert!(!shards.is_empty(), "{job} is not finished, and lists no shard");
        let results: String = shards.iter().take(3).rev().map(|shard| play(scratch, job, shard)).collect();
        let run = merge(scratch, job, &results);
        if run.status != Some(5) {
            assert_eq!(list(scratch, job, size), [""; 0]);
            return run;
        }
    }
}

fn timeless(run: &Run) -> Value {
    let mut summary = run.json();
    for engine in summary["engines"].as_array_mut().unwrap() {
        engine["mean_time_ms"].take();
        engine["longest_time_ms"].take();
    }
    summary
}

#[test]
fn a_merged_match_equals_that_of_one_machine() {
    let scratch = Scratch::new();
    scratch.write("book", "c3\nc1 a1-b1\nT3T/5/2G2/5/T3T t 19 0 0\n");
    for (folder, game) in [
        ("repeats", "baghchal --games 24 --opening-moves 1"),
        ("book", "baghchal --games 10 --openings book"),
        ("boards", "annexation:players=3 --games 9"),
        ("tables", "yinsh:rows=1 --engine 'name=C depth=1' --games 12"),
    ] {
        let job = format!("match {PAIR} --seed 7 --json --game {game}");
        let whole = scratch.run(&format!("{job} --out whole/{folder}")).succeeds();
        let merged = run_in_shards(&scratch, &format!("{job} --out parts/{folder} --resume"), 3).succeeds();
        assert_eq!(timeless(&merged), timeless(&whole));
        assert_eq!(scratch.games(&format!("parts/{folder}")), scratch.games(&format!("whole/{folder}")));
        assert!(!scratch.path(&format!("parts/{folder}/shards.pending")).exists());
    }
}

#[test]
fn an_sprt_stops_at_the_same_game_at_any_concurrency_and_in_shards() {
    let scratch = Scratch::new();
    let job = format!("match --game yinsh:rows=1 {PAIR} --sprt -100,100 --json");
    let one = scratch.run(&format!("{job} --out one")).succeeds();
    let many = scratch.run(&format!("{job} --out many --concurrency 9")).succeeds();
    // A shard without a note draws its openings itself. The last one reaches beyond the test's end.
    let games = one.json()["games"].as_u64().unwrap();
    let results = [format!("5..{}", games + 6), "0..7".into()].map(|shard| play(&scratch, &job, &shard));
    let merged = merge(&scratch, &format!("{job} --out merged"), &results.concat()).succeeds();
    for (folder, run) in [("many", many), ("merged", merged)] {
        assert_eq!(timeless(&run), timeless(&one));
        assert_eq!(scratch.games(folder), scratch.games("one"));
    }
}

#[test]
fn merged_self_play_and_spsa_equal_those_of_one_machine() {
    let scratch = Scratch::new();
    for (job, name, files) in [(SELFPLAY, "games", &[""][..]), (SPSA, "spsa", &["/checkpoint.json", "/weights.txt"])] {
        scratch.run(&format!("{job} --out whole/{name}")).succeeds();
        run_in_shards(&scratch, &format!("{job} --out parts/{name} --resume"), 2).succeeds();
        for file in files {
            let [whole, parts] = ["whole", "parts"].map(|run| scratch.path(&format!("{run}/{name}{file}")));
            assert_eq!(fs::read(whole).unwrap(), fs::read(parts).unwrap(), "{name}{file}");
        }
    }
}

#[test]
fn early_results_are_kept_and_one_that_is_cut_short_is_listed_again() {
    let scratch = Scratch::new();
    let job = format!("{SELFPLAY} --out games --resume");
    let [first, last] = ["3..5", "7..99"].map(|shard| play(&scratch, &job, shard));
    let run = merge(&scratch, &job, &format!("{}{}", &first[..first.len() - 9], last.replace('\n', "\r\n")));
    assert!(run.status == Some(5) && run.errors.contains("cut short") && run.errors.contains("starts at 4"), "{run:?}");
    assert_eq!(list(&scratch, &job, 2), ["4..6", "6..7"]);
    assert_eq!(merge(&scratch, &job, &play(&scratch, &job, "4..7")).succeeds().output, "7 games in games\n");
}

#[test]
fn shards_of_another_job_build_or_file_are_refused() {
    let scratch = Scratch::new();
    let weights = |width| format!("plyforge-weights 1\ngame baghchal\nsearch.width {width}\nend\n");
    scratch.write("weights", weights(3));
    fs::copy(ENGINE, scratch.path("engine")).unwrap();
    let job = format!("match --game baghchal {PAIR} --each 'cmd=./engine option.EvalFile=weights' --games 4");
    let results = play(&scratch, &job, "0..2");
    merge(&scratch, &format!("{job} --seed 1"), &results).fails_with("seed: 0 there, 1 here");
    merge(&scratch, &format!("{SPSA} --out spsa"), &results).fails_with("command");
    merge(&scratch, &job, &play(&scratch, &job, "0..2@0")).fails_with("has not this match's opening");

    let kept = format!("{job} --out kept --resume");
    assert_eq!(merge(&scratch, &kept, &results).status, Some(5));
    scratch.write("weights", weights(4));
    merge(&scratch, &job, &results).fails_with("the file weights differs");
    merge(&scratch, &kept, "").fails_with("the job has changed since it began");
    scratch.write("weights", weights(3));

    // A program with a byte added still runs, and has the same version.
    scratch.write("engine", [fs::read(ENGINE).unwrap(), vec![0]].concat());
    merge(&scratch, &job, &results).fails_with("the file ./engine differs");
}

#[test]
fn bad_shards_name_their_fault() {
    let scratch = Scratch::new();
    let [games, spsa] = [SELFPLAY, SPSA].map(|job| format!("{job} --out {} --resume", &job[..4]));
    for (job, shard, cause) in [
        (&games, "5..5", "FIRST..END"),
        (&games, "10..12", "numbers are 3 to 9"),
        (&spsa, "3..4", "--list-shards"),
        (&spsa, "2..4", "within one iteration"),
        (&format!("match --game yinsh {PAIR}"), "0..2@999", "does not fit"),
        (&format!("match --game yinsh {PAIR} --openings -"), "0..2", "every shard can read"),
    ] {
        scratch.run(&format!("{job} --shard {shard}")).fails_with(cause);
    }
    let results = play(&scratch, &games, "3..4");
    for (text, cause) in [
        ("3 games\n".to_owned(), "results, line 1: this is not what --shard prints"),
        (results.lines().nth(1).unwrap().to_owned(), "header is missing"),
        (results.replace("shard\":1", "shard\":2"), "format 2"),
        (results.replace("[[\"", "[[\"zz"), "damaged"),
    ] {
        merge(&scratch, &games, &text).fails_with(cause);
    }
    let other_values = play(&scratch, &spsa, "0..3").replace("\"values\":[", "\"values\":[1");
    merge(&scratch, &spsa, &other_values).fails_with("other values");
}

#[test]
fn a_shard_of_the_first_release_still_merges() {
    let scratch = Scratch::new();
    scratch.write("book", "c3\n");
    let job = "match --game baghchal --engine name=A --engine name=B --depth 1 --openings book --games 2 --json";
    let stored = fs::read_to_string(format!("{DATA}/shard-1.jsonl")).unwrap();
    merge(&scratch, job, &stored).fails_with("the build of the engine differs");

    // Only its own build may merge a shard, so today's takes the old one's place.
    let header = |results: &str| serde_json::from_str::<Value>(results.lines().next().unwrap()).unwrap();
    let (mut old, new) = (header(&stored), header(&play(&scratch, job, "0..1")));
    for name in ["the build of the engine", "the build of the tools"] {
        old["inputs"][name] = new["inputs"][name].clone();
    }
    let games = stored.split_once('\n').unwrap().1.replace("0.1.0", env!("CARGO_PKG_VERSION"));
    assert_eq!(merge(&scratch, job, &format!("{old}\n{games}")).succeeds().json()["games"], json!(2));
}
