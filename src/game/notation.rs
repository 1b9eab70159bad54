//! Helpers for writing boards as text.

use super::{InputError, refuse};

/// Writes one line of a board, with each run of `.` as its length.
pub fn pack_runs(cells: impl IntoIterator<Item = char>) -> String {
    let cells: Vec<char> = cells.into_iter().collect();
    let runs = cells.chunk_by(|&left, &right| left == '.' && right == '.');
    runs.map(|run| if run[0] == '.' { run.len().to_string() } else { run[0].to_string() }).collect()
}

/// The reverse of [`pack_runs`] for a line that must have `length` cells. Dots may stand for themselves.
pub fn unpack_runs(line: &str, length: usize) -> Result<Vec<char>, InputError> {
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
