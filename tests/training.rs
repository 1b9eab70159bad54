//! `selfplay` and `tune`, as a user runs them.

#![cfg(feature = "tools")]

mod matches_support;

use std::io::Write;
use std::process::{Command, Stdio};

use matches_support::{DATA, ENGINE, Run, Scratch, wait_until};

const GOATS: &str = "selfplay --game baghchal --player nodes=40 --noise 0.05";
const EVOLUTION: &str = "tune genetic --game baghchal --population 6 --games 4";
const SPSA: &str = "tune spsa --game baghchal --games 2 --player nodes=60 --rate 0.5";

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    std::fs::read(scratch.path(name)).unwrap_or_default()
}

fn copy_sample(scratch: &Scratch, sample: &str, name: &str) {
    std::fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
    std::fs::copy(format!("{DATA}/training/{sample}"), scratch.path(name)).unwrap();
}

/// The words after `name` on the line that starts with it.
#[track_caller]
fn field<'a>(text: &'a str, name: &str) -> &'a str {
    text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_else(|| panic!("no '{name}' in {text}")).trim()
}

/// The wins, draws and losses of one player against another.
fn duel(scratch: &Scratch, game: &str, player: &str, opponent: &str) -> Vec<u32> {
    let players = format!("--player '{player}' --opponent '{opponent}'");
    scratch.run(&format!("selfplay --game {game} {players} --games 60 --seed 99 --out duel")).succeeds();
    let stats = scratch.run("selfplay stats duel").succeeds().output;
    field(&stats, "player's wins, draws and losses:").split(' ').map(|count| count.parse().unwrap()).collect()
}

#[track_caller]
fn assert_engine_takes(scratch: &Scratch, game: &str, file: &str) {
    let mut engine = Command::new(ENGINE).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let options =
        format!("setoption name Game value {game}\nsetoption name EvalFile value {}", scratch.path(file).display());
    writeln!(engine.stdin.take().unwrap(), "{options}\nsetoption name TablePath value <empty>\ngo depth 1").unwrap();
    let output = Run::of(engine).succeeds().output;
    assert!(output.contains("bestmove") && !output.contains("error"), "{output}");
}

#[test]
fn threads_shards_and_resuming_do_not_change_the_games() {
    let scratch = Scratch::new();
    let play = |arguments: &str| scratch.run(&format!("{GOATS} {arguments}")).succeeds();
    play("--games 12 --threads 1 --out whole");
    let whole = bytes(&scratch, "whole");
    play("--games 12 --threads 3 --out threads");
    play("--games 7 --out early");
    play("--first 5 --games 7 --out late");
    assert_eq!(scratch.run("selfplay join late early --out joined").succeeds().output, "12 games in joined\n");
    play("--games 12 --out early --resume");
    // A kill cuts the last game short, and a power cut may leave zeros behind it.
    scratch.write("killed", &whole[..whole.len() - 9]);
    scratch.write("zeroed", [&whole[..whole.len() - 9], &[0; 300]].concat());
    for name in ["killed", "zeroed"] {
        assert!(play(&format!("--games 12 --out {name} --resume")).errors.contains("cut short"));
    }
    for name in ["threads", "joined", "early", "killed", "zeroed"] {
        assert!(bytes(&scratch, name) == whole, "{name}");
    }
    play("--games 12 --seed 1 --out other");
    assert_eq!(scratch.run("selfplay join other whole --out both").succeeds().output, "24 games in both\n");
}

#[test]
fn games_are_never_overwritten_or_mixed_with_others() {
    let scratch = Scratch::new();
    scratch.run(&format!("{GOATS} --games 3 --out kept")).succeeds();
    scratch.run("selfplay --game yinsh --player option.Level=random --games 1 --out rings").succeeds();
    scratch.write("notes", "my notes");
    let kept = bytes(&scratch, "kept");
    let mut damaged = kept.clone();
    damaged[kept.len() - 20] ^= 1;
    scratch.write("damaged", &damaged);
    scratch.write("future", "plyforge-games 2\n{}\n");
    for (arguments, cause) in [
        (format!("{GOATS} --out kept"), "--resume"),
        (format!("{GOATS} --out kept --resume --seed 5"), "--seed"),
        (format!("{GOATS} --out kept --resume --opening-moves 1"), "opening_moves"),
        (format!("{GOATS} --out notes --resume"), "not a file of games"),
        (format!("{GOATS} --out damaged --resume"), "is damaged"),
        ("selfplay join kept --out kept".into(), "exists"),
        ("selfplay join kept rings --out new".into(), "other games"),
        ("selfplay join kept damaged --out new".into(), "is damaged"),
        ("selfplay stats future".into(), "format '2'"),
        ("selfplay --game yinsh --out new --player option.Eval=area".into(), "yinsh has no Eval area"),
        ("selfplay --game yinsh --out new --player speed=3".into(), "speed=3"),
        ("tune gradient --data kept rings --out fit".into(), "games of yinsh"),
        ("tune gradient --data kept --out fit".into(), "too few"),
    ] {
        scratch.run(&arguments).fails_with(cause);
    }
    assert!(bytes(&scratch, "kept") == kept && bytes(&scratch, "damaged") == damaged);
    assert!(scratch.read("notes") == "my notes" && !scratch.path("new").exists());
}

#[test]
fn every_game_can_be_played_and_tuned() {
    for (game, name) in
        [("yinsh:rows=1", "yinsh"), ("annexation:size=6x6,players=3", "annexation"), ("twistago", "twistago")]
    {
        let scratch = Scratch::new();
        scratch.run(&format!("selfplay --game {game} --player nodes=30 --games 10 --out games")).succeeds();
        assert_eq!(field(&scratch.run("selfplay stats games").succeeds().output, "games:"), "10");
        scratch.run("tune gradient --data games --epochs 2 --out gradient").succeeds();
        scratch.run(&format!("tune spsa --game {game} --player 'nodes=30 option.Search=alphabeta' --iterations 1 --games 2 --out spsa")).succeeds();
        for file in ["gradient/weights.txt", "spsa/weights.txt"] {
            assert_eq!(field(&scratch.read(file), "game "), name);
            assert_engine_takes(&scratch, game, file);
        }
    }
}

#[test]
fn gradient_descent_mends_weights_that_want_the_wrong_thing() {
    let scratch = Scratch::new();
    scratch.write("bad.txt", "plyforge-weights 1\ngame baghchal\neval classic\ngoats_taken -50\nend\n");
    scratch
        .run("selfplay --game baghchal --player 'nodes=40 option.Eval=tuned' --noise 0.05 --games 60 --out games")
        .succeeds();
    scratch.run("tune gradient --data games --from bad.txt --epochs 4 --out fit").succeeds();
    let weights = scratch.read("fit/weights.txt");
    assert!(field(&weights, "goats_taken").parse::<f64>().unwrap() > 50.0, "{weights}");
    let results =
        duel(&scratch, "baghchal", "option.EvalFile=fit/weights.txt depth=2", "option.EvalFile=bad.txt depth=2");
    assert!(results[0] > 2 * results[2], "{results:?}");
}

#[test]
fn evolution_beats_the_default_genes() {
    let scratch = Scratch::new();
    scratch.run("tune genetic --game yinsh --population 10 --games 20 --generations 4 --out run").succeeds();
    let weights = scratch.read("run/weights.txt");
    let terms: Vec<_> = weights.lines().skip(5).filter_map(|line| line.split_once(' ')).collect();
    assert!(terms.len() == 13 && terms.iter().all(|(_, gene)| (0.0..10.0).contains(&gene.parse::<f64>().unwrap())));
    let defaults: Vec<_> = terms.iter().map(|(name, _)| format!("{name} 1")).collect();
    let start = "plyforge-weights 1\ngame yinsh\neval classic\nrings_removed 300";
    scratch.write("defaults.txt", format!("{start}\n{}\nend", defaults.join("\n")));
    let easy = |file| format!("option.Level=easy option.EvalFile={file}");
    let results = duel(&scratch, "yinsh", &easy("run/weights.txt"), &easy("defaults.txt"));
    assert!(results[0] > results[2] + 10, "{results:?}");
}

#[test]
fn weights_that_predict_little_are_not_scaled_away() {
    let scratch = Scratch::new();
    scratch.run("tune genetic --game yinsh:rows=1 --population 10 --games 20 --generations 3 --out run").succeeds();
    assert!(field(&scratch.read("run/weights.txt"), "scale").parse::<f64>().unwrap() >= 0.5);
}

#[test]
fn spsa_widens_a_search_that_is_too_narrow() {
    let scratch = Scratch::new();
    scratch.write("narrow.txt", "plyforge-weights 1\ngame baghchal\nsearch.width 2\nend\n");
    let arguments = "--from narrow.txt --parameters width --player depth=3 --iterations 6 --games 10 --rate 0.2";
    scratch.run(&format!("tune spsa --game baghchal {arguments} --out run")).succeeds();
    let weights = scratch.read("run/weights.txt");
    assert!(field(&weights, "search.width").parse::<u32>().unwrap() > 2, "{weights}");
}

#[test]
fn a_resumed_run_equals_one_that_never_stopped() {
    let scratch = Scratch::new();
    scratch.run(&format!("{GOATS} --games 20 --out games")).succeeds();
    for (tune, steps) in [(EVOLUTION, "generations"), (SPSA, "iterations"), ("tune gradient --data games", "epochs")] {
        scratch.run(&format!("{tune} --{steps} 4 --threads 1 --out {steps}/whole")).succeeds();
        let parts = format!("{tune} --threads 3 --out {steps}/parts");
        scratch.run(&format!("{parts} --{steps} 2")).succeeds();
        scratch.run(&parts).fails_with("--resume");
        scratch.run(&format!("{parts} --resume --seed 1")).fails_with("seed: 0 there, 1 here");
        scratch.run(&format!("{parts} --{steps} 4 --resume")).succeeds();
        for file in ["weights.txt", "curve.svg", "checkpoint.json"] {
            let [whole, parts] = ["whole", "parts"].map(|run| scratch.read(&format!("{steps}/{run}/{file}")));
            assert!(!whole.is_empty() && whole == parts, "{steps}, {file}:\n{whole}\n{parts}");
        }
        assert_engine_takes(&scratch, "baghchal", &format!("{steps}/parts/weights.txt"));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_even_an_endless_search_and_keeps_the_work() {
    let scratch = Scratch::new();
    for (arguments, sign_of_life) in [
        ("selfplay --game yinsh --player depth=60 --threads 1 --out games", "games"),
        ("tune spsa --game yinsh --player depth=60 --threads 1 --out run", "run/.lock"),
    ] {
        let child = scratch.start(arguments);
        wait_until("it has begun", || scratch.path(sign_of_life).exists());
        assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
        let run = Run::of(child);
        assert!(run.status == Some(130) && run.output.contains("--resume"), "{run:?}");
    }
    assert_eq!(field(&scratch.run("selfplay stats games").succeeds().output, "games:"), "0");
    assert!(scratch.read("run/checkpoint.json").contains("spsa"));
}

#[test]
fn files_of_the_first_formats_still_open() {
    let scratch = Scratch::new();
    copy_sample(&scratch, "annexation.games", "games");
    let stats = scratch.run("selfplay stats games").succeeds().output;
    assert_eq!(
        [field(&stats, "games:"), field(&stats, "positions:"), field(&stats, "wins by seat:")],
        ["5", "164", "1 1 3"]
    );

    copy_sample(&scratch, "weights.txt", "first.txt");
    assert_engine_takes(&scratch, "baghchal", "first.txt");
    copy_sample(&scratch, "checkpoint.json", "run/checkpoint.json");
    let resume = format!("{EVOLUTION} --from first.txt --generations 3 --resume --out run");
    assert!(scratch.run(&resume).succeeds().output.contains("generation 3"));
    scratch.write("run/checkpoint.json", scratch.read("run/checkpoint.json").replace("[[", "[[7,"));
    scratch.run(&resume).fails_with("damaged");
}
