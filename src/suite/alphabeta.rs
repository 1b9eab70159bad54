//! Alpha-beta and the reference searchers, against plain definitions and known answers.

use std::time::Duration;

use super::{depth, nodes, position, rows, samples, search, settings, specs};
use crate::Position;
use crate::eval::Evaluator;
use crate::game::{Level, Outcome, Parameters, Seat};
use crate::search::{GameClock, Limits, Line, Settings, Value};

const DECIDED: i32 = 100_000;

/// Minimax by its definition: `seat` maximises, and everyone else minimises.
fn minimax(position: &Position, evaluator: &Evaluator, seat: Seat, turns: u32, ply: i32) -> i32 {
    let scores = position.scores();
    let lead =
        scores[seat] - (0..scores.len()).filter(|&other| other != seat).map(|other| scores[other]).max().unwrap();
    match position.outcome() {
        Some(_) if position.plays_for_margin() => lead.signum() * DECIDED + lead,
        Some(Outcome::Draw) => 0,
        Some(Outcome::Win(winner)) => (DECIDED - ply) * if winner == seat { 1 } else { -1 },
        None if turns == 0 && position.is_settled() => position.evaluate(evaluator, seat),
        None => {
            let turns = turns - u32::from(position.is_settled());
            let moves = position.legal_moves().into_iter();
            let values = moves.map(|action| minimax(&position.after(action), evaluator, seat, turns, ply + 1));
            if position.seat() == seat { values.max() } else { values.min() }.unwrap()
        }
    }
}

fn agrees(line: &Line, expected: i32) -> bool {
    match line.value {
        Some(Value::Margin(lead)) => expected == lead.signum() * DECIDED + lead,
        Some(Value::Win(Some(moves))) => expected == DECIDED - moves as i32,
        Some(Value::Loss(Some(moves))) => expected == moves as i32 - DECIDED,
        Some(Value::Win(None) | Value::Loss(None)) => expected * line.centipawns.signum() > DECIDED,
        // A loss to several opponents is no proof.
        None if expected < -DECIDED / 2 => line.rating <= Value::Loss(None).centipawns(),
        Some(Value::Draw) | None => expected == line.rating,
    }
}

#[test]
fn without_pruning_every_line_has_the_value_of_minimax() {
    for spec in specs() {
        for position in samples(spec, 4, 6) {
            let turns = if position.legal_moves().len() > 25 { 2 } else { 3 };
            let base = Settings {
                level: Level::Hard,
                parameters: Parameters::PLAIN,
                forecaster: None,
                ..settings(&position, &[])
            };
            let value = |line: &Line| {
                let rest = turns - u32::from(position.is_settled());
                minimax(&position.after(line.moves[0]), &base.evaluator, position.seat(), rest, 1)
            };
            let best = minimax(&position, &base.evaluator, position.seat(), turns, 0);
            // Against several opponents, a proven loss is handed to max^n.
            if position.seats() > 2 && best < -DECIDED / 2 && !position.plays_for_margin() {
                continue;
            }
            for (name, lines) in [("alphabeta", 1), ("alphabeta", 3), ("minimax", 1)] {
                let algorithm = settings(&position, &[&format!("Search={name}")]).algorithm;
                let chosen = Settings { algorithm, lines, automatic: false, ..base.clone() };
                let found = search(&position, &chosen, depth(turns)).lines;
                let context = format!("{name} in {spec} {}: {found:?}", position.fen());
                assert_eq!(value(&found[0]), best, "{context}");
                assert!(found.iter().all(|line| agrees(line, value(line))), "{context}");
                assert!(found.is_sorted_by_key(|line| -value(line)), "{context}");
            }
        }
    }
}

#[test]
fn forced_wins_are_found_and_take_as_many_moves_as_announced() {
    for [spec, fen, _, right_moves] in rows(include_str!("../../tests/data/yinsh_wins.tsv")) {
        let mut position = position(spec, fen);
        let (chosen, winner) = (settings(&position, &[]), position.seat());
        let best = search(&position, &chosen, nodes(1_500_000)).lines.remove(0);
        assert!(right_moves.split(' ').any(|word| word == position.write_move(best.moves[0])), "{fen}");
        let Some(Value::Win(Some(moves))) = best.value else { panic!("no win found in {fen}") };
        assert_eq!(best.moves.len(), moves as usize, "{fen}");
        best.moves.iter().for_each(|&action| position.play_unchecked(action));
        assert_eq!(position.outcome(), Some(Outcome::Win(winner)));
    }
}

#[test]
fn a_lost_side_takes_the_third_repetition() {
    let shuffle = "a1-a2 e4-e5 a2-a1 e5-e4";
    let position =
        position("baghchal", &format!("GGGG1/GGGGG/GGGGG/1T1TG/T1T1G t 0 4 0 moves {shuffle} {}", &shuffle[..17]));
    let all = search(&position, &settings(&position, &["MultiPV=99"]), depth(6)).lines;
    let repeating = all.iter().find(|line| position.write_move(line.moves[0]) == "e5-e4").unwrap();
    assert_eq!((repeating.centipawns, repeating.moves.len()), (0, 1));
    assert_eq!(position.after(repeating.moves[0]).outcome(), Some(Outcome::Draw));
}

#[test]
fn every_searcher_meets_a_node_limit_and_repeats_itself() {
    for spec in specs() {
        for position in samples(spec, 5, 2) {
            for name in ["auto", "alphabeta", "mcts", "maxn", "bestreply", "minimax", "greedy", "random"] {
                let chosen = settings(&position, &[&format!("Search={name}"), "Seed=7"]);
                let [first, second] = [(); 2].map(|()| search(&position, &chosen, nodes(300)));
                let first_look = search(&position, &chosen, nodes(1)).nodes;
                assert!(first.nodes <= first_look.max(300) && !first.lines.is_empty(), "{name} in {spec}");
                assert_eq!((first.lines, first.nodes), (second.lines, second.nodes), "{name} in {spec}");
            }
        }
    }
}

#[test]
fn several_threads_find_the_same_win() {
    let [spec, fen, _, right_moves] = rows(include_str!("../../tests/data/yinsh_wins.tsv")).nth(1).unwrap();
    let position = position(spec, fen);
    let best = search(&position, &settings(&position, &["Threads=4"]), depth(12)).lines.remove(0);
    assert!(matches!(best.value, Some(Value::Win(_))) && position.write_move(best.moves[0]) == right_moves);
}

#[test]
fn a_forced_move_on_a_clock_is_played_without_thought() {
    let position = position("yinsh", "WWWB/1BBBB2/8/9/10/9/10/9/8/7/4 w move w");
    let hour = Duration::from_secs(3600);
    let clock = GameClock { remaining: hour, increment: hour, moves_to_go: None, overhead: Duration::ZERO };
    for name in ["Search=alphabeta", "Search=mcts"] {
        let searched = search(&position, &settings(&position, &[name]), Limits { clock: Some(clock), ..nodes(9999) });
        assert!(searched.nodes < 100, "{name} took {} nodes", searched.nodes);
    }
}

#[test]
fn levels_below_max_vary_with_the_seed() {
    for spec in ["yinsh", "baghchal"] {
        let start = position(spec, "startpos moves c3");
        let choose = |seed: u64| {
            let chosen = settings(&start, &["Level=easy", &format!("Seed={seed}")]);
            let reply = start.after(search(&start, &chosen, depth(1)).lines[0].moves[0]);
            search(&reply, &chosen, depth(1)).lines[0].moves[0]
        };
        assert!((1..12).any(|seed| choose(seed) != choose(0)), "{spec}");
    }
}

#[test]
fn every_level_below_max_is_a_limit() {
    for spec in specs() {
        for level in [Level::Random, Level::Easy, Level::Medium, Level::Hard] {
            let plan = position(spec, "startpos").plan(level);
            assert!(plan.depth.is_some() || plan.nodes.is_some(), "{level:?} in {spec}");
        }
    }
}

#[test]
fn a_search_that_is_broken_off_claims_no_loss_in_a_drawn_position() {
    let fen = "1wW1/1Bwbbb1/bwbwwb2/bwbb2w2/Bwbbb1w3/bwbww1ww1/wBwb2w3/wBbwbbW2/Wb1bWw2/b1Ww1ww/bb1B w move w";
    let position = position("yinsh:rows=1", fen);
    let chosen = settings(&position, &[]);
    let solved = search(&position, &Settings { solving: true, ..chosen.clone() }, nodes(50_000_000));
    assert_eq!(solved.lines[0].value, Some(Value::Draw));
    for limit in (1..4000).step_by(23) {
        let value = search(&position, &chosen, nodes(limit)).lines[0].value;
        assert!(matches!(value, None | Some(Value::Draw)), "{value:?} after {limit} nodes");
    }
}

#[test]
fn with_no_time_every_searcher_that_looks_takes_a_win_in_one() {
    let position = position("baghchal", "TGT1G/GGGG1/G1G1G/TGG1G/TGGG1 g 4 1 1");
    for name in ["alphabeta", "mcts", "maxn", "minimax", "greedy"] {
        let limits = Limits { movetime: Some(Duration::ZERO), ..Limits::default() };
        let best = search(&position, &settings(&position, &[&format!("Search={name}")]), limits).lines.remove(0);
        assert_eq!(position.write_move(best.moves[0]), "d5", "{name}");
    }
}

#[test]
fn max_n_finds_the_same_lines_on_any_number_of_threads() {
    for spec in specs() {
        for position in samples(spec, 3, 2) {
            let [alone, together] = ["Threads=1", "Threads=3"].map(|threads| {
                search(&position, &settings(&position, &["Search=maxn", "MultiPV=2", threads]), depth(2))
            });
            assert_eq!(alone.lines, together.lines, "{spec}");
        }
    }
}

#[test]
fn the_last_report_of_several_threads_has_the_move_that_is_played() {
    for position in samples("yinsh", 8, 12) {
        let (mut searcher, mut reported) = (super::searcher(1), Vec::new());
        searcher.impose(&position, settings(&position, &["Threads=3"]));
        let search =
            searcher.prepare(&position, nodes(20_000)).on_progress(|analysis| reported.clone_from(&analysis.lines));
        assert_eq!(search.run().unwrap().lines, reported);
    }
}

#[test]
fn auto_counts_a_depth_in_turns_where_it_otherwise_searches_by_mcts() {
    let (start, mut searcher) = (position("twistago:players=4", "startpos"), super::searcher(1));
    let [by_nodes, by_depth] =
        [nodes(200), depth(5)].map(|limits| searcher.search(&start, limits).unwrap().lines.remove(0));
    assert!(by_nodes.wdl.is_some() && by_depth.wdl.is_none() && by_depth.moves.len() == 5, "{by_nodes:?} {by_depth:?}");
}
