//! Tells a text's moves from its titles, headers and remarks, and parts it wherever a game plainly starts or ends.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::obx::{Link, Snapshot};
use super::replay::Verdict;
use super::tokens::{Token, has_coordinates, plain, result, tokens, without_comments};
use crate::Registry;
use crate::game::{InputError, MOST_SEATS, Seat, Spec};
use crate::games::{Position, Variant};
use crate::protocol::Command;

/// What headers and resignations call each seat.
const SEAT_NAMES: [&[&str]; MOST_SEATS] = [
    &["white", "goat", "goats", "player1", "player 1"],
    &["black", "tiger", "tigers", "bagh", "player2", "player 2"],
    &["player3", "player 3"],
    &["player4", "player 4"],
];
/// A line with one of these names players, though they be called Red and Blue.
const AGAINST: [&str; 5] = ["vs", "v", "versus", "gegen", "contre"];

/// What stands between a word and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    Space,
    Line,
    BlankLine,
    Title,
}

pub(super) struct Word {
    pub text: String,
    pub line: usize,
    /// The last move number before it.
    pub number: Option<usize>,
    pub gap: Gap,
}

/// One game, or several if their moves have no numbers. Headers come with their lines.
#[derive(Default)]
pub(super) struct Sheet {
    /// In lower case.
    pub title: String,
    pub spec: Option<(usize, Spec)>,
    pub fen: Option<(usize, String)>,
    pub names: [String; MOST_SEATS],
    pub words: Vec<Word>,
    pub verdict: Option<Verdict>,
    pub fault: Option<InputError>,
}

struct Scanner<'a> {
    registry: &'a Registry,
    /// The moves that have no coordinates, such as colours.
    vocabulary: BTreeSet<String>,
    baghchal: Option<Arc<dyn Variant>>,
    sheets: Vec<Sheet>,
    sheet: Sheet,
    line: usize,
    gap: Gap,
    number: Option<usize>,
    /// The text since the last move.
    title: String,
    /// The sheet has had its result.
    ended: bool,
    /// The game that a `setoption` line chose for all that follows.
    option: Option<(usize, Spec)>,
    last_snapshot: Option<Box<dyn Position>>,
}

pub(super) fn scan(text: &str, registry: &Registry) -> Vec<Sheet> {
    let bare = without_comments(text);
    let mut scanner = Scanner {
        registry,
        vocabulary: vocabulary(&bare, registry),
        baghchal: registry.open_default("baghchal").ok(),
        sheets: Vec::new(),
        sheet: Sheet::default(),
        line: 0,
        gap: Gap::Title,
        number: None,
        title: String::new(),
        ended: false,
        option: None,
        last_snapshot: None,
    };
    for (whole, bare) in text.lines().zip(bare.lines()) {
        scanner.line += 1;
        let (whole, bare) = (plain(whole), plain(bare));
        let (whole, bare) = (whole.trim(), bare.trim());
        scanner.gap = scanner.gap.max(if whole.is_empty() { Gap::BlankLine } else { Gap::Line });
        if !bare.is_empty() && !scanner.header(whole) && !scanner.position(bare) {
            scanner.tokens(&scanner.without_label(bare), whole);
        }
    }
    scanner.close();
    scanner.sheets
}

/// Plain words count as moves only in a text that is mostly made of them, so that "Black" is else a player.
fn vocabulary(text: &str, registry: &Registry) -> BTreeSet<String> {
    /// By game. Finding them takes longer than reading most texts.
    static KNOWN: Mutex<BTreeMap<&str, BTreeSet<String>>> = Mutex::new(BTreeMap::new());
    let mut words = BTreeSet::new();
    for game in registry.definitions() {
        let find = || registry.open_default(game.name).map(|variant| plain_moves(&*variant)).unwrap_or_default();
        words.extend(KNOWN.lock().entry(game.name).or_insert_with(find).iter().cloned());
    }
    let sample =
        text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).take(10_000);
    let lead = |word: String| i32::from(words.contains(&word)) - 2 * i32::from(has_coordinates(&word));
    if sample.map(str::to_lowercase).map(lead).sum::<i32>() <= 0 {
        words.clear();
    }
    words
}

/// The words without coordinates that are moves early in a game.
fn plain_moves(variant: &dyn Variant) -> BTreeSet<String> {
    const SAMPLE_MOVES: usize = 40;
    let (mut words, mut position) = (BTreeSet::new(), variant.start());
    for index in 0..SAMPLE_MOVES {
        let legal = position.legal_moves();
        words.extend(legal.iter().map(|&action| position.write_move(action)).filter(|word| !has_coordinates(word)));
        words.extend(('a'..='z').map(String::from).filter(|letter| position.read_word(letter).is_ok()));
        legal.get(index % legal.len().max(1)).into_iter().for_each(|&action| position.play(action));
    }
    words
}

fn seat_named(name: &str) -> Option<Seat> {
    SEAT_NAMES.iter().position(|names| names.contains(&name))
}

impl Scanner<'_> {
    fn close(&mut self) {
        let mut sheet = std::mem::take(&mut self.sheet);
        sheet.spec = sheet.spec.or_else(|| self.option.clone());
        if !sheet.words.is_empty() || sheet.fen.is_some() || sheet.fault.is_some() {
            self.sheets.push(sheet);
        }
        (self.number, self.ended) = (None, false);
    }

    /// Whatever describes a game comes before its moves.
    fn close_after_moves(&mut self) {
        if !self.sheet.words.is_empty() {
            self.close();
        }
    }

    fn set_fen(&mut self, fen: &str) {
        if !self.sheet.words.is_empty() || self.sheet.fen.is_some() {
            self.close();
        }
        self.sheet.fen = Some((self.line, fen.to_owned()));
    }

    fn spec(&self, text: &str) -> Option<Spec> {
        text.parse().ok().filter(|spec: &Spec| self.registry.definition(&spec.name).is_ok())
    }

    /// Takes `[Key "value"]` tags, a `Key: value` with a key that it knows, and a game spec that stands alone.
    fn header(&mut self, line: &str) -> bool {
        if line.starts_with('[')
            && line.ends_with(']')
            && line[1..].starts_with(char::is_alphabetic)
            && line.contains('"')
        {
            for (key, value) in line.split("\"]").filter_map(|tag| tag.split_once('"')) {
                if !self.field(key.trim_matches(['[', ' ']), &value.replace("\\\"", "\"")) {
                    self.close_after_moves();
                    self.title += &value.to_lowercase();
                }
            }
            return true;
        }
        if line.contains('=') && self.spec(line).is_some() {
            return self.field("game", line);
        }
        line.split_once(':').is_some_and(|(key, value)| self.field(key.trim(), value.trim()))
    }

    fn field(&mut self, key: &str, value: &str) -> bool {
        let key = key.to_lowercase();
        // In `White: e4` the side is a label in front of its move.
        let is_move = || {
            matches!(tokens(value).first(), Some(Token::Word(word)) if has_coordinates(word))
                && !value.contains(' ')
                && self.gap < Gap::Title
        };
        match (&*key, seat_named(&key)) {
            ("result", _) => self.sheet.verdict = result(value).or(self.sheet.verdict),
            ("fen", _) => self.set_fen(value),
            ("game" | "variant" | "spec", _) => {
                let Some(spec) = self.spec(value) else { return false };
                self.close_after_moves();
                self.sheet.spec = Some((self.line, spec));
            }
            (_, Some(seat)) if !is_move() => {
                self.close_after_moves();
                value.clone_into(&mut self.sheet.names[seat]);
            }
            _ => return false,
        }
        true
    }

    /// Takes a line of OBX, a FEN, and the protocol's commands that set up a game.
    fn position(&mut self, line: &str) -> bool {
        if let Some((snapshot, variant)) = Snapshot::parse(line).zip(self.baghchal.clone()) {
            self.snapshot(snapshot, &*variant);
            return true;
        }
        let board = line.split(' ').next().unwrap_or_default().to_lowercase();
        let is_fen = board.matches('/').count() >= 2
            && !board.contains([':', '-'])
            && board.bytes().any(|byte| byte.is_ascii_alphabetic()) | (board.matches('/').count() > 4)
            && !board.split('/').all(|part| tokens(part).iter().any(|token| self.is_move(token)));
        let command = if is_fen || board == "startpos" || board == "fen" {
            Command::parse(&format!("position {}{line}", if is_fen { "fen " } else { "" }))
        } else {
            Command::parse(line)
        };
        match command {
            Ok(Some(Command::Position { fen, moves })) => {
                self.set_fen(fen.as_deref().unwrap_or("startpos"));
                for word in moves {
                    self.push(word);
                }
            }
            Ok(Some(Command::SetOption { name, value })) if name.eq_ignore_ascii_case("game") => {
                self.close();
                self.option = value.parse().ok().map(|spec| (self.line, spec));
            }
            _ => return false,
        }
        true
    }

    fn snapshot(&mut self, snapshot: Snapshot, variant: &dyn Variant) {
        match snapshot.link(variant, &mut self.last_snapshot) {
            Ok(Link::Nothing) => {}
            Ok(Link::Move(word)) => self.push(word),
            Ok(Link::Opening(word)) => {
                self.set_fen("startpos");
                self.push(word);
            }
            Ok(Link::Start(fen)) => self.set_fen(&fen),
            Err(fault) => drop(self.sheet.fault.get_or_insert(fault.within(format!("line {}", self.line)))),
        }
        self.sheet.spec = Some((self.line, Spec::named("baghchal")));
    }

    fn is_move(&self, token: &Token) -> bool {
        matches!(token, Token::Word(word) if has_coordinates(word) || word == "pass" || self.vocabulary.contains(word))
    }

    /// In `Game 2: e3 a5` the moves follow a label, while `Note: e4 was better` is all a remark.
    fn without_label(&self, line: &str) -> Vec<Token> {
        let Some((label, rest)) = line.split_once(':').filter(|_| line.starts_with(char::is_alphabetic)) else {
            return tokens(line);
        };
        let (label, rest) = (tokens(label), tokens(rest));
        let moves = |tokens: &[Token]| tokens.iter().filter(|token| self.is_move(token)).count();
        let words = rest.iter().filter(|token| matches!(token, Token::Word(_))).count();
        if moves(&label) == 0 && 2 * moves(&rest) > words { rest } else { tokens(line) }
    }

    fn tokens(&mut self, tokens: &[Token], line: &str) {
        let mut is_title = false;
        for part in tokens.split_inclusive(|token| matches!(token, Token::Verdict(_))) {
            let (part, verdict) = match part {
                [moves @ .., side @ Token::Word(name), Token::Verdict(Verdict::Resigned(_))] if !self.is_move(side) => {
                    let named = self.sheet.names.iter().position(|known| known.to_lowercase() == *name);
                    (moves, Some(Verdict::Resigned(seat_named(name).or(named).filter(|&seat| seat < 2))))
                }
                [moves @ .., Token::Verdict(verdict)] => (moves, Some(*verdict)),
                _ => (part, None),
            };
            let is_label = |index: usize| matches!(&part[index], Token::Word(word) if word == "moves" || (index > 0 && word.ends_with(':')));
            let part: Vec<&Token> =
                (0..part.len()).filter(|&index| !is_label(index)).map(|index| &part[index]).collect();
            if self.holds_moves(&part) {
                for token in part {
                    self.take(token);
                }
            } else {
                is_title |= part.iter().any(|token| matches!(token, Token::Word(_)));
            }
            if let Some(verdict) = verdict.filter(|_| !is_title && !self.sheet.words.is_empty()) {
                self.end(verdict);
            }
        }
        if is_title {
            self.gap = Gap::Title;
            self.title += &line.to_lowercase();
        }
    }

    /// A result after a resignation says who resigned.
    fn end(&mut self, verdict: Verdict) {
        use crate::game::Outcome::Win;
        self.sheet.verdict = Some(match (self.sheet.verdict, verdict) {
            (Some(Verdict::Resigned(None)), Verdict::Declared(Win(winner)))
            | (Some(Verdict::Declared(Win(winner))), Verdict::Resigned(None)) => Verdict::Resigned(Some(1 - winner)),
            (Some(resigned @ Verdict::Resigned(_)), _) => resigned,
            _ => verdict,
        });
        self.ended = true;
    }

    /// Within a game the doubt goes to the moves, so that a slip of the pen is reported and not passed over.
    fn holds_moves(&self, tokens: &[&Token]) -> bool {
        let words: Vec<&Token> = tokens.iter().copied().filter(|token| matches!(token, Token::Word(_))).collect();
        let moves = words.iter().filter(|token| self.is_move(token)).count();
        let under_way = !self.sheet.words.is_empty() && !self.ended;
        let goes_on = matches!(tokens.first(), Some(Token::Number { value, .. }) if self.number.is_some_and(|last| *value == last + 1));
        match words[..] {
            _ if words.iter().any(|token| matches!(token, Token::Word(word) if AGAINST.contains(&&**word))) => false,
            // A number on a line of its own may belong to the move on the next.
            [] => goes_on || (self.number.is_some() && matches!(tokens, [Token::Number { value: 1, .. }])),
            [_] if under_way && self.gap == Gap::Line && !self.vocabulary.is_empty() => true,
            [first, ..] => 2 * moves > words.len() || (under_way && (goes_on || self.is_move(first))),
        }
    }

    fn take(&mut self, token: &Token) {
        match *token {
            Token::Number { value, resumes } => {
                if value == 1 && !resumes && !self.sheet.words.is_empty() {
                    self.close();
                }
                self.number = Some(value);
            }
            Token::Word(ref word) => {
                self.last_snapshot = None;
                self.push(word.clone());
            }
            Token::Verdict(_) => {}
        }
    }

    fn push(&mut self, text: String) {
        if self.ended {
            let number = self.number.filter(|&number| number == 1);
            self.close();
            self.number = number;
        }
        let title = std::mem::take(&mut self.title);
        if self.sheet.words.is_empty() {
            self.sheet.title = title;
        }
        self.sheet.words.push(Word { text, line: self.line, number: self.number, gap: std::mem::take(&mut self.gap) });
    }
}
