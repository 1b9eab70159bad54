//! `analyze`, and how `gui` starts. The page itself is tested in `tests/browser`.

#![cfg(feature = "tools")]

mod matches_support;

use matches_support::{Run, Scratch, wait_until};
use serde_json::{Value, json};

const ENGINE: &str = "--engine 'option.Hash=1 option.TablePath=<empty>'";
const PLAYERS: &str = "--engine name=A --engine name=B --each option.Hash=1";
/// With b2 the goats give away the fifth goat.
const BLUNDER: &str = "[Goats \"Ann\u{1B}[2J\"]\n[FEN \"T3T/5/5/5/T3T g 16 4 0\"]\n1. G42 Bx5133# 0-1\n";

fn analyze(game: &str, arguments: &str) -> Run {
    let scratch = Scratch::new();
    scratch.write("game", game);
    scratch.run(&format!("analyze game {ENGINE} {arguments}"))
}

#[test]
fn a_blunder_is_marked_with_the_better_move() {
    let game = "Game: filler\nFEN: rrgb/yrrp/kgpp 1 0\nred";
    let moves = &analyze(game, "--nodes 3000 --json").succeeds().json()["moves"];
    assert_eq!(moves[0]["fault"], "blunder", "{moves}");
    assert_eq!((&moves[0]["loss"], &moves[0]["expected"]), (&json!(1.0), &json!(0.0)), "{moves}");
    assert_ne!(moves[0]["best"][0], moves[0]["move"]);
}

#[test]
fn the_text_names_the_players_and_keeps_control_characters_out() {
    let text = analyze(BLUNDER, "--nodes 3000").succeeds().output;
    assert!(text.starts_with("baghchal: Ann [2J (Goats) against Tigers\nWon by Tigers: five goats taken.\n"), "{text}");
    let line = |word: &str| text.lines().find(|line| line.contains(word)).unwrap_or_else(|| panic!("{text}"));
    assert!(line(" b2").contains("loss in 2") && line("a1xc3").contains("loss in 1"), "{text}");
    assert!(line("Tigers: inaccuracies").ends_with("0, mistakes 0, blunders 0, mean loss 0.0%"), "{text}");
}

#[test]
fn a_smaller_margin_is_a_loss() {
    let game = "Game: filler\nFEN: rykkgggg/kgkkgggg/ykkkbkgk/kkkkgbgg/kkkkkkgp/kkkkkkkg/kkkkkkrb 1 3\n";
    for (word, margin, points, fault) in [
        ("blue", "+26", json!(null), json!(null)),
        ("red", "+22", json!(4), json!("inaccuracy")),
        ("purple", "+18", json!(8), json!("mistake")),
    ] {
        let played = &analyze(&format!("{game}{word}"), "--nodes 300000 --json").succeeds().json()["moves"][0];
        assert_eq!(
            [&played["before"]["exact"], &played["after"]["exact"], &played["best"][0]],
            ["+26", margin, "blue"]
        );
        assert_eq!([&played["points"], &played["fault"]], [&points, &fault]);
    }
    let text = analyze(&format!("{game}red"), "--nodes 300000").succeeds().output;
    assert!(text.contains("win by 22") && text.contains("inaccuracy, loses 4 points; better: blue"), "{text}");
}

/// The verdict on the first of two moves, c3, from an engine that gives these answers: for all moves, for c3 alone, for
/// the other moves, and after any first move. Each is a move and its score.
#[cfg(unix)]
fn verdict_on_c3(game: &str, answers: [&str; 4]) -> Value {
    const SCRIPT: &str = r#"
        answer() { echo "info depth 1 score ${1#* } pv ${1%% *} $2"; echo "bestmove ${1%% *}"; }
        while read -r line; do case "$line" in
            ugi) echo ugiok ;;
            isready) echo readyok ;;
            position*) position=$line ;;
            go*) case "$position, $line" in
                *c3,* | *c1,* | *b2,*) answer "$4" "a1 a2" ;;
                *searchmoves\ c3*) answer "$2" ;;
                *searchmoves*) answer "$3" ;;
                *) answer "$1" ;;
            esac ;;
        esac; done"#;
    let scratch = Scratch::new();
    scratch.write("game", game);
    scratch.write("engine.sh", format!("set -- '{}'\n{SCRIPT}", answers.join("' '")));
    scratch.run("analyze game --json --engine 'cmd=sh arg=engine.sh'").succeeds().json()["moves"][0].take()
}

#[cfg(unix)]
#[test]
fn a_verdict_follows_what_was_found_for_the_next_position() {
    let (two, three) = ("Game: baghchal\nc3 a5-b4", "Game: twistago:players=3\nc3 c7");
    for (game, answers, best, loss, fault) in [
        // The next position is won, though the move's own search does not see it.
        (two, ["c1 cp 200", "c3 cp 0", "", "a5-b4 cp -900"], "c3", 0.0, None),
        // It is lost, though the engine would have played the move itself.
        (two, ["c3 cp 10", "", "c1 cp 0", "a5-b4 mate 5"], "c1", 0.5, Some("blunder")),
        (two, ["c3 cp 10", "", "c1 cp 0", "a5-b4 cp 191"], "c1", 0.2, Some("mistake")),
        // A lean with the turn is no loss.
        (two, ["c3 cp 15", "", "", "a5-b4 cp 15"], "c3", 0.0, None),
        (three, ["c3 cp -110", "", "b2 cp -120", "c7 cp 0 shares 100 500 400"], "b2", 0.184, Some("mistake")),
        (three, ["b2 cp -120", "c3 cp -400", "", "c7 cp -400 shares 800 91 109"], "c3", 0.0, None),
        // A draw is worth a third.
        (
            three,
            ["b2 cp 0", "c3 cp -120 exact draw", "", "c7 cp -120 shares 333 334 333"],
            "b2",
            0.167,
            Some("mistake"),
        ),
    ] {
        let verdict = verdict_on_c3(game, answers);
        let searched_on = verdict["best"][1].as_str().is_some_and(|reply| answers[3].starts_with(reply));
        assert!(fault.is_none() || searched_on, "{verdict}");
        let found = (verdict["best"][0].as_str(), verdict["loss"].as_f64(), verdict["fault"].as_str());
        assert_eq!(found, (Some(best), Some(loss), fault), "{answers:?}: {verdict}");
    }
}

/// The reviews of games between the engine and a random mover.
fn reviews_of_a_random_mover(spec: &str, games: usize) -> Vec<Value> {
    let scratch = Scratch::new();
    let players = "--engine 'name=Random option.Level=random' --engine name=Search";
    let each = "--each 'option.Hash=1 option.TablePath=<empty>' --nodes 1500";
    scratch.run(&format!("match --game {spec} {players} {each} --games {games} --out match")).succeeds();
    let output = scratch.run(&format!("analyze match {ENGINE} --nodes 1500 --json")).succeeds().output;
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// By the manual.
fn expected(score: &Value, seats: usize) -> f64 {
    let lead = match score["exact"].as_str() {
        Some("win") => 1,
        Some("draw") => 0,
        Some("loss") => -1,
        Some(margin) => margin.parse().unwrap(),
        None => return 1.0 / (1.0 + 10_f64.powf(-score["cp"].as_f64().unwrap() / 400.0)),
    };
    if lead == 0 { 1.0 / seats as f64 } else { f64::from(lead > 0) }
}

/// Each move's value is what the review found for the position after it, and its loss follows from that.
fn assert_agrees_with_itself(review: &Value) {
    let (moves, seats) = (review["moves"].as_array().unwrap(), review["players"].as_array().unwrap().len());
    for (played, next) in moves.iter().zip(&moves[1..]) {
        let later = match (played["seat"] == next["seat"], seats) {
            (true, _) => expected(&next["before"], seats),
            (false, 2) => 1.0 - expected(&next["before"], seats),
            _ => next["before"]["shares"][played["seat"].as_u64().unwrap() as usize - 1].as_f64().unwrap() / 1000.0,
        };
        let [before, after] = ["before", "after"].map(|key| expected(&played[key], seats));
        assert!((after - later).abs() < 0.053 || played["after"]["exact"].is_string(), "{played}\n{next}");
        let loss = played["loss"].as_f64().unwrap();
        assert!((loss - (before - after)).abs() < 0.002 || played["points"].is_u64(), "{played}");
        let least = [[0.1, 0.2, 0.3], [0.067, 0.133, 0.2], [0.05, 0.1, 0.15]][seats - 2];
        let passed = least.iter().filter(|&&least| loss >= least).count();
        assert_eq!(played["fault"], json!([null, "inaccuracy", "mistake", "blunder"])[passed], "{played}");
        assert!(played["fault"].is_null() || played["best"][0] != played["move"], "{played}");
    }
}

fn assert_finds_the_random_mover(spec: &str, games: usize) {
    let reviews = reviews_of_a_random_mover(spec, games);
    reviews.iter().for_each(assert_agrees_with_itself);
    // A seat that has little left can lose little, so losses are set against what was at stake.
    let [(random_faults, random_part), (_, search_part)] = ["Random", "Search"].map(|name| {
        let (mut faults, mut lost, mut at_stake) = (0, 0.0, 0.0);
        for review in &reviews {
            let players = review["players"].as_array().unwrap();
            let is_own = |played: &&Value| players[played["seat"].as_u64().unwrap() as usize - 1]["name"] == name;
            for played in review["moves"].as_array().unwrap().iter().filter(is_own) {
                faults += usize::from(played["fault"].is_string());
                lost += played["loss"].as_f64().unwrap();
                at_stake += expected(&played["before"], players.len());
            }
        }
        (faults, lost / at_stake)
    });
    let figures = format!("{spec}: {random_faults} faults, and a loss of {random_part} against {search_part}");
    assert!(random_faults >= 1 && random_part > 0.02 && random_part > 1.5 * search_part, "{figures}");
}

#[test]
fn a_random_movers_mistakes_are_found_with_two_seats() {
    for spec in ["baghchal", "annexation"] {
        assert_finds_the_random_mover(spec, 2);
    }
}

#[test]
fn a_random_movers_mistakes_are_found_with_three_and_four_seats() {
    for (game, seats) in [("annexation", 3), ("annexation", 4), ("twistago", 3), ("twistago", 4)] {
        assert_finds_the_random_mover(&format!("{game}:players={seats}"), 3);
    }
}

#[test]
fn every_move_of_three_seats_is_judged_within_a_time_for_the_game() {
    let review = analyze("Game: twistago:players=3\nc3 c7 g7 b2", "--time 0.2 --json").succeeds().json();
    let seats: Vec<_> = review["moves"].as_array().unwrap().iter().map(|played| &played["seat"]).collect();
    assert_eq!(seats, [1, 2, 3, 1]);
    assert_eq!(review["players"][1]["side"], "Yellow");
}

#[test]
fn each_game_of_a_file_is_reviewed_unless_one_is_chosen() {
    let games = "1. G33\n1. G13 B1122\n";
    assert_eq!(analyze(games, "--movetime 1 --json").succeeds().output.lines().count(), 2);
    assert_eq!(analyze(games, "--movetime 1 --json --number 2").succeeds().json()["moves"][1]["move"], "a5-b4");
    analyze(games, "--number 3").fails_with("the last game of game is number 2");
}

/// The size of the page for a file of games.
fn page_size(scratch: &Scratch, arguments: &str) -> usize {
    scratch.run(&format!("analyze {arguments} {ENGINE} --nodes 3 --html page.html")).succeeds();
    scratch.read("page.html").len()
}

#[test]
fn a_page_grows_with_the_moves_and_not_with_the_board() {
    let scratch = Scratch::new();
    scratch.run(&format!("match --game annexation:size=32x32 {PLAYERS} --nodes 5 --games 2 --out match")).succeeds();
    let mut record = scratch.records("match").remove(0);
    let moves = record["moves"].as_array_mut().unwrap().drain(..).count();
    record.as_object_mut().unwrap().remove("ending");
    scratch.write("start", record.to_string());
    let [start, one, two] = ["start", "match --number 1", "match"].map(|games| page_size(&scratch, games));
    // A list of the 1024 pieces alone would take 9 kB a move, and the board itself takes 180 kB.
    assert!(moves > 40 && one - start < 4000 * moves, "{start}, then {one} for {moves} moves");
    assert!(two - one < 4000 * moves, "{one}, then {two} for {moves} moves");
}

#[test]
fn a_killed_review_leaves_its_games_in_a_page_that_was_only_added_to() {
    let scratch = Scratch::new();
    scratch.write("games", "1. G33\n".repeat(300));
    let mut child = scratch.start(&format!("analyze games {ENGINE} --movetime 100 --html page.html"));
    let games = |page: &str| page.matches("</noscript>").count();
    wait_until("a game is written", || games(&scratch.read("page.html")) > 0);
    // A page that is written anew would be another file than this one.
    let file = std::fs::File::open(scratch.path("page.html")).unwrap();
    let first = scratch.read("page.html");
    wait_until("another is written", || games(&scratch.read("page.html")) > games(&first));
    child.kill().unwrap();
    Run::of(child);
    let last = std::io::read_to_string(file).unwrap();
    assert!(last.starts_with(&first) && games(&last) > games(&first));
}

#[cfg(unix)]
#[test]
fn an_engine_that_fails_is_reported() {
    let scratch = Scratch::new();
    scratch.write("game", "1.e3 2.a5");
    for (fault, cause) in [("crash", "index out of bounds"), ("illegal", "move is illegal"), ("no-move", "no move")] {
        scratch.run(&format!("analyze game --engine '{}'", scratch.faulty(fault))).fails_with(cause);
    }
    scratch.run("gui --no-open --port 0 --engine ./missing").fails_with("the engine ./missing cannot start");
}

#[test]
fn a_port_that_is_taken_is_reported() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Scratch::new().run(&format!("gui --no-open --port {port}")).fails_with(&format!("cannot listen on port {port}"));
}
