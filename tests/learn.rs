//! `learn` and player files, as a user meets them. tests/connect4.rs has a run for a game of one's own.

#![cfg(feature = "tools")]

mod matches_support;
mod support;

use matches_support::{Run, Scratch, signal, wait_until};
use serde_json::Value;

const LEARN: &str = "learn --game baghchal --out run";

fn answers(game: &str, options: &[&str], commands: &str) -> String {
    let options: String = options.iter().flat_map(|option| ["setoption name ", option, "\n"]).collect();
    let input = format!("setoption name Game value {game}\n{options}{commands}\n");
    let lines = support::lines(&support::finish(support::engine(&[]), input.as_bytes()));
    let without_time = |line: &String| line.split(" nps ").next().unwrap().to_owned();
    lines.iter().map(without_time).collect::<Vec<_>>().join("\n")
}

fn file_option(scratch: &Scratch, name: &str) -> String {
    format!("EvalFile value {}", scratch.path(name).display())
}

fn rounds(scratch: &Scratch) -> Vec<Value> {
    let journal = std::fs::read_to_string(scratch.path("run/learn.json")).unwrap_or("{}".to_owned());
    serde_json::from_str::<Value>(&journal).unwrap()["rounds"].as_array().cloned().unwrap_or_default()
}

#[test]
fn a_killed_run_keeps_its_best_player_and_goes_on() {
    let scratch = Scratch::new();
    let child = scratch.start(&format!("{LEARN} --minutes 60 --from scratch"));
    wait_until("a round", || !rounds(&scratch).is_empty());
    assert!(signal("KILL", &child.id().to_string()));
    drop(Run::of(child));
    let before = rounds(&scratch);
    let played = answers("baghchal", &[&file_option(&scratch, "run/best.player")], "go depth 3");
    assert!(played.contains("bestmove") && !played.contains("error"), "{played}");
    assert_ne!(played, answers("baghchal", &[], "go depth 3"));

    scratch.run(&format!("{LEARN} --minutes 60")).fails_with("add --resume");
    scratch.run("learn --game yinsh --out run --minutes 60 --resume").fails_with("another game");
    let journal = scratch.read("run/learn.json");
    scratch.write("run/learn.json", journal.replace(r#""rules":""#, r#""rules":"0"#));
    scratch.run(&format!("{LEARN} --minutes 60 --resume")).fails_with("the rules have changed");
    scratch.write("run/learn.json", journal);
    let minutes = before.last().unwrap()["seconds"].as_f64().unwrap() / 60.0 + 0.02;
    scratch.run(&format!("{LEARN} --minutes {minutes} --resume")).succeeds();
    let after = rounds(&scratch);
    assert!(after.len() > before.len() && after[..before.len()] == before);
    for round in &after {
        assert_eq!(round["promoted"], round["score"].as_f64().unwrap() > 0.5);
    }
    let report = scratch.read("run/report.html");
    assert!(report.contains("<svg") && report.matches("<tr").count() > after.len(), "{report}");
}

#[test]
fn a_network_for_three_seats_is_learned_from_the_board_and_fits_no_other() {
    let scratch = Scratch::new();
    scratch.write("moved.board", include_str!("../src/games/twistago/standard.board").replace("rescue d5 ", "rescue "));
    let game = &format!("twistago:players=3,board={}", scratch.path("moved.board").display());
    scratch
        .run("learn --game twistago:players=3,board=moved.board --minutes 0.001 --from scratch --out run")
        .succeeds();
    assert!(answers(game, &["Eval value nnue"], "eval").contains("no Eval nnue for this board"));
    let file = file_option(&scratch, "run/latest.player");
    assert!(answers(game, &[&file], "eval").starts_with("Eval nnue gives"));
    assert!(answers(game, &[&file], "go nodes 200").contains(" shares "));
    assert!(answers("twistago:players=4", &[&file], "eval").contains("cannot judge this board and number of seats"));
}

#[test]
fn a_run_learns_a_ranking_and_keeps_it_when_resumed() {
    let scratch = Scratch::new();
    let has_ranking =
        || std::fs::read(scratch.path("run/latest.player")).unwrap().windows(14).any(|part| part == b"search.ranking");
    let learn = "learn --game yinsh --from scratch --out run";
    scratch.run(&format!("{learn} --minutes 0.001")).succeeds();
    assert!(!has_ranking(), "ten games are too few, and the built-in ranking is no part of a run from scratch");
    scratch.run("selfplay --game yinsh --games 600 --player nodes=1 --out run/games/00099.games").succeeds();
    for _ in 0..2 {
        let minutes = rounds(&scratch).last().unwrap()["seconds"].as_f64().unwrap() / 60.0 + 0.01;
        scratch.run(&format!("{learn} --minutes {minutes} --resume")).succeeds();
        assert!(has_ranking());
    }
}

#[test]
fn bad_input_names_its_cause_and_touches_nothing() {
    let scratch = Scratch::new();
    scratch.run(&format!("{LEARN} --minutes 0")).fails_with("above 0");
    scratch.run(&format!("{LEARN} --minutes 1 --from missing")).fails_with("--from");
    assert!(!scratch.path("run").exists());
    std::fs::create_dir(scratch.path("run")).unwrap();
    scratch.write("run/report.html", "mine");
    scratch.run(&format!("{LEARN} --minutes 1")).fails_with("holds report.html");
    assert_eq!(scratch.read("run/report.html"), "mine");
}

#[test]
fn another_command_can_play_the_games() {
    let scratch = Scratch::new();
    scratch.run(&format!("{LEARN} --minutes 0.001 --selfplay-with false")).fails_with("false has failed");
    scratch
        .run(&format!("{LEARN} --minutes 0.5 --resume --selfplay-with true"))
        .fails_with("true has written no games");
    let tools = shlex::try_quote(env!("CARGO_BIN_EXE_plyforge-tools")).unwrap();
    scratch.run(&format!("learn --game baghchal --out other --minutes 0.001 --selfplay-with {tools}")).succeeds();
    assert!(scratch.run("selfplay stats other/games/00001.games").succeeds().output.contains("10 games"));
}

#[cfg(unix)]
#[test]
fn a_command_that_hangs_ends_with_the_run() {
    let scratch = Scratch::new();
    scratch.write("hang", "touch started; exec sleep 600");
    let child = scratch.start(&format!("{LEARN} --minutes 0.5 --selfplay-with 'sh hang'"));
    wait_until("the command", || scratch.path("started").exists());
    assert!(signal("TERM", &child.id().to_string()));
    assert!(Run::of(child).output.contains("add --resume"));
}

#[test]
fn a_short_try_does_not_bind_a_long_run_and_a_damaged_file_names_the_way_out() {
    let scratch = Scratch::new();
    let journal = || serde_json::from_str::<Value>(&scratch.read("run/learn.json")).unwrap();
    scratch.run(&format!("{LEARN} --minutes 0.001 --from scratch")).succeeds();
    let mut text = scratch.read("run/learn.json");
    for (key, value) in [("youth", "0.0"), ("has_chosen", "true"), ("seconds", "0.1")] {
        // A number that is read and written again may differ in its last digit, so it cannot be searched for.
        let start = text.find(&format!(r#""{key}":"#)).unwrap() + key.len() + 3;
        text.replace_range(start..start + text[start..].find([',', '}']).unwrap(), value);
    }
    scratch.write("run/learn.json", text);
    assert!(journal()["has_chosen"] == true && journal()["youth"] == 0.0 && journal()["seconds"] == 0.1);
    for damaged in ["run/games/00099.games", "run/latest.player"] {
        // Large, since training looks only at the latest bytes.
        scratch.write(damaged, vec![0; 1 << 20]);
        scratch.run(&format!("{LEARN} --minutes 0.5 --resume")).fails_with("move it away and resume");
    }
    assert!(journal()["has_chosen"] == false && journal()["youth"] == 1.0, "{}", journal());
}

#[test]
fn a_built_in_player_that_is_written_out_plays_the_same_and_parameters_change_it() {
    let scratch = Scratch::new();
    for game in ["yinsh", "filler"] {
        let path = scratch.path(game).display().to_string();
        let listed =
            support::lines(&support::finish(support::engine(&["player", "--game", game, "--out", &path]), b""));
        assert!(listed.iter().any(|line| line.starts_with("aspiration ")), "{listed:?}");
        let go = "go depth 5";
        let usual = answers(game, &["Search value alphabeta"], go);
        assert_eq!(answers(game, &["Search value alphabeta", &file_option(&scratch, game)], go), usual);
        assert_ne!(
            answers(game, &["Search value alphabeta", "Parameters value reduction=0, standing_depth=0"], go),
            usual
        );
    }
    assert!(answers("yinsh", &["Parameters value speed=2"], "").contains("no search parameter 'speed'"));
    let mut cut = std::fs::read(scratch.path("yinsh")).unwrap();
    for (length, cause) in [(100_000, "checksum"), (60, "cut off")] {
        cut.truncate(length);
        scratch.write("cut", &cut);
        assert!(answers("yinsh", &[&file_option(&scratch, "cut")], "").contains(cause));
    }
}
