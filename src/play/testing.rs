//! The tests that every game must pass, built in or not.
//!
//! ```
//! # use plyforge::{Registry, Rules, RulesError};
//! # fn the_game_is_sound<Hex: Rules>() -> Result<(), RulesError> {
//! plyforge::testing::check(&Registry::of::<Hex>()?);
//! # Ok(())
//! # }
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::error::attempt;
use super::{Definition, Options, Position, Registry, Searcher, Variant, board_check, declaration, trial};
use crate::eval::{Evaluator, FULL_SKILL, Linear, MOST_CENTIPAWNS};
use crate::game::scene::{Draft, Step};
use crate::game::{Algorithm, InputError, Level, Random};
use crate::search::Limits;

const GAMES: u64 = 5;
/// A game that is longer than this has no end.
const MOST_MOVES: usize = 100_000;

/// Plays random games of every game in the registry, with its default spec and its [`Definition::samples`], and holds
/// the rules, the notation, the board, the evaluations and the hints against each other and against every search.
///
/// # Panics
///
/// At the first mistake, which it names with the position.
pub fn check(registry: &Registry) {
    for definition in registry.definitions() {
        check_game(registry, definition);
    }
}

fn check_game(registry: &Registry, definition: &Definition) {
    let usual = registry.open(definition.name).unwrap_or_else(|error| panic!("{error}")).start();
    declaration::check_built_in_player(definition, &usual)
        .unwrap_or_else(|error| panic!("{}: {error}", definition.name));
    for spec in definition.specs() {
        let variant = &registry.open(spec).unwrap_or_else(|error| panic!("{spec}: {error}"));
        declaration::check(&variant.start()).unwrap_or_else(|error| panic!("{spec}: {error}"));
        check_board(variant).unwrap_or_else(|error| panic!("{spec}: {error}"));
        let games: Vec<_> = (0..GAMES).map(|seed| random_game(variant, seed)).collect();
        let try_on = |position: &Position, test: &dyn Fn()| {
            attempt(test).unwrap_or_else(|cause| panic!("{spec}: {cause}, in the position {}", position.fen()));
        };
        let mut seen = BTreeMap::new();
        for position in games.iter().flatten() {
            // Counters in a FEN may have no bearing on play.
            let looks = (words(position), position.seat(), position.scores());
            let is_alike =
                position.outcome().is_some() || *seen.entry(position.key()).or_insert(looks.clone()) == looks;
            try_on(position, &|| assert!(is_alike, "a position with other moves has the same key"));
        }
        for position in games.iter().flat_map(|game| game.iter().rev().step_by(game.len().div_ceil(12))) {
            try_on(position, &|| check_position(variant, position));
        }
        for position in games[0].iter().rev().skip(1).step_by(games[0].len().div_ceil(2)) {
            try_on(position, &|| check_searches(position));
        }
    }
}

/// Holds the pieces, the places' names and the symmetries of a game's board against its rules. [`check`] includes it.
/// Where the start is lopsided, only a game with [`Rules::arrange`](crate::Rules::arrange) shows a false symmetry.
pub fn check_board(variant: &Variant) -> Result<(), InputError> {
    board_check::check(variant, &random_game(variant, 1))
}

/// Every position of a game that is played at random.
///
/// # Panics
///
/// If the game has no end.
pub fn random_game(variant: &Variant, seed: u64) -> Vec<Position> {
    let mut random = Random::new(seed);
    let game = std::iter::successors(Some(variant.start()), |position| {
        let moves = position.legal_moves();
        (!moves.is_empty()).then(|| position.after(moves[random.below(moves.len())]))
    });
    let positions: Vec<_> = game.take(MOST_MOVES).collect();
    let last = &positions[positions.len() - 1];
    assert!(last.outcome().is_some(), "a random game has neither an outcome nor an end, in the position {last:?}");
    positions
}

fn words(position: &Position) -> BTreeSet<String> {
    position.legal_moves().into_iter().map(|action| position.write_move(action)).collect()
}

fn check_position(variant: &Variant, position: &Position) {
    for action in trial::check(variant, position).unwrap_or_else(|error| panic!("{error}")) {
        let word = position.write_move(action);
        assert!(position.read_word(&word.to_ascii_uppercase()) == Ok(vec![action]), "{word} does not read back");
    }
    if position.outcome().is_some() {
        return;
    }
    let read = variant.read_fen(&position.fen()).expect("the trial has read it");
    let looks = |position: &Position| (position.seat(), position.scores(), words(position));
    assert!(looks(&read) == looks(position), "its FEN gives another seat, other scores or other moves");
    position.history.check_parts();
    for (stake, seat) in (0..position.stakes().len()).flat_map(|stake| (0..read.seats()).map(move |seat| (stake, seat)))
    {
        assert!(read.tally(stake, seat) == position.tally(stake, seat), "its FEN gives another tally");
    }
    check_picture(variant, position);
    if position.is_settled() {
        check_evaluations(position);
    }
}

fn check_evaluations(position: &Position) {
    for (index, evaluation) in position.evaluations().iter().enumerate() {
        let linear = Linear::built_in(position.evaluations(), index);
        let sum: f64 = position.features(index, 0).iter().map(|&(term, count)| linear.weight(term) * count).sum();
        let (evaluator, most) = (Evaluator::Linear(linear), f64::from(MOST_CENTIPAWNS));
        let score = position.evaluate(&evaluator, 0);
        assert!(
            (sum.clamp(-most, most) - f64::from(score)).abs() < 1.5,
            "{} is not the sum of its counts",
            evaluation.name
        );
        let is_fair = index > 0 || position.seats() > 2 || position.evaluate(&evaluator, 1) == -score;
        assert!(is_fair, "in {}, one seat's score is not the other's negated", evaluation.name);
    }
}

fn check_picture(variant: &Variant, position: &Position) {
    let (picture, legal) = (position.picture(), position.legal_moves());
    let (stage, scene) = (picture.stage(), picture.scene());
    if let Some(board) = position.board() {
        board_check::check_pieces(position, &board).unwrap_or_else(|error| panic!("{error}"));
    }
    let is_known = |&(place, figure): &(usize, usize)| place < stage.places.len() && figure < stage.figures.len();
    assert!(scene.pieces.iter().all(is_known), "the scene has a place or a figure that the stage lacks");
    for figure in &stage.figures {
        assert!(stage.art.contains(&format!("id=\"{}\"", figure.art)), "the art lacks {}", figure.art);
    }
    let gestures: Vec<_> =
        legal.iter().map(|&action| picture.steps(action)).filter(|steps| !steps.is_empty()).collect();
    for steps in &gestures {
        let takes = |(step, own): (&Step, &Step)| step.clicks.contains(&own.clicks[0]);
        let made = gestures.iter().filter(|other| other.len() == steps.len() && other.iter().zip(steps).all(takes));
        assert!(made.count() == 1, "two moves have the same clicks");
    }
    if position.is_settled() {
        let edited = variant.read_fen(&picture.write_draft(&picture.draft()));
        let edited = edited.unwrap_or_else(|error| panic!("the editor's FEN is refused: {error}"));
        let is_same = edited.seat() == position.seat() && edited.picture().scene().pieces == scene.pieces;
        assert!(is_same, "the editor's FEN has another seat or other pieces");
    }
    let wild = vec![(usize::MAX, 0), (0, usize::MAX), (1, 0), (2, 0)];
    drop(variant.read_fen(&picture.write_draft(&Draft { pieces: wild, seat: usize::MAX, counters: vec![255; 20] })));
}

fn check_searches(position: &Position) {
    use Algorithm::{AlphaBeta, BestReply, Greedy, MaxN, Mcts, Minimax};
    const NODES: u64 = 300;
    let mut searcher = Searcher::new(|| Duration::ZERO);
    let algorithms = [AlphaBeta, Mcts, MaxN, BestReply, Minimax, Greedy].map(|algorithm| (Level::Max, Some(algorithm)));
    let levels = [Level::Random, Level::Easy, Level::Medium, Level::Hard, Level::Max].map(|level| (level, None));
    let whole = algorithms.into_iter().chain(levels).map(|(level, algorithm)| (level, algorithm, FULL_SKILL));
    for (level, algorithm, skill_level) in whole.chain([0, 12].map(|skill_level| (Level::Max, None, skill_level))) {
        let options = Options { level, algorithm, skill_level, hash_mebibytes: 1, seed: 7, ..Options::default() };
        let is_limited = !options.resolve(position).capped(Limits::default()).is_endless();
        assert!(level == Level::Max || is_limited, "the level {level:?} has no limit");
        searcher.set_options(options).expect("one MiB can be had");
        let [first, second] = [(); 2].map(|()| {
            searcher.new_game();
            searcher.search(position, Limits::nodes(NODES)).unwrap_or_else(|error| panic!("{error}"))
        });
        assert!(first == second, "{level:?} {algorithm:?} does not repeat itself");
        let mut replayed = position.clone();
        let is_legal = |&action| replayed.outcome().is_some() || replayed.play(action).is_ok();
        assert!(first.lines[0].moves.iter().all(is_legal), "{level:?} {algorithm:?} gives a line that is not legal");
    }
}
