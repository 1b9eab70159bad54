//! Specs, FENs, moves and board files.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::Registry;
use crate::engine::Options;
use crate::eval::{Evaluator, Linear};
use crate::game::{Random, Spec, text};
use crate::games::{Position, Variant};
use crate::search::{Limits, Memory, Request, Signals};
use crate::tools::gui::picture;

pub(super) const BOARD: &[u8] = include_bytes!("../../tests/data/twistago-1.board");

/// The games whose FENs and moves are tried. They are opened once, since that takes longer than reading either.
static VARIANTS: LazyLock<[(&str, Arc<dyn Variant>); 12]> = LazyLock::new(|| {
    [
        "yinsh",
        "yinsh:rows=1",
        "baghchal",
        "filler",
        "annexation",
        "annexation:tiling=voronoi,size=5x5,players=4",
        "annexation:tiling=floret,size=6x4,players=3,enclosure=on",
        "annexation:tiling=rhomb,size=4x4,colors=3,end=full",
        "twistago",
        "twistago:players=3",
        "twistago:players=4",
        "twistago:board=small",
    ]
    .map(|spec| (spec, open(spec, BOARD).unwrap()))
});

/// Every file that the spec names holds `file`.
fn open(spec: &str, file: &[u8]) -> Result<Arc<dyn Variant>> {
    Ok(Registry::built_in().open(&spec.parse()?, &|_| Ok(file.to_vec()))?)
}

/// The game that is named before the first `|`, and the text after it.
fn named_game(text: &str) -> Result<(&'static dyn Variant, &str)> {
    let (name, rest) = text.split_once('|').context("no game is named")?;
    Ok((&*VARIANTS.iter().find(|(spec, _)| *spec == name).context("the game is not on the list")?.1, rest))
}

/// A game spec.
pub fn specs(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let spec: Spec = text.parse()?;
    assert_eq!(spec.to_string().parse().as_ref(), Ok(&spec), "records hold specs as text");
    let variant = open(&text, BOARD)?;
    assert!(!variant.start().legal_moves().is_empty());
    play_from(&*variant, variant.start(), 4);
    Ok(())
}

/// A Twistago board file, which is tried with each number of players.
pub fn boards(bytes: &[u8]) -> Result<()> {
    let variants = [2, 3, 4].map(|players| open(&format!("twistago:players={players},board=file"), bytes));
    for variant in variants.iter().flatten() {
        play_from(&**variant, variant.start(), 40);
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
            position.play(action);
        }
    }
    assert_fen_reads_back(variant, &*position);
    Ok(verdict?)
}

/// Shows, judges and searches a position that was accepted, and plays on from it at random.
fn play_from(variant: &dyn Variant, mut position: Box<dyn Position>, moves: usize) {
    assert!(!position.diagram().is_empty());
    {
        let picture = picture(&*position);
        let places = picture.stage().places.len();
        assert!(picture.scene().pieces.iter().all(|&(place, _)| place < places));
    }
    if position.is_settled() && position.outcome().is_none() {
        for index in 0..position.evaluations().len() {
            position.evaluate(&Evaluator::Linear(Linear::built_in(position.evaluations(), index)), position.seat());
        }
    }
    search(&*position);
    assert_fen_reads_back(variant, &*position);
    let mut random = Random::new(position.key());
    for _ in 0..moves {
        let legal = position.legal_moves();
        assert_eq!(legal.is_empty(), position.outcome().is_some(), "{}", position.fen());
        let Some(&action) = legal.get(random.below(legal.len())) else { break };
        assert_eq!(position.read_word(&position.write_move(action)), Ok(vec![action]));
        picture(&*position).steps(action);
        position.play(action);
    }
    assert_fen_reads_back(variant, &*position);
}

fn assert_fen_reads_back(variant: &dyn Variant, position: &dyn Position) {
    let fen = position.fen();
    assert_eq!(variant.read_fen(&fen).map(|again| again.fen()), Ok(fen));
}

fn search(position: &dyn Position) {
    let request = Request {
        settings: &Options::new(Spec::named(position.game_name())).resolve(position).settings,
        limits: Limits { nodes: Some(30), ..Limits::default() },
        only: &[],
        signals: &Signals::default(),
        clock: &|| Duration::ZERO,
        started: Duration::ZERO,
        listener: &|_| {},
    };
    let lines = position.search(&request, &mut Memory::new(1).unwrap());
    assert_eq!(lines.is_empty(), position.outcome().is_some());
    assert!(lines.iter().all(|line| position.legal_moves().contains(&line.moves[0])));
}
