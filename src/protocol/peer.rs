//! What a host's commands show about the answers that it can use.

use super::command::{Command, Dialect, Query};

#[derive(Default)]
pub(crate) struct Peer {
    pub dialect: Dialect,
    asks_in_plain_ugi: bool,
    /// The FEN and moves of the last `position`, if that was refused.
    refused: Option<(Option<String>, Vec<String>)>,
    is_astray: bool,
}

impl Peer {
    /// Call this after each command.
    pub fn note(&mut self, command: &Command, accepted: bool) {
        match command {
            Command::Hello(dialect) => (self.dialect, self.asks_in_plain_ugi) = (*dialect, false),
            Command::Query(Query::FirstSeatsTurn) => self.asks_in_plain_ugi = self.dialect == Dialect::Ugi,
            Command::Position { fen, moves } if !accepted => {
                let earlier = self.refused.replace((fen.clone(), moves.clone()));
                self.is_astray |= earlier.is_some_and(|earlier| earlier.0 == *fen && moves.starts_with(&earlier.1));
            }
            _ if accepted && command.sets_the_position() => (self.refused, self.is_astray) = (None, false),
            _ => {}
        }
    }

    /// Whether the host has sent a refused position again, or played on from it. It reads no errors then, and is in
    /// a game that we cannot follow. Answers about our own position would keep that game going for ever.
    pub fn is_astray(&self) -> bool {
        self.is_astray
    }

    /// Plain UGI has no pondering, and its runners wait for a `bestmove` of exactly two words.
    pub fn reads_ponder_moves(&self) -> bool {
        !self.asks_in_plain_ugi
    }
}
