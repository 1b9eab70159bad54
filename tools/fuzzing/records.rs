//! Records, games from elsewhere, and what a match reads.

use anyhow::{Result, ensure};

use crate::Registry;
use crate::game::text;
use crate::tools::gui::saved;
use crate::tools::import::{Reader, ReplayedGame, write_native};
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
    let (text, likely) = (text::decode(bytes), Ruleset::open(&Registry::built_in(), "filler")?);
    read_games(&text, Some(likely.clone()))?;
    check_neighbour(&text, likely);
    Ok(())
}

/// A text that is read whole must neither change a game below it, nor be changed by it.
fn check_neighbour(text: &str, likely: Ruleset) {
    const NEIGHBOUR: &str = "[Event \"Cup\"]\n[Game \"baghchal\"]\n[Goats \"Ann\"]\n\n1. c3 a1-b1 2. a3 0-1\n";
    let reader = Reader { registry: &Registry::built_in(), required: None, likely: Some(likely) };
    let read = |text: &str| reader.games(text)?.map(|game| Ok(game?.record)).collect::<Result<Vec<_>>>();
    let mut expected = read(text).unwrap();
    // Nothing may follow our own records, and headers without moves are the next game's.
    if text.contains('{') && text.contains('"') || expected.last().is_none_or(|last| last.moves.is_empty()) {
        return;
    }
    // Whether a lone `red` is a move or a title does depend on the rest of the text.
    if expected.iter().flat_map(GameRecord::all_moves).any(|word| !word.contains(char::is_numeric)) {
        return;
    }
    expected.extend(read(NEIGHBOUR).unwrap());
    let moves = |records: &[GameRecord]| {
        records.iter().map(|record| record.all_moves().join(" ")).filter(|moves| !moves.is_empty()).collect::<Vec<_>>()
    };
    // Joined, a header at the text's end may be ambiguous, and an error is then right.
    if let Ok(joined) = read(&format!("{text}\n\n{NEIGHBOUR}")) {
        assert_eq!(moves(&joined), moves(&expected));
        let [given, wanted] =
            [&joined, &expected].map(|records| records.last().and_then(|last| last.ending.as_ref()?.winner));
        assert_eq!(given, wanted);
    }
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
        if let Err(error) = &game {
            assert!(format!("{error:#}").starts_with("line "), "this names no line: {error:#}");
        }
        verdict = verdict.and(game.and_then(|game| convert(game, registry)));
        count += 1;
    }
    verdict?;
    ensure!(count > 0, "it holds no game");
    Ok(())
}

/// Whatever is written from a game must give the same moves again.
fn convert(game: ReplayedGame, registry: &Registry) -> Result<()> {
    let read_back = |record: &GameRecord| ReplayedGame::of_record(registry, GameRecord::from_json(&record.to_line())?);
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
