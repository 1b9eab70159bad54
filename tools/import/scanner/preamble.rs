//! The lines that describe a game: headers, FENs, and commands of the protocol.

use super::Scanner;
use super::headers::{Header, Key, cells, field, spec, tag};
use super::tokens::{Token, plain_text, tokens};
use crate::game::records::Verdict;
use crate::protocol::Command;
use crate::tools::import::items::{Detail, Gap, ItemKind, Wording};

impl<'a> Scanner<'a> {
    /// Takes the header that opens a line, and returns its length.
    pub(super) fn header(&mut self, piece: &'a str) -> Option<usize> {
        let (header, is_tag) = match tag(piece, &self.lexicon) {
            Some(Err(fault)) => {
                self.fail(fault);
                return Some(piece.len());
            }
            Some(Ok(header)) => (header, true),
            None => {
                let may_start = !self.under_way || self.gap > Gap::Remark;
                (field(piece, &self.lexicon).or_else(|| cells(piece, &self.lexicon).filter(|_| may_start))?, false)
            }
        };
        let Header { word, key, value, length } = header;
        let is_setting = value.starts_with(|first: char| first.is_ascii_digit())
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && self.registry.definitions().iter().any(|game| game.keys.contains(&&*word));
        let has_moves = || tokens(value).iter().filter(|token| self.lexicon.is_move(token)).count() > 1;
        let name = || value.replace("\\\"", "\"").replace("\\\\", "\\");
        match key {
            Some(Key::Name(..)) if !is_tag && self.is_labelled_move(piece) => return None,
            Some(Key::Colour(_)) if !is_tag && self.tells_of_play(value) => return None,
            Some(Key::Name(seat, game)) => {
                self.push(ItemKind::Header(Detail::Name(seat, name(), game)));
                self.lexicon.names[seat] = name().to_lowercase();
            }
            Some(Key::Colour(game)) => self.push(ItemKind::Header(Detail::Colour(word, name(), game))),
            Some(Key::Game | Key::Occasion) if !is_tag && has_moves() => return None,
            Some(Key::Game) => self.name_game(value, !is_tag),
            Some(Key::Fen) => {
                let line = plain_text(&format!("fen {value}"));
                let moves = self.set_up(line.trim());
                self.read_line(&tokens(moves), moves);
            }
            Some(Key::Result) => self.result(value, if is_tag { Wording::Tag } else { Wording::Field }),
            None if is_setting => self.push(ItemKind::Header(Detail::Setting(word, value.to_owned()))),
            None if is_tag && has_moves() && word == "moves" => self.read_line(&tokens(value), value),
            None if !is_tag => return None,
            Some(Key::Occasion) | None => self.pass_over(value, true),
        }
        Some(length)
    }

    fn tells_of_play(&self, value: &str) -> bool {
        let words = tokens(value);
        words.iter().any(|token| self.lexicon.is_move(token)) || self.lexicon.verdicts(&words).is_some()
    }

    /// `White: e4` is a move among others of its kind, and else a player with an odd name.
    fn is_labelled_move(&self, piece: &str) -> bool {
        let goes_on = self.under_way && (self.was_labelled || self.gap <= Gap::Line);
        let starts_moves = |line| {
            tokens(line).first().is_some_and(|first| matches!(first, Token::Number(_)) || self.lexicon.is_move(first))
        };
        let is_first_of_several = || {
            let mut lines = self.next_lines();
            lines.next().is_some_and(|line| self.has_labelled_move(line)) && !lines.next().is_some_and(starts_moves)
        };
        self.has_labelled_move(piece) && (goes_on || self.number.is_some() || is_first_of_several())
    }

    fn name_game(&mut self, value: &str, lasts: bool) {
        match spec(value, self.registry) {
            Ok(Some(spec)) => {
                self.lexicon.expect_game(&spec.name);
                self.push(ItemKind::Header(Detail::Spec(spec, lasts)));
            }
            Ok(None) => self.pass_over(value, true),
            Err(fault) => self.fail(fault),
        }
    }

    fn result(&mut self, value: &str, wording: Wording) {
        let tokens = tokens(value.split(['(', '{']).next().unwrap_or_default());
        let is_open =
            |word| matches!(word, "unfinished" | "unknown" | "none" | "ongoing" | "open" | "abandoned" | "adjourned");
        let verdicts = self.lexicon.verdicts(&tokens).unwrap_or_else(|| match &tokens[..] {
            [Token::Score(verdict, true), ..] => vec![verdict.clone()],
            [] | [Token::Unfinished] => Vec::new(),
            [Token::Word(word)] if is_open(word) || word == "-" => Vec::new(),
            [Token::Word(word)] if self.lexicon.seat(word).is_some() => {
                self.lexicon.seat(word).map(Verdict::Won).into_iter().collect()
            }
            _ => vec![Verdict::Unclear(value.to_owned())],
        });
        self.push(ItemKind::Result(verdicts, wording));
    }

    /// Takes a FEN, a spec, or a command of the protocol that sets up a game, and returns the rest of the line.
    pub(super) fn set_up<'line>(&mut self, line: &'line str) -> &'line str {
        let lower = line.to_ascii_lowercase();
        let words: Vec<&str> = lower.split(' ').filter(|word| !word.is_empty()).collect();
        let offset = |word: &str| word.as_ptr().addr() - lower.as_ptr().addr();
        let board = words.iter().position(|word| self.is_board(word));
        let start = match words[..] {
            ["setoption", ..] => {
                if let Ok(Some(Command::SetOption { name, value })) = Command::parse(line)
                    && name.eq_ignore_ascii_case("game")
                {
                    self.name_game(&value, true);
                }
                return "";
            }
            [first, ..]
                if line.contains('=') && self.registry.definition(first.split(':').next().unwrap_or(first)).is_ok() =>
            {
                self.name_game(line, true);
                return "";
            }
            ["position", "fen", _, ..] => 2,
            ["position", "startpos", ..] | ["fen", _, ..] => 1,
            ["startpos", ..] => 0,
            // A position that is named among the moves, or after them, is a remark on them.
            _ if board == Some(0) => 0,
            _ if self.under_way && self.gap < Gap::BlankLine => return line,
            _ if words.iter().any(|word| word.starts_with("final") || word.starts_with("end")) => return line,
            _ => match board {
                Some(board) => board,
                None => return line,
            },
        };
        let starts_moves = |word: &&&str| word.trim_end_matches(':') == "moves" || word.starts_with("1.");
        let end = words[start + 1..].iter().find(starts_moves).map_or(line.len(), |word| offset(word));
        let fen = line[offset(words[start])..end].trim_matches([' ', '"', '`', ',', ';']);
        self.push(ItemKind::Header(Detail::Fen(fen.to_owned(), None)));
        &line[end..]
    }

    /// Dates, paths and moves have slashes too.
    fn is_board(&self, word: &str) -> bool {
        let (word, slashes) = (word.trim_matches(['"', '`']), word.matches('/').count());
        let has_letter = word.bytes().any(|byte| byte.is_ascii_alphabetic());
        let is_square = || word.split('/').all(|row| row.len() * (slashes + 1) + slashes == word.len());
        slashes >= 2
            && !word.contains([':', '-'])
            && !word.starts_with('/')
            && (slashes > 4 || (has_letter && (slashes == 4 || is_square())))
            && !word.split('/').all(|part| tokens(part).iter().any(|token| self.lexicon.is_move(token)))
    }
}
