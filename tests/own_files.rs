//! No command replaces a file that it did not write itself.

#![cfg(all(unix, feature = "tools", feature = "tables"))]

mod matches_support;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use matches_support::{DATA, ENGINE, Run, Scratch};

const NOTES: &str = "my only notes";
const REVIEW: &str = "analyze game --nodes 10 --engine 'option.Hash=1 option.TablePath=<empty>'";
const SPSA: &str = "tune spsa --game baghchal --games 2 --player nodes=20 --out run";

fn with_a_game() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("game", "1. G33 B1112");
    scratch
}

#[test]
fn a_review_replaces_nothing_but_a_review() {
    let scratch = with_a_game();
    fs::create_dir(scratch.path("match")).unwrap();
    fs::copy(format!("{DATA}/games/saved-1.jsonl"), scratch.path("match/games.jsonl")).unwrap();
    scratch.write("index.html", "<!doctype html>\n<html lang=\"en\">\n<title>My site</title>");
    symlink("game", scratch.path("link")).unwrap();
    fs::hard_link(scratch.path("game"), scratch.path("twin")).unwrap();
    for name in ["game", "link", "twin", "index.html", "match/games.jsonl"] {
        let before = scratch.read(name);
        // With an engine that cannot start, only a refusal before the work names the file.
        let run = scratch.run(&format!("analyze match --engine ./missing --html {name}"));
        run.fails_with(&format!("cannot write {name}: it exists and is not a review"));
        assert_eq!(scratch.read(name), before);
    }
    for name in ["match", "nowhere/review.html"] {
        scratch
            .run(&format!("analyze game --engine ./missing --html {name}"))
            .fails_with(&format!("cannot write {name}"));
    }
    scratch.run("analyze game --engine ./missing --html new.html").fails_with("cannot start");
    assert!(!scratch.path("new.html").exists());
}

#[test]
fn a_review_is_written_again_through_a_link_and_keeps_its_permissions() {
    let scratch = with_a_game();
    scratch.write(".review.html.part", NOTES);
    symlink("review.html", scratch.path("link")).unwrap();
    let mode = |name: &str| scratch.path(name).metadata().unwrap().permissions().mode() & 0o777;
    scratch.run(&format!("{REVIEW} --html link")).succeeds();
    assert_eq!(mode("review.html"), mode("game"));
    fs::set_permissions(scratch.path("review.html"), fs::Permissions::from_mode(0o640)).unwrap();
    scratch.write("game", "[Goats \"Ann\"]\n1. G33");
    scratch.run(&format!("{REVIEW} --html link")).succeeds();
    assert!(scratch.path("link").is_symlink() && scratch.read("review.html").contains("Ann (Goats)"));
    assert_eq!((mode("review.html"), &*scratch.read(".review.html.part")), (0o640, NOTES));
}

#[test]
fn a_tuner_spares_what_others_have_put_in_its_folder() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("run")).unwrap();
    let bystanders = ["run/.lock", "run/.weights.txt.part", "run/.checkpoint.json.part", "notes"];
    for name in bystanders {
        scratch.write(name, NOTES);
    }
    scratch.run(&format!("{SPSA} --iterations 1")).succeeds();
    let checkpoint = scratch.read("run/checkpoint.json");
    for name in ["run/weights.txt", "run/curve.svg", "run/checkpoint.json"] {
        fs::rename(scratch.path(name), scratch.path("own")).unwrap();
        symlink("../notes", scratch.path(name)).unwrap();
        scratch.run(&format!("{SPSA} --iterations 2 --resume")).fails_with(name);
        fs::rename(scratch.path("own"), scratch.path(name)).unwrap();
    }
    scratch.run(&format!("{SPSA} --iterations 2 --resume --from run/weights.txt")).fails_with("which --from reads");
    assert_eq!(scratch.read("run/checkpoint.json"), checkpoint);
    assert_eq!(bystanders.map(|name| scratch.read(name)), [NOTES; 4]);
}

#[test]
fn a_taken_folder_is_refused_before_the_games_are_read() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("run")).unwrap();
    for (name, cause) in [("network.nnue", "but no checkpoint"), ("checkpoint.json", "is no checkpoint")] {
        scratch.write(&format!("run/{name}"), "{\"version\": 1}");
        for command in ["train", "tune gradient --game baghchal"] {
            scratch.run(&format!("{command} --data missing --out run --resume")).fails_with(cause);
        }
    }
}

#[test]
fn games_go_into_no_other_file() {
    let scratch = Scratch::new();
    scratch.write("notes", NOTES);
    symlink("notes", scratch.path("link")).unwrap();
    let play = "selfplay --game baghchal --player nodes=5 --games 1";
    scratch.write("shard", scratch.run(&format!("{play} --out games --shard 0..1")).succeeds().output);
    scratch.write("games.pending", NOTES);
    scratch.run(&format!("{play} --out games --merge shard")).fails_with("games.pending");
    for command in [play, &format!("selfplay join {DATA}/training/annexation.games")] {
        scratch.run(&format!("{command} --out link")).fails_with("exists");
    }
    assert_eq!(["notes", "games.pending"].map(|name| scratch.read(name)), [NOTES; 2]);
}

#[test]
fn a_build_of_the_tables_spares_other_files_under_its_names() {
    let (scratch, names) = (Scratch::new(), ["baghchal.tables", "baghchal.partial", "baghchal.lock"]);
    for name in names {
        scratch.write(name, NOTES);
    }
    let mut build = Command::new(ENGINE);
    build.args(["tables", "build", "--dir"]).arg(scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
    Run::of(build.spawn().unwrap()).fails_with("it exists and is not a file of Plyforge's tables");
    assert_eq!(names.map(|name| scratch.read(name)), [NOTES; 3]);
}
