//! The lines of moves, of results and of remarks.

use super::Scanner;
use super::lexicon::Lexicon;
use super::tokens::{Token, has_coordinates, has_syllable, tokens};
use crate::game::InputError;
use crate::game::records::Verdict;
use crate::tools::import::items::{Gap, ItemKind, Wording};

/// A line with one of these names players, though they be called Red and Blue.
const AGAINST: [&str; 5] = ["vs", "v", "versus", "gegen", "contre"];

impl Scanner<'_> {
    pub(super) fn read_line(&mut self, tokens: &[Token], line: &str) {
        if !self.lexicon.expects_plain_moves && (!self.under_way || self.gap > Gap::Remark) {
            self.lexicon.expects_plain_moves = self.starts_plain_moves(tokens);
        }
        if let [Token::Number(number)] = tokens {
            // A number on a line of its own may belong to the move on the next.
            if !number.is_bare || number.value == 1 || number.value.wrapping_sub(1) == self.last_number {
                self.take(tokens);
            }
        } else if let Some(verdicts) =
            self.lexicon.verdicts(tokens).filter(|_| !matches!(tokens, [Token::Number(_), .., Token::Score(_, false)]))
        {
            self.number =
                if let [Token::Number(number), ..] = tokens { Some(*number).filter(|_| self.under_way) } else { None };
            let has_words = tokens.iter().any(|token| token.word().is_some());
            let wording = match tokens {
                [Token::Score(_, false)] if !self.under_way => return,
                _ if has_words && self.number.is_none() && self.gap > Gap::Space => Wording::Sentence,
                _ => Wording::Ending,
            };
            self.push(ItemKind::Result(verdicts, wording));
        } else if let Some(start) = self.start_of_moves(tokens) {
            if start > 0
                && !matches!(&tokens[..start], [label] if label.word().is_some_and(|word| word == "moves" || self.under_way))
            {
                self.pass_over(line.split(':').next().unwrap_or(line), is_heading(&tokens[..start]));
            }
            self.take(&tokens[start..]);
        } else if !tokens.is_empty() {
            self.remark(tokens, line);
        }
    }

    /// Whether this line and the next ones hold three plain moves and no other word, which no title does.
    fn starts_plain_moves(&self, line: &[Token]) -> bool {
        let count = |line: &[Token]| {
            let mut words = line.iter().filter(|token| matches!(token, Token::Word(_)));
            words
                .try_fold(0, |count, word| self.lexicon.is_plain_move(word).then_some(count + 1))
                .filter(|&count| count > 0)
        };
        count(line)
            .is_some_and(|first| first + self.next_lines().map_while(|next| count(&tokens(next))).sum::<usize>() > 2)
    }

    /// Where the moves begin, if it is a line of moves. Within a game the doubt goes to the moves, so that a slip of
    /// the pen is reported and not passed over.
    fn start_of_moves(&self, tokens: &[Token]) -> Option<usize> {
        let lexicon = &self.lexicon;
        let count = |tokens: &[Token]| {
            let moves = tokens.iter().filter(|token| lexicon.is_move(token)).count();
            (moves, tokens.iter().filter(|token| lexicon.is_prose(token)).count())
        };
        // A result after the last move is no prose.
        let end = tokens.iter().rposition(|token| lexicon.is_move(token)).map(|last| last + 1);
        let end = end.filter(|&end| lexicon.verdicts(&tokens[end..]).is_some()).unwrap_or(tokens.len());
        let (moves, prose) = count(&tokens[..end]);
        let first = tokens.iter().position(|token| lexicon.is_move(token));
        let before = &tokens[..first.unwrap_or(tokens.len())];
        let is_side = |token: &Token| token.word().is_none_or(|word| lexicon.seat(word).is_some());
        let number = if let Some(Token::Number(number)) = tokens.first() { Some(*number) } else { None };
        let goes_on =
            self.under_way && number.is_some_and(|number| Some(number.value) == self.last_number.checked_add(1));
        let names_players = tokens.iter().filter_map(Token::word).any(|word| AGAINST.contains(&word));
        match tokens {
            [Token::Unfinished] => return Some(0),
            [Token::Word(word)] if self.under_way && self.gap == Gap::Line => {
                let is_slip = (lexicon.expects_plain_moves && self.last_number == 0)
                    || (!has_syllable(word) && word.contains(char::is_numeric) && word.contains(char::is_alphabetic));
                return (moves > 0 || (is_slip && word != "moves")).then_some(0);
            }
            [Token::Number(_), ..]
                if goes_on && (moves > 0 || prose <= 2 || self.gap == Gap::Line) && !is_heading(tokens) =>
            {
                return Some(0);
            }
            [Token::Number(_), Token::Number(_)] if self.under_way && self.gap == Gap::Line => return Some(0),
            _ => {}
        }
        first?;
        if before.iter().all(is_side) && !names_players {
            // A numbered line needs no more. Otherwise it may be a title that starts like a move.
            let is_numbered = number.is_some_and(|number| !number.is_bare);
            return (self.under_way || is_numbered || moves > prose || prose == 0).then_some(0);
        }
        if Lexicon::is_commentary(before) {
            return None;
        }
        // In `Game 2: e3 a5` and `Ann vs Bo 1. e3 a5` the moves follow a label.
        let label = before.iter().rposition(|token| match token {
            Token::Number(number) => !number.is_bare,
            other => matches!(other, Token::Label(_)) || other.word() == Some("moves"),
        });
        let start = label.map(|label| match tokens[label] {
            Token::Number(_)
                if label > 0 && before[label - 1].word().is_some_and(|word| matches!(word, "game" | "round")) =>
            {
                label + 1
            }
            Token::Number(_) => label,
            _ => label + 1,
        });
        let is_mostly_moves = |&start: &usize| {
            let (moves, prose) = count(&tokens[start..]);
            moves > prose
                && (moves > 1
                    || self.under_way
                    || is_heading(before)
                    || self.next_lines().next().is_some_and(|line| self.has_labelled_move(line))
                    || before[start - usize::from(start > 0)].word() == Some("moves"))
        };
        start.filter(is_mostly_moves).or((moves > prose && !names_players && label.is_none()).then_some(0))
    }

    /// Every token of a line of moves counts. A word that is nothing else is taken as a move, and so reported.
    fn take(&mut self, tokens: &[Token]) {
        let mut rest = tokens;
        while let [token, after @ ..] = rest {
            let run = rest
                .iter()
                .take(16)
                .take_while(|token| !self.lexicon.is_move(token) && !matches!(token, Token::Number(_)))
                .count();
            if self.number.is_some() && matches!(token, Token::Score(_, false)) {
                return self.fail(InputError("figures stand in place of a move".to_owned()));
            }
            if let Some(verdicts) = self.lexicon.verdicts(&rest[..run]) {
                self.push(ItemKind::Result(verdicts, Wording::Ending));
                rest = &rest[run..];
                continue;
            }
            rest = after;
            match token {
                Token::Number(number) => {
                    // Of two numbers in a row, the first has lost its move.
                    if let Some(last) = self.number.filter(|last| self.gap == Gap::Space && last.value != number.value)
                    {
                        self.fail(InputError(format!("no move follows the number {}", last.value)));
                    }
                    (self.number, self.last_number) = (Some(*number), number.value);
                }
                Token::Score(verdict, _) => self.push(ItemKind::Result(vec![verdict.clone()], Wording::Ending)),
                Token::Unfinished => self.push(ItemKind::Result(Vec::new(), Wording::Ending)),
                Token::Label(_) if Lexicon::is_commentary(std::slice::from_ref(token)) => break,
                Token::Label(word) => self.side = self.lexicon.seat(word),
                Token::Word(word) if !self.lexicon.is_move(token) && self.lexicon.seat(word).is_some() => {
                    self.side = self.lexicon.seat(word);
                }
                Token::Word(word) => {
                    let side = self.side.take();
                    self.was_labelled = side.is_some();
                    self.lexicon.expects_plain_moves &= !has_coordinates(word);
                    self.push(ItemKind::Move(word.clone(), side));
                }
            }
        }
        self.side = None;
    }

    /// Passes over a line of words, but not the moves and the result that may hide in it.
    fn remark(&mut self, tokens: &[Token], line: &str) {
        let (is_heading, lexicon) = (is_heading(tokens), &self.lexicon);
        let is_commentary = Lexicon::is_commentary(tokens) || line.contains('?');
        let moves: Vec<&Token> = tokens.iter().filter(|token| lexicon.is_move(token)).collect();
        // Colours and letters are common words too, and a long sentence lists no moves.
        let words_a_move = if moves.iter().all(|token| lexicon.is_plain_move(token)) { 2 } else { 5 };
        let lists_moves = words_a_move * moves.len() >= tokens.len() && (!is_commentary || moves.len() > 5);
        let moves: Vec<String> = moves.iter().filter_map(|token| token.word().map(str::to_owned)).collect();
        let verdict = |(index, token): (usize, &Token)| match token {
            Token::Score(verdict, true) => Some(verdict.clone()),
            Token::Word(word) if matches!(&**word, "resigns" | "resigned") && !line.contains('?') => {
                let seat = tokens[..index].last()?.word().and_then(|word| lexicon.seat(word));
                seat.map(|seat| Verdict::Resigned(Some(seat)))
            }
            _ => None,
        };
        let verdicts: Vec<Verdict> = tokens.iter().enumerate().filter_map(verdict).collect();
        if lists_moves && (!is_heading || moves.len() > 2) {
            self.push(ItemKind::Mention(moves));
        }
        if !verdicts.is_empty() && !is_heading && self.under_way {
            let gap = self.gap;
            self.push(ItemKind::Result(verdicts, Wording::Aside));
            (self.gap, self.under_way) = (gap, true);
        }
        self.pass_over(line, is_heading);
    }
}

/// `Game 2`, `Round 3`, or `Ann vs Bo`.
pub(super) fn is_heading(tokens: &[Token]) -> bool {
    let counts = matches!(tokens, [Token::Word(word), Token::Number(_), ..] if matches!(&**word, "game" | "round" | "partie" | "match"));
    counts
        || (tokens.iter().filter_map(Token::word).any(|word| AGAINST.contains(&word))
            && !Lexicon::is_commentary(tokens))
}
