//! Goes through a text line by line, and tells its moves, headers and results from its titles and remarks.

mod comments;
mod headers;
mod lexicon;
mod lines;
mod preamble;
mod tokens;

use std::collections::VecDeque;

use comments::without_comments;
use lexicon::Lexicon;
use lines::is_heading;
use tokens::{Token, plain_text, tokens};

use super::items::{Detail, Gap, Item, ItemKind};
use super::numbering::Number;
use crate::Registry;
use crate::game::records::Content;
use crate::game::{InputError, Seat};

/// A longer line is read in pieces. Any FEN fits.
const LONGEST_PIECE: usize = 16 << 10;
pub(super) const LONGEST_TITLE: usize = 1024;

pub(super) struct Scanner<'a> {
    registry: &'a Registry,
    lexicon: Lexicon<'a>,
    rest: &'a str,
    line: usize,
    ready: VecDeque<Item>,
    // These four wait for the next item.
    gap: Gap,
    title: String,
    number: Option<Number>,
    side: Option<Seat>,
    /// There have been moves, and no result or header since.
    under_way: bool,
    /// The names in the lexicon have had their moves.
    names_are_used: bool,
    last_number: usize,
    /// The last move had its side in front of it.
    was_labelled: bool,
}

impl Iterator for Scanner<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        while self.ready.is_empty() && !self.rest.is_empty() {
            let length = self.read_piece(first_piece(self.rest));
            self.pass(length);
        }
        self.ready.pop_front()
    }
}

fn head(text: &str) -> &str {
    (0..=text.len().min(LONGEST_PIECE)).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

fn first_piece(text: &str) -> &str {
    let head = head(text);
    let cut = || head.rfind([' ', '\t', ',']).filter(|&cut| cut > 0 && head.len() < text.len());
    &head[..head.find('\n').or_else(cut).unwrap_or(head.len())]
}

impl<'a> Scanner<'a> {
    /// `game` is the one that the text must hold, if any.
    pub fn new(text: &'a str, registry: &'a Registry, game: Option<&str>) -> Self {
        let mut lexicon = Lexicon::new(registry, text);
        game.inspect(|game| lexicon.expect_game(game));
        Self {
            registry,
            lexicon,
            rest: text,
            line: 1,
            ready: VecDeque::new(),
            gap: Gap::Title,
            title: String::new(),
            number: None,
            side: None,
            under_way: false,
            names_are_used: false,
            last_number: 0,
            was_labelled: false,
        }
    }

    /// Moves on by some bytes, and past the blanks after them.
    fn pass(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        let line_ends = rest[..rest.len() - self.rest.len()].matches('\n').count();
        self.line += passed.matches('\n').count() + line_ends;
        self.gap = self.gap.max([Gap::Space, Gap::Line, Gap::BlankLine][line_ends.min(2)]);
    }

    fn push(&mut self, kind: ItemKind) {
        let is_move = matches!(kind, ItemKind::Move(..) | ItemKind::Step(..));
        let number = self.number.take();
        match &kind {
            ItemKind::Mention(_) | ItemKind::Fault(_) => {}
            ItemKind::Result(..) => self.under_way = false,
            _ => {
                let starts_game = !is_move || !self.under_way || number.is_some_and(Number::starts_game);
                if starts_game && std::mem::take(&mut self.names_are_used) {
                    self.lexicon.names = Default::default();
                }
                (self.under_way, self.names_are_used) = (is_move, is_move);
            }
        }
        let (gap, title) = (std::mem::take(&mut self.gap), std::mem::take(&mut self.title));
        // A remark hides nothing of what stands around it.
        if matches!(kind, ItemKind::Mention(_)) {
            (self.gap, self.title, self.number) = (gap, title.clone(), number);
        }
        self.ready.push_back(Item { line: self.line, gap, title, number, kind });
    }

    fn fail(&mut self, fault: InputError) {
        self.push(ItemKind::Fault(fault.within(format!("line {}", self.line))));
    }

    fn pass_over(&mut self, words: &str, is_heading: bool) {
        self.gap = match self.gap {
            _ if is_heading => Gap::Heading,
            Gap::BlankLine => Gap::Title,
            gap => gap.max(Gap::Remark),
        };
        if self.title.len() > LONGEST_TITLE {
            self.title.clear();
        }
        self.title += &words.to_lowercase();
    }

    /// The nearest lines below this one that are not blank.
    fn next_lines(&self) -> impl Iterator<Item = &str> {
        head(self.rest).lines().skip(1).take(4).filter(|line| !line.trim().is_empty())
    }

    fn has_labelled_move(&self, line: &str) -> bool {
        let tokens = tokens(line.split(['{', '(']).next().unwrap_or_default());
        matches!(&tokens[..], [Token::Label(_), first, ..] if self.lexicon.is_move(first))
            && !tokens.iter().any(|token| self.lexicon.is_prose(token))
    }

    /// Returns how much of the text it has read.
    fn read_piece(&mut self, piece: &'a str) -> usize {
        if let Some(length) = self.passage(piece).or_else(|| self.header(piece)) {
            return length;
        }
        let (bare, length) = match without_comments(piece, self.rest, &self.lexicon) {
            Ok(line) => line,
            Err(bracket) => {
                self.fail(InputError(format!("the {bracket} here is never closed")));
                return self.rest.len();
            }
        };
        // Markdown's headings look like comments.
        if piece.starts_with('#') && bare.is_empty() {
            self.pass_over(piece, is_heading(&tokens(piece)));
        }
        let bare = plain_text(&bare);
        let line = self.set_up(bare.trim());
        self.read_line(&tokens(line), line);
        length
    }

    /// Takes what is in some game's own format.
    fn passage(&mut self, piece: &'a str) -> Option<usize> {
        let mut games = self.registry.definitions().iter();
        let (game, passage) = games.find_map(|game| Some((game.name, game.records.read?(piece, self.rest)?)))?;
        let before = piece.get(..passage.span.start)?;
        if before.starts_with([';', '#', '%']) || before.matches('{').count() > before.matches('}').count() {
            return None;
        }
        match passage.content {
            Content::Step { .. } if before.to_lowercase().contains("fen") => return None,
            Content::Step { fen, word } => self.push(ItemKind::Step(game, fen, word)),
            _ if !before.trim().is_empty() => {
                let rest = std::mem::replace(&mut self.rest, before);
                let length = self.read_piece(before);
                self.rest = rest;
                return Some(length);
            }
            Content::Start { fen, usual_spec } => {
                self.lexicon.expect_game(game);
                self.push(ItemKind::Header(Detail::Fen(fen, usual_spec)));
            }
            Content::Game(transcript) => self.push(ItemKind::Whole(transcript)),
            Content::Fault { line, reason } => {
                self.gap = Gap::Heading;
                self.push(ItemKind::Fault(InputError(format!("line {}: {reason}", self.line + line))));
                self.under_way = false;
            }
        }
        // A game's author may get the span wrong.
        Some(
            self.rest
                .get(..passage.span.end)
                .map_or(0, str::len)
                .max(piece.len().min(piece.chars().next()?.len_utf8())),
        )
    }
}
