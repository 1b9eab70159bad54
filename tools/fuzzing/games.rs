//! Specs, FENs, moves and board files.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::eval::{Evaluator, Linear};
use crate::game::{Random, Spec, text};
use crate::{Limits, Options, Position, Registry, Searcher, Variant};

pub(super) const BOARD: &[u8] = include_bytes!("../../tests/data/twistago-1.board");

/// The games whose FENs and moves are tried. They are opened once, since that takes longer than reading either.
static VARIANTS: LazyLock<Vec<(&str, Variant)>> = LazyLock::new(|| {
    let registry = Registry::built_in();
    let specs = registry.definitions().iter().flat_map(crate::Definition::specs).chain(["twistago:board=small"]);
    specs.map(|spec| (spec, open(spec, BOARD).unwrap())).collect()
});

/// Every file that the spec names holds `file`.
fn open(spec: &str, file: &[u8]) -> Result<Variant> {
    Ok(Registry::built_in().open_with(&spec.parse()?, &|_| Ok(file.to_vec()))?)
}

/// The game that is named before the first `|`, and the text after it.
fn named_game(text: &str) -> Result<(&'static Variant, &str)> {
    let (name, rest) = text.split_once('|').context("no game is named")?;
    Ok((&VARIANTS.iter().find(|(spec, _)| *spec == name).context("the game is not on the list")?.1, rest))
}

/// A game spec.
pub fn specs(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let spec: Spec = text.parse()?;
    assert_eq!(spec.to_string().parse().as_ref(), Ok(&spec), "records hold specs as text");
    let variant = open(&text, BOARD)?;
    assert!(!variant.start().legal_moves().is_empty());
    play_from(&variant, variant.start(), 4);
    Ok(())
}

/// A Twistago board file, which is tried with each number of players.
pub fn boards(bytes: &[u8]) -> Result<()> {
    let variants = [2, 3, 4].map(|players| open(&format!("twistago:players={players},board=file"), bytes));
    for variant in variants.iter().flatten() {
        play_from(variant, variant.start(), 40);
    }
    variants.into_iter().reduce(Result::or).unwrap().map(drop)
}

/// `SPEC|FEN`.
pub fn fens(bytes: &[u8]) -> Result<()> {
    let text = text::decode(bytes);
    let (variant, fen) = named_game(&text)?;
    play_from(variant, variant.position(Some(fen), &[""; 0])?, 6);
    Ok(())
}

/// `SPEC|FEN|MOVE MOVE ...`. A word that is refused picks a legal move, so that later words meet later positions.
pub fn moves(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let (variant, rest) = named_game(&text)?;
    let (fen, words) = rest.split_once('|').context("there are no moves")?;
    let (mut position, mut verdict) = (variant.position(Some(fen), &[""; 0])?, Ok(()));
    for word in words.split_whitespace() {
        let moves = position.read_word(word).unwrap_or_else(|error| {
            verdict = Err(error);
            let (legal, sum) = (position.legal_moves(), word.bytes().map(usize::from).sum::<usize>());
            legal.get(sum % legal.len().max(1)).copied().into_iter().collect()
        });
        for action in moves {
            assert!(position.legal_moves().contains(&action), "{word} is not legal in {}", position.fen());
            assert_eq!(position.read_word(&position.write_move(action)), Ok(vec![action]));
            position.play_unchecked(action);
        }
    }
    assert_fen_reads_back(variant, &position);
    Ok(verdict?)
}

/// Shows, judges and searches a position that was accepted, and plays on from it at random.
fn play_from(variant: &Variant, mut position: Position, moves: usize) {
    assert!(!position.diagram().is_empty());
    {
        let picture = position.picture();
        let places = picture.stage().places.len();
        assert!(picture.scene().pieces.iter().all(|&(place, _)| place < places));
    }
    if position.is_settled() && position.outcome().is_none() {
        for index in 0..position.evaluations().len() {
            position.evaluate(&Evaluator::Linear(Linear::built_in(position.evaluations(), index)), position.seat());
        }
    }
    search(&position);
    assert_fen_reads_back(variant, &position);
    let mut random = Random::new(position.key());
    for _ in 0..moves {
        let legal = position.legal_moves();
        assert_eq!(legal.is_empty(), position.outcome().is_some(), "{}", position.fen());
        let Some(&action) = legal.get(random.below(legal.len())) else { break };
        assert_eq!(position.read_word(&position.write_move(action)), Ok(vec![action]));
        position.picture().steps(action);
        position.play_unchecked(action);
    }
    assert_fen_reads_back(variant, &position);
}

fn assert_fen_reads_back(variant: &Variant, position: &Position) {
    let fen = position.fen();
    assert_eq!(variant.read_fen(&fen).map(|again| again.fen()), Ok(fen));
}

fn search(position: &Position) {
    let mut searcher = Searcher::new(|| Duration::ZERO);
    searcher.set_options(Options { hash_mebibytes: 1, ..Options::default() }).unwrap();
    match searcher.search(position, Limits::nodes(30)) {
        Ok(analysis) => assert!(analysis.lines.iter().all(|line| position.legal_moves().contains(&line.moves[0]))),
        Err(error) => assert!(position.outcome().is_some(), "{error}"),
    }
}
