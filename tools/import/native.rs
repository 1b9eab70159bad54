//! Writes a game in the notation that its own players use.

use std::fmt::Write;

use anyhow::{Result, bail};

use super::Game;
use crate::game::Spec;
use crate::games::Position;

/// One line, with its end. Headers stand above it only where the moves alone would mean another game.
pub(crate) fn write_native(game: &Game) -> Result<String> {
    let (spec, positions) = (&game.rules.spec, game.positions()?);
    let moves = match game.start.game_name() {
        "yinsh" => yinsh(&game.moves, &positions),
        "baghchal" => baghchal(game, &positions),
        _ => bail!("only YINSH and Bagh-Chal have a notation of their own; for {} use --to moves or jsonl", spec.name),
    };
    let mut text = String::new();
    if *spec != Spec::named(&spec.name) && spec.get("rows") != Some("3") {
        writeln!(text, "[Game \"{spec}\"]")?;
    }
    if let Some(fen) = &game.fen {
        writeln!(text, "[FEN \"{fen}\"]")?;
    }
    Ok(text + moves.trim_start() + "\n")
}

/// The official notation in its complete form. Each turn has a number, and a ring is removed with its row.
fn yinsh(moves: &[String], positions: &[Box<dyn Position>]) -> String {
    let (mut text, mut turns) = (String::new(), 0);
    for (index, word) in moves.iter().enumerate() {
        if index == 0 || positions[index].seat() != positions[index - 1].seat() {
            turns += 1;
            let _ = write!(text, " {turns}.");
        } else if !word.starts_with('x') || word.contains('-') {
            text.push(';');
        }
        text += word;
    }
    text
}

/// PGN as the PyPI package `baghchal` writes it: each point is its row from the top, then its column.
fn baghchal(game: &Game, positions: &[Box<dyn Position>]) -> String {
    let (mut text, mut rounds) = (String::new(), 0);
    for (word, position) in game.moves.iter().zip(positions) {
        let by_goats = position.seat() == 0;
        if by_goats || rounds == 0 {
            rounds += 1;
            let _ = write!(text, " {rounds}{}", if by_goats { "." } else { "..." });
        }
        text += match (by_goats, word.contains('x')) {
            (true, _) => " G",
            (false, false) => " B",
            (false, true) => " Bx",
        };
        for point in word.split(['-', 'x']).map(str::as_bytes) {
            let _ = write!(text, "{}{}", b'6' - point[1], point[0] - b'a' + 1);
        }
    }
    let outcome = positions.last().and_then(|last| last.outcome());
    let winner = match (outcome, &game.record.ending) {
        (Some(crate::game::Outcome::Win(seat)), _) => Some(seat + 1),
        (Some(_), _) => None,
        (None, Some(ending)) => ending.winner,
        (None, None) => return text,
    };
    let result = match winner {
        Some(1) => "1-0",
        Some(_) => "0-1",
        None => "1/2-1/2",
    };
    format!("{text}{} {result}", if outcome.is_some() && !text.is_empty() { "#" } else { "" })
}
