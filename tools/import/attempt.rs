//! Plays the items of a text by one game's rules, as far as they belong to one game.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::heading::Heading;
use super::items::{Gap, Item, ItemKind, Wording};
use super::numbering::Number;
use super::replay::Replay;
use super::scanner::Scanner;
use crate::Position;
use crate::game::records::Verdict;
use crate::game::{InputError, quoted, refuse};
use crate::tools::records::Ruleset;

/// Far more than any game has, and few enough to keep in memory.
const MOST_ITEMS: usize = 100_000;

/// The items of the game in hand, scanned as they are asked for.
pub(super) struct Window<'a> {
    pub scanner: Scanner<'a>,
    pub items: VecDeque<Item>,
}

impl Window<'_> {
    pub fn get(&mut self, index: usize) -> Option<&Item> {
        while self.items.len() <= index {
            self.items.push_back(self.scanner.next()?);
        }
        self.items.get(index)
    }

    pub fn drop_before(&mut self, index: usize) {
        self.items.drain(..index.min(self.items.len()));
    }

    /// Whether the first two words are a game's first two moves.
    pub fn opens(words: &[String], rules: &[Ruleset]) -> bool {
        words.len() > 1 && rules.iter().any(|rules| rules.variant.position(None, &words[..2]).is_ok())
    }
}

/// How far one game's rules get.
pub(super) struct Attempt {
    pub replay: Replay,
    pub verdicts: Vec<(usize, Verdict)>,
    /// The first item that was not taken.
    pub end: usize,
    pub fault: Option<InputError>,
    /// Moves among other words, which may have been played, and their line. A later move number clears the doubt.
    pub doubt: Option<(usize, String)>,
    /// The line of the result that has ended the game, and whether it is more than a sentence.
    ended: Option<(usize, bool)>,
    has_moves: bool,
}

impl Attempt {
    /// Plays the items in a range.
    pub fn run(
        window: &mut Window,
        heading: &Heading,
        rules: &Ruleset,
        usual: &[Ruleset],
        items: std::ops::Range<usize>,
    ) -> Result<Self, InputError> {
        let replay = Replay::new(rules, heading.fen())?;
        let mut attempt = Self {
            replay,
            verdicts: Vec::new(),
            end: items.start,
            fault: None,
            doubt: None,
            ended: None,
            has_moves: false,
        };
        while attempt.end < items.end {
            window.get(attempt.end + 1);
            let Some(item) = window.items.get(attempt.end) else { break };
            let taken = match &item.kind {
                ItemKind::Fault(_) if attempt.has_moves && (attempt.ended.is_some() || item.gap > Gap::Remark) => {
                    Ok(false)
                }
                ItemKind::Fault(fault) => Err(fault.clone()),
                _ => attempt
                    .take(item, window.items.get(attempt.end + 1), heading, usual)
                    .map_err(|fault| fault.within(format!("line {}", item.line))),
            };
            match taken {
                Ok(true) => attempt.end += 1,
                Ok(false) => break,
                Err(fault) => {
                    attempt.fault = Some(fault);
                    break;
                }
            }
        }
        Ok(attempt)
    }

    /// False if the item belongs to the next game.
    fn take(
        &mut self,
        item: &Item,
        next: Option<&Item>,
        heading: &Heading,
        usual: &[Ruleset],
    ) -> Result<bool, InputError> {
        if self.end > MOST_ITEMS {
            refuse!("a game may have at most {MOST_ITEMS} moves and remarks");
        }
        match &item.kind {
            ItemKind::Move(word, seat) => {
                let goes_on = item.number.is_some_and(|number| self.continues(number, word, usual));
                if self.has_moves
                    && !goes_on
                    && (item.number.is_some() || self.ended.is_some() || item.gap == Gap::Heading)
                {
                    return Ok(false);
                }
                if let Some((line, true)) = self.ended.take() {
                    refuse!("the game goes on after its result on line {line}");
                }
                // Any "White wins" before this was only a remark.
                self.verdicts.clear();
                self.replay.play(word, item.number, *seat)?;
                self.doubt.take_if(|_| item.number.is_some());
                self.has_moves = true;
            }
            ItemKind::Step(game, ..) if *game != self.replay.rules.spec.name || self.ended.is_some() => {
                return Ok(false);
            }
            ItemKind::Step(_, fen, word) => return self.step(fen, word.as_deref(), item.gap),
            ItemKind::Mention(_) if item.gap == Gap::Heading => return Ok(false),
            ItemKind::Mention(words) => {
                let fits = self.ended.is_none() && self.replay.position.read_word(&words[0]).is_ok();
                if fits || Window::opens(words, usual) {
                    self.doubt.get_or_insert((item.line, words[0].clone()));
                }
            }
            ItemKind::Result(verdicts, wording) => {
                if self.is_for_next_game(item, *wording, next, heading) {
                    return Ok(false);
                }
                self.replay.check_number(item.number)?;
                self.verdicts.extend(verdicts.iter().map(|verdict| (item.line, verdict.clone())));
                if *wording != Wording::Aside {
                    let is_firm = *wording != Wording::Sentence || self.ended.is_some_and(|(_, is_firm)| is_firm);
                    self.ended = Some((item.line, is_firm));
                }
            }
            ItemKind::Header(_) | ItemKind::Whole(_) | ItemKind::Fault(_) => return Ok(false),
        }
        Ok(true)
    }

    /// A 1 goes on with the game if that counts from 0, or if it has the round's number in front of each side's move.
    fn continues(&self, number: Number, word: &str, usual: &[Ruleset]) -> bool {
        let (mut numbering, position) = (self.replay.numbering, &self.replay.position);
        let opens = || usual.iter().any(|rules| rules.variant.start().read_word(word).is_ok());
        let counts_from_zero = self.replay.last_number == Some(0);
        !number.starts_game()
            || (self.ended.is_none()
                && numbering.check(number, position.seats(), false).is_ok()
                && (counts_from_zero || !opens()))
    }

    /// A result between two games goes with the one that it stands nearer to.
    fn is_for_next_game(&self, item: &Item, wording: Wording, next: Option<&Item>, heading: &Heading) -> bool {
        let starts_game = |next: &&Item| match next.kind {
            ItemKind::Result(_, Wording::Ending) => wording == Wording::Tag,
            ItemKind::Result(..) | ItemKind::Mention(_) => false,
            _ => next.number.is_none_or(Number::starts_game),
        };
        let Some(next) = next.filter(starts_game).filter(|_| wording != Wording::Ending) else { return false };
        match item.gap.cmp(&next.gap) {
            Ordering::Greater => item.gap > Gap::Remark || self.ended.is_some(),
            Ordering::Equal => wording == Wording::Tag || (wording == Wording::Field && heading.has_result),
            Ordering::Less => wording == Wording::Tag && (self.ended.is_some() || heading.has_result),
        }
    }

    /// Takes one of a position for each move.
    fn step(&mut self, fen: &str, word: Option<&str>, gap: Gap) -> Result<bool, InputError> {
        let variant = self.replay.rules.variant.clone();
        let (here, before) = (variant.read_fen(fen)?, &self.replay.position);
        if here.key() == before.key() {
            return Ok(true);
        }
        if let Some(word) = way(before, &here, word) {
            self.has_moves = true;
            return self.replay.play(&word, None, None).map(|()| true);
        }
        let start = variant.start();
        let opens = start.key() == here.key() || (word.is_some() && way(&start, &here, word).is_some());
        match word {
            _ if opens || before.outcome().is_some() || gap == Gap::Heading => Ok(false),
            None if !self.has_moves || gap > Gap::Remark => Ok(false),
            None => refuse!("no move leads to this position from the one before it"),
            Some(word) => {
                before.read_word(word).map_err(|error| error.within(quoted(word)))?;
                refuse!("{} does not lead to the position on this line", quoted(word))
            }
        }
    }
}

/// The move from one position to the other, which must be `word` if there is one.
pub(super) fn way(from: &Position, to: &Position, word: Option<&str>) -> Option<String> {
    let moves = word.map_or_else(|| Some(from.legal_moves()), |word| from.read_word(word).ok())?;
    moves.into_iter().find(|&action| from.after(action).key() == to.key()).map(|action| from.write_move(action))
}
