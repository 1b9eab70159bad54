//! A few random games at registration, which find the usual mistakes before a search does.

use ahash::AHashSet;

use super::{Position, Variant, board_check};
use crate::game::{InputError, Move, NO_MOVE, Outcome, Random, quoted, refuse};

/// Every program pays for the trial when it starts, so it ends after about this many legal moves.
const MOST_WORK: usize = 2000;
/// What writing and reading a position counts for, in moves.
const POSITION_WORK: usize = 4;

pub(super) fn run(variant: &Variant) -> Result<(), InputError> {
    let (mut position, mut random, mut work) = (variant.start(), Random::new(0), 0);
    while work < MOST_WORK {
        let moves = check(variant, &position)?;
        work += POSITION_WORK + moves.len();
        position = if moves.is_empty() { variant.start() } else { position.after(moves[random.below(moves.len())]) };
    }
    position.board().map_or(Ok(()), |board| board_check::check_pieces(&position, &board))
}

/// Gives the legal moves, none in a finished game.
pub(super) fn check(variant: &Variant, position: &Position) -> Result<Vec<Move>, InputError> {
    let fen = position.fen();
    let moves = check_fen(variant, &fen).and_then(|()| check_moves(position));
    moves.map_err(|error| InputError(format!("{error}, in the position {fen}")))
}

fn check_fen(variant: &Variant, fen: &str) -> Result<(), InputError> {
    if fen.is_empty() || fen.split(' ').any(|field| field.eq_ignore_ascii_case("moves") || field.starts_with('#')) {
        refuse!("a FEN must not be empty, hold the word 'moves', or have a field that starts with #");
    }
    let read = variant.read_fen(fen).map_err(|error| error.within("`read_fen` refuses what `write_fen` wrote"))?;
    match read.fen() {
        again if again == fen => Ok(()),
        again => refuse!("`read_fen` and then `write_fen` give {again}"),
    }
}

fn check_moves(position: &Position) -> Result<Vec<Move>, InputError> {
    let winner = if let Some(Outcome::Win(winner)) = position.outcome() { winner } else { 0 };
    for (method, seat) in [("seat", position.seat()), ("outcome", winner)] {
        if seat >= position.seats() {
            refuse!("`{method}` gives seat {seat}, but the seats are 0 to {}", position.seats() - 1);
        }
    }
    let (moves, mut words) = (position.legal_moves(), AHashSet::default());
    if moves.is_empty() && position.outcome().is_none() {
        refuse!("there is neither an outcome nor a legal move");
    }
    for &action in &moves {
        let word = position.write_move(action);
        if action == NO_MOVE {
            refuse!("a move is 65535, and must be less");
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
