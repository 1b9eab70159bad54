//! What `analyze` says beyond its verdicts: why a move was a mistake, and what many games say about a player.

#![cfg(feature = "tools")]

mod matches_support;

use matches_support::Scratch;
use plyforge::Registry;
use serde_json::{Value, json};

const ENGINE: &str = "--engine 'option.Hash=1 option.TablePath=<empty>' --nodes 5000";

/// The goats can spare two of their number and still draw, but not a third.
const TWO_DOWN: &str = "[Game \"baghchal\"]\n[FEN \"T3T/5/5/5/T3T g 18 2 0\"]\n";

fn lines_of(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn last_reason(game: &str) -> Value {
    let scratch = Scratch::new();
    scratch.write("game", game);
    let mut review = scratch.run(&format!("analyze game {ENGINE} --json")).succeeds().json();
    review["moves"].as_array_mut().unwrap().last_mut().unwrap()["reason"].take()
}

#[test]
fn a_mistake_is_explained_in_the_games_own_words() {
    for (game, text) in [
        (format!("{TWO_DOWN}b1").as_str(), "loses a goat at once"),
        (
            "Game: filler\nFEN: rykkgggg/kgkkgggg/ykkkbkgk/kkkkgbgg/kkkkkkgp/kkkkkkkg/kkkkkkrb 1 3\nred",
            "gives up 4 cells",
        ),
    ] {
        let reason = last_reason(game);
        assert!(reason["text"].as_str().is_some_and(|found| found.starts_with(text)), "{reason}");
    }
    assert_eq!(last_reason(&format!("{TWO_DOWN}b1"))["line"], json!(["b1", "a1xc1"]));
    assert_eq!(last_reason(&format!("{TWO_DOWN}c1")), Value::Null);
}

#[test]
fn a_move_is_not_blamed_for_what_the_better_one_allows_too() {
    let reason = last_reason("Game: baghchal\nd3 a5-b4 c2 b4-c3 e4");
    assert_ne!(reason["text"], "loses a goat at once", "{reason}");
}

#[test]
fn what_a_reason_says_happens_in_its_line() {
    let mut checked = 0;
    for spec in ["yinsh", "baghchal", "annexation:players=3"] {
        let scratch = Scratch::new();
        let players = r#"--engine 'name=A "option.Skill Level=3"' --engine 'name=B "option.Skill Level=2"'"#;
        scratch
            .run(&format!("match --game {spec} {players} --each option.Hash=1 --nodes 99 --games 2 --out match"))
            .succeeds();
        for review in lines_of(&scratch.run(&format!("analyze match {ENGINE} --json")).succeeds().output) {
            let mut position = Registry::built_in().open(review["spec"].as_str().unwrap()).unwrap().start();
            for played in review["moves"].as_array().unwrap() {
                let (reason, mover) = (&played["reason"], position.seat());
                assert_eq!(reason.is_null(), played["fault"].is_null(), "{played}");
                if let Some(kind) = reason["kind"].as_str() {
                    let (line, mut end): (Vec<String>, _) =
                        (serde_json::from_value(reason["line"].clone()).unwrap(), position.clone());
                    end.play_words(&line).unwrap();
                    let rises = |seat| end.tally(0, seat) > position.tally(0, seat);
                    let (first, holds) = match kind {
                        "loses a goat" => (&played["move"], rises(mover)),
                        "lets the opponent complete a row" => (&played["move"], rises(1 - mover)),
                        "misses the chance to take a goat" => (&played["best"][0], rises(1 - mover)),
                        "misses the chance to complete a row" => (&played["best"][0], rises(mover)),
                        _ => (&reason["line"][0], !line.is_empty()),
                    };
                    assert!(holds && *first == line[0], "{played}");
                    checked += usize::from(kind.ends_with("a row") || kind.ends_with("a goat"));
                }
                position.play_words(&[played["move"].as_str().unwrap()]).unwrap();
            }
        }
    }
    assert!(checked >= 4, "{checked}");
}

/// Ann gives a goat away in her first two games, and not in the last two.
fn season() -> Scratch {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("season/late")).unwrap();
    for (name, moves) in [("game2", "b1 a1xc1"), ("game10", "d1 e1xc1"), ("late/one", "c1"), ("late/two", "a3")] {
        scratch.write(&format!("season/{name}"), format!("{TWO_DOWN}[Goats \"Ann\"]\n{moves}\n"));
    }
    scratch.write("season/.hidden", "not a game");
    scratch
}

#[test]
fn a_folder_gives_each_players_accuracy_trend_and_recurring_mistakes() {
    let scratch = season();
    let players =
        lines_of(&scratch.run(&format!("analyze season season/game2 {ENGINE} --summary --json")).succeeds().output);
    let ann = &players[0];
    let files: Vec<_> = ann["games"].as_array().unwrap().iter().map(|game| &game["source"]["file"]).collect();
    assert_eq!(files, ["season/game2", "season/game10", "season/late/one", "season/late/two"]);
    assert_eq!([&ann["name"], &ann["phases"][0][0], &players[1]["name"]], ["Ann", "drops", "Tigers"]);
    assert!(ann["trend"][0].as_f64().unwrap() + 30.0 < ann["trend"][1].as_f64().unwrap(), "{ann}");
    let places = [1, 2].map(|game| json!({"game": game, "turn": 1, "move": 1}));
    assert_eq!(ann["kinds"], json!([{"kind": "loses a goat", "places": places}]));

    let text = scratch.run(&format!("analyze season {ENGINE}")).succeeds().output;
    for part in
        ["Game 2: season/game10", "It loses a goat at once. Line: b1 a1xc1", "2 x loses a goat (game 1 turn 1, game 2"]
    {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_damaged_game_is_named_and_the_others_go_on() {
    let scratch = season();
    scratch.write("season/game3", "1. G33\n1. G13 B9999\n1. G31\n");
    let run = scratch.run(&format!("analyze season missing {ENGINE} --json"));
    assert_eq!(lines_of(&run.output).len(), 6, "{}", run.errors);
    assert!(
        run.errors.contains("game3") && run.errors.contains("b9999") && run.errors.contains("missing"),
        "{}",
        run.errors
    );
    run.fails_with("2 of the games and files cannot be read");
}

#[test]
fn a_game_that_is_cut_short_takes_no_other_with_it() {
    let record = r#"{"version":1,"spec":"baghchal","moves":[{"move":"c1"}]}"#;
    let sgf = "(;\nGM[24]\n; P0[0 Start P0]\n; P0[1 place wr F 6]\n; P0[2 Done]\n)";
    for (game, cuts) in [(record, [12, 25, 39, 40]), (sgf, [10, 20, 27, 40])] {
        for cut in cuts {
            let scratch = Scratch::new();
            scratch.write("games", [game, &game[..cut], game].join("\n"));
            let run = scratch.run(&format!("analyze games {ENGINE} --json"));
            assert_eq!(lines_of(&run.output).len(), 2, "{cut}: {}", run.errors);
            assert!(run.errors.contains("game 2"), "{}", run.errors);
        }
    }
}
