//! A match's estimates say no more than its games do.

#![cfg(feature = "tools")]

mod matches_support;

use matches_support::{ENGINE, PAIR, Scratch};
use serde_json::{Value, json};

const SWEEP: &str = "--engine 'name=A nodes=1 option.Level=random' --engine 'name=B nodes=400' --each option.Hash=1";
/// With its Seed fixed, an engine plays the same game from the same opening.
const FIXED: &str = "--each option.Seed=0 --openings book --json";

fn pick(summary: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| summary.pointer(&format!("/{key}")).unwrap().clone()).collect()
}

#[test]
fn an_sprt_on_a_short_book_ends_undecided_and_says_why() {
    let scratch = Scratch::new();
    scratch.write("book", "e4\nf5\nd6\n");
    let job = format!("match --game yinsh:rows=1 {SWEEP} {FIXED} --sprt 0,50");
    let once = scratch.run(&format!("{job} --games 6")).json();
    let played = scratch.run(&format!("{job} --out m --concurrency 3"));
    let resumed = scratch.run(&format!("{job} --out m --resume"));
    scratch.write("shard", scratch.run(&format!("{job} --shard 0..50")).succeeds().output);
    let merged = scratch.run(&format!("{job} --merge shard"));
    for run in [played, resumed, merged] {
        assert!(run.status == Some(4) && run.errors.contains("repeated earlier games"), "{run:#?}");
        let counts = pick(&run.json(), "games repeated_games rotations exhausted sprt/verdict");
        assert_eq!(counts, json!([46, 40, 3, true, "undecided"]));
        let estimates = "sprt/llr share share_interval elo_interval pentanomial";
        assert_eq!(pick(&run.json(), estimates), pick(&once, estimates));
    }
    assert_eq!(scratch.run(&format!("{job} --out m --resume --list-shards 2")).succeeds().output, "");
}

#[test]
fn a_game_is_a_repeat_however_its_opening_is_written() {
    let scratch = Scratch::new();
    scratch.write("book", "c3 a1-b1 c4\nc4 a1-b1 c3\nc3 a1-b1 c4\n");
    let job = format!("match --game baghchal --engine name=A --engine name=B --each option.Hash=1 --depth 1 {FIXED}");
    let summary = scratch.run(&format!("{job} --games 6 --out m")).succeeds().json();
    assert_eq!(pick(&summary, "rotations repeated_games exhausted"), json!([1, 4, false]));

    let next = scratch.records("m")[0]["moves"][0]["move"].as_str().unwrap().to_owned();
    scratch.write("book", format!("c3 a1-b1 c4\nc3 a1-b1 c4 {next}\n"));
    let job = format!("{job} --each option.Search=greedy");
    assert_eq!(scratch.run(&format!("{job} --games 4")).succeeds().json()["rotations"], 1);
}

#[test]
fn new_games_from_an_old_opening_count() {
    let scratch = Scratch::new();
    let job = format!("match --game yinsh:rows=1 {SWEEP} --opening-moves 0 --games 6 --json");
    assert_eq!(pick(&scratch.run(&job).succeeds().json(), "rotations repeated_games"), json!([3, 0]));
}

#[test]
fn the_statistics_of_self_play_leave_repeats_out_of_their_intervals() {
    let scratch = Scratch::new();
    let turns = |games: u32| {
        let job = format!(
            "selfplay --game baghchal --player 'depth=1 option.Search=greedy' --opening-moves 1 --noise 0 --games {games}"
        );
        scratch.run(&format!("{job} --out {games}")).succeeds();
        let text = scratch.run(&format!("selfplay stats {games}")).succeeds().output;
        assert!(text.contains(&format!("games: {games}\n")) && text.contains("repeated games"), "{text}");
        text.lines().find(|line| line.starts_with("turns a game")).unwrap().to_owned()
    };
    // By then each of the 21 first moves has come.
    assert_eq!(turns(200), turns(400));
}

#[test]
fn a_clean_sweep_has_a_bound_and_no_invented_elo() {
    let (scratch, job) = (Scratch::new(), format!("match --game yinsh {SWEEP} --games 6"));
    let text = scratch.run(&job).succeeds().output;
    assert!(text.contains(" 0.0% (0.0% to 70.8%)\n") && text.contains(" below 153.5\n"), "{text}");
    let summary = scratch.run(&format!("{job} --json")).succeeds().json();
    assert_eq!(pick(&summary, "share elo elo_error elo_interval/0"), json!([0.0, null, null, null]));
    for (pairs, elo) in [("0,0,0,0,30", "\nelo above 353.30"), ("0,0,1,0,9", "\nelo 511.5014 (above 3")] {
        let text = scratch.run(&format!("sprt --pairs {pairs} --elo0 0 --elo1 5")).succeeds().output;
        assert!(text.contains(elo), "{text}");
    }
}

#[test]
fn a_round_robin_ends_in_a_sorted_rating_list() {
    let scratch = Scratch::new();
    let job = format!("match --game yinsh:rows=1 {SWEEP} --engine 'name=C depth=1' --games 36 --out m --resume");
    let ratings = scratch.run(&format!("{job} --json")).succeeds().json()["ratings"].take();
    assert_eq!(pick(&ratings, "0/name 1/name 2/name"), json!(["B", "C", "A"]));
    let number = |rank: usize, key: &str| ratings[rank][key].as_f64().unwrap();
    assert!((0..3).map(|rank| number(rank, "elo")).sum::<f64>().abs() < 0.001, "{ratings}");
    let text = scratch.run(&job).succeeds().output;
    let last: Vec<_> = text.lines().last().unwrap().split_whitespace().take(5).collect();
    assert_eq!(last.join(" "), format!("3 A {:.1} +/- {:.1}", number(2, "elo"), number(2, "elo_error")));
}

#[test]
fn a_match_is_not_resumed_with_another_program_or_evaluation() {
    let scratch = Scratch::new();
    let weights = |width| format!("plyforge-weights 1\ngame baghchal\nsearch.width {width}\nend\n");
    let program = format!("engine{}", std::env::consts::EXE_SUFFIX);
    scratch.write("weights", weights(3));
    std::fs::copy(ENGINE, scratch.path(&program)).unwrap();
    let job = format!("match --game baghchal {PAIR} --each 'cmd=./{program} option.EvalFile=weights' --out m --resume");
    scratch.run(&format!("{job} --games 2")).succeeds();

    scratch.write("weights", weights(4));
    scratch.run(&format!("{job} --games 4")).fails_with("the file weights differs");
    scratch.write("weights", weights(3));
    scratch.run(&format!("{job} --games 4")).succeeds();
    scratch.write(&program, [std::fs::read(ENGINE).unwrap(), vec![0]].concat());
    scratch.run(&format!("{job} --games 6")).fails_with(&format!("the file ./{program} differs"));
    assert_eq!(scratch.records("m").len(), 4);
}
