use std::collections::BTreeMap;
use std::time::Duration;

use super::super::board::{Annexation, State};
use super::super::tests::{all_rules, position, random_game, start};
use crate::game::{Derived, Hints, Outcome, Rules};
use crate::search::{Limits, Line, Value};
use crate::{Options, Position, Searcher};

/// The lines and notices of a search at full strength.
fn search(position: &Position, solving: bool, lines: usize, limits: Limits) -> (Vec<Line>, String) {
    let (mut searcher, mut notices) = (Searcher::new(|| Duration::ZERO), String::new());
    searcher.set_options(Options { lines, hash_mebibytes: 1, ..Options::default() }).unwrap();
    let search = searcher.prepare(position, limits).on_notice(|notice| notices.push_str(&notice.text));
    let lines = if solving { search.solving() } else { search }.run().map(|analysis| analysis.lines);
    (lines.unwrap_or_default(), notices)
}

fn values(position: &Position) -> BTreeMap<String, String> {
    let lines = search(position, true, usize::MAX, Limits::default()).0;
    assert!(lines.is_sorted_by_key(|line| -line.centipawns));
    lines.iter().map(|line| (position.write_move(line.moves[0]), line.value.unwrap().to_string())).collect()
}

/// The final margin of the seat to act, or only its sign where a majority ends the game.
fn minimax<const BLOCKS: usize>(
    game: &Annexation<BLOCKS>,
    state: &State<BLOCKS>,
    known: &mut BTreeMap<u64, i32>,
) -> i32 {
    if let Some(&value) = known.get(&game.key(state)) {
        return value;
    }
    let best =
        game.legal_moves(state).into_iter().map(|action| -minimax(game, &game.after(state, action), known)).max();
    let value = best.unwrap_or_else(|| game.margin(state, game.seat(state)));
    let value = if game.plays_for_margin() { value } else { value.signum() };
    known.insert(game.key(state), value);
    value
}

fn compare_with_minimax(settings: &str, most_regions: u32) {
    let (game, first) = start::<1>(settings);
    let mut known = BTreeMap::new();
    for state in
        (0..4).flat_map(|seed| random_game(&game, &first, seed)).filter(|state| state.free.count() <= most_regions)
    {
        let value_of = |action| {
            let value = -minimax(&game, &game.after(&state, action), &mut known);
            let word = if game.plays_for_margin() {
                format!("{value:+}")
            } else {
                ["loss", "draw", "win"][(value + 1) as usize].into()
            };
            (game.write_move(&state, action), word)
        };
        let fen = game.write_fen(&state);
        let wanted: BTreeMap<_, _> = game.legal_moves(&state).into_iter().map(value_of).collect();
        assert_eq!(
            values(&position(&format!("annexation:{settings}"), &fen, &[]).unwrap()),
            wanted,
            "{settings} {fen}"
        );
    }
}

#[test]
fn threads_prove_what_one_does() {
    for seed in 0..6 {
        let start = Position::new(&format!("filler:size=7x6,seed={seed}")).unwrap();
        let [alone, together] = [1, 3].map(|threads| {
            let mut searcher = Searcher::new(|| Duration::ZERO);
            searcher.set_options(Options { threads, lines: 8, hash_mebibytes: 1, ..Options::default() }).unwrap();
            let lines = searcher.prepare(&start, Limits::default()).solving().run().unwrap().lines;
            lines.iter().map(|line| (line.moves[0], line.value.unwrap())).collect::<BTreeMap<_, _>>()
        });
        assert_eq!(alone, together, "seed {seed}");
    }
}

/// With three or four colours, a colour is often withheld, and games with free choice often stall.
#[test]
fn every_move_has_the_value_of_plain_minimax() {
    for (seed, rules) in all_rules().enumerate() {
        for colours in 3..=5 {
            compare_with_minimax(&format!("{rules},size=5x4,colors={colours},seed={seed}"), 12);
        }
    }
}

#[test]
fn solved_positions_keep_their_values() {
    let rows = include_str!("../../../../tests/data/annexation_solved.tsv").lines().skip(1);
    for (index, row) in rows.enumerate() {
        let [spec, fen, value, by_move] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let position = position(spec, fen, &[]).unwrap();
        // Boards with free choice take ten times as long, so a few of them must do.
        if by_move.is_empty() && index > 6 {
            continue;
        }
        assert_eq!(search(&position, true, 1, Limits::default()).0[0].value.unwrap().to_string(), value, "{row}");
        if !by_move.is_empty() {
            let found: Vec<_> = values(&position).iter().map(|(name, value)| format!("{name}={value}")).collect();
            let mut wanted: Vec<_> = by_move.split(' ').collect();
            wanted.sort_unstable();
            assert_eq!(found, wanted, "{row}");
        }
    }
}

/// Seat 1 has walled off all but the top five rows. The free regions need one word, one block and four blocks.
#[test]
fn in_play_the_proven_margin_is_the_one_that_is_reached() {
    for rows in [8, 22, 60] {
        let settings = format!("filler:size=7x{rows},capture=forced");
        let fen = position(&settings, "startpos", &[]).unwrap().fen();
        let mut cells: Vec<Vec<char>> = fen.split([' ', '/']).take(rows).map(|row| row.chars().collect()).collect();
        cells[5].fill('r');
        for row in &mut cells[5..] {
            row[0] = 'r';
        }
        let fen = cells.iter().map(String::from_iter).collect::<Vec<_>>().join("/");
        let mut position = position(&settings, &fen, &[]).unwrap();
        let line = search(&position, false, 1, Limits::default()).0.remove(0);
        let seat = position.seat();
        for action in line.moves {
            assert!(position.legal_moves().contains(&action));
            position.play_unchecked(action);
        }
        assert!(position.outcome().is_some());
        assert_eq!(
            line.value,
            Some(Value::Margin(position.scores()[seat] - position.scores()[seat ^ 1])),
            "{settings}"
        );
    }
}

#[test]
fn a_majority_is_taken_at_once() {
    let mut position = position("filler:end=majority", "ggyk/rrbp/rrrr", &[]).unwrap();
    let line = search(&position, false, 1, Limits::default()).0.remove(0);
    assert_eq!((line.value, line.moves.len()), (Some(Value::Win(None)), 1));
    position.play_unchecked(line.moves[0]);
    assert_eq!(position.outcome(), Some(Outcome::Win(0)));
}

#[test]
fn an_unfinished_proof_claims_nothing() {
    let limits = Limits { nodes: Some(1000), ..Limits::default() };
    let (lines, notices) = search(&position("filler", "startpos", &[]).unwrap(), true, usize::MAX, limits);
    assert!(lines.len() == 4 && lines.iter().all(|line| line.value.is_none()) && notices.is_empty());
    for spec in ["annexation:size=30x30", "annexation:size=64x64", "annexation:size=3x300"] {
        let (lines, notices) =
            search(&position(spec, "startpos", &[]).unwrap(), true, 1, Limits { nodes: Some(100_000), ..limits });
        assert!(lines[0].value.is_none() && notices.contains("out of reach"), "{spec}");
    }
}
