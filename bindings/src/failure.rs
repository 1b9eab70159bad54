//! Why a call was refused, in a form that every language can turn into its own.

use std::fmt::Display;

use parking_lot::{Mutex, MutexGuard};
use plyforge::Error;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Kind {
    UnknownGame,
    Spec,
    Fen,
    IllegalMove,
    GameOver,
    Option,
    Resources,
    Rules,
    /// A call that makes no sense as it was made.
    Usage,
    File,
}

#[derive(Debug, Serialize)]
pub struct Failure {
    pub kind: Kind,
    pub message: String,
}

impl Failure {
    pub fn new(kind: Kind, message: impl Display) -> Self {
        Self { kind, message: format!("{message:#}") }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Kind::Usage, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::UnknownGame(_) => Kind::UnknownGame,
            Error::Spec(_) => Kind::Spec,
            Error::Fen(_) => Kind::Fen,
            Error::IllegalMove(_) => Kind::IllegalMove,
            Error::GameOver(_) => Kind::GameOver,
            Error::Option(_) => Kind::Option,
            Error::Resources(_) => Kind::Resources,
            _ => Kind::Rules,
        };
        Self::new(kind, error)
    }
}

/// Keeps a panic on this side of the boundary, since the rules may be anyone's.
pub fn guard<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    plyforge::play::attempt(work)?
}

/// Waiting for the lock could hang, since the holder may be the one who called back.
pub fn alone<T>(shared: &Mutex<T>) -> Result<MutexGuard<'_, T>, Failure> {
    shared.try_lock().ok_or_else(|| Failure::usage("it is busy with another call; stop that, or wait for it"))
}
