//! Positions as text.

use super::geometry::{COLUMNS, only, point_at, size};
use super::rules::{MARKERS, Phase, RINGS, State, Yinsh};
use crate::game::{Derived, InputError, Portable, Rules, choose, pack_runs, quoted, refuse, unpack_runs};

const PHASES: [(&str, Phase); 4] =
    [("place", Phase::Place), ("move", Phase::Move), ("row", Phase::Row), ("ring", Phase::Ring)];
const SIDES: [(&str, bool); 2] = [("w", false), ("b", true)];
const COLOURS: [&str; 2] = ["White", "Black"];

pub(super) fn piece_at(state: &State, point: usize) -> char {
    let sets = [(state.rings[0], 'W'), (state.rings[1], 'B'), (state.markers[0], 'w'), (state.markers[1], 'b')];
    sets.iter().find(|(points, _)| points & only(point) != 0).map_or('.', |&(_, piece)| piece)
}

pub(super) fn write(state: &State) -> String {
    let write_column = |(column, (lowest, highest))| {
        pack_runs((lowest..=highest).map(|number| piece_at(state, point_at(column, number))))
    };
    let columns: Vec<_> = COLUMNS.into_iter().enumerate().map(write_column).collect();
    let (side, next) = (SIDES[state.side()].0, SIDES[usize::from(state.black_moves_next)].0);
    format!("{} {side} {} {next}", columns.join("/"), PHASES[state.phase as usize].0)
}

fn read_board(board: &str) -> Result<State, InputError> {
    let columns: Vec<_> = board.split('/').collect();
    if columns.len() != COLUMNS.len() {
        refuse!("the board needs 11 columns, not {}", columns.len());
    }
    let mut state = State::START;
    for (column, (letter, text)) in ('a'..).zip(columns).enumerate() {
        let (lowest, highest) = COLUMNS[column];
        let pieces =
            unpack_runs(text, highest - lowest + 1).map_err(|error| error.within(format!("column {letter}")))?;
        for (point, piece) in (point_at(column, lowest)..).zip(pieces) {
            match piece {
                'W' | 'B' => state.rings[usize::from(piece == 'B')] |= only(point),
                'w' | 'b' => state.markers[usize::from(piece == 'b')] |= only(point),
                '.' => {}
                _ => refuse!("column {letter}: {} is no piece; use W, B, w and b", quoted(&piece.to_string())),
            }
        }
    }
    state.marker_count = size(state.markers[0] | state.markers[1]) as u8;
    if state.marker_count > MARKERS {
        refuse!("there are {} markers, and the game has {MARKERS}", state.marker_count);
    }
    if let Some(seat) = (0..2).find(|&seat| size(state.rings[seat]) > RINGS.into()) {
        refuse!("{} has more than {RINGS} rings", COLOURS[seat]);
    }
    Ok(state)
}

fn check_placement(state: &State) -> Result<(), InputError> {
    let (own, other) = (size(state.rings[state.side()]), size(state.rings[1 - state.side()]));
    if state.marker_count > 0 {
        refuse!("there can be no markers while rings are placed");
    }
    if own == i32::from(RINGS) || !(own..=own + 1).contains(&other) {
        refuse!("{} cannot be placing a ring with {own} on the board against {other}", COLOURS[state.side()]);
    }
    Ok(())
}

impl Yinsh {
    fn check_play(&self, state: &State) -> Result<(), InputError> {
        let has_row = |seat| !state.rows(Portable, seat).is_empty();
        if let Some(seat) = (0..2).find(|&seat| state.removed[seat] > self.goal) {
            refuse!("{} has too few rings: the game ends with {} left", COLOURS[seat], RINGS - self.goal);
        }
        match state.phase {
            _ if state.removed == [self.goal; 2] => refuse!("too few rings: both sides cannot have won"),
            Phase::Row | Phase::Ring if self.is_won(state) => refuse!("a finished game is written in phase move"),
            Phase::Row if !has_row(state.side()) => refuse!("{} has no row to remove", COLOURS[state.side()]),
            Phase::Move if self.outcome(state).is_none() && (has_row(0) || has_row(1)) => {
                refuse!("a row stands on the board, so the phase must be row")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn parse_fen(&self, fen: &str) -> Result<State, InputError> {
        let (board, side, phase, next) = match fen.split(' ').collect::<Vec<_>>()[..] {
            [board, side, phase] => (board, side, phase, None),
            [board, side, phase, next] => (board, side, phase, Some(next)),
            _ => refuse!("it needs the board, the side to act, the phase and the side that moves next"),
        };
        let mut state = read_board(board)?;
        state.black_acts = choose("the side to act", side, &SIDES)?;
        state.phase = choose("the phase", phase, &PHASES)?;
        state.black_moves_next = choose("the side that moves next", next.unwrap_or(side), &SIDES)?;
        if !self.is_settled(&state) && next.is_none() {
            refuse!("while a row or ring is removed, it must name the side that moves next");
        }
        if self.is_settled(&state) && state.black_moves_next != state.black_acts {
            refuse!("when a ring is placed or moved, the side to act is the one that moves next");
        }
        if state.phase == Phase::Place {
            check_placement(&state)?;
        } else {
            state.removed = state.rings.map(|rings| RINGS - size(rings) as u8);
            self.check_play(&state)?;
        }
        Ok(state)
    }
}
