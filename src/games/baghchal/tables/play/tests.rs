//! The choice of a move, on a small board.

use ahash::{AHashMap, AHashSet};

use super::super::board::Board;
use super::super::code::{Aim, LOST, backed_up, merit, value};
use super::super::probe::Prober;
use super::super::tests::{CORNER, CORNER_TABLES};
use super::choice::{Candidate, Chooser};
use super::glance::with_distance;
use super::history::{History, Verdict};
use super::{BaghChal, State, Variant, history};
use crate::game::{Derived, Random, Rules};
use crate::search::Value;

fn rank(prober: &mut Prober, root: Board, history: &History) -> Vec<Candidate> {
    let children = root.children(CORNER);
    Chooser { prober, root, history, wanted: children.len(), may_go_on: &mut |_| true }.rank(&children).unwrap()
}

/// Minimax with both rules for draws, up to the next capture.
fn minimax(
    prober: &mut Prober,
    history: &History,
    board: Board,
    moves_left: u32,
    known: &mut AHashMap<(Board, u32), Value>,
) -> Value {
    let children = board.children(CORNER);
    if children.is_empty() {
        return value(LOST);
    }
    if moves_left == 0 || history.occurrences(board) >= 2 {
        return Value::Draw;
    }
    if let Some(&value) = known.get(&(board, moves_left)) {
        return value;
    }
    let after = |&child: &Board| {
        if child.taken > board.taken {
            prober.value(child).unwrap()
        } else {
            minimax(prober, history, child, moves_left - 1, known)
        }
    };
    let best = children.iter().map(after).map(backed_up).max_by_key(|&value| merit(value)).unwrap();
    known.insert((board, moves_left), best);
    best
}

#[test]
fn values_under_repetitions_and_the_counter_are_those_of_minimax() {
    let (mut prober, mut random) = (Prober::new(&CORNER_TABLES), Random::new(6));
    let (mut drawn, mut delayed) = (0, 0);
    for round in 0..300 {
        // A random walk stays near its start, so it repeats positions that lie on the way to the end.
        let start = Board::random(CORNER, CORNER.goats, round as u8 % 2, random.below(2) == 1, &mut random);
        let mut history = History { boards: vec![start], moves_left: 1 + random.below(14) as u32 };
        for _ in 0..12 {
            let mut steps = history.boards.last().unwrap().children(CORNER).to_vec();
            steps.retain(|&step| step.taken == start.taken && history.occurrences(step) < 2);
            steps.retain(|step| !step.children(CORNER).is_empty());
            history.boards.extend(steps.get(random.below(steps.len())));
        }
        let root = *history.boards.last().unwrap();
        if root.children(CORNER).is_empty() || prober.value(root).unwrap() == Value::Draw {
            continue;
        }
        let (mut known, mut ceiling) = (AHashMap::new(), i32::MAX);
        for Candidate { board, verdict, .. } in rank(&mut prober, root, &history) {
            let fresh = backed_up(prober.value(board).unwrap());
            let expected = if board.taken > root.taken {
                fresh
            } else {
                backed_up(minimax(&mut prober, &history, board, history.moves_left - 1, &mut known))
            };
            assert_eq!(verdict, Verdict::Proven(expected), "{board:?}");
            assert!(merit(expected) <= ceiling);
            ceiling = merit(expected);
            drawn += usize::from(expected != fresh && expected == Value::Draw);
            delayed += usize::from(expected != fresh && expected != Value::Draw);
        }
    }
    assert!(drawn > 20 && delayed > 0, "{drawn} {delayed}");
}

#[test]
fn no_value_is_given_away_and_drawing_moves_leave_more_ways_to_lose() {
    let (mut random, history) = (Random::new(7), History { boards: Vec::new(), moves_left: 200 });
    let (mut chosen, mut average) = (0.0, 0.0);
    for round in 0..600 {
        let mut prober = Prober::new(&CORNER_TABLES);
        let root = Board::random(CORNER, 3 + (round % 10) as u8, 0, random.below(2) == 1, &mut random);
        if root.children(CORNER).is_empty() {
            continue;
        }
        let (ranked, value) = (rank(&mut prober, root, &history), prober.value(root).unwrap());
        let kept = backed_up(prober.value(ranked[0].board).unwrap());
        assert!(if root.is_sliding(CORNER) { kept == value } else { merit(kept).signum() == merit(value).signum() });
        if value == Value::Draw {
            let aim = if root.tigers_to_move { Aim::Win } else { Aim::AtLeastDraw };
            let mut losing_share = |candidate: &Candidate| {
                let replies = candidate.board.children(CORNER);
                let losing =
                    replies.iter().filter(|&&reply| prober.reaches(reply, aim).unwrap() == root.tigers_to_move);
                losing.count() as f64 / replies.len() as f64
            };
            let draws = ranked.iter().filter(|candidate| candidate.verdict == Verdict::Proven(Value::Draw));
            let shares: Vec<f64> = draws.map(&mut losing_share).collect();
            chosen += shares[0];
            average += shares.iter().sum::<f64>() / shares.len() as f64;
        }
    }
    assert!(chosen > 1.2 * average, "{chosen} {average}");
}

#[test]
fn a_near_end_in_the_drop_phase_has_its_distance() {
    let (mut prober, mut random, mut near) = (Prober::new(&CORNER_TABLES), Random::new(9), 0);
    for round in 0..500 {
        // After the last drop but one, the tables know the distance too.
        let board = Board::random(CORNER, CORNER.goats - 1, round as u8 % 2, random.below(2) == 1, &mut random);
        let (exact, short) = (prober.value(board).unwrap(), |moves: Option<u32>| moves.filter(|&moves| moves <= 4));
        let (bare, expected) = match exact {
            Value::Win(moves) => (Value::Win(None), Value::Win(short(moves))),
            Value::Loss(moves) => (Value::Loss(None), Value::Loss(short(moves))),
            _ => continue,
        };
        let found = with_distance(CORNER, board, bare, 4);
        assert_eq!(found, expected, "{board:?}");
        near += usize::from(found != bare);
    }
    assert!(near > 50, "{near}");
}

#[test]
fn boards_their_moves_and_their_history_are_the_game_s() {
    let (mut random, mut longest) = (Random::new(8), 0);
    let sliding = State { goats: 0b01110_11111_11011_11111_01110, in_hand: 0, ..State::START };
    for mut state in [State::START, sliding].repeat(50) {
        let (mut keys, mut boards) = (Vec::new(), vec![Board::of(&state)]);
        while BaghChal.outcome(&state).is_none() {
            let moves = BaghChal.legal_moves(&state);
            let expected: AHashSet<_> =
                moves.iter().map(|&action| Board::of(&BaghChal.after(&state, action))).collect();
            assert_eq!(
                Board::of(&state).children(Variant::STANDARD).iter().copied().collect::<AHashSet<_>>(),
                expected
            );
            let since_capture = boards.iter().copied().rev().take(usize::from(state.quiet) + 1);
            assert_eq!(history(&state, &keys).boards, since_capture.collect::<Vec<_>>());
            longest = longest.max(state.quiet);
            keys.push(BaghChal.key(&state));
            state = BaghChal.after(&state, moves[random.below(moves.len())]);
            boards.push(Board::of(&state));
        }
    }
    assert!(longest > 10);
}
