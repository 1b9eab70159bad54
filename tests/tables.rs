//! The tables as a user meets them. The ignored tests need the real ones in `PLYFORGE_TABLES`; see `.ci/tables`.
#![cfg(feature = "tables")]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;

use plyforge::Registry;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_plyforge");
/// A miniature game's tables, as the first release wrote them.
const SAMPLE: &[u8] = include_bytes!("data/tables/baghchal.tables");

fn tables(action: &str, folder: &Path) -> Output {
    Command::new(PROGRAM).args(["tables", action, "--dir"]).arg(folder).output().unwrap()
}

fn folder_with(bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("baghchal.tables"), bytes).unwrap();
    folder
}

fn assert_fails(output: &Output, cause: &str) {
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && output.stdout.is_empty() && error.contains(cause), "{error}");
}

struct Engine(plyforge::Engine);

impl Engine {
    fn new(options: &[(&str, &str)]) -> Self {
        let mut engine = Self(plyforge::Engine::new(Registry::built_in(), || Duration::ZERO));
        for (name, value) in [("Game", "baghchal"), ("Hash", "4")].iter().chain(options) {
            assert_eq!(engine.ask(&format!("setoption name {name} value {value}")), [""; 0]);
        }
        engine
    }

    fn ask(&mut self, commands: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for command in commands.lines() {
            self.0.execute(command, |line| lines.push(line.to_owned()));
        }
        lines
    }

    /// The word after `bestmove` or `response`.
    fn answer(&mut self, commands: &str) -> String {
        self.ask(commands).pop().unwrap().split(' ').nth(1).unwrap().to_owned()
    }

    /// What the engine has to say in a search, which must end with the only move that wins at once.
    fn remarks(&mut self) -> Vec<String> {
        let mut lines = self.ask("uginewgame\nposition fen TGTGG/GGGGG/1TGGG/GGGTG/GGGGG g 0 0 0\ngo depth 2");
        assert_eq!(lines.last().unwrap(), "bestmove a2-a3");
        lines.retain(|line| line.starts_with("info string"));
        lines
    }
}

#[test]
fn the_first_release_s_file_is_verified_and_counted() {
    let folder = folder_with(SAMPLE);
    assert!(tables("verify", folder.path()).status.success());
    let counts = String::from_utf8(tables("stats", folder.path()).stdout).unwrap();
    assert!(
        counts.contains("\n1\tt\t45\t273\t265\t5\t36\n") && counts.contains("\n9\tg\t8796\t19454\t14650\n"),
        "{counts}"
    );
}

#[test]
fn bad_files_are_named_and_the_engine_searches_instead() {
    let changed = |place: usize| {
        let mut bytes = SAMPLE.to_vec();
        bytes[place] ^= 2;
        bytes
    };
    let cases = [
        (Vec::new(), "cut off"),
        (SAMPLE[..SAMPLE.len() - 1].to_vec(), "cut off"),
        ([SAMPLE, b"\n"].concat(), "damaged"),
        (b"some other file".to_vec(), "not a file of"),
        (changed(16), "format version 3"),
        (changed(SAMPLE.len() - 200), "checksum"),
    ];
    for (bytes, cause) in cases {
        let folder = folder_with(&bytes);
        assert_fails(&tables("verify", folder.path()), cause);
        assert_fails(&tables("stats", folder.path()), cause);
        let mut engine = Engine::new(&[("TablePath", folder.path().to_str().unwrap())]);
        let remarks = engine.remarks();
        assert!(remarks.len() == 1 && remarks[0].starts_with("info string error: "), "{remarks:?}");
        assert!(remarks[0].contains(cause) && engine.remarks().is_empty(), "{remarks:?}");
    }
}

#[test]
fn missing_tables_are_mentioned_once_and_never_built_unasked() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().to_str().unwrap();
    assert_fails(&tables("stats", folder.path()), "plyforge tables build");
    assert!(Engine::new(&[("TablePath", "<empty>")]).remarks().is_empty());
    assert!(Engine::new(&[("TablePath", path), ("Level", "hard")]).remarks().is_empty());

    let mut engine = Engine::new(&[("TablePath", path)]);
    let remarks = engine.remarks();
    assert!(remarks.len() == 1 && remarks[0].contains("plyforge tables build") && !remarks[0].contains("error"));
    assert!(engine.remarks().is_empty());
    assert_eq!(fs::read_dir(path).unwrap().count(), 0);

    // A file that appears is noticed at once, and another game's values are not played.
    fs::write(folder.path().join("baghchal.tables"), SAMPLE).unwrap();
    assert!(engine.remarks()[0].contains("smaller game"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_program_looks_in_the_cache_folder() {
    let cache = TempDir::new().unwrap();
    let folder = cache.path().join("plyforge");
    for arguments in ["tables verify", "solve --game baghchal --movetime 1"] {
        let output =
            Command::new(PROGRAM).args(arguments.split(' ')).env("XDG_CACHE_HOME", cache.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(folder.to_str().unwrap()), "{output:?}");
    }
    assert!(!folder.exists());
}

#[test]
fn a_build_into_an_impossible_folder_fails_at_once() {
    let folder = folder_with(b"");
    assert_fails(&tables("build", &folder.path().join("baghchal.tables/below")), "cannot create the folder");
}

fn real_tables() -> String {
    std::env::var("PLYFORGE_TABLES").expect("PLYFORGE_TABLES names the folder of the real tables")
}

#[test]
#[ignore = "needs the real tables"]
fn the_counts_are_the_known_ones() {
    let known = [include_str!("data/baghchal_sliding_counts.tsv"), include_str!("data/baghchal_placement_counts.tsv")];
    let counts = String::from_utf8(tables("stats", Path::new(&real_tables())).stdout).unwrap();
    assert!(counts.lines().eq(known.join("\n").lines()), "{counts}");
}

/// The moves that are as good as the best, by an engine that shows every move's value.
fn best_moves(oracle: &mut Engine, position: &str) -> Vec<String> {
    let field = |line: &str, name: &str| line.split(' ').skip_while(|&word| word != name).nth(1).map(str::to_owned);
    let value = |line: &str| ["exact", "mate", "cp"].map(|name| field(line, name));
    let lines = oracle.ask(&format!("{position}\ngo nodes 100"));
    let mut moves: Vec<_> =
        lines.iter().filter(|line| value(line) == value(&lines[0])).filter_map(|line| field(line, "pv")).collect();
    moves.sort();
    moves
}

/// The tables' wins, draws and losses as goats and as tigers. Each opening is six random moves that keep the draw.
fn play_match(games: u64, opponent: &[(&str, &str)], limit: &str, at_random: bool) -> [[u32; 3]; 2] {
    let path = real_tables();
    let mut oracle = Engine::new(&[("TablePath", &path), ("MultiPV", "64")]);
    let (mut ours, mut theirs) = (Engine::new(&[("TablePath", &path)]), Engine::new(opponent));
    let mut results = [[0; 3]; 2];
    for game in 0..games {
        let (side, mut random) = (game as usize % 2, Xoshiro256PlusPlus::seed_from_u64(game / 2));
        theirs.ask(&format!("setoption name Seed value {game}\nuginewgame"));
        let mut position = "position startpos moves".to_owned();
        for ply in 0.. {
            let result = ours.answer(&format!("{position}\nquery result"));
            if result != "none" {
                let column = if result == "draw" { 1 } else { 2 * usize::from(result != ["p1win", "p2win"][side]) };
                results[side][column] += 1;
                break;
            }
            let word = if ply < 6 || (at_random && ply % 2 == side) {
                let mut moves = best_moves(&mut oracle, &position);
                moves.swap_remove(random.next_u32() as usize % moves.len())
            } else {
                let engine = if ply % 2 == side { &mut ours } else { &mut theirs };
                engine.answer(&format!("{position}\ngo {limit}"))
            };
            position = format!("{position} {word}");
        }
    }
    results
}

/// The share of games won must be more than `lead` above the random player's. `PLYFORGE_GAMES` gives a closer measure.
fn assert_plays_to_win(lead: f64, opponent: &[(&str, &str)], limit: &str) {
    let games = std::env::var("PLYFORGE_GAMES").map_or(200, |text| text.parse().expect("PLYFORGE_GAMES is a number"));
    let [chosen, random] = std::thread::scope(|scope| {
        let matches = [false, true].map(|at_random| scope.spawn(move || play_match(games, opponent, limit, at_random)));
        matches.map(|thread| thread.join().unwrap())
    });
    println!("{opponent:?}: wins, draws and losses as goats and as tigers: {chosen:?}; at random: {random:?}");
    assert!(chosen.iter().chain(&random).all(|[_, _, losses]| *losses == 0));
    let [chosen, random] = [chosen, random].map(|[goats, tigers]| f64::from(goats[0] + tigers[0]) / games as f64);
    assert!(chosen > random + lead, "{chosen} and {random} of the games are won");
}

#[test]
#[ignore = "needs the real tables"]
fn it_beats_level_hard_more_often_than_a_random_perfect_player() {
    // The lead is about 0.5, with a standard error of 0.04. Equal players would not reach half of it.
    assert_plays_to_win(0.25, &[("Level", "hard")], "depth 3");
}

#[test]
#[ignore = "needs the real tables"]
fn it_beats_the_search_more_often_than_a_random_perfect_player() {
    assert_plays_to_win(0.0, &[("TablePath", "<empty>"), ("Eval", "tuned")], "nodes 10000");
}
