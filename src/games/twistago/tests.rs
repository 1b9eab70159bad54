//! What a host cannot see: distances, the packing of moves, and the searches against their plain definitions.

use std::sync::Arc;

use super::board::Twistago;
use super::board_file::{MOST_CIRCLES, MOST_PIECES, MOST_RESCUE_SQUARES, STANDARD};
use super::squares::Point;
use super::state::State;
use super::turn::Turn;
use crate::eval::{Evaluator, Linear, centipawns};
use crate::game::{Algorithm, Derived, Features, Level, NO_MOVE, Outcome, Parameters, Portable, Random, Rules, Seat};
use crate::search::maxn::{Shares, final_shares, guessed_shares};
use crate::search::{Limits, Line, Settings, score};
use crate::{Position, suite};

fn standard(players: usize) -> Twistago {
    Twistago::new(STANDARD, players).unwrap()
}

fn tuned() -> Linear {
    Linear::built_in(Twistago::default().evaluations(), 0)
}

/// The unfinished positions of a game whose players take the better of a few random moves.
fn lively_game(game: &Twistago, seed: u64) -> Vec<State> {
    let (mut random, evaluator) = (Random::new(seed), tuned());
    let next = |state: &State| {
        let moves = game.legal_moves(state);
        let choices = (0..8).map(|_| game.after(state, moves[random.below(moves.len())]));
        let best = choices.max_by_key(|next| evaluator.evaluate(Portable, game, next, state.mover()));
        best.filter(|next| game.outcome(next).is_none())
    };
    std::iter::successors(Some(game.start()), next).collect()
}

/// Some positions from all through a game, and its last few.
fn samples(game: &Twistago) -> Vec<State> {
    let states = lively_game(game, 1);
    states.iter().step_by(states.len() / 7).chain(states.iter().rev().take(4)).copied().collect()
}

fn searched(game: &Twistago, root: State, algorithm: Algorithm, depth: u32) -> Vec<Line> {
    let settings = &Settings {
        ranking: None,
        level: Level::Max,
        skill: None,
        algorithm,
        automatic: false,
        evaluator: Evaluator::Linear(tuned()),
        forecaster: None,
        playouts: false,
        parameters: Parameters::PLAIN,
        threads: 1,
        lines: 2,
        seed: 0,
        table_path: None,
        // Keeps a paranoid search from handing its losses to max^n.
        solving: algorithm != Algorithm::MaxN,
    };
    suite::search(&Position::of(Arc::new(game.clone()), root), settings, Limits::depth(depth)).lines
}

struct Definitions<'a> {
    game: &'a Twistago,
    evaluator: Linear,
    depth: usize,
}

impl Definitions<'_> {
    fn paranoid(&self, state: &State, seat: Seat, ply: usize) -> i32 {
        let game = self.game;
        let values =
            game.legal_moves(state).into_iter().map(|action| self.paranoid(&game.after(state, action), seat, ply + 1));
        match game.outcome(state) {
            Some(outcome) => score::finished(game, state, outcome, seat, ply),
            None if ply == self.depth => self.evaluator.evaluate(Portable, game, state, seat),
            None if state.mover() == seat => values.max().unwrap(),
            None => values.min().unwrap(),
        }
    }

    fn maxn(&self, state: &State, ply: usize) -> Shares {
        let game = self.game;
        let evaluation =
            |seat| if seat < game.seats() { self.evaluator.evaluate(Portable, game, state, seat) } else { 0 };
        match game.outcome(state) {
            Some(outcome) => final_shares(game, state, outcome, ply),
            None if ply == self.depth => guessed_shares(game, state, std::array::from_fn(evaluation)),
            None => {
                let choices = game
                    .legal_moves(state)
                    .into_iter()
                    .map(|action| (action, self.maxn(&game.after(state, action), ply + 1)));
                choices.min_by_key(|&(action, shares)| (-shares[state.mover()], action)).unwrap().1
            }
        }
    }
}

/// Checks that the two best lines have the two best values, and that each value belongs to its move.
fn assert_equals_definition(algorithm: Algorithm, value: impl Fn(&Definitions, &State, Seat) -> (i64, i32)) {
    for players in 2..=4 {
        let game = &standard(players);
        for root in samples(game) {
            let moves = game.legal_moves(&root);
            let definitions = Definitions { game, evaluator: tuned(), depth: if moves.len() > 12 { 3 } else { 4 } };
            let value_of = |action| value(&definitions, &game.after(&root, action), root.mover());
            let mut values: Vec<_> = moves.iter().map(|&action| (value_of(action), action)).collect();
            values.sort_unstable_by(|left, right| right.cmp(left));
            let lines = searched(game, root, algorithm, definitions.depth as u32);
            assert_eq!(lines.len(), moves.len().min(2));
            for (line, &(best, _)) in lines.iter().zip(&values) {
                assert!(values.contains(&(best, line.moves[0])), "{}", game.write_fen(&root));
                assert_eq!(line.rating, best.1, "{}", game.write_fen(&root));
            }
        }
    }
}

#[test]
fn paranoid_search_equals_its_definition() {
    for algorithm in [Algorithm::AlphaBeta, Algorithm::Minimax] {
        assert_equals_definition(algorithm, |definitions, next, seat| {
            let value = definitions.paranoid(next, seat, 1);
            (value.into(), score::line(definitions.game, Vec::new(), value, false).centipawns)
        });
    }
}

#[test]
fn maxn_search_equals_its_definition() {
    assert_equals_definition(Algorithm::MaxN, |definitions, next, seat| {
        let share = definitions.maxn(next, 1)[seat];
        (share, centipawns(share as f64 / 2_f64.powi(48)))
    });
}

#[test]
fn best_reply_search_fears_less_than_paranoid_search() {
    let game = &standard(4);
    let gap = |root| {
        let [best_reply, paranoid] =
            [Algorithm::BestReply, Algorithm::AlphaBeta].map(|algorithm| searched(game, root, algorithm, 4));
        best_reply[0].rating - paranoid[0].rating
    };
    let gaps: Vec<i32> = samples(game).into_iter().map(gap).collect();
    assert!(gaps.iter().all(|&gap| gap >= 0) && gaps.iter().any(|&gap| gap > 0), "{gaps:?}");
}

#[test]
fn the_hole_saves_every_seat_up_to_eight_spins() {
    let game = standard(4);
    for crew in &game.crews {
        let (direct, shortcut) = (crew.distances.direct, crew.distances.shortcut);
        let savings = (0..game.points.len()).map(|square| direct[square] - shortcut[square]);
        assert_eq!(savings.max(), Some(8));
        assert_eq!(direct[usize::from(crew.commander)], 18);
    }
    let red = |name| game.crews[0].distances.direct[usize::from(game.square(Point::parse(name).unwrap()).unwrap())];
    assert_eq!(["j10", "i10", "j9", "f7", "a1"].map(red), [0, 1, 3, 7, 22]);
}

#[test]
fn the_largest_turn_fits_a_move() {
    let (first, beam, rescue) = (MOST_CIRCLES as u8, MOST_PIECES as u8 - 1, MOST_RESCUE_SQUARES as u8);
    let turn = Turn { first, second: 4, beam, rescue };
    assert_eq!(Turn::unpack(turn.pack()), turn);
    assert_ne!(turn.pack(), NO_MOVE);
}

#[test]
fn positions_and_moves_read_back_and_keys_tell_positions_apart() {
    for players in 2..=4 {
        let (game, mut keys) = (standard(players), ahash::AHashMap::new());
        for state in lively_game(&game, 2) {
            assert_eq!(game.read_fen(&game.write_fen(&state)), Ok(state));
            for action in game.legal_moves(&state) {
                assert_eq!(game.read_move(&state, &game.write_move(&state, action)), Ok(action));
                let next = game.after(&state, action);
                assert_eq!(*keys.entry(game.key(&next)).or_insert(next), next);
            }
        }
    }
}

#[test]
fn with_two_seats_one_gains_what_the_other_loses() {
    let (game, evaluator) = (standard(2), tuned());
    for state in lively_game(&game, 3) {
        assert_eq!(evaluator.evaluate(Portable, &game, &state, 0), -evaluator.evaluate(Portable, &game, &state, 1));
    }
}

#[test]
fn a_network_sees_the_start_alike_from_each_of_four_seats() {
    let game = standard(4);
    let seen = [0, 1, 2, 3].map(|seat| game.inputs(Portable, &State { seat, ..game.start() }).words);
    assert!(
        seen.iter().all(|words| *words == seen[0]) && seen[0].iter().map(|word| word.count_ones()).sum::<u32>() == 52
    );
}

#[test]
fn contempt_puts_off_the_end_of_the_fifty_rounds_and_shows_no_false_score() {
    // Red is behind, and only `i9` brings a piece home before the game is drawn.
    let position = suite::position("twistago", "8r1/10/10/10/10/10/10/2R7/2rG6/1g8 r rrrrggggg - - 99");
    let choose = |contempt: i32| {
        let settings = suite::settings(&position, &["MultiPV=20", &format!("Parameters=contempt={contempt}")]);
        suite::search(&position, &settings, Limits::depth(1)).lines
    };
    let (content, eager) = (choose(0), choose(1000));
    assert_eq!(position.after(content[0].moves[0]).outcome(), Some(Outcome::Draw));
    assert_eq!(position.write_move(eager[0].moves[0]), "i9");
    let home = content.iter().find(|line| line.moves[0] == eager[0].moves[0]).unwrap();
    assert!(home.centipawns < 0 && (eager[0].centipawns - home.centipawns).abs() < 30, "{eager:?}");
}
