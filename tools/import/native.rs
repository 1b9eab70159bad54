//! Writes a game in the notation that its own players use.

use anyhow::{Context, Result};

use super::ReplayedGame;
use crate::game::Outcome;
use crate::game::records::{Export, Transcript, Verdict, WrittenMove};

/// One line, with its end. Headers stand above it only where the moves alone would mean another game.
pub(crate) fn write_native(game: &ReplayedGame) -> Result<String> {
    export(game).map(|export| export.text)
}

/// The same text, which has any dispute as a comment, and the dispute alone.
pub(super) fn export(game: &ReplayedGame) -> Result<Export> {
    let spec = &game.rules.spec;
    let lack = || format!("{} has no notation of its own; use --to moves or jsonl", spec.name);
    let write = game.rules.formats.write.with_context(lack)?;
    let (mut position, mut moves) = (game.start.clone(), Vec::new());
    for word in &game.moves {
        moves.push(WrittenMove { word: word.clone(), seat: Some(position.seat()), line: 0 });
        position.play_words(&[word])?;
    }
    let stated = game.record.ending.as_ref().map(|ending| ending.winner.map(|seat| seat.saturating_sub(1)));
    let winner =
        position.outcome().map(|outcome| if let Outcome::Win(seat) = outcome { Some(seat) } else { None }).or(stated);
    let Export { text, dispute } = write(&Transcript {
        spec: spec.to_string(),
        fen: game.fen.clone(),
        names: game.record.players.iter().map(|player| player.name.clone()).collect(),
        moves,
        verdicts: winner.map(|winner| (0, winner.map_or(Verdict::Drawn, Verdict::Won))).into_iter().collect(),
    });
    let comment = dispute.as_ref().map(|dispute| format!(" {{{dispute}}}")).unwrap_or_default();
    Ok(Export { text: format!("{text}{comment}\n"), dispute })
}
