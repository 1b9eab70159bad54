//! YINSH as Boardspace.net records it: each pick and drop of the hand, and a `Done` that makes them stand.

use super::BLITZ;
use super::sgf::{self, Fault, Property};
use crate::game::quoted;
use crate::game::records::{Content, Passage, Transcript, Verdict, WrittenMove};

const GAME_NUMBER: &str = "24";
const PLAYERS: [&str; 2] = ["P0", "P1"];

/// What a player has begun. A missing point is still to come.
#[derive(Default)]
enum Hand {
    #[default]
    Empty,
    Ring(Option<String>),
    /// The marker's point, and the ring's landing.
    Marker(Option<String>, Option<String>),
    Row(String),
    Whole(String),
}

impl Hand {
    fn word(&self) -> Option<String> {
        match self {
            Self::Ring(Some(word)) | Self::Row(word) | Self::Whole(word) => Some(word.clone()),
            Self::Marker(Some(from), Some(to)) if from != to => Some(format!("{from}-{to}")),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Sitting {
    game: Transcript,
    hand: Hand,
    /// Who last changed the hand, and on which line.
    holder: (usize, usize),
    /// Which of P0 and P1 moved first, and so has seat 1.
    first: Option<usize>,
    names: [String; 2],
    /// The number in front of the last action.
    number: Option<u64>,
    /// How the game was cut short, with P0 or P1 in place of a seat.
    verdict: Option<(usize, Verdict)>,
    /// `Done` has made that stand.
    is_over: bool,
}

pub(super) fn read(line: &str, text: &str) -> Option<Passage> {
    let fault = |(line, reason)| Content::Fault { line, reason };
    if let Some(start) = sgf::start(line, text) {
        let (properties, length) = sgf::game(&text[start..]);
        let content = properties.and_then(|properties| transcript(&properties)).map_or_else(fault, Content::Game);
        return Some(Passage { span: start..start + length, content });
    }
    // These would else pass for comments, which start with a semicolon too.
    PLAYERS.iter().any(|name| line.split('[').rev().skip(1).any(|before| before.ends_with(name))).then(|| Passage {
        span: 0..text.find(')').map_or(text.len(), |bracket| line.len().max(bracket + 1)),
        content: fault((0, "this SGF stands outside the brackets of a game".to_owned())),
    })
}

fn transcript(properties: &[Property]) -> Result<Transcript, Fault> {
    let header = |name: &str| properties.iter().find(|property| property.name.eq_ignore_ascii_case(name));
    let is_yinsh = |value: &str| value.trim() == GAME_NUMBER || value.to_lowercase().contains("yinsh");
    if let Some(Property { value, line, .. }) = header("GM").or(header("SU")).filter(|game| !is_yinsh(&game.value)) {
        return Err((
            *line,
            format!("this SGF holds game {}, and only YINSH ({GAME_NUMBER}) can be read", quoted(value)),
        ));
    }
    let mut sitting = Sitting::default();
    let is_blitz = header("SU").is_some_and(|setup| setup.value.to_lowercase().contains("blitz"));
    sitting.game.spec = String::from(if is_blitz { BLITZ } else { "yinsh" });
    for property in properties {
        let (name, value) = (property.name.to_ascii_uppercase(), property.value.trim());
        let acted = match PLAYERS.iter().position(|player| *player == name) {
            Some(player) => sitting.act(player, value, property.line),
            None if matches!(name.as_bytes(), [b'B' | b'W' | b'P'] | [b'A', b'B' | b'W'] | [b'P', b'0'..=b'9', ..]) => {
                Err(format!("only P0 and P1 move in Boardspace's YINSH, not {}", quoted(&name)))
            }
            None if PLAYERS.iter().any(|player| value.contains(&format!("{player}["))) => {
                Err(format!("the bracket after {} is not closed", quoted(&name)))
            }
            None => Ok(()),
        };
        acted.map_err(|reason| (property.line, reason))?;
    }
    Ok(sitting.finish(header("RE")))
}

impl Sitting {
    fn commit(&mut self) {
        if let Some(word) = std::mem::take(&mut self.hand).word() {
            let (player, line) = self.holder;
            let seat = Some(player ^ *self.first.get_or_insert(player));
            self.game.moves.push(WrittenMove { word, seat, line });
        }
    }

    fn act(&mut self, player: usize, text: &str, line: usize) -> Result<(), String> {
        let lower = text.to_lowercase();
        let words: Vec<&str> = lower.split_whitespace().collect();
        // Old files lack the number in front.
        let number = words.first().and_then(|word| word.parse::<u64>().ok());
        if let Some(number) = number
            && let Some(last) = self.number.replace(number)
            // A move takes two actions at least.
            && number.saturating_sub(last) > 2
        {
            return Err(format!("action {number} follows action {last}, so moves are missing"));
        }
        let unknown = || Err(format!("{} is no move that Boardspace writes", quoted(text)));
        let is_resigning = matches!(self.verdict, Some((_, Verdict::Resigned(_))));
        match words[usize::from(number.is_some())..] {
            _ if PLAYERS.iter().any(|name| text.contains(&format!("{name}["))) => {
                return Err("a bracket is not closed".into());
            }
            ["id", ..] => {
                let name = text
                    .trim_start_matches(|first: char| !first.is_alphabetic())
                    .split_once(char::is_whitespace)
                    .unwrap_or_default()
                    .1;
                name.trim().trim_matches('"').clone_into(&mut self.names[player]);
            }
            _ if text.contains('[') => return unknown(),
            ["done"] if self.verdict.is_some() || matches!(self.hand, Hand::Empty) => {
                self.is_over = self.verdict.is_some();
            }
            ["done"] if self.holder.0 != player => return Err(format!("P{player} ends a move of the other player")),
            ["done"] if self.hand.word().is_none() => return Err("the move before this is only half made".into()),
            ["done"] => self.commit(),
            ["resign", ..] => self.verdict = Some((line, Verdict::Resigned(Some(player)))),
            ["winontime", ..] => self.verdict = Some((line, Verdict::OutOfTime(Some(1 - player)))),
            ["loseontime", ..] => self.verdict = Some((line, Verdict::OutOfTime(Some(player)))),
            ["acceptdraw", ..] => self.verdict = Some((line, Verdict::Drawn)),
            ["undo"] if matches!(self.hand, Hand::Empty) && self.verdict.is_none() => return unknown(),
            ["undo" | "reset"] if self.is_over => {}
            ["undo" | "reset"] => (self.hand, self.verdict) = (Hand::Empty, None),
            [verb @ ("place" | "pick" | "drop" | "move" | "remove" | "pass"), ref rest @ ..] => {
                // Until `Done`, a player may think better of resigning.
                if self.verdict.take().is_some() && (self.is_over || !is_resigning) {
                    return Err("the game goes on after its end".into());
                }
                if self.holder.0 != player {
                    self.commit();
                }
                if self.handle(verb, rest).is_none() {
                    return unknown();
                }
                self.holder = (player, line);
            }
            [] | ["start" | "offerdraw" | "declinedraw" | "pleaseundo" | "dontundo" | "allowundo" | "time", ..] => {}
            // Rankings and the like have no number and name no point. Anything else would change the game unseen.
            [.., letter, digits] if point(letter, digits).is_some() => return unknown(),
            _ if number.is_some() => return unknown(),
            _ => {}
        }
        Ok(())
    }

    /// None if the words mean nothing.
    fn handle(&mut self, verb: &str, words: &[&str]) -> Option<()> {
        let (object, coordinates) = words.split_at(words.len() % 2);
        let points: Vec<String> = coordinates.chunks(2).map(|pair| point(pair[0], pair[1])).collect::<Option<_>>()?;
        let object = object.first().copied().unwrap_or_default();
        let begun = match (verb, object, &points[..]) {
            ("place", "wr" | "br", [point]) => Hand::Ring(Some(point.clone())),
            ("place", "w" | "b", [from]) | ("move", _, [from]) => Hand::Marker(Some(from.clone()), None),
            ("move", _, [from, to]) => Hand::Marker(Some(from.clone()), Some(to.clone())),
            ("remove", _, [from, to]) => Hand::Row(format!("x{from}-{to}")),
            ("remove", _, [point]) => Hand::Whole(format!("x{point}")),
            ("pass", _, []) => Hand::Whole("pass".to_owned()),
            ("pick", "wr" | "br", []) => Hand::Ring(None),
            ("pick", "w" | "b", []) => Hand::Marker(None, None),
            ("pick", "board", [point]) if !self.lift(point) => Hand::Marker(Some(point.clone()), None),
            ("pick", "board", [_]) => return Some(()),
            ("drop", "board", [point]) => return self.put_down(point),
            ("drop", _, []) => {
                // A ring from the board to its owner's tray is removed, and anything else is put back.
                self.hand = match (&self.hand, object) {
                    (Hand::Marker(Some(from), None), "wr" | "br") => Hand::Whole(format!("x{from}")),
                    _ => Hand::Empty,
                };
                return Some(());
            }
            _ => return None,
        };
        // No turn has two steps of a kind in a row, so the second is a change of mind.
        if std::mem::discriminant(&begun) != std::mem::discriminant(&self.hand) {
            self.commit();
        }
        self.hand = begun;
        Some(())
    }

    /// Takes up again what this turn has put on the point, if anything.
    fn lift(&mut self, point: &str) -> bool {
        match &mut self.hand {
            Hand::Ring(last) | Hand::Marker(_, last) if last.as_deref() == Some(point) => *last = None,
            _ => return false,
        }
        true
    }

    fn put_down(&mut self, point: &str) -> Option<()> {
        match &mut self.hand {
            Hand::Ring(next) | Hand::Marker(next @ None, _) | Hand::Marker(_, next) => *next = Some(point.to_owned()),
            _ => return None,
        }
        Some(())
    }

    fn finish(mut self, result: Option<&Property>) -> Transcript {
        self.commit();
        let first = self.first.unwrap_or(0);
        self.names.swap(0, first);
        if let Some((_, Verdict::Resigned(Some(player)) | Verdict::OutOfTime(Some(player)))) = &mut self.verdict {
            *player ^= first;
        }
        let stated = result.and_then(|result| Some((result.line, verdict_of(&result.value, &self.names)?)));
        Transcript { names: self.names.into(), verdicts: self.verdict.into_iter().chain(stated).collect(), ..self.game }
    }
}

/// The result is in the player's language, so beyond English all that can be told from it is whom it names.
fn verdict_of(result: &str, names: &[String; 2]) -> Option<Verdict> {
    let (lower, names) = (result.trim().to_lowercase(), names.each_ref().map(|name| name.to_lowercase()));
    let won_by = lower.split_once("won by ").map(|(_, winner)| winner);
    let text = won_by.unwrap_or(&lower);
    // One name may be part of the other.
    let is_named = |&seat: &usize| {
        let (name, other) = (&names[seat], &names[1 - seat]);
        has_word(&if other.len() > name.len() { text.replace(other, " ") } else { text.to_owned() }, name)
    };
    let says = |words: &[&str]| {
        words.iter().any(|word| has_word(&lower, word) && !names.iter().any(|name| has_word(name, word)))
    };
    Some(match (&*lower, &(0..2).filter(is_named).collect::<Vec<_>>()[..]) {
        ("0" | "1/2-1/2", _) => Verdict::Drawn,
        _ if lower.ends_with("is a draw") || says(&["draw", "drawn"]) => Verdict::Drawn,
        _ if lower == "1-0" || lower.starts_with("w+") => Verdict::Won(0),
        _ if lower == "0-1" || lower.starts_with("b+") => Verdict::Won(1),
        (_, &[seat]) if !says(&["won", "wins"]) && says(&["lost", "loses", "resigned", "resigns"]) => {
            Verdict::Lost(seat)
        }
        (_, &[seat]) => Verdict::Won(seat),
        (_, []) if won_by.is_none() => return None,
        _ => Verdict::Unclear(result.to_owned()),
    })
}

/// Scripts without letter case have no spaces between words either, so their letters do not join a name.
fn has_word(text: &str, word: &str) -> bool {
    let joins = |character: char| character.is_lowercase() || character.is_numeric() || character == '_';
    let stands_alone = |(start, _)| !text[..start].ends_with(joins) && !text[start + word.len()..].starts_with(joins);
    !word.is_empty() && text.match_indices(word).any(stands_alone)
}

fn point(letter: &str, number: &str) -> Option<String> {
    let is_point = matches!(letter.as_bytes(), [b'a'..=b'z']) && number.parse::<u8>().is_ok();
    is_point.then(|| format!("{letter}{number}"))
}
