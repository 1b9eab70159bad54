//! Moves and positions as text: ours, and for input also those of the PyPI package `baghchal` and of OBX, which
//! both count rows from the top.

use super::geometry::{JUMPS, NEIGHBOURS};
use super::records::QUIET_ENDING;
use super::rules::{BaghChal, GOATS_TO_WIN, HERD, State, Step};
use crate::game::{Derived, InputError, Move, pack_runs, quoted, refuse, unpack_runs};

pub(super) fn point_name(point: usize) -> String {
    format!("{}{}", char::from(b'a' + (point % 5) as u8), point / 5 + 1)
}

fn piece_at(state: &State, point: usize) -> char {
    match (state.goats >> point & 1, state.tigers >> point & 1) {
        (1, _) => 'G',
        (_, 1) => 'T',
        _ => '.',
    }
}

/// Where a word in any of the notations moves from and to.
fn read_points(word: &str) -> Option<(usize, usize)> {
    let index = |byte: u8, first: u8| byte.checked_sub(first).map(usize::from).filter(|&index| index < 5);
    let ours = |file, rank| Some(5 * index(rank, b'1')? + index(file, b'a')?);
    let obx = |file, row| Some(5 * (4 - index(row, b'1')?) + index(file, b'a')?);
    let pypi = |row, column| Some(5 * (4 - index(row, b'1')?) + index(column, b'1')?);
    Some(match *word.trim_end_matches('#').as_bytes() {
        [b'm', file, row] => (Step::HAND, obx(file, row)?),
        [b'm', file, row, to_file, to_row] => (obx(file, row)?, obx(to_file, to_row)?),
        [b'm', file, row, to_file, to_row, b'(', over_file, over_row, b')'] => {
            let (from, to) = (obx(file, row)?, obx(to_file, to_row)?);
            (from + to == 2 * obx(over_file, over_row)?).then_some((from, to))?
        }
        [b'g', row, column] => (Step::HAND, pypi(row, column)?),
        [b'g' | b'b', row, column @ b'1'..=b'5', to_row, to_column] | [b'b', b'x', row, column, to_row, to_column] => {
            (pypi(row, column)?, pypi(to_row, to_column)?)
        }
        [file, rank] => (Step::HAND, ours(file, rank)?),
        [file, rank, to_file, to_rank] | [file, rank, b'-' | b'x', to_file, to_rank] => {
            (ours(file, rank)?, ours(to_file, to_rank)?)
        }
        _ => return None,
    })
}

fn why_illegal(state: &State, from: usize, to: usize) -> String {
    let (source, target) = (point_name(from), point_name(to));
    let (piece, name) = if state.tigers_to_move { ('T', "tiger") } else { ('G', "goat") };
    match from {
        Step::HAND if state.tigers_to_move => "the tigers are to move, and only goats are dropped".to_owned(),
        Step::HAND if state.in_hand == 0 => "every goat has been dropped".to_owned(),
        Step::HAND => format!("{target} is not free"),
        _ if piece_at(state, from) != piece => format!("the {name}s are to move, and there is no {name} on {source}"),
        _ if !state.tigers_to_move && state.in_hand > 0 => "a goat may step only after all are dropped".to_owned(),
        _ if piece_at(state, to) != '.' => format!("{target} is not free"),
        _ if state.tigers_to_move && JUMPS[from] >> to & 1 == 1 => "there is no goat to jump over".to_owned(),
        _ => format!("{target} is not one step along a line from {source}"),
    }
}

pub(super) fn write_move(action: Move) -> String {
    match Step::of(action) {
        Step { from: Step::HAND, to, .. } => point_name(to),
        Step { from, to, jumps } => {
            format!("{}{}{}", point_name(from), if jumps { 'x' } else { '-' }, point_name(to))
        }
    }
}

pub(super) fn read_move(state: &State, word: &str) -> Result<Move, InputError> {
    let Some((from, to)) = read_points(word) else { refuse!("a move is written like c3, a1-b2 or a1xc3") };
    let mut legal = BaghChal.legal_moves(state).into_iter();
    legal
        .find(|&action| action == Step::plain(from, to) || action == Step::jump(from, to))
        .ok_or_else(|| InputError(why_illegal(state, from, to)))
}

pub(super) fn write_fen(state: &State) -> String {
    let rank = |rank: usize| pack_runs((0..5).map(|file| piece_at(state, 5 * rank + file)));
    let ranks: Vec<_> = (0..5).rev().map(rank).collect();
    let side = if state.tigers_to_move { 't' } else { 'g' };
    format!("{} {side} {} {} {}", ranks.join("/"), state.in_hand, state.taken, state.quiet)
}

pub(super) fn diagram(state: &State) -> String {
    let mut lines = Vec::new();
    for rank in (0..5).rev() {
        let pieces: Vec<_> = (0..5).map(|file| piece_at(state, 5 * rank + file).to_string()).collect();
        lines.push(format!("{} {}", rank + 1, pieces.join(" - ")));
        let falls = |file: usize| rank > 0 && NEIGHBOURS[5 * rank + file] >> (5 * rank + file - 4) & 1 == 1;
        let diagonals = (0..4).map(|file| if falls(file) { " \\ |" } else { " / |" });
        lines.push(if rank > 0 {
            format!("  |{}", diagonals.collect::<String>())
        } else {
            "  a   b   c   d   e".into()
        });
    }
    lines.push(format!("Goats in hand: {}. Goats taken: {}.", state.in_hand, state.taken));
    lines.join("\n")
}

pub(super) fn ending(state: &State) -> &'static str {
    match (state.can_move(), state.tigers_to_move) {
        _ if state.taken >= GOATS_TO_WIN => "five goats taken",
        (false, true) => "the tigers cannot move",
        (false, false) => "the goats cannot move",
        (true, _) => QUIET_ENDING,
    }
}

pub(super) fn read_fen(fen: &str) -> Result<State, InputError> {
    let fen = fen.to_ascii_lowercase();
    let [board, side, counts @ ..] = &fen.split(' ').collect::<Vec<_>>()[..] else {
        refuse!("it needs the board, the side to move, the goats in hand and the goats taken");
    };
    let tigers_to_move = match *side {
        "g" => false,
        "t" | "b" => true,
        _ => refuse!("the side to move is g or t, not {}", quoted(side)),
    };
    let (goats, tigers) = read_board(board)?;
    let (in_hand, taken, quiet) = read_counts(counts, goats.count_ones() as u16, board.contains('b'))?;
    if tigers.count_ones() != 4 {
        refuse!("there must be four tigers, not {}", tigers.count_ones());
    }
    let total = goats.count_ones() + u32::from(in_hand) + u32::from(taken);
    if total != u32::from(HERD) {
        refuse!("the goats on the board, in hand and taken must add up to {HERD}, not {total}");
    }
    if taken > GOATS_TO_WIN.into() {
        refuse!("no more than {GOATS_TO_WIN} goats can have been taken");
    }
    Ok(State { goats, tigers, in_hand: in_hand as u8, taken: taken as u8, quiet, tigers_to_move })
}

/// The goats and the tigers.
fn read_board(board: &str) -> Result<(u32, u32), InputError> {
    let ranks: Vec<_> = board.split('/').collect();
    if ranks.len() != 5 {
        refuse!("the board needs 5 ranks, not {}", ranks.len());
    }
    let (mut goats, mut tigers) = (0, 0);
    for (rank, text) in (0..5).rev().zip(ranks) {
        let pieces = unpack_runs(text, 5).map_err(|error| error.within(format!("rank {}", rank + 1)))?;
        for (point, piece) in (5 * rank..).zip(pieces) {
            match piece {
                'g' => goats |= 1 << point,
                't' | 'b' => tigers |= 1 << point,
                '.' | 'x' => {}
                _ => refuse!("rank {}: {} is no piece; use T and G", rank + 1, quoted(&piece.to_string())),
            }
        }
    }
    Ok((goats, tigers))
}

/// Goats in hand, goats taken, and quiet moves.
fn read_counts(fields: &[&str], on_board: u16, from_pypi: bool) -> Result<(u16, u16, u16), InputError> {
    let count = |text: &str| text.parse::<u16>().map_err(|_| InputError(format!("{} is not a count", quoted(text))));
    Ok(match *fields {
        [hand, taken, ..] if hand.starts_with('@') && taken.starts_with('c') => {
            (count(&hand[1..])?, count(&taken[1..])?, 0)
        }
        // The first version of OBX has no count of the goats in hand.
        [taken, ..] if taken.starts_with('c') => {
            let taken = count(&taken[1..])?;
            (u16::from(HERD).saturating_sub(on_board).saturating_sub(taken), taken, 0)
        }
        [goat_moves] if from_pypi => {
            let dropped = count(goat_moves)?.min(HERD.into());
            (u16::from(HERD) - dropped, dropped.saturating_sub(on_board), 0)
        }
        [hand, taken] => (count(hand)?, count(taken)?, 0),
        [hand, taken, quiet] => (count(hand)?, count(taken)?, count(quiet)?),
        _ => refuse!("after the side to move come the goats in hand, the goats taken, and perhaps the quiet moves"),
    })
}
