//! Positions.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use plyforge::process::system;

use super::{call, give, given, read, terminated, PlyforgeStatus};
use crate::game::Game;

/// A game in progress. Any number of threads may read it while none changes it.
pub struct PlyforgePosition(pub(super) Game);

/// How a game stands. Seats count from 1.
#[repr(C)]
pub struct PlyforgeState {
    pub seats: u32,
    /// The seat to act. Seats need not alternate.
    pub turn: u32,
    /// Zero while the game goes on, and after a draw.
    pub winner: u32,
    /// Each seat's points by the game's own count.
    pub scores: [i32; 4],
    pub is_over: bool,
    /// Whether the next move is a follow-up within a turn.
    pub is_mid_turn: bool,
}

/// Starts a game from a spec, such as `twistago:players=3`. A null spec means the first game, and a null FEN its start.
#[no_mangle]
pub unsafe extern "C" fn plyforge_position_new(
    spec: *const c_char,
    fen: *const c_char,
    position: Option<&mut MaybeUninit<Box<PlyforgePosition>>>,
) -> PlyforgeStatus {
    give(position, || {
        // SAFETY: the caller gives texts or null.
        let (spec, fen) = unsafe { (read(spec)?, read(fen)?) };
        Ok(Box::new(PlyforgePosition(Game::open(spec, fen, &|path| system::host().read_file(path))?)))
    })
}

/// Copies a position with its history.
#[no_mangle]
pub extern "C" fn plyforge_position_copy(
    position: Option<&PlyforgePosition>,
    copy: Option<&mut MaybeUninit<Box<PlyforgePosition>>>,
) -> PlyforgeStatus {
    give(copy, || Ok(Box::new(PlyforgePosition(given(position, "the position")?.0.clone()))))
}

#[no_mangle]
pub extern "C" fn plyforge_position_free(position: Option<Box<PlyforgePosition>>) {
    drop(position);
}

/// Plays one move, or several with spaces between them: all, or after an error none.
#[no_mangle]
pub unsafe extern "C" fn plyforge_position_play(
    position: Option<&mut PlyforgePosition>,
    moves: *const c_char,
) -> PlyforgeStatus {
    // SAFETY: the caller gives a text or null.
    call(|| given(position, "the position")?.0.play(given(unsafe { read(moves) }?, "the move")?))
}

/// Takes the last move back.
#[no_mangle]
pub extern "C" fn plyforge_position_undo(position: Option<&mut PlyforgePosition>) -> PlyforgeStatus {
    call(|| given(position, "the position")?.0.undo())
}

#[no_mangle]
pub extern "C" fn plyforge_position_state(
    position: Option<&PlyforgePosition>,
    state: Option<&mut MaybeUninit<PlyforgeState>>,
) -> PlyforgeStatus {
    give(state, || {
        let game = &given(position, "the position")?.0;
        let scores = game.position.scores();
        Ok(PlyforgeState {
            seats: scores.len() as u32,
            turn: game.position.seat() as u32 + 1,
            winner: game.winner().unwrap_or(0) as u32,
            scores: std::array::from_fn(|seat| scores.get(seat).copied().unwrap_or(0)),
            is_over: game.result().is_some(),
            is_mid_turn: !game.position.is_settled(),
        })
    })
}

fn describe(
    position: Option<&PlyforgePosition>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
    write: impl FnOnce(&Game) -> String,
) -> PlyforgeStatus {
    give(text, || Ok(terminated(&write(&given(position, "the position")?.0)).into_raw()))
}

/// The legal moves, with spaces between them.
#[no_mangle]
pub extern "C" fn plyforge_position_moves(
    position: Option<&PlyforgePosition>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> PlyforgeStatus {
    describe(position, text, |game| game.moves().join(" "))
}

/// The moves that were played, with spaces between them.
#[no_mangle]
pub extern "C" fn plyforge_position_history(
    position: Option<&PlyforgePosition>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> PlyforgeStatus {
    describe(position, text, |game| game.history().join(" "))
}

#[no_mangle]
pub extern "C" fn plyforge_position_fen(
    position: Option<&PlyforgePosition>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> PlyforgeStatus {
    describe(position, text, |game| game.position.fen())
}

/// The board drawn in text.
#[no_mangle]
pub extern "C" fn plyforge_position_diagram(
    position: Option<&PlyforgePosition>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> PlyforgeStatus {
    describe(position, text, |game| game.position.diagram())
}

/// Why the game is over. It is empty until then.
#[no_mangle]
pub extern "C" fn plyforge_position_ending(
    position: Option<&PlyforgePosition>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> PlyforgeStatus {
    describe(position, text, |game| game.position.ending().unwrap_or_default().to_owned())
}
