//! A game as text for people, with its names and its result, in a form that the importer reads back.

use std::fmt::Write;

use anyhow::Result;

use crate::tools::import::{Game, write_native};
use crate::tools::records::Ending;

const RESULTS: [&str; 3] = ["1/2-1/2", "1-0", "0-1"];

/// The moves are in the game's own notation where it has one.
pub(super) fn write(game: &Game) -> Result<String> {
    let (record, mut text) = (&game.record, String::new());
    writeln!(text, "[Game \"{}\"]", game.rules.spec)?;
    if let Some(fen) = &game.fen {
        writeln!(text, "[FEN \"{fen}\"]")?;
    }
    for (seat, player) in (1..).zip(&record.players).filter(|(_, player)| !player.name.is_empty()) {
        writeln!(text, "[Player{seat} \"{}\"]", player.name.replace(char::is_control, " "))?;
    }
    let native = write_native(game).ok().and_then(|native| Some(native.lines().last()?.to_owned()));
    let moves = native.unwrap_or_else(|| game.moves.join(" "));
    let moves = RESULTS.iter().find_map(|result| moves.strip_suffix(result)).unwrap_or(&moves).trim_end();
    let ending = record.ending.as_ref().map(|ending| result(ending, game.start.seats())).unwrap_or_default();
    Ok(format!("{text}{}\n", format!("{moves} {ending}").trim()))
}

fn result(ending: &Ending, seats: usize) -> String {
    let result = RESULTS.get(ending.winner.unwrap_or(0)).filter(|_| seats == 2).unwrap_or(&"");
    match ending.offender {
        Some(seat) if ending.cause == "resignation" => format!("Player{seat} resigns {result}"),
        _ => (*result).to_owned(),
    }
}
