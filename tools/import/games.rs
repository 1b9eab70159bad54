//! Puts a text's games together, one at a time. The rules tell which game it is, and where one ends if nothing else does.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Reader;
use super::attempt::{Attempt, Window, way};
use super::heading::{Heading, NAME_THE_GAME, usual_rules};
use super::items::{Detail, Gap, Item, ItemKind, Wording};
use super::numbering::Number;
use super::replay::{Replay, ReplayedGame};
use super::scanner::{LONGEST_TITLE, Scanner};
use crate::game::records::Transcript;
use crate::game::{MOST_SEATS, Spec, quoted};
use crate::tools::records::Ruleset;

/// Fewer legal moves than this do not show that a new game has begun: they may be a slip in the old one.
const FEWEST_MOVES: usize = 3;

pub(super) struct Games<'a> {
    reader: &'a Reader<'a>,
    window: Window<'a>,
    usual: Vec<Ruleset>,
    /// The name of the game to take where the moves fit several.
    likely: Option<String>,
    /// What holds for the next game too, because nothing but the rules parts it from the last.
    inherited: Option<Heading>,
}

impl Iterator for Games<'_> {
    type Item = Result<ReplayedGame>;

    fn next(&mut self) -> Option<Result<ReplayedGame>> {
        self.read_game().transpose()
    }
}

fn doubt(line: usize, word: &str) -> anyhow::Error {
    anyhow!("line {line}: was {} played? Write moves without other words, and remarks in {{braces}}", quoted(word))
}

impl<'a> Games<'a> {
    pub fn new(text: &'a str, reader: &'a Reader) -> Self {
        let scanner = Scanner::new(text, reader.registry, reader.required.as_ref().map(|rules| &*rules.spec.name));
        let likely = reader.likely.as_ref().map(|rules| rules.spec.name.clone());
        Self {
            reader,
            window: Window { scanner, items: VecDeque::new() },
            usual: usual_rules(reader),
            likely,
            inherited: None,
        }
    }

    fn read_game(&mut self) -> Result<Option<ReplayedGame>> {
        let heading = self.read_heading().inspect_err(|_| self.skip_game(0))?;
        let has_moves = match self.window.get(0) {
            None if heading.line.is_none() => return Ok(None),
            Some(Item { kind: ItemKind::Whole(_), .. })
                if heading.line.is_none() || heading.fen.is_none() && !heading.has_players() =>
            {
                let Some(Item { line, kind: ItemKind::Whole(transcript), .. }) = self.window.items.pop_front() else {
                    return Ok(None);
                };
                return self.replay(line, transcript).map(Some);
            }
            item => {
                !heading.is_closed
                    && item.is_some_and(|item| matches!(item.kind, ItemKind::Move(..) | ItemKind::Step(..)))
            }
        };
        if has_moves { self.read_moves(heading) } else { self.without_moves(&heading) }.map(Some)
    }

    /// Takes the items above a game's first move.
    fn read_heading(&mut self) -> Result<Heading> {
        let (mut heading, mut mention) = (self.inherited.take().unwrap_or_default(), None);
        loop {
            self.window.get(1);
            let (Some(item), next) = (self.window.items.front(), self.window.items.get(1)) else { break };
            if heading.title.len() < LONGEST_TITLE {
                heading.title += &item.title;
            }
            // Words below a position, and above no move, may be all the moves that the game has.
            let is_last_word =
                heading.fen.is_some() && !next.is_some_and(|next| matches!(next.kind, ItemKind::Move(..)));
            match &item.kind {
                ItemKind::Header(detail) if !heading.add(item.line, detail) => break,
                ItemKind::Header(Detail::Spec(spec, true)) if self.reader.required.is_none() => {
                    let known = self.usual.iter().find(|rules| rules.spec == *spec).cloned();
                    let lasting =
                        known.or_else(|| Ruleset::with_files(self.reader.registry, spec.clone(), BTreeMap::new()).ok());
                    self.usual.retain(|rules| rules.spec.name != spec.name);
                    self.usual.splice(..0, lasting);
                }
                ItemKind::Header(_) | ItemKind::Result(_, Wording::Aside) => {}
                ItemKind::Result(_, Wording::Tag | Wording::Field) if heading.has_result => break,
                ItemKind::Result(verdicts, wording) => {
                    heading.verdicts.extend(verdicts.iter().map(|verdict| (item.line, verdict.clone())));
                    let has_moves =
                        next.is_some_and(|next| matches!(next.kind, ItemKind::Move(..)) && next.gap < Gap::Heading);
                    let ends_game = *wording == Wording::Ending && !has_moves && heading.line.is_some();
                    heading.line = heading.line.or((!verdicts.is_empty()).then_some(item.line));
                    heading.has_result = heading.line.is_some();
                    if ends_game {
                        self.window.drop_before(1);
                        heading.is_closed = true;
                        break;
                    }
                }
                ItemKind::Mention(words)
                    if mention.is_none() && (is_last_word || Window::opens(words, &self.usual)) =>
                {
                    mention = Some((item.line, words[0].clone()));
                }
                ItemKind::Mention(_) => {}
                ItemKind::Fault(fault) => bail!(fault.clone()),
                ItemKind::Move(word, _) => {
                    mention.take_if(|(_, mentioned)| mentioned == word);
                    break;
                }
                ItemKind::Step(game, fen, word) if heading.fen.is_none() => {
                    let variant = self.reader.registry.open(game)?;
                    let here = variant.read_fen(fen).with_context(|| format!("line {}", item.line))?;
                    let opens = word.is_some() && way(&variant.start(), &here, word.as_deref()).is_some();
                    heading.spec = Some((item.line, Spec::named(game)));
                    if opens {
                        break;
                    }
                    heading.add(item.line, &Detail::Fen(fen.clone(), None));
                }
                ItemKind::Step(..) | ItemKind::Whole(_) => break,
            }
            self.window.drop_before(1);
        }
        mention.map_or(Ok(heading), |(line, word)| Err(doubt(line, &word)))
    }

    /// After a fault, drops the items up to the given one, and on to where a game plainly starts.
    fn skip_game(&mut self, fault: usize) {
        self.window.drop_before(fault);
        let mut last = self.window.items.pop_front();
        // A fault above the moves costs them too.
        let mut has_moves = fault > 0
            || last.as_ref().is_some_and(|item| matches!(item.kind, ItemKind::Move(..)) || item.gap == Gap::Heading);
        while let Some(item) = self.window.get(0) {
            let follows_end = matches!(last, Some(Item { kind: ItemKind::Result(_, Wording::Ending), .. }));
            let starts = item.gap == Gap::Heading || follows_end || item.number.is_some_and(Number::starts_game);
            match item.kind {
                ItemKind::Whole(_) => return,
                ItemKind::Header(_) if has_moves => return,
                ItemKind::Move(..) | ItemKind::Step(..) | ItemKind::Fault(_) if has_moves && starts => return,
                ItemKind::Move(..) | ItemKind::Step(..) => has_moves = true,
                _ => {}
            }
            last = self.window.items.pop_front();
        }
    }

    /// A game in its own format, which starts on `line`.
    fn replay(&mut self, line: usize, mut transcript: Transcript) -> Result<ReplayedGame> {
        let open = || {
            Replay::new(
                &Ruleset::with_files(self.reader.registry, transcript.spec.parse()?, BTreeMap::new())?,
                transcript.fen.as_deref(),
            )
            .map_err(anyhow::Error::from)
        };
        let mut replay = open().with_context(|| format!("line {line}"))?;
        for played in &transcript.moves {
            replay.play(&played.word, None, played.seat).with_context(|| format!("line {}", line + played.line))?;
        }
        transcript.verdicts.iter_mut().for_each(|(offset, _)| *offset += line);
        // A result that someone has written below it.
        while let Some(Item { line, kind: ItemKind::Result(verdicts, _), gap: Gap::Space | Gap::Line, .. }) =
            self.window.get(0)
        {
            transcript.verdicts.extend(verdicts.iter().map(|verdict| (*line, verdict.clone())));
            self.window.drop_before(1);
        }
        Ok(replay.finish(&transcript.names, &transcript.verdicts)?)
    }

    /// A position, or a game that was decided without a move.
    fn without_moves(&mut self, heading: &Heading) -> Result<ReplayedGame> {
        let line = heading.line.unwrap_or(1);
        let is_game =
            heading.fen.is_some() || (heading.has_players() && (heading.has_result || self.window.get(0).is_some()));
        ensure!(is_game, "line {line}: no moves follow this header or result");
        let mut candidates = heading.candidates(self.reader, &self.usual)?;
        // It is most likely of the same kind as the game after it.
        let next_move = (0..64).find_map(|index| match &self.window.get(index)?.kind {
            ItemKind::Move(word, _) => Some(word.clone()),
            _ => None,
        });
        candidates
            .sort_by_key(|rules| next_move.as_ref().is_some_and(|word| rules.variant.start().read_word(word).is_err()));
        let chosen = self.preferred(heading, &candidates);
        if chosen.is_none() && candidates.len() > 1 && heading.fen.is_some() {
            return Err(could_be(line, candidates.iter()));
        }
        let replay = Replay::new(&candidates[chosen.unwrap_or(0)], heading.fen())?;
        let names = heading.players(&replay.position)?;
        Ok(replay.finish(&names, &heading.verdicts)?)
    }

    fn preferred<'rules>(
        &self,
        heading: &Heading,
        candidates: impl IntoIterator<Item = &'rules Ruleset> + Clone,
    ) -> Option<usize> {
        let title = heading.title.replace(['-', ' '], "");
        let named = candidates.clone().into_iter().position(|rules| title.contains(&rules.spec.name));
        named.or_else(|| candidates.into_iter().position(|rules| Some(&rules.spec.name) == self.likely.as_ref()))
    }

    fn read_moves(&mut self, mut heading: Heading) -> Result<ReplayedGame> {
        let (attempt, is_cut) = self.choose(&heading)?;
        self.window.drop_before(attempt.end);
        self.likely = Some(attempt.replay.rules.spec.name.clone());
        if is_cut {
            let Heading { line, spec, settings, fen, usual_spec, .. } = heading.clone();
            self.inherited = Some(Heading { line, spec, settings, fen, usual_spec, ..Heading::default() });
        }
        heading.verdicts.extend(attempt.verdicts);
        // Some write the players' names at the very end.
        let footer = (0..=MOST_SEATS)
            .take_while(|&index| {
                matches!(
                    self.window.get(index),
                    Some(Item { kind: ItemKind::Header(Detail::Name(..) | Detail::Colour(..)), .. })
                )
            })
            .count();
        if self.window.get(footer).is_none() && !heading.has_players() {
            while let Some(Item { line, kind: ItemKind::Header(detail), .. }) = self.window.get(0)
                && !matches!(detail, Detail::Name(seat, ..) if *seat >= attempt.replay.position.seats())
                && heading.add(*line, detail)
            {
                self.window.drop_before(1);
            }
        }
        if let Some((line, word)) = attempt.doubt {
            return Err(doubt(line, &word));
        }
        let names = heading.players(&attempt.replay.position)?;
        Ok(attempt.replay.finish(&names, &heading.verdicts)?)
    }

    /// The game by the rules that get furthest, and whether only they tell where it ends.
    fn choose(&mut self, heading: &Heading) -> Result<(Attempt, bool)> {
        let candidates = heading.candidates(self.reader, &self.usual).inspect_err(|_| self.skip_game(0))?;
        let line = self.window.get(0).map_or(1, |item| item.line);
        let (mut attempts, first) = (Vec::new(), self.preferred(heading, &candidates));
        for index in first.into_iter().chain((0..candidates.len()).filter(|&index| Some(index) != first)) {
            let attempt = Attempt::run(&mut self.window, heading, &candidates[index], &self.usual, 0..usize::MAX)?;
            let is_whole = attempt.fault.is_none() || attempt.replay.position.outcome().is_some();
            attempts.push(attempt);
            if is_whole && Some(index) == first {
                break;
            }
        }
        let furthest = attempts.iter().map(|attempt| attempt.end).max().unwrap_or(0);
        attempts.retain(|attempt| attempt.end == furthest);
        let chosen = self.preferred(heading, attempts.iter().map(|attempt| &attempt.replay.rules));
        if chosen.is_none() && attempts.len() > 1 && attempts.iter().all(|attempt| attempt.fault.is_none()) {
            self.window.drop_before(furthest.max(1));
            return Err(could_be(line, attempts.iter().map(|attempt| &attempt.replay.rules)));
        }
        let sound = attempts.iter().position(|attempt| attempt.fault.is_none());
        let attempt =
            attempts.remove(chosen.filter(|&index| attempts[index].fault.is_none()).or(sound).or(chosen).unwrap_or(0));
        let Some(fault) = attempt.fault.clone() else { return Ok((attempt, false)) };
        if let Some(next) = self.next_game(heading, &attempt, &candidates) {
            let rules = attempt.replay.rules.clone();
            let attempt = if next == attempt.end {
                attempt
            } else {
                Attempt::run(&mut self.window, heading, &rules, &self.usual, 0..next)?
            };
            return Ok((attempt, true));
        }
        let is_move = matches!(self.window.get(furthest), Some(Item { kind: ItemKind::Move(..), .. }));
        self.skip_game(furthest);
        ensure!(candidates.len() > 1 && is_move, fault);
        // Rules that get equally far each have their own reason, and any of them may be meant.
        attempts.insert(0, attempt);
        attempts.dedup_by(|one, other| {
            one.replay.rules.spec.name == other.replay.rules.spec.name || one.fault == other.fault
        });
        let reason =
            |attempt: &Attempt| Some(format!("{} (read as {})", attempt.fault.as_ref()?, attempt.replay.rules.spec));
        let reasons = attempts.iter().filter_map(reason).collect::<Vec<_>>().join("; or ");
        Err(if furthest == 0 { anyhow!("{reasons}. Is it another game? {NAME_THE_GAME}") } else { anyhow!(reasons) })
    }

    /// Where another game began, if that explains why a move does not fit: at its paragraph, or at its line.
    fn next_game(&mut self, heading: &Heading, attempt: &Attempt, candidates: &[Ruleset]) -> Option<usize> {
        let is_over = attempt.replay.position.outcome().is_some();
        let least = if attempt.replay.numbering.has_numbers() && !is_over { Gap::BlankLine } else { Gap::Line };
        self.window.get(attempt.end + FEWEST_MOVES);
        let is_move = |item: &Item| matches!(item.kind, ItemKind::Move(..));
        let items = &self.window.items;
        let start_of = |gap: Gap| {
            (1..=attempt.end).rev().find(|&index| items[index].gap >= gap.max(least) && is_move(&items[index]))
        };
        // One move a line says nothing about where games end, and neither does one move a paragraph.
        let is_start = |&start: &usize| {
            let item = &items[start];
            let is_clear = matches!(item.gap, Gap::Remark | Gap::Title) || (start == attempt.end && is_over);
            let length = items.range(start + 1..).take(FEWEST_MOVES).take_while(|next| next.gap < item.gap).count() + 1;
            item.number.is_none() && (is_clear || length >= FEWEST_MOVES)
        };
        let mut starts: Vec<usize> =
            [Gap::Remark, Gap::Line].into_iter().filter_map(start_of).filter(is_start).collect();
        starts.sort_by_key(|&start| !(is_over && start == attempt.end));
        starts.into_iter().find(|&start| {
            let end = (attempt.end + 1).max(start + FEWEST_MOVES);
            let opens = |rules| {
                Attempt::run(&mut self.window, heading, rules, &self.usual, start..end)
                    .is_ok_and(|next| next.fault.is_none() && next.end > attempt.end)
            };
            candidates.iter().any(opens)
        })
    }
}

fn could_be<'a>(line: usize, candidates: impl Iterator<Item = &'a Ruleset>) -> anyhow::Error {
    let specs: Vec<_> = candidates.map(|rules| rules.spec.to_string()).collect();
    anyhow!("line {line}: this could be {}. {NAME_THE_GAME}", specs.join(" or "))
}
