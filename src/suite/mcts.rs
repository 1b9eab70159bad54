//! What is particular to Monte Carlo tree search.

use super::{nodes, position, rows, samples, search, search_in, settings, specs};
use crate::Position;
use crate::search::Value;

#[test]
fn lines_are_distinct_and_their_chances_add_up() {
    for spec in specs() {
        for position in samples(spec, 6, 3) {
            for options in [["Eval=auto", "Threads=1"], ["Eval=tuned", "Threads=3"]] {
                let chosen = settings(&position, &["Search=mcts", "MultiPV=2", options[0], options[1]]);
                let lines = search(&position, &chosen, nodes(400)).lines;
                assert_eq!(lines.len(), position.legal_moves().len().min(2));
                assert!(lines.len() == 1 || lines[0].moves[0] != lines[1].moves[0]);
                assert!(lines.iter().all(|line| line.wdl.unwrap().iter().sum::<u32>() == 1000), "{lines:?}");
            }
        }
    }
}

#[test]
fn proofs_equal_the_known_values_of_small_boards() {
    let solved = rows::<4>(include_str!("../../tests/data/annexation_solved.tsv"));
    let small: Vec<_> = solved.filter(|row| row[0].contains("colors=5,capture=forced")).collect();
    assert!(!small.is_empty());
    for [spec, fen, value, _] in small {
        let position = position(spec, fen);
        let best = search(&position, &settings(&position, &["Search=mcts"]), nodes(2_000_000)).lines.remove(0);
        assert_eq!(best.value.map(|value| value.to_string()).as_deref(), Some(value), "{spec} {fen}");
    }
}

#[test]
fn a_win_with_follow_ups_is_proven() {
    let position = position("yinsh", "WW2/7/8/9/2wwWww3/1bbwbb3/10/9/8/7/BBB1 w move w");
    let searched = search(&position, &settings(&position, &["Search=mcts"]), nodes(100_000));
    assert_eq!(searched.lines[0].value, Some(Value::Win(None)));
    assert!(searched.nodes < 1000, "a proof ends the search");
}

#[test]
fn the_tree_is_kept_between_moves() {
    let start = position("baghchal", "startpos");
    let (chosen, mut searcher) = (settings(&start, &["Search=mcts", "Eval=tuned"]), super::searcher(8));
    let expected = search_in(&mut searcher, &start, &chosen, nodes(10_000)).lines.remove(0).moves;
    let later = start.after(expected[0]).after(expected[1]);
    assert_eq!(search_in(&mut searcher, &later, &chosen, nodes(1)).lines[0].moves[..2], expected[2..4]);
    assert_eq!(search(&later, &chosen, nodes(1)).lines[0].moves.len(), 1);
}

#[test]
fn a_full_tree_sheds_leaves_and_goes_on() {
    let start = position("yinsh", "startpos");
    for threads in ["Threads=1", "Threads=3"] {
        let searched = search(&start, &settings(&start, &["Search=mcts", "Eval=tuned", threads]), nodes(20_000));
        assert!(searched.nodes >= 20_000 && searched.fullness <= 1000);
        assert!(searched.lines[0].moves.len() > 1, "the most visited part stays");
    }
}

#[test]
fn priors_let_the_same_visits_look_further() {
    let length = |step: &str| -> usize {
        let line = |position: &Position| search(position, &settings(position, &[step]), nodes(600)).lines.remove(0);
        samples("twistago:players=3", 2, 8).iter().map(|position| line(position).moves.len()).sum()
    };
    assert!(length("Parameters=prior_step=180") > length("Parameters=prior_step=0"));
}
