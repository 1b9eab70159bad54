//! A file of openings: on each line a FEN, a list of moves, or a `position` command.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::protocol::Command;
use crate::tools::records::{Opening, Ruleset, play_and_spell, read_text};

const LARGEST_FILE_MEBIBYTES: u64 = 64;

pub(crate) fn read(path: &Path, rules: &Ruleset) -> Result<Vec<Opening>> {
    let text = read_text(path, LARGEST_FILE_MEBIBYTES)?;
    let mut openings = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let words = words(line);
        if !words.is_empty() {
            openings.push(opening(&words, rules).with_context(|| format!("{}, line {number}", path.display()))?);
        }
    }
    ensure!(!openings.is_empty(), "{} holds no opening", path.display());
    Ok(openings)
}

/// The words before any comment, without what spreadsheets, editors and score sheets put around them.
fn words(line: &str) -> Vec<&str> {
    let parts = |character: char| character.is_whitespace() || matches!(character, ',' | '"' | '\u{FEFF}' | '\u{200B}');
    let is_move_number = |word: &str| word.strip_suffix('.').is_some_and(|digits| digits.parse::<u32>().is_ok());
    line.split(parts)
        .map(|word| word.trim_matches(';'))
        .take_while(|word| !word.starts_with('#'))
        .filter(|word| !word.is_empty() && !is_move_number(word))
        .collect()
}

fn opening(words: &[&str], rules: &Ruleset) -> Result<Opening> {
    // Each form of line is a `position` command with more or less of its start left out.
    let missing = match words[0].to_ascii_lowercase().as_str() {
        "position" => "",
        "fen" | "startpos" => "position",
        first if first.contains('/') => "position fen",
        _ => "position startpos moves",
    };
    let Some(Command::Position { fen, moves }) = Command::parse(&format!("{missing} {}", words.join(" ")))? else {
        bail!("this is no opening");
    };
    let (mut position, fen) = rules.set_up(fen.as_deref())?;
    let moves = play_and_spell(&mut position, &moves)?;
    if let Some(ending) = position.ending() {
        bail!("the game is already over ({ending})");
    }
    Ok(Opening { fen, moves, ..Opening::default() })
}
