//! A few random games at registration, which find the usual mistakes before a search does.

use ahash::AHashSet;

use super::adapter::{Adapter, NO_MOVE, RESERVED_MOVE};
use super::{Outcome, Rules};
use crate::game::{Game, InputError, Move, Notation, Random, quoted, refuse};
use crate::games::Setup;

/// Every program pays for the trial when it starts, so it ends after about this many legal moves.
const MOST_WORK: usize = 2000;
/// What writing and reading a position counts for, in moves.
const POSITION_WORK: usize = 4;

type State<R> = <Adapter<R> as Game>::State;

pub(super) fn run<R: Rules>(game: &Adapter<R>) -> Result<(), InputError> {
    let (mut state, mut random, mut work) = (game.start(), Random::new(0), 0);
    while work < MOST_WORK {
        let fen = game.write_fen(&state);
        let moves = check_fen(game, &fen).and_then(|()| check_moves(game, &state));
        let moves = moves.map_err(|error| InputError(format!("{error}, in the position {fen}")))?;
        work += POSITION_WORK + moves.len();
        state = if moves.is_empty() { game.start() } else { game.after(&state, moves[random.below(moves.len())]) };
    }
    Ok(())
}

fn check_fen<R: Rules>(game: &Adapter<R>, fen: &str) -> Result<(), InputError> {
    if fen.is_empty() || fen.split(' ').any(|field| field.eq_ignore_ascii_case("moves") || field.starts_with('#')) {
        refuse!("a FEN must not be empty, hold the word 'moves', or have a field that starts with #");
    }
    let read = game.read_fen(fen).map_err(|error| error.within("`read_fen` refuses what `write_fen` wrote"))?;
    match game.write_fen(&read) {
        again if again == fen => Ok(()),
        again => refuse!("`read_fen` and then `write_fen` give {again}"),
    }
}

/// The legal moves, none in a finished game.
fn check_moves<R: Rules>(game: &Adapter<R>, state: &State<R>) -> Result<Vec<Move>, InputError> {
    let (seat, outcome) = (game.rules.seat(&state.own), game.rules.outcome(&state.own));
    let winner = if let Some(Outcome::Win(winner)) = outcome { winner } else { 0 };
    for (method, seat) in [("seat", seat), ("outcome", winner)] {
        if seat >= game.seats() {
            refuse!("{}", game.no_such_seat(seat, method));
        }
    }
    let (moves, mut words) = (game.legal_moves(state), AHashSet::default());
    if moves.is_empty() && outcome.is_none() {
        refuse!("{NO_MOVE}");
    }
    for &action in &moves {
        let word = game.write_move(state, action);
        if action == Move::NONE {
            refuse!("{RESERVED_MOVE}");
        }
        if word.is_empty() || word.contains(char::is_whitespace) || word.starts_with('#') {
            refuse!("the move {} must be one word that does not start with #", quoted(&word));
        }
        if let Some(word) = words.replace(word) {
            refuse!("two legal moves are both written {}", quoted(&word));
        }
    }
    Ok(moves)
}
