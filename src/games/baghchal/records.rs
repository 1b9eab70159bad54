//! Bagh-Chal as its players write it down: in OBX, and in the PGN of the PyPI package `baghchal`.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::rules::{BaghChal, GOATS, QUIET_LIMIT, State};
use crate::game::records::{Content, Export, Passage, RecordFormats, Transcript, Verdict};
use crate::game::{Derived, Rules};

pub(super) const QUIET_ENDING: &str = "200 moves without a drop or a capture";

pub(super) const FORMATS: RecordFormats = RecordFormats {
    sides: &[&["goat", "goats"], &["tiger", "tigers", "bagh"]],
    disputed_endings: &[(QUIET_ENDING, "the PyPI package baghchal has no such rule, and plays on")],
    read: Some(obx),
    write: Some(pgn),
    ..RecordFormats::PLAIN
};

/// A game is a line for each position: `TXXXT/XXXXX/XXGXX/XXXXX/TXXXT t @19 c0 mC3 #g1`.
fn obx(line: &str, _: &str) -> Option<Passage> {
    line.matches('/').nth(3)?;
    let line = line.to_ascii_lowercase();
    let is_board = |word: &str| word.matches('/').count() == 4 && word.bytes().all(|byte| b"tgx/".contains(&byte));
    let words = line.split(|character: char| character.is_whitespace() || "\",;:|`".contains(character));
    let mut words = words.filter(|word| !word.is_empty()).skip_while(|word| !is_board(word)).peekable();
    let mut fields = vec![words.next()?, words.next()?];
    fields.extend(words.next_if(|word| word.starts_with('@')));
    fields.push(words.next_if(|word| word.starts_with('c'))?);
    let last_move = words.next_if(|word| *word == "-" || (word.starts_with('m') && *word != "moves"));
    let last = words.next_if(|word| word.starts_with('#')).or(last_move).or(fields.last().copied())?;
    let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    let word = last_move.filter(|word| word.len() > 2).map(str::to_owned);
    Some(Passage {
        span: offset(fields[0])..offset(last) + last.len(),
        content: Content::Step { fen: fields.join(" "), word },
    })
}

/// Each point is its row from the top, then its column.
fn pgn(game: &Transcript) -> Export {
    let (mut words, mut rounds) = (Vec::new(), 0);
    for played in &game.moves {
        let by_goats = played.seat == Some(GOATS);
        if by_goats || rounds == 0 {
            rounds += 1;
            words.push(format!("{rounds}{}", if by_goats { "." } else { "..." }));
        }
        let mut word = String::from(match (by_goats, played.word.contains('x')) {
            (true, _) => "G",
            (false, false) => "B",
            (false, true) => "Bx",
        });
        for point in played.word.split(['-', 'x']).map(str::as_bytes) {
            let _ = write!(word, "{}{}", b'6' - point[1], point[0] - b'a' + 1);
        }
        words.push(word);
    }
    let (is_over, dispute) = as_the_package_plays(game).unwrap_or_default();
    if let Some((_, verdict)) = game.verdicts.first() {
        words.last_mut().into_iter().for_each(|last| last.extend(is_over.then_some('#')));
        words.push(String::from(match verdict {
            Verdict::Won(GOATS) => "1-0",
            Verdict::Won(_) => "0-1",
            _ => "1/2-1/2",
        }));
    }
    Export { text: game.tags(&["baghchal"]) + &words.join(" "), dispute }
}

/// Whether either set of rules has ended the game, and how the package's differ in it.
fn as_the_package_plays(game: &Transcript) -> Option<(bool, Option<String>)> {
    let mut state = game.fen.as_ref().map_or(Some(State::START), |fen| BaghChal.read_fen(fen).ok())?;
    let (mut boards, mut drawn_after) =
        (BTreeMap::from([((state.goats, state.tigers), vec![state.tigers_to_move])]), None);
    let mut repeats = false;
    for (count, played) in (1..).zip(&game.moves) {
        state = BaghChal.after(&state, super::notation::read_move(&state, &played.word).ok()?);
        if state.in_hand == 0 {
            let sides = boards.entry((state.goats, state.tigers)).or_default();
            sides.push(state.tigers_to_move);
            drawn_after = drawn_after.or((sides.len() >= 3).then_some(count));
            repeats = sides.iter().filter(|&&side| side == state.tigers_to_move).count() >= 3;
        }
    }
    let dispute = match drawn_after {
        Some(count) if count < game.moves.len() || !matches!(game.verdicts[..], [(_, Verdict::Drawn)]) => {
            Some(format!(
                "the PyPI package baghchal ends this game as a draw after {count} moves, \
             since it counts repetitions without the side to move"
            ))
        }
        None if state.quiet >= QUIET_LIMIT => {
            Some(format!("the PyPI package baghchal does not end a game after {QUIET_ENDING}"))
        }
        _ => None,
    };
    Some((repeats || drawn_after == Some(game.moves.len()) || BaghChal.outcome(&state).is_some(), dispute))
}
