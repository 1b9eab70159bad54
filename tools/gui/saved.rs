//! A record as the page opens it: one list of moves, each with its seat, and branches that are all legal.

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Position;
use crate::game::quoted;
use crate::tools::import::ReplayedGame;
use crate::tools::records::{GameRecord, MoveRecord};
use crate::tools::review::{Findings, Judgement};

const MOST_BRANCHES: usize = 5000;

/// Branches stand in one flat list, so that no depth of nesting is too deep to read.
#[derive(Serialize, Deserialize)]
pub(super) struct Branch {
    /// The line that it leaves: 0 is the game, and the branches count from 1.
    pub parent: usize,
    /// How many moves from the game's start it shares with that line.
    pub after: usize,
    pub moves: Vec<MoveRecord>,
}

/// A seat that left a game which the others played on.
#[derive(Serialize, Deserialize)]
struct Departure {
    seat: usize,
    after: usize,
    cause: String,
    reason: String,
}

pub(crate) fn prepare(game: ReplayedGame) -> Result<GameRecord> {
    let ReplayedGame { mut record, rules, start, fen, moves: words } = game;
    let opening = record.opening.moves.drain(..).map(|word| MoveRecord { word, ..MoveRecord::default() });
    record.moves = spell(&mut start.clone(), opening.chain(record.moves))?;
    (record.spec, record.opening.fen) = (rules.spec.to_string(), fen);
    record.opening.unknown = checked(record.opening.unknown);
    record.unknown = checked(record.unknown);
    let Some(branches) = record.unknown.remove("branches") else { return Ok(record) };
    let mut branches: Vec<Branch> = serde_json::from_value(branches).context("its branches are damaged")?;
    ensure!(branches.len() <= MOST_BRANCHES, "it has more than {MOST_BRANCHES} branches");
    let mut lines = vec![words];
    for (number, branch) in (1..).zip(&mut branches) {
        let shared = lines.get(branch.parent).and_then(|line| line.get(..branch.after));
        let mut line = shared.with_context(|| format!("branch {number} starts from no move of the game"))?.to_vec();
        let mut position = start.clone();
        position.play_words(&line)?;
        branch.moves = spell(&mut position, branch.moves.drain(..)).with_context(|| format!("branch {number}"))?;
        line.extend(branch.moves.iter().map(|played| played.word.clone()));
        lines.push(line);
    }
    record.unknown.insert("branches".to_owned(), serde_json::to_value(branches)?);
    Ok(record)
}

/// The judgement of each move of a prepared record. A seat that has left answers for no move after that.
pub(super) fn judgements(record: &GameRecord) -> Vec<Option<Judgement>> {
    fn read<T: DeserializeOwned>(keys: &Map<String, Value>, key: &str) -> Option<T> {
        serde_json::from_value(keys.get(key)?.clone()).ok()
    }
    let departures: Vec<Departure> = read(&record.unknown, "departures").unwrap_or_default();
    let judgement = |(index, played): (usize, &MoveRecord)| {
        let has_left = departures.iter().any(|left| Some(left.seat) == played.seat && left.after <= index);
        read(&played.unknown, "review").filter(|_| !has_left)
    };
    record.moves.iter().enumerate().map(judgement).collect()
}

/// Where a word stands for several moves, what is known about it goes to the last.
fn spell(position: &mut Position, moves: impl Iterator<Item = MoveRecord>) -> Result<Vec<MoveRecord>> {
    let mut spelled = Vec::new();
    for (number, mut played) in (1..).zip(moves) {
        let actions =
            position.read_word(&played.word).with_context(|| format!("move {number}, {}", quoted(&played.word)))?;
        for (left, &action) in (0..actions.len()).rev().zip(&actions) {
            let known = if left == 0 { std::mem::take(&mut played) } else { MoveRecord::default() };
            let (word, seat) = (position.write_move(action), Some(position.seat() + 1));
            spelled.push(MoveRecord { word, seat, unknown: checked(known.unknown), ..known });
            position.play_unchecked(action);
        }
    }
    Ok(spelled)
}

/// The page relies on the shape of its own keys, and another program may use their names for something else.
fn checked(mut keys: Map<String, Value>) -> Map<String, Value> {
    fn check<T: Serialize + DeserializeOwned>(keys: &mut Map<String, Value>, key: &str) {
        let read = keys.remove(key).and_then(|value| serde_json::from_value::<T>(value).ok());
        keys.extend(read.and_then(|value| Some((key.to_owned(), serde_json::to_value(value).ok()?))));
    }
    check::<Findings>(&mut keys, "analysis");
    check::<Judgement>(&mut keys, "review");
    check::<Vec<Departure>>(&mut keys, "departures");
    check::<usize>(&mut keys, "main");
    check::<bool>(&mut keys, "study");
    keys
}
