//! The Skill Level, the openings that the Seed chooses, and ladders in players' files.

#![cfg(feature = "tools")]

#[path = "../benches/levels/habits.rs"]
mod habits;
mod matches_support;
mod support;

use std::collections::BTreeSet;
use std::time::Duration;

use habits::Habits;
use matches_support::Scratch;
use plyforge::eval::PlayerFile;
use plyforge::{Level, Limits, Options, Outcome, Position, Registry, Searcher, testing};

const SPECS: [&str; 6] = ["yinsh", "baghchal", "annexation", "filler", "annexation:players=3", "twistago"];

fn start(spec: &str) -> Position {
    Registry::built_in().open(spec).unwrap().start()
}

fn skill(skill_level: u8, seed: u64) -> Options {
    Options { skill_level, seed, hash_mebibytes: 1, ..Options::default() }
}

fn searcher(options: Options) -> Searcher {
    let mut searcher = Searcher::new(|| Duration::ZERO);
    searcher.set_options(options).unwrap();
    searcher
}

/// All positions of a game in which the first player has this seat, and the second has the others.
fn play(spec: &str, seat: usize, players: [Options; 2]) -> Vec<Position> {
    let mut searchers = players.map(searcher);
    let next = |position: &Position| {
        let searcher = &mut searchers[usize::from(position.seat() != seat)];
        let search = || position.after(searcher.search(position, Limits::default()).unwrap().best_move());
        position.outcome().is_none().then(search)
    };
    std::iter::successors(Some(start(spec)), next).collect()
}

fn answers(options: &[&str], commands: &str) -> String {
    let options: String = options.iter().flat_map(|option| ["setoption name ", option, "\n"]).collect();
    let input = format!("setoption name TablePath value <empty>\n{options}{commands}\n");
    support::lines(&support::finish(support::engine(&[]), input.as_bytes())).join("\n")
}

#[test]
fn a_level_depends_on_neither_the_machine_nor_earlier_searches() {
    for spec in SPECS {
        let game = testing::random_game(&Registry::built_in().open(spec).unwrap(), 3);
        for level in [2, 12, 17] {
            let mut used = Searcher::on(plyforge::process::system::host());
            used.set_options(Options { hash_mebibytes: 8, threads: 3, ..skill(level, 5) }).unwrap();
            for position in [1, 2, 3].map(|sixth| &game[game.len() * sixth / 6]) {
                let fresh = searcher(skill(level, 5)).search(position, Limits::default()).unwrap();
                let other = used.search(position, Limits::default()).unwrap();
                assert_eq!((&fresh.lines, fresh.nodes), (&other.lines, other.nodes), "{spec} at {level}");
            }
        }
    }
}

#[test]
fn a_higher_level_wins_from_either_seat() {
    for spec in ["yinsh", "annexation", "twistago"] {
        for seat in 0..2 {
            let lead = |seed| match play(spec, seat, [skill(14, seed), skill(0, seed)]).last().unwrap().outcome() {
                Some(Outcome::Win(winner)) if winner == seat => 1,
                Some(Outcome::Win(_)) => -1,
                _ => 0,
            };
            assert!((1..=6).map(lead).sum::<i32>() >= 3, "{spec}, seat {seat}");
        }
    }
}

#[test]
fn level_four_sees_what_is_at_hand_and_a_random_mover_does_not() {
    for spec in ["yinsh", "baghchal"] {
        let [alert, random] = [Level::Max, Level::Random].map(|level| {
            let mut habits = Habits::default();
            for (seed, seat) in (1..=16).zip([0, 1].into_iter().cycle()) {
                habits.watch(&play(spec, seat, [Options { level, ..skill(4, seed) }, skill(3, seed)]), seat);
            }
            habits
        });
        for count in [alert.missed_wins, alert.allowed_losses, alert.gifts] {
            assert!(count.done == 0 && count.chances > 0, "{spec}: {alert}");
        }
        assert!(20 * alert.steps_back.done <= alert.steps_back.chances, "{spec}: {alert}");
        assert!(random.gifts.done > 0, "{spec}: {random}");
    }
}

#[test]
fn the_seed_chooses_the_opening_at_every_level() {
    let specs = ["yinsh", "baghchal", "twistago", "twistago:players=3", "twistago:players=4"];
    for (spec, level) in specs.into_iter().flat_map(|spec| [5, 15, 20].map(|level| (spec, level))) {
        let opening = |seed| {
            let mut searcher = searcher(skill(level, seed));
            let step = |position: Position, _| {
                position.after(searcher.search(&position, Limits::nodes(3000)).unwrap().best_move())
            };
            (0..3 * start(spec).seats()).fold(start(spec), step).fen()
        };
        assert!((1..=8).map(opening).collect::<BTreeSet<_>>().len() >= 4, "{spec} at {level}");
        assert_eq!(opening(3), opening(3));
    }
}

#[test]
fn no_goat_is_given_away_for_a_change_though_that_would_still_draw() {
    let start = start("baghchal");
    for (level, seed) in [4, 12, 19, 20].into_iter().flat_map(|level| (1..=12).map(move |seed| (level, seed))) {
        let next = start.after(searcher(skill(level, seed)).search(&start, Limits::nodes(20_000)).unwrap().best_move());
        assert!(next.legal_moves().into_iter().all(|reply| next.after(reply).tally(0, 0) == 0), "{level}, {seed}");
    }
}

#[test]
fn a_free_goat_is_taken_though_the_game_stays_a_draw() {
    let mut position = start("baghchal");
    position.play_words(&["b1"]).unwrap();
    for (level, seed) in [8, 13, 19, 20].into_iter().flat_map(|level| (1..=12).map(move |seed| (level, seed))) {
        let action = searcher(skill(level, seed)).search(&position, Limits::nodes(9000)).unwrap().best_move();
        assert_eq!(position.write_move(action), "a1xc1", "{level}, {seed}");
    }
}

#[test]
fn the_seed_leaves_analysis_and_set_up_positions_alone() {
    let later = Registry::built_in().open("yinsh").unwrap().read_fen(&start("yinsh").after(5).fen());
    for (position, lines) in [(start("yinsh"), 2), (later.unwrap(), 1)] {
        let [plain, seeded] = [0, 9].map(|seed| {
            searcher(Options { lines, ..skill(20, seed) }).search(&position, Limits::nodes(3000)).unwrap().lines
        });
        assert_eq!(plain, seeded);
    }
}

#[test]
fn the_option_needs_no_limit_and_leaves_the_classic_players_alone() {
    assert!(answers(&[], "ugi").contains("option name Skill Level type spin default 20 min 0 max 20"));
    assert!(answers(&["Skill Level value 0"], "go").contains("bestmove"));
    assert!(answers(&["Skill Level value 21"], "isready").contains("error"));
    assert!(Searcher::new(|| Duration::ZERO).set_options(skill(21, 0)).is_err());
    let classic = |level| Options { level: Level::Medium, ..skill(level, 4) };
    let [low, full] = [0, 20].map(|level| play("baghchal", 0, [classic(level), classic(level)]).last().unwrap().fen());
    assert_eq!(low, full);
}

#[test]
fn every_built_in_player_has_a_measured_ladder() {
    for game in ["annexation", "twistago"] {
        for spec in (2..=4).map(|seats| format!("{game}:players={seats}")).chain(["yinsh".into(), "baghchal".into()]) {
            let start = start(&spec);
            assert!(Options::default().resolve(&start).player(&start).weights.ladder.is_some(), "{spec}");
        }
    }
}

#[test]
fn a_ladder_is_measured_written_and_played_by() {
    let scratch = Scratch::new();
    let printed = scratch.run("ladder --game annexation:size=5x5 --minutes 0.15 --out own.player").succeeds().output;
    assert!(printed.contains("Elo a step"), "{printed}");
    let path = scratch.path("own.player");
    let player = PlayerFile::read(&std::fs::read(&path).unwrap()).unwrap();
    let ladder = player.weights.ladder.clone().unwrap();
    assert!(ladder.0.is_sorted_by_key(|rung| (rung.alertness, rung.nodes)) && ladder.0[19].nodes > 0, "{printed}");
    let options = Options { player: Some(player), ..skill(9, 0) };
    assert_eq!(options.resolve(&start("annexation:size=5x5")).settings.skill, Some(ladder.0[9]));
    scratch.write("notes", "mine");
    scratch.run("ladder --game baghchal --minutes 9 --out notes").fails_with("notes");
    assert_eq!(scratch.read("notes"), "mine");
}

#[test]
fn a_damaged_ladder_is_refused_with_its_cause() {
    let file = |levels: std::ops::Range<u8>, rung: &str| {
        let lines: String = levels.flat_map(|level| [format!("skill.{level} "), format!("{rung}\n")]).collect();
        PlayerFile::read(format!("plyforge-weights 1\ngame yinsh\n{lines}end\n").as_bytes())
            .map_err(|error| error.to_string())
    };
    assert!(file(0..20, "100,70,20,50").is_ok());
    for (levels, rung, cause) in [
        (0..19, "100,70,20,50", "lacks skill.19"),
        (0..21, "100,70,20,50", "0 to 19"),
        (0..20, "101,70,20", "ALERTNESS"),
    ] {
        assert!(file(levels, rung).unwrap_err().contains(cause), "{cause}");
    }
}
