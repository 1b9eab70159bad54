//! Records, games from elsewhere, and what a match reads.

use anyhow::{Result, ensure};

use crate::Registry;
use crate::game::text;
use crate::tools::gui::saved;
use crate::tools::import::{Game, Reader, write_native};
use crate::tools::records::{GameRecord, Ruleset};
use crate::tools::{arena, check};

/// Our own records, as `convert`, the page and a resumed match read them.
pub fn records(bytes: &[u8]) -> Result<()> {
    let text = text::decode(bytes);
    ensure!(text.contains("{\""), "this is for `imports`");
    // Most records are of no match, so its refusal does not count.
    let _ = arena::fuzzing::resume(bytes);
    read_games(&text, None)
}

/// SGF, score sheets, OBX and lists of moves. Filler is the page's game, for a text that leaves it open.
pub fn imports(bytes: &[u8]) -> Result<()> {
    read_games(&text::decode(bytes), Some(Ruleset::open(&Registry::built_in(), "filler")?))
}

/// `book|` and a file of openings, `engine|` and the words of `--engine`, `replies|` and an engine's output, or else
/// a `match.json`.
pub fn matches(bytes: &[u8]) -> Result<()> {
    let (kind, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'|').map_or(0, |bar| bar + 1));
    let text = String::from_utf8_lossy(rest);
    match kind {
        b"book|" => arena::fuzzing::book(rest),
        b"engine|" => arena::fuzzing::engine(&text),
        b"replies|" => {
            text.lines().for_each(check::fuzzing::compare);
            arena::fuzzing::replies(&text)
        }
        _ => arena::fuzzing::manifest(&text),
    }
}

fn read_games(text: &str, likely: Option<Ruleset>) -> Result<()> {
    let registry = &Registry::built_in();
    let (reader, mut verdict, mut count) = (Reader { registry, required: None, likely }, Ok(()), 0);
    for game in reader.games(text)? {
        verdict = verdict.and(game.and_then(|game| convert(game, registry)));
        count += 1;
    }
    verdict?;
    ensure!(count > 0, "it holds no game");
    Ok(())
}

/// Whatever is written from a game must give the same moves again.
fn convert(game: Game, registry: &Registry) -> Result<()> {
    let read_back = |record: &GameRecord| Game::of_record(registry, GameRecord::from_json(&record.to_line())?);
    let moves = game.moves.clone();
    assert_eq!(read_back(&game.record).unwrap().moves, moves);
    assert_eq!(game.positions().unwrap().len(), moves.len() + 1);
    if let Ok(native) = write_native(&game)
        && !moves.is_empty()
    {
        let reader = Reader { registry, required: Some(game.rules.clone()), likely: None };
        let again: Result<Vec<_>> = reader.games(&native).unwrap().map(|game| Ok(game?.moves)).collect();
        assert_eq!(again.unwrap(), std::slice::from_ref(&moves), "{native}");
    }
    assert_eq!(read_back(&saved::prepare(game)?).unwrap().moves, moves);
    Ok(())
}
