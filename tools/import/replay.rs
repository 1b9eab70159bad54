//! Plays a game's words by the rules, and makes a record of them.

use anyhow::Result;

use crate::Registry;
use crate::game::{InputError, Move, Outcome, Seat, quoted};
use crate::games::Position;
use crate::tools::records::{Ending, GameRecord, MoveRecord, Participant, Ruleset, play_and_spell};

/// A record whose every move is legal.
pub(crate) struct Game {
    pub record: GameRecord,
    pub rules: Ruleset,
    pub start: Box<dyn Position>,
    /// The start as the engine writes it, unless it is the spec's own.
    pub fen: Option<String>,
    /// In the protocol's spelling, the opening's included.
    pub moves: Vec<String>,
}

impl Game {
    pub fn of_record(registry: &Registry, record: GameRecord) -> Result<Self> {
        let rules = Ruleset::of_record(registry, &record)?;
        let (start, fen) = rules.set_up(record.opening.fen.as_deref())?;
        let moves = play_and_spell(&mut *start.clone(), &record.all_moves())?;
        Ok(Self { record, rules, start, fen, moves })
    }

    /// The position before each move, and then the last.
    pub fn positions(&self) -> Result<Vec<Box<dyn Position>>, InputError> {
        let (mut position, mut positions) = (self.start.clone(), vec![self.start.clone()]);
        for word in &self.moves {
            position.play_words(&[word])?;
            positions.push(position.clone());
        }
        Ok(positions)
    }
}

/// How a source says that a game ended. Where the rules end it, they go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Without a seat, the one to act resigned.
    Resigned(Option<Seat>),
    Declared(Outcome),
}

pub(super) struct Replay {
    game: Game,
    pub position: Box<dyn Position>,
}

impl Replay {
    pub fn new(rules: &Ruleset, fen: Option<&str>) -> Result<Self, InputError> {
        let (start, fen) = rules.set_up(fen)?;
        // A start that is spelled out is still the start, but a seeded board's FEN says which board it is.
        let fen = fen.filter(|fen| rules.has_seeded_boards() || *fen != rules.variant.start().fen());
        let (spec, files) = (rules.spec.to_string(), rules.files.clone());
        let mut record = GameRecord { version: GameRecord::VERSION, spec, files, ..GameRecord::default() };
        record.opening.fen.clone_from(&fen);
        Ok(Self { position: start.clone(), game: Game { record, rules: rules.clone(), start, fen, moves: Vec::new() } })
    }

    /// `number` is the move's number in its source.
    pub fn play(&mut self, word: &str, line: usize, number: usize) -> Result<(), InputError> {
        let moves = self.position.read_word(word).or_else(|error| self.after_unwritten_move(word).ok_or(error));
        for action in moves.map_err(|error| error.within(format!("line {line}: move {number}, {}", quoted(word))))? {
            let word = self.position.write_move(action);
            self.game.moves.push(word.clone());
            self.game.record.moves.push(MoveRecord {
                word,
                seat: Some(self.position.seat() + 1),
                ..MoveRecord::default()
            });
            self.position.play(action);
        }
        Ok(())
    }

    /// People leave out a pass, and a follow-up about which there is no choice.
    fn after_unwritten_move(&self, word: &str) -> Option<Vec<Move>> {
        let [forced] = self.position.legal_moves()[..] else { return None };
        if self.position.is_settled() && self.position.write_move(forced) != "pass" {
            return None;
        }
        let mut next = self.position.clone();
        next.play(forced);
        Some([vec![forced], next.read_word(word).ok()?].concat())
    }

    /// `names` go by seat, and may be empty.
    pub fn finish(mut self, names: &[String], verdict: Option<Verdict>) -> Game {
        if names.iter().any(|name| !name.is_empty()) {
            let player =
                |seat| Participant { name: names.get(seat).cloned().unwrap_or_default(), ..Participant::default() };
            self.game.record.players = (0..self.position.seats()).map(player).collect();
        }
        self.game.record.ending = self.ending(verdict);
        self.game
    }

    fn ending(&self, verdict: Option<Verdict>) -> Option<Ending> {
        let position = &self.position;
        let winner = |outcome| if let Outcome::Win(seat) = outcome { Some(seat + 1) } else { None };
        let (winner, cause, offender, reason) = match (position.outcome(), verdict) {
            (Some(outcome), _) => (winner(outcome), Ending::BY_THE_RULES, None, position.ending()?),
            (None, Some(Verdict::Declared(outcome))) => (winner(outcome), "declared", None, "as the record says"),
            (None, Some(Verdict::Resigned(seat))) => {
                let seat = seat.unwrap_or(position.seat());
                ((position.seats() == 2).then(|| 2 - seat), "resignation", Some(seat + 1), "resigned")
            }
            (None, None) => return None,
        };
        let (cause, reason) = (cause.to_owned(), reason.to_owned());
        Some(Ending { winner, cause, offender, reason, scores: position.scores(), ..Ending::default() })
    }
}
