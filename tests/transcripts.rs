//! Replays `protocol/transcripts` against the real program, and against engines that break them.

#![cfg(feature = "tools")]

mod matches_support;

use matches_support::{ENGINE, Scratch};

fn assert_all_pass(arguments: &str, at_least: usize) {
    let engine = format!("'cmd={ENGINE}' option.TablePath=<empty>");
    let run = Scratch::new().run(&format!("check \"{engine}\" --strict --timeout 20 {arguments}")).succeeds();
    assert!(run.output.lines().filter(|line| line.starts_with("ok ")).count() >= at_least, "{}", run.output);
}

#[test]
fn the_engine_follows_every_transcript() {
    assert_all_pass("", 19);
}

#[test]
fn the_neutral_transcripts_fit_another_game() {
    assert_all_pass("--game baghchal", 16);
}

#[cfg(unix)]
#[test]
fn check_says_what_an_engine_gets_wrong() {
    let scratch = Scratch::new();
    let run = scratch.run(&format!("check '{}' --plain --timeout 1", scratch.faulty("no-move")));
    assert_eq!(run.status, Some(1));
    for finding in [
        "ok   ugi/handshake",
        "after 'query p1turn': expected 'response true|false', but that did not come within 1s",
        "after 'go depth 1': expected 'bestmove {first} *', got 'bestmove (none)'",
        "after 'go infinite': expected no answer",
        "Plain UGI: 2 of 8 passed",
    ] {
        assert!(run.output.contains(finding), "no '{finding}' in\n{}", run.output);
    }
    scratch.run("check 'sh faulty.sh dead'").fails_with("does not speak UGI");
    scratch.run("check ./nowhere").fails_with("cannot start");
}
