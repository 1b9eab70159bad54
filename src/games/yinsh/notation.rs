//! Moves as text, also whole turns in the official notation, and the board drawn for people.

use super::fen::piece_at;
use super::geometry::{between, lines_through, only, point_name, read_point};
use super::rules::{MARKERS, PASS, Phase, State, Yinsh, ends, join};
use crate::game::{Derived, InputError, Move, Rules, quoted, refuse};

/// The phase that a word belongs to, and its move.
fn decode(word: &str) -> Result<(Phase, Move), InputError> {
    let point = |name: &str| match read_point(name) {
        Some(point) => Ok::<_, InputError>(point),
        None if name.len() <= 3 && name.ends_with(|last: char| last.is_ascii_digit()) => {
            refuse!("{} is not a point of the board", quoted(name))
        }
        None => refuse!("a move is written like e4, e4-e7, xe4-e8, xe4 or pass"),
    };
    if word == "pass" {
        return Ok((Phase::Move, PASS));
    }
    let (removes, points) = word.strip_prefix('x').map_or((false, word), |rest| (true, rest));
    let Some((from, to)) = points.split_once('-') else {
        let point = point(points)?;
        return Ok((if removes { Phase::Ring } else { Phase::Place }, join(point, point)));
    };
    let (from, to) = (point(from)?, point(to)?);
    Ok(if removes { (Phase::Row, join(from.min(to), from.max(to))) } else { (Phase::Move, join(from, to)) })
}

fn why_illegal(state: &State, phase: Phase, action: Move) -> String {
    let (colour, (from, to)) = (if state.black_acts { "Black" } else { "White" }, ends(action));
    let (source, target) = (point_name(from), point_name(to));
    let rings = state.rings[0] | state.rings[1];
    match state.phase {
        Phase::Place if phase != Phase::Place => format!("{colour} must place a ring"),
        Phase::Move if phase != Phase::Move => format!("{colour} must move a ring"),
        Phase::Row if phase != Phase::Row => format!("{colour} must remove a row"),
        Phase::Ring if phase != Phase::Ring => format!("{colour} must remove a ring"),
        Phase::Row => format!("{source} to {target} is no row of five of {colour}'s markers"),
        Phase::Move if action == PASS => format!("{colour} can move a ring, and so may not pass"),
        Phase::Move | Phase::Ring if state.rings[state.side()] & only(from) == 0 => {
            format!("{colour} has no ring on {source}")
        }
        _ if state.free() & only(to) == 0 => format!("{target} is not free"),
        _ if lines_through(from) & only(to) == 0 => format!("{source} and {target} are not on one line"),
        _ if between(from, to) & rings != 0 => "a ring may not cross another ring".to_owned(),
        _ => "a ring must stop on the first free point behind the markers that it crosses".to_owned(),
    }
}

/// The moves of a turn such as `h7-c7;xh5-h9xi9`: a new one starts after each `;` and at each `x`.
fn pieces(word: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for mut part in word.split(';').filter(|part| !part.is_empty()) {
        while let Some((start, _)) = part.match_indices('x').find(|&(start, _)| start > 0) {
            pieces.push(&part[..start]);
            part = &part[start..];
        }
        pieces.push(part);
    }
    pieces
}

pub(super) fn write_move(state: &State, action: Move) -> String {
    let (from, to) = ends(action);
    match state.phase {
        Phase::Move if action == PASS => "pass".to_owned(),
        Phase::Place => point_name(to),
        Phase::Move => format!("{}-{}", point_name(from), point_name(to)),
        Phase::Row => format!("x{}-{}", point_name(from), point_name(to)),
        Phase::Ring => format!("x{}", point_name(to)),
    }
}

/// Each number is a line of the drawing, shifted so that all three axes run straight.
pub(super) fn diagram(state: &State) -> String {
    let mut lines = Vec::new();
    for number in (1..=11).rev() {
        let cell = |letter| read_point(&format!("{letter}{number}")).map_or(' ', |point| piece_at(state, point));
        let cells: String = ('a'..='k').flat_map(|letter| [cell(letter), ' ']).collect();
        lines.push(format!("{number:>2} {}{}", " ".repeat(11 - number), cells.trim_end()));
    }
    lines.push(format!("{}a b c d e f g h i j k", " ".repeat(14)));
    lines.push("W and B are rings, w and b markers. A letter's line runs up and to the left.".to_owned());
    lines.join("\n")
}

impl Yinsh {
    fn read_move(&self, state: &State, word: &str) -> Result<Move, InputError> {
        let (phase, action) = decode(word)?;
        if phase != state.phase || !self.legal_moves(state).contains(&action) {
            return Err(InputError(why_illegal(state, phase, action)));
        }
        Ok(action)
    }

    pub(super) fn read_turn(&self, state: &State, word: &str) -> Result<Vec<Move>, InputError> {
        let pieces = pieces(word);
        if pieces.len() <= 1 {
            return Ok(vec![self.read_move(state, pieces.first().unwrap_or(&word))?]);
        }
        let (mut state, mut moves) = (*state, Vec::new());
        for piece in pieces {
            if state.phase == Phase::Row && decode(piece)?.0 == Phase::Ring {
                let [row] = self.legal_moves(&state)[..] else {
                    refuse!("more than one row can be removed, so name it")
                };
                moves.push(row);
                state = self.after(&state, row);
            }
            if self.outcome(&state).is_some() {
                refuse!("the game is over before {}", quoted(piece));
            }
            let action = self.read_move(&state, piece)?;
            moves.push(action);
            state = self.after(&state, action);
        }
        Ok(moves)
    }

    pub(super) fn why_over(&self, state: &State) -> &'static str {
        match self.goal {
            1 if self.is_won(state) => "a ring removed",
            2 if self.is_won(state) => "two rings removed",
            _ if self.is_won(state) => "three rings removed",
            _ if state.marker_count == MARKERS => "all 51 markers used",
            _ => "no ring can move",
        }
    }
}
