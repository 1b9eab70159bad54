//! Tells what a word is: a move, a side, or part of a result or a remark.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;

use super::tokens::{Token, has_coordinates};
use crate::game::records::Verdict;
use crate::game::{MOST_SEATS, Seat};
use crate::{Registry, Variant};

/// What the seats are called in any game.
const SIDES: [&[&str]; MOST_SEATS] =
    [&["white", "player1", "p1"], &["black", "player2", "p2"], &["player3", "p3"], &["player4", "p4"]];
/// With one of these, a line speaks about moves and makes none.
const COMMENTARY: &str = "note comment remark hint idea plan better best worse good bad strong weak instead rather \
    should could would might if unless but because not why was were is are threat threatens threatened mistake blunder \
    missed thought considered alternative variation bestmove info";
/// These may stand in a result, and add nothing to it.
const FILLERS: &str = "the a game by on has have is was in with and of to final result outcome score agreed agreement \
    moves move ends ended over out ran repetition points easily again finally then";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub(super) struct Lexicon<'a> {
    registry: &'a Registry,
    /// The moves of any game that have no coordinates, such as colours.
    plain_moves: BTreeSet<String>,
    /// Whether those count as moves. Otherwise "Black" is a player.
    pub expects_plain_moves: bool,
    /// The players of the game in hand, in lower case.
    pub names: [String; MOST_SEATS],
}

impl<'a> Lexicon<'a> {
    /// Expects plain moves in a text that has far more of them than coordinates.
    pub fn new(registry: &'a Registry, text: &str) -> Self {
        let plain_moves: BTreeSet<_> =
            registry.definitions().iter().flat_map(|game| plain_moves(registry, game.name)).collect();
        let sample = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        let lead = |word: String| i32::from(plain_moves.contains(&word)) - 2 * i32::from(has_coordinates(&word));
        let expects_plain_moves = sample.take(10_000).map(str::to_lowercase).map(lead).sum::<i32>() > 0;
        Self { registry, plain_moves, expects_plain_moves, names: Default::default() }
    }

    pub fn expect_game(&mut self, name: &str) {
        if let Ok(game) = self.registry.definition(name) {
            self.expects_plain_moves = !plain_moves(self.registry, game.name).is_empty();
        }
    }

    pub fn is_plain_move(&self, token: &Token) -> bool {
        matches!(token, Token::Word(word) if self.plain_moves.contains(word))
    }

    pub fn is_move(&self, token: &Token) -> bool {
        matches!(token, Token::Word(word) if has_coordinates(word) || word == "pass")
            || (self.expects_plain_moves && self.is_plain_move(token))
    }

    /// The seat that a side's name stands for, and the game if it is that game's own word.
    pub fn side(&self, word: &str) -> Option<(Seat, Option<&'static str>)> {
        let find = |sides: &[&[&str]]| sides.iter().position(|names| names.contains(&word));
        let mut games = self.registry.definitions().iter();
        find(&SIDES)
            .map(|seat| (seat, None))
            .or_else(|| games.find_map(|game| Some((find(game.records.sides)?, Some(game.name)))))
    }

    /// The game that calls a side by this colour, unless colours are moves here.
    pub fn game_with_colour(&self, word: &str) -> Option<&'static str> {
        let game = self.registry.definitions().iter().find(|game| game.records.colours.contains(&word))?;
        Some(game.name).filter(|_| !self.expects_plain_moves)
    }

    /// The seat of a side, or of a player by the whole name or by a part that the others lack.
    pub fn seat(&self, word: &str) -> Option<Seat> {
        let is_called =
            |&seat: &Seat| self.names[seat] == word || self.names[seat].split([' ', ',']).any(|part| part == word);
        let mut players = (0..MOST_SEATS).filter(is_called).filter(|_| !word.is_empty());
        self.side(word).map(|(seat, _)| seat).or(players.next().filter(|_| players.next().is_none()))
    }

    /// Whether the token is a word, and no move, side or label.
    pub fn is_prose(&self, token: &Token) -> bool {
        matches!(token, Token::Word(word) if !self.is_move(token) && self.seat(word).is_none())
    }

    pub fn is_commentary(tokens: &[Token]) -> bool {
        tokens.iter().filter_map(Token::word).any(|word| is_among(COMMENTARY, word))
    }

    /// What the tokens say of the result, if that is all that they say: `1-0`, `Ann resigns`, `won by Black on time`.
    pub fn verdicts(&self, tokens: &[Token]) -> Option<Vec<Verdict>> {
        let (mut verdicts, mut subject, mut counted, mut lacks_winner) = (Vec::new(), Vec::new(), None, false);
        for token in tokens {
            let word = match token {
                Token::Score(verdict, true) => {
                    verdicts.push(verdict.clone());
                    continue;
                }
                Token::Score(verdict, false) => {
                    counted = Some(verdict.clone());
                    continue;
                }
                Token::Number(_) | Token::Unfinished => continue,
                Token::Word(word) | Token::Label(word) => &**word,
            };
            let seat = self.subject(&subject);
            let verdict = match (word, seat) {
                ("wins" | "won" | "win" | "winner" | "victory", _) if subject.is_empty() => {
                    lacks_winner = true;
                    continue;
                }
                ("wins" | "won" | "win", Some(seat)) => Verdict::Won(seat),
                ("loses" | "lost" | "lose" | "forfeits", Some(seat)) => Verdict::Lost(seat),
                ("wins" | "won" | "loses" | "lost", None) if !subject.is_empty() => {
                    Verdict::Unclear(format!("{} {word}", subject.join(" ")))
                }
                ("resignation" | "time", _) if lacks_winner => {
                    verdicts.push(if word == "time" { Verdict::OutOfTime(None) } else { Verdict::Resigned(None) });
                    continue;
                }
                ("resign" | "resigns" | "resigned" | "resignation", _) => Verdict::Resigned(seat),
                ("time", _) if (subject.is_empty() && !verdicts.is_empty()) || seat.is_some() && tokens.len() > 3 => {
                    Verdict::OutOfTime(seat)
                }
                ("draw" | "drawn" | "tie", _) if subject.is_empty() => Verdict::Drawn,
                _ if is_among(FILLERS, word) && self.seat(word).is_none() => continue,
                _ if subject.len() < 3
                    && !is_among(COMMENTARY, word)
                    && (!self.is_move(token) || self.seat(word).is_some()) =>
                {
                    subject.push(word);
                    continue;
                }
                _ => return None,
            };
            verdicts.push(verdict);
            subject.clear();
        }
        match (lacks_winner, self.subject(&subject)) {
            (true, Some(seat)) => verdicts.push(Verdict::Won(seat)),
            (true, None) if !subject.is_empty() => {
                verdicts.push(Verdict::Unclear(format!("won by {}", subject.join(" "))));
            }
            _ if !subject.is_empty() => return None,
            _ => {}
        }
        // In "Black wins 3-1" the count is the winner's way round.
        verdicts.extend(counted.filter(|_| verdicts.is_empty()));
        (!verdicts.is_empty()).then_some(verdicts)
    }

    fn subject(&self, words: &[&str]) -> Option<Seat> {
        let seat = self.seat(words.first()?);
        self.seat(&words.join(" ")).or(seat.filter(|_| words.iter().all(|word| self.seat(word) == seat)))
    }
}

/// The words without coordinates that are moves early in a game.
fn plain_moves(registry: &Registry, game: &'static str) -> BTreeSet<String> {
    /// Finding them takes longer than reading most texts.
    static KNOWN: Mutex<BTreeMap<&str, BTreeSet<String>>> = Mutex::new(BTreeMap::new());
    let find = || registry.open(game).map(|variant| sample_moves(&variant)).unwrap_or_default();
    KNOWN.lock().entry(game).or_insert_with(find).clone()
}

fn sample_moves(variant: &Variant) -> BTreeSet<String> {
    const SAMPLE_MOVES: usize = 40;
    let (mut words, mut position) = (BTreeSet::new(), variant.start());
    for index in 0..SAMPLE_MOVES {
        let legal = position.legal_moves();
        words.extend(legal.iter().map(|&action| position.write_move(action)).filter(|word| !has_coordinates(word)));
        words.extend(('a'..='z').map(String::from).filter(|letter| position.read_word(letter).is_ok()));
        legal.get(index % legal.len().max(1)).into_iter().for_each(|&action| position.play_unchecked(action));
    }
    words.remove("pass");
    words
}
