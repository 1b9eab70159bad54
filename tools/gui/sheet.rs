//! A game as text for people, with its names and its result, in a form that the importer reads back.

use std::fmt::Write;

use anyhow::Result;

use crate::tools::import::{ReplayedGame, write_native};
use crate::tools::records::Ending;

/// The moves are in the game's own notation where it has one.
pub(super) fn write(mut game: ReplayedGame) -> Result<String> {
    // A game that the rules have ended needs no result.
    let is_over = game.positions()?.last().is_some_and(|last| last.outcome().is_some());
    let (ending, mut text) = (game.record.ending.take().filter(|_| !is_over), String::new());
    writeln!(text, "[Game \"{}\"]", game.rules.spec)?;
    // Without moves, only a position makes it a game.
    if let Some(fen) = game.fen.clone().or_else(|| game.moves.is_empty().then(|| game.start.fen())) {
        writeln!(text, "[FEN \"{fen}\"]")?;
    }
    for (seat, player) in (1..).zip(&game.record.players).filter(|(_, player)| !player.name.is_empty()) {
        writeln!(text, "[Player{seat} \"{}\"]", player.name.replace(char::is_control, " "))?;
    }
    let native = write_native(&game).ok().and_then(|native| Some(native.lines().last()?.to_owned()));
    let moves = native.unwrap_or_else(|| game.moves.join(" "));
    let result = ending.map(|ending| result(&ending, game.start.seats())).unwrap_or_default();
    Ok(format!("{text}{}\n", format!("{moves} {result}").trim()))
}

/// Each seat's points, as in `0-1`, after who resigned or ran out of time.
fn result(ending: &Ending, seats: usize) -> String {
    let points = |winner| (1..=seats).map(|seat| if seat == winner { "1" } else { "0" }).collect::<Vec<_>>().join("-");
    let points = ending.winner.map_or("1/2-1/2".to_owned(), points);
    match ending.offender {
        Some(seat) if ending.cause == "resignation" && ending.winner.is_none() => format!("Player{seat} resigns"),
        Some(seat) if ending.cause == "resignation" && seats == 2 => format!("Player{seat} resigns {points}"),
        Some(seat) => format!("{{Player{seat} {}}} {points}", ending.reason.replace(['{', '}', '\n'], " ")),
        None => points,
    }
}
