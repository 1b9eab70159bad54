use super::axes::Axes;
use super::geometry::point_name;
use super::reach::{Prospects, across, shared};
use super::rules::{Phase, Yinsh, ends};
use crate::eval::{Evaluator, Linear};
use crate::game::{Derived, Hints, Portable, Rules};
use crate::suite::{depth, position, random_game, search, settings, try_position};

const ROWS_FOR_BOTH: &str = "WWWW/7/8/9/2wwWww3/1bbwbb3/10/9/8/6B/BBBB w move w";
const ROW_OF_SEVEN: &str = "WWWW/7/8/9/1wwwWwww2/9/10/9/8/6B/BBBB w move w";

fn fault(setup: &str) -> String {
    try_position("yinsh", setup).unwrap_err().to_string()
}

#[test]
fn whole_turns_read_as_their_moves() {
    let spelled_out = position("yinsh", &format!("{ROWS_FOR_BOTH} moves e5-g5 xe3-e7 xa2 xf3-f7 xk7 k8-j8")).fen();
    for turns in ["e5-g5;xe3-e7xa2 xf3-f7xk7;k8-j8", "E5-G5;xE7-E3xA2 xf7-f3 xk7 k8-j8", "e5-g5;xa2 xk7;k8-j8"] {
        assert_eq!(position("yinsh", &format!("{ROWS_FOR_BOTH} moves {turns}")).fen(), spelled_out, "{turns}");
    }
}

#[test]
fn an_illegal_move_is_explained() {
    for (moves, cause) in [
        ("e5-f5;xa2", "more than one row"),
        ("e5-f5 xa2", "move 2, 'xa2': White must remove a row"),
        ("e5-f5 xe1-e5", "no row of five"),
        ("e5-e10", "first free point"),
        ("e5-f4", "not on one line"),
        ("k7-j7", "White has no ring on k7"),
        ("e5-e6", "e6 is not free"),
        ("a1-a2", "'a1' is not a point"),
        ("pass", "may not pass"),
    ] {
        let fault = fault(&format!("{ROW_OF_SEVEN} moves {moves}"));
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn a_fen_that_cannot_be_played_from_is_explained() {
    for (fen, cause) in [
        ("4/7/8/9/10/9/10/9/8/7 w place", "11 columns"),
        ("4/7/8/9/11/9/10/9/8/7/4 w place", "column e"),
        ("WW2/7/8/9/10/9/10/9/8/7/4 w place", "cannot be placing"),
        ("w3/7/8/9/10/9/10/9/8/7/4 w place", "no markers"),
        ("W3/7/8/9/10/9/10/9/8/7/BBBB w move", "too few rings"),
        ("WWWW/wwwww2/8/9/10/9/10/9/8/7/BBBB w move", "must be row"),
        ("WWWW/wwwww2/8/9/10/9/10/9/8/7/BBBB b row b", "Black has no row"),
        ("WWWW/wwwww2/8/9/10/9/10/9/8/7/BBBB w row", "moves next"),
    ] {
        assert!(fault(fen).contains(cause), "{}", fault(fen));
    }
    let loose = position("yinsh", "W.../......./8/9/10/9/10/9/8/7/4  B  Place");
    assert_eq!(loose.fen(), "W3/7/8/9/10/9/10/9/8/7/4 b place b");
}

#[test]
fn threats_and_forcing_moves_are_exactly_the_moves_that_make_a_row() {
    let (game, mut threats) = (Yinsh { goal: 3 }, 0);
    for position in (0..150).flat_map(|seed| random_game("yinsh", seed)) {
        let state = game.read_fen(&position.fen()).unwrap();
        if state.phase != Phase::Move || game.outcome(&state).is_some() {
            continue;
        }
        let mut expected = game.legal_moves(&state);
        expected.retain(|&action| {
            !Axes::spread(Portable, game.after(&state, action).markers[state.side()]).fives().is_empty()
        });
        let mut forcing = Vec::new();
        game.forcing_moves(Portable, &state, |action| forcing.push(action));
        let [prospects] = Prospects::of(Portable, &state, [state.side()]);
        let crossing = shared(across(prospects.own.gaps().all().split()), prospects.gains().split());
        assert_eq!(crossing != 0 || !prospects.rows_in_line().is_empty(), !expected.is_empty(), "{}", position.fen());
        assert_eq!(forcing, expected, "{}", position.fen());
        threats += expected.len();
    }
    assert!(threats > 100);
}

#[test]
fn the_classic_terms_count_their_patterns() {
    for (column_e, term) in [
        ("1wwwwW4", "four_beside_ring_0"),
        ("1wwWww4", "ring_amid_four_0"),
        ("W2bbbb3", "four_to_turn_0"),
        ("W2wwww3", "four_to_extend_0"),
        ("B2bbbb3", "four_to_extend_1"),
        ("2wwbww3", "one_to_turn_0"),
    ] {
        let position = position("yinsh", &format!("WWW1/7/8/4W4/{column_e}/9/10/9/8/7/BBBB w move"));
        let (names, features) = (position.evaluations()[1].term_names(), position.features(1, 0));
        let patterns = features.iter().filter(|&&(index, _)| names[index].ends_with(['0', '1']));
        let found: Vec<_> = patterns.map(|&(index, count)| (names[index].as_str(), count.abs())).collect();
        assert_eq!(found, [(term, 1.0)]);
    }
}

#[test]
fn the_classic_player_places_along_the_spiral_off_its_own_lines() {
    let mut position = position("yinsh", "startpos");
    let (chosen, mut placed) = (settings(&position, &["Level=medium"]), Vec::new());
    for _ in 0..10 {
        let action = search(&position, &chosen, depth(3)).lines[0].moves[0];
        placed.push(ends(action).1);
        position.play_unchecked(action);
    }
    assert_eq!(point_name(placed[0]), "f6");
    assert_eq!(super::geometry::distance(placed[0], placed[1]), 1);
    for (index, &point) in placed.iter().enumerate() {
        let mut own = placed[..index].iter().rev().skip(1).step_by(2);
        assert!(own.all(|&ring| super::geometry::lines_through(ring) >> point & 1 == 0), "{}", point_name(point));
    }
}

#[test]
fn the_tuned_player_keeps_its_rings_off_the_rim() {
    let mut position = position("yinsh", "startpos");
    let chosen = settings(&position, &["Eval=tuned"]);
    for _ in 0..10 {
        position.play_unchecked(search(&position, &chosen, depth(2)).lines[0].moves[0]);
    }
    let state = Yinsh { goal: 3 }.read_fen(&position.fen()).unwrap();
    assert_eq!((state.rings[0] | state.rings[1]) & super::geometry::CIRCLES[5], 0, "{}", position.fen());
    assert!(position.evaluate(&Evaluator::Linear(Linear::built_in(position.evaluations(), 0)), 0).abs() < 100);
}
