//! Moves and positions as text.

use super::{Game, InputError, Move, refuse};

/// How a game is written. Reading a FEN belongs to the game's variant, since a FEN may bring its own board.
pub(crate) trait Notation: Game {
    /// A legal move as one word in lower case.
    fn write_move(&self, state: &Self::State, action: Move) -> String;

    /// Finds the legal move that a word in lower case names, or says why there is none. The game is not over, and
    /// the caller names the word in the message.
    fn read_move(&self, state: &Self::State, word: &str) -> Result<Move, InputError> {
        match self.legal_moves(state).into_iter().find(|&action| self.write_move(state, action) == word) {
            Some(action) => Ok(action),
            None => refuse!("it is not a legal move here"),
        }
    }

    /// Like [`Self::read_move`], for notations in which one word may stand for several moves.
    fn read_word(&self, state: &Self::State, word: &str) -> Result<Vec<Move>, InputError> {
        Ok(vec![self.read_move(state, word)?])
    }

    fn write_fen(&self, state: &Self::State) -> String;

    /// The board drawn for people, with no blank line.
    fn diagram(&self, state: &Self::State) -> String;

    /// Why a finished game is over, such as "five goats taken".
    fn ending(&self, state: &Self::State) -> &'static str;
}

/// Writes one line of a board, with each run of `.` as its length.
pub(crate) fn pack_runs(cells: impl IntoIterator<Item = char>) -> String {
    let cells: Vec<char> = cells.into_iter().collect();
    let runs = cells.chunk_by(|&left, &right| left == '.' && right == '.');
    runs.map(|run| if run[0] == '.' { run.len().to_string() } else { run[0].to_string() }).collect()
}

/// The reverse of [`pack_runs`] for a line that must have `length` cells. Dots may stand for themselves.
pub(crate) fn unpack_runs(line: &str, length: usize) -> Result<Vec<char>, InputError> {
    let mut cells = Vec::with_capacity(length);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let (mut cell, mut count) = (character, 1);
        if let Some(digit) = character.to_digit(10) {
            (cell, count) = ('.', digit as usize);
            while let Some(digit) = characters.next_if(char::is_ascii_digit).and_then(|next| next.to_digit(10)) {
                count = (count * 10 + digit as usize).min(length + 1);
            }
        }
        if cells.len() + count > length {
            refuse!("it has more than {length} points");
        }
        cells.extend(std::iter::repeat_n(cell, count));
    }
    if cells.len() < length {
        refuse!("it has {} points and needs {length}", cells.len());
    }
    Ok(cells)
}
