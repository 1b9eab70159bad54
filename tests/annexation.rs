//! Annexation and Filler through the real program.
#![cfg(feature = "process")]

use std::io::Write;
use std::process::{Command, Output, Stdio};

const PHONE_BOARD: &str = "kgkrgbkp/gbpkygbr/kgkpryrk/pkpkyryr/kgkpbkby/brgykgyb/ykybgykr";
/// Green takes 3 cells and leaves seat 1 with 5 neighbours. Yellow takes 2 and leaves it 6.
const TWO_WAYS: &str = "rgrpk/yyprp/rgrbg/rgypy/rrgbb";

fn run(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyforge"));
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn printed(arguments: &[&str], input: &str) -> String {
    let output = run(arguments, input);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// What the engine prints for a search with these options.
fn search(spec: &str, options: &[(&str, &str)], position: &str, limits: &str) -> String {
    let options: Vec<_> =
        options.iter().map(|(name, value)| format!("setoption name {name} value {value}\n")).collect();
    printed(&["--game", spec], &format!("{}position {position}\ngo {limits}\n", options.concat()))
}

#[test]
fn solve_gives_each_colours_margin() {
    let arguments = ["solve", "--game", "filler:capture=forced", "--fen", PHONE_BOARD];
    assert_eq!(printed(&arguments, ""), "value +4\nblack +4\nblue +2\n");
    assert_eq!(printed(&[&arguments[..], &["--best"]].concat(), ""), "value +4\nblack +4\n");
    assert!(printed(&[&arguments[..], &["--moves", "k"]].concat(), "").starts_with("value -4\n"));
}

#[test]
fn solve_says_when_a_board_is_too_large() {
    let output = run(&["solve", "--game", "annexation:size=64x64", "--best"], "");
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("value unknown\n"), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("too large"), "{output:?}");
}

#[test]
fn solve_names_the_row_of_a_slip() {
    let output = run(&["solve", "--game", "filler", "--fen", &PHONE_BOARD.replace("brgykgyb", "brgykgy")], "");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("row 6 has 7 cells"), "{output:?}");
}

#[test]
fn play_is_exact_when_the_end_is_within_reach() {
    let (spec, position) = ("filler:capture=forced", format!("fen {PHONE_BOARD}"));
    let exact = search(spec, &[], &position, "nodes 2000000");
    assert!(exact.contains(" exact +4 ") && exact.ends_with("bestmove black\n"), "{exact}");
    let only_blue = search(spec, &[], &position, "nodes 2000000 searchmoves blue");
    assert!(only_blue.contains(" exact +2 ") && only_blue.ends_with("bestmove blue\n"), "{only_blue}");
    for limits in ["nodes 300", "depth 3"] {
        let guessed = search(spec, &[], &position, limits);
        assert!(!guessed.contains("exact") && guessed.contains("bestmove bl"), "{guessed}");
    }
}

#[test]
fn the_classic_players_follow_their_counts() {
    let choice = |options: &[(&str, &str)]| search("filler", options, &format!("fen {TWO_WAYS}"), "depth 1");
    assert!(choice(&[("Level", "easy")]).ends_with("bestmove green\n"));
    assert!(choice(&[("Search", "greedy"), ("Eval", "area")]).ends_with("bestmove green\n"));
    assert!(choice(&[("Search", "greedy"), ("Eval", "frontier")]).ends_with("bestmove yellow\n"));
}

#[test]
fn levels_stop_at_their_limits() {
    let last_report = |level| {
        let output = search("annexation:size=12x12", &[("Level", level)], "startpos", "");
        output.lines().rfind(|line| line.starts_with("info depth")).unwrap().to_owned()
    };
    assert!(last_report("easy").starts_with("info depth 1 "));
    assert!(last_report("medium").starts_with("info depth 4 "));
    let hard = last_report("hard");
    assert!(hard.contains(" nodes 20000 ") && hard.contains(" wdl "), "{hard}");
}

#[test]
fn a_fen_brings_its_own_size() {
    let large = printed(&["--game", "annexation:tiling=voronoi,size=40x40"], "query fen\n");
    let fen = large.strip_prefix("response ").unwrap();
    let script = format!("position fen {fen}go depth 2\nquery fen\nposition startpos\nquery fen\n");
    let answers = printed(&["--game", "annexation:tiling=voronoi,size=4x3"], &script);
    let fens: Vec<_> = answers.lines().filter_map(|line| line.strip_prefix("response ")).collect();
    assert_eq!((fens[0], fens[1].len()), (fen.trim_end(), "rrrr/rrrr/rrrr 1 0".len()));
}
