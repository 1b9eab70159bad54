//! Colours, FENs and diagrams.

use super::board::{Annexation, State};
use super::rules::{Customs, MOST_CELLS, MOST_COLOURS, check_size};
use super::tiling::Tiling;
use crate::game::{Derived, InputError, Move, Rules, Seat, quoted, refuse};

pub(super) const NAMES: [&str; MOST_COLOURS] = ["red", "green", "yellow", "blue", "purple", "black", "orange", "cyan"];
pub(super) const LETTERS: &str = "rgybpkoc";

fn letter(colour: u8) -> char {
    LETTERS.as_bytes()[usize::from(colour)].into()
}

/// The colours of a game, for a message.
fn palette(rules: Customs) -> String {
    let entries = (0..rules.colours).map(|colour| format!("{} ({})", NAMES[usize::from(colour)], letter(colour)));
    entries.collect::<Vec<_>>().join(", ")
}

/// A FEN whose parts are each in order.
pub(super) struct Fen {
    /// Columns and rows.
    pub size: (usize, usize),
    pub cells: Vec<u8>,
    pub seat: Seat,
    pub idle: u16,
}

impl Fen {
    /// Someone who copies a board may well part the rows with spaces or line breaks, so those count as slashes.
    pub fn read(text: &str, rules: Customs) -> Result<Self, InputError> {
        let is_number = |word: &&str| word.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
        let words: Vec<&str> = text.split_whitespace().collect();
        let (board, fields) = words.split_at(words.iter().position(is_number).unwrap_or(words.len()));
        let rows = board.iter().flat_map(|word| word.split('/')).filter(|row| !row.is_empty());
        let (size, cells) = read_rows(&rows.collect::<Vec<_>>(), rules)?;
        let seat = match fields.first().map(|word| (word, word.parse::<Seat>())) {
            None => 0,
            Some((_, Ok(seat))) if (1..=rules.seats).contains(&seat) => seat - 1,
            Some((word, _)) => refuse!("the seat to act must be from 1 to {}, not {}", rules.seats, quoted(word)),
        };
        let idle = match fields.get(1).map(|word| (word, word.parse())) {
            None => 0,
            Some((_, Ok(idle))) => idle,
            Some((word, _)) => {
                refuse!("the moves that took nothing must be from 0 to {}, not {}", u16::MAX, quoted(word))
            }
        };
        if let Some(word) = fields.get(2) {
            refuse!("{} follows the last field", quoted(word));
        }
        Ok(Self { size, cells, seat, idle })
    }
}

fn read_rows(rows: &[&str], rules: Customs) -> Result<((usize, usize), Vec<u8>), InputError> {
    let columns = usual_length(rows);
    let mut cells = Vec::new();
    for (number, row) in (1..).zip(rows) {
        for (column, character) in (1..).zip(row.chars()) {
            let Some(colour) = LETTERS[..rules.colours.into()].find(character.to_ascii_lowercase()) else {
                let shown = quoted(&character.to_string());
                refuse!("row {number}, column {column}: {shown} is not one of the colours {}", palette(rules));
            };
            if cells.len() == MOST_CELLS {
                refuse!("row {number} takes the board past the limit of {MOST_CELLS} cells");
            }
            cells.push(colour as u8);
        }
        if row.len() != columns {
            let model = rows.iter().take_while(|row| row.len() != columns).count() + 1;
            refuse!("row {number} has {} cells, but row {model} has {columns}", row.len());
        }
    }
    check_size(columns, rows.len())?;
    Ok(((columns, rows.len()), cells))
}

/// The first row's length, unless the next two agree on another: then the slip is in the first.
fn usual_length(rows: &[&str]) -> usize {
    match rows {
        [_, second, third, ..] if second.len() == third.len() && second.is_ascii() => second.len(),
        _ => rows.first().map_or(0, |first| first.len()),
    }
}

impl<const BLOCKS: usize> Annexation<BLOCKS> {
    pub(super) fn read_move(&self, state: &State<BLOCKS>, word: &str) -> Result<Move, InputError> {
        let is_named = |&colour: &u8| word == NAMES[usize::from(colour)] || word.chars().eq([letter(colour)]);
        let Some(colour) = (0..self.rules.colours).find(is_named) else {
            refuse!("it is not one of the colours {}", palette(self.rules));
        };
        let (name, legal) = (NAMES[usize::from(colour)], self.legal_moves(state));
        if let Some(holder) = state.colours.iter().position(|&held| held == colour) {
            refuse!("seat {} holds {name}", holder + 1);
        }
        if !legal.contains(&colour.into()) {
            let captures: Vec<_> = legal.iter().map(|&action| self.write_move(state, action)).collect();
            refuse!("{name} takes nothing, and a capture is forced: {}", captures.join(" or "));
        }
        Ok(colour.into())
    }

    pub(super) fn fen(&self, state: &State<BLOCKS>) -> String {
        let cells = self.cell_colours(state);
        let rows: Vec<String> =
            cells.chunks(self.layout.columns).map(|row| row.iter().copied().map(letter).collect()).collect();
        format!("{} {} {}", rows.join("/"), self.seat(state) + 1, state.idle)
    }

    /// Territories are in capitals.
    pub(super) fn drawing(&self, state: &State<BLOCKS>) -> String {
        let (cells, columns) = (self.cell_colours(state), self.layout.columns);
        let show = |cell: usize| match self.owner(state, cell) {
            Some(_) => letter(cells[cell]).to_ascii_uppercase().to_string(),
            None => letter(cells[cell]).to_string(),
        };
        let row = |row: usize| {
            let indent = if self.layout.tiling == Tiling::Hex && row % 2 == 1 { " " } else { "" };
            indent.to_owned() + &(row * columns..(row + 1) * columns).map(show).collect::<Vec<_>>().join(" ")
        };
        let seat = |seat: Seat| {
            let corner = ["bottom left", "top right", "top left", "bottom right"][seat];
            format!("seat {} ({corner}): {}, {}", seat + 1, NAMES[usize::from(state.colours[seat])], state.cells[seat])
        };
        (0..self.layout.rows).map(row).chain((0..self.rules.seats).map(seat)).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn why_over(&self, state: &State<BLOCKS>) -> &'static str {
        if state.free_cells == 0 {
            "the board is full"
        } else if self.has_majority(state) {
            "a seat holds more than half of the board"
        } else {
            "too many moves in a row took nothing"
        }
    }
}
