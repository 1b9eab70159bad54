//! YINSH as its players write it down: in the official notation, and as Boardspace.net's SGF.

mod boardspace;
mod sgf;

use std::fmt::Write;

use crate::game::records::{Export, RecordFormats, Transcript};

const BLITZ: &str = "yinsh:rows=1";

pub(super) const FORMATS: RecordFormats = RecordFormats {
    aliases: &[("blitz", BLITZ)],
    read: Some(boardspace::read),
    write: Some(official),
    ..RecordFormats::PLAIN
};

/// The official notation in its complete form. Each turn has a number, and a ring is removed with its row.
fn official(game: &Transcript) -> Export {
    let mut text = game.tags(&["yinsh", "yinsh:rows=3"]);
    for (number, turn) in (1..).zip(game.moves.chunk_by(|earlier, later| earlier.seat == later.seat)) {
        let _ = write!(text, "{}{number}.{}", if number > 1 { " " } else { "" }, turn[0].word);
        for word in turn[1..].iter().map(|played| &played.word) {
            let removes_ring = word.starts_with('x') && !word.contains('-');
            text.extend([if removes_ring { "" } else { ";" }, word]);
        }
    }
    Export { text, dispute: None }
}
