//! The C interface. cbindgen turns these files, with their comments, into `c/plyforge.h`.
//!
//! Every function trusts that a pointer which is not null points to what the header says. That is the reason for each
//! `unsafe` here.

#![allow(clippy::missing_safety_doc, reason = "the header states the one contract for all")]

mod analysis;
mod engine;
mod position;
mod searcher;

use std::cell::RefCell;
use std::ffi::{c_char, CStr, CString};
use std::mem::MaybeUninit;

use crate::failure::{guard, Failure, Kind};

/// How a call went. After any but the first, `plyforge_error` has the cause, and the call has changed nothing.
#[repr(C)]
pub enum PlyforgeStatus {
    Ok,
    /// A spec names a game that this library lacks.
    UnknownGame,
    /// A spec's settings are wrong, or a file that it names.
    BadSpec,
    /// A FEN cannot be played from.
    BadFen,
    IllegalMove,
    /// There is nothing to play or search.
    GameOver,
    /// An option or a player is wrong, or does not fit the game.
    BadOption,
    /// The machine cannot give the memory or the threads.
    NoResources,
    /// The game's own code has failed.
    BrokenRules,
    /// A null pointer, text that is not UTF-8, a search without an end, or a handle that is busy.
    BadCall,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

fn call(work: impl FnOnce() -> Result<(), Failure>) -> PlyforgeStatus {
    let Err(Failure { kind, message }) = guard(work) else { return PlyforgeStatus::Ok };
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|error| error.replace(terminated(&message)));
    match kind {
        Kind::UnknownGame => PlyforgeStatus::UnknownGame,
        Kind::Spec | Kind::File => PlyforgeStatus::BadSpec,
        Kind::Fen => PlyforgeStatus::BadFen,
        Kind::IllegalMove => PlyforgeStatus::IllegalMove,
        Kind::GameOver => PlyforgeStatus::GameOver,
        Kind::Option => PlyforgeStatus::BadOption,
        Kind::Resources => PlyforgeStatus::NoResources,
        Kind::Rules => PlyforgeStatus::BrokenRules,
        Kind::Usage => PlyforgeStatus::BadCall,
    }
}

/// Puts the work's result in its place, which is checked before the work begins.
fn give<T>(place: Option<&mut MaybeUninit<T>>, work: impl FnOnce() -> Result<T, Failure>) -> PlyforgeStatus {
    call(|| {
        given(place, "the place for the result")?.write(work()?);
        Ok(())
    })
}

fn given<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::usage(format!("{name} is null")))
}

fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// `text` must be null, or end in a zero and outlive the call.
unsafe fn read<'a>(text: *const c_char) -> Result<Option<&'a str>, Failure> {
    // SAFETY: it is not null, and the caller promises the rest.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| Failure::usage("a text is not UTF-8"))
}

/// The cause of this thread's last refused call, as one line. It lasts until the next such call.
#[no_mangle]
pub extern "C" fn plyforge_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(std::ptr::from_ref(&0))
}

/// The names of this library's games, with spaces between them.
#[no_mangle]
pub extern "C" fn plyforge_games(text: Option<&mut MaybeUninit<*mut c_char>>) -> PlyforgeStatus {
    give(text, || Ok(terminated(&crate::game::names()?.join(" ")).into_raw()))
}

/// Frees a text that a call has given through a `char **`.
#[no_mangle]
pub unsafe extern "C" fn plyforge_text_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: every such text comes from `into_raw`.
        drop(unsafe { CString::from_raw(text) });
    }
}
