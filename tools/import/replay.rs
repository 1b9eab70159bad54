//! Plays a game's words by the rules, and makes a record of them.

use anyhow::Result;

use super::ending::ending;
use super::numbering::{Number, Numbering};
use crate::game::records::{RecordFormats, Verdict};
use crate::game::{InputError, Move, Seat, quoted, refuse};
use crate::tools::records::{GameRecord, MoveRecord, Participant, Ruleset, play_and_spell};
use crate::{Position, Registry};

/// A record whose every move is legal.
pub(crate) struct ReplayedGame {
    pub record: GameRecord,
    pub rules: Ruleset,
    pub start: Position,
    /// The start as the engine writes it, unless it is the spec's own.
    pub fen: Option<String>,
    /// In the protocol's spelling, the opening's included.
    pub moves: Vec<String>,
}

impl ReplayedGame {
    pub fn of_record(registry: &Registry, record: GameRecord) -> Result<Self> {
        let rules = Ruleset::of_record(registry, &record)?;
        let (start, fen) = rules.set_up(record.opening.fen.as_deref())?;
        let moves = play_and_spell(&mut start.clone(), &record.all_moves())?;
        Ok(Self { record, rules, start, fen, moves })
    }

    /// The position before each move, and then the last.
    pub fn positions(&self) -> Result<Vec<Position>, InputError> {
        let (mut position, mut positions) = (self.start.clone(), vec![self.start.clone()]);
        for word in &self.moves {
            position.play_words(&[word])?;
            positions.push(position.clone());
        }
        Ok(positions)
    }
}

pub(super) struct Replay {
    pub rules: Ruleset,
    start: Position,
    pub fen: Option<String>,
    pub position: Position,
    pub numbering: Numbering,
    /// In the protocol's spelling.
    pub moves: Vec<(String, Seat)>,
    pub last_number: Option<usize>,
}

impl Replay {
    pub fn new(rules: &Ruleset, fen: Option<&str>) -> Result<Self, InputError> {
        let (start, spelled) = rules.set_up(fen)?;
        // A start that is spelled out is still the start, but a seeded board's FEN says which board it is.
        let fen = spelled.filter(|fen| rules.has_seeded_boards() || *fen != rules.variant.start().fen());
        let (rules, position) = (rules.clone(), start.clone());
        Ok(Self { rules, start, fen, position, numbering: Numbering::default(), moves: Vec::new(), last_number: None })
    }

    pub fn check_number(&mut self, number: Option<Number>) -> Result<(), InputError> {
        let Some(number) = number else { return Ok(()) };
        self.last_number = Some(number.value);
        self.numbering.check(number, self.position.seats(), self.fen.is_some())
    }

    /// Plays a word, which may have a number and its seat in front of it.
    pub fn play(&mut self, word: &str, number: Option<Number>, seat: Option<Seat>) -> Result<(), InputError> {
        let mut moves = self.position.read_word(word);
        if moves.is_err()
            && let Some((forced, rest)) = self.after_unwritten_move(word)
        {
            self.apply(forced, false);
            moves = Ok(rest);
        }
        self.check_number(number)?;
        let place = || format!("move {}, {}", self.last_number.unwrap_or(self.numbering.words + 1), quoted(word));
        let moves = moves.map_err(|error| self.explain(error.into()).within(place()))?;
        if let Some(seat) = seat.filter(|&seat| seat != self.position.seat()) {
            refuse!("{}: it is given to seat {}, but seat {} is to act", place(), seat + 1, self.position.seat() + 1);
        }
        self.numbering.words += 1;
        for action in moves {
            self.apply(action, true);
        }
        Ok(())
    }

    fn apply(&mut self, action: Move, is_written: bool) {
        let seat = self.position.seat();
        self.moves.push((self.position.write_move(action), seat));
        self.position.play_unchecked(action);
        self.numbering.count(seat, self.position.seat(), is_written);
    }

    /// People leave out a pass, and a follow-up about which there is no choice.
    fn after_unwritten_move(&self, word: &str) -> Option<(Move, Vec<Move>)> {
        let [forced] = self.position.legal_moves()[..] else { return None };
        if self.position.is_settled() && self.position.write_move(forced) != "pass" {
            return None;
        }
        Some((forced, self.position.after(forced).read_word(word).ok()?))
    }

    fn explain(&self, error: InputError) -> InputError {
        let RecordFormats { disputed_endings, .. } = self.rules.formats;
        match disputed_endings.iter().find(|(ending, _)| self.position.ending() == Some(ending)) {
            Some((_, dispute)) => InputError(format!("{error}; {dispute}")),
            None => error,
        }
    }

    /// `names` go by seat, and may be empty. Each verdict has its line.
    pub fn finish(self, names: &[String], verdicts: &[(usize, Verdict)]) -> Result<ReplayedGame, InputError> {
        let Self { rules, start, fen, position, moves, .. } = self;
        let (spec, files) = (rules.spec.to_string(), rules.files.clone());
        let mut record = GameRecord { version: GameRecord::VERSION, spec, files, ..GameRecord::default() };
        record.opening.fen.clone_from(&fen);
        if names.iter().any(|name| !name.is_empty()) {
            let player =
                |seat| Participant { name: names.get(seat).cloned().unwrap_or_default(), ..Participant::default() };
            record.players = (0..position.seats()).map(player).collect();
        }
        let played = |(word, seat): &(String, Seat)| MoveRecord {
            word: word.clone(),
            seat: Some(seat + 1),
            ..MoveRecord::default()
        };
        record.moves = moves.iter().map(played).collect();
        record.ending = ending(&position, verdicts)?;
        Ok(ReplayedGame { record, rules, start, fen, moves: moves.into_iter().map(|(word, _)| word).collect() })
    }
}
