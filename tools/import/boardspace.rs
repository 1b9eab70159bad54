//! YINSH as Boardspace.net records it: each pick and drop of the hand, and a `Done` that makes them stand.

use anyhow::{Result, bail, ensure};

use super::replay::{Game, Replay, Verdict};
use super::sgf::Property;
use crate::Registry;
use crate::game::{Outcome, Seat, quoted};
use crate::tools::records::Ruleset;

const YINSH: &str = "24";

/// What a player has begun. A missing point is still to come.
#[derive(Default)]
enum Hand {
    #[default]
    Empty,
    Ring(Option<String>),
    /// The marker's point, and the ring's landing.
    Marker(Option<String>, Option<String>),
    Whole(String),
}

impl Hand {
    fn word(&self) -> Option<String> {
        match self {
            Self::Ring(Some(word)) | Self::Whole(word) => Some(word.clone()),
            Self::Marker(Some(from), Some(to)) if from != to => Some(format!("{from}-{to}")),
            _ => None,
        }
    }
}

struct Table {
    replay: Replay,
    hand: Hand,
    /// The line on which the hand last changed.
    line: usize,
    played: usize,
    /// Which of P0 and P1 moved first, and so has seat 1.
    first: Option<usize>,
    names: [String; 2],
    resigned: Option<usize>,
    drawn: bool,
}

pub(super) fn read(properties: &[Property], registry: &Registry) -> Result<Game> {
    let header = |name: &str| properties.iter().find(|property| property.name.eq_ignore_ascii_case(name));
    let setup = header("SU").map(|setup| setup.value.to_lowercase()).unwrap_or_default();
    if let Some(Property { value, line, .. }) = header("GM") {
        let is_yinsh = value.trim() == YINSH || value.trim().eq_ignore_ascii_case("yinsh");
        ensure!(is_yinsh, "line {line}: this SGF holds game {}, and only YINSH ({YINSH}) can be read", quoted(value));
    }
    let rules = Ruleset::open(registry, if setup.contains("blitz") { "yinsh:rows=1" } else { "yinsh" })?;
    let mut table = Table {
        replay: Replay::new(&rules, None)?,
        hand: Hand::Empty,
        line: 0,
        played: 0,
        first: None,
        names: Default::default(),
        resigned: None,
        drawn: false,
    };
    for property in properties {
        if let Some(player) = ["P0", "P1"].iter().position(|name| name.eq_ignore_ascii_case(property.name)) {
            table.act(player, property)?;
        }
    }
    table.commit()?;
    Ok(table.finish(header("RE").map_or("", |result| &result.value)))
}

impl Table {
    fn commit(&mut self) -> Result<()> {
        if let Some(word) = std::mem::take(&mut self.hand).word() {
            self.played += 1;
            self.replay.play(&word, self.line, self.played)?;
        }
        Ok(())
    }

    fn act(&mut self, player: usize, property: &Property) -> Result<()> {
        let text = property.value.trim();
        let lower = text.to_lowercase();
        // Old files lack the number in front.
        let words: Vec<&str> = lower.split_whitespace().skip_while(|word| word.parse::<i64>().is_ok()).collect();
        match words[..] {
            ["id", ..] => text
                .split_once(char::is_whitespace)
                .map_or("", |(_, name)| name)
                .trim()
                .trim_matches('"')
                .clone_into(&mut self.names[player]),
            ["done", ..] => self.commit()?,
            ["resign", ..] => self.resigned = Some(player),
            ["acceptdraw", ..] => self.drawn = true,
            ["undo" | "reset", ..] => (self.hand, self.resigned) = (Hand::Empty, None),
            [verb @ ("place" | "pick" | "drop" | "move" | "remove" | "pass"), ref rest @ ..] => {
                self.first.get_or_insert(player);
                self.resigned = None;
                if !self.handle(verb, rest)? {
                    bail!("line {}: {} is no move that Boardspace writes", property.line, quoted(text));
                }
                self.line = property.line;
            }
            // Clocks, rankings and offers name no point. Anything that does would change the game unseen.
            [_, .., letter, number] if point(letter, number).is_some() => {
                bail!("line {}: {} is no move that Boardspace writes", property.line, quoted(text));
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the words mean anything.
    fn handle(&mut self, verb: &str, words: &[&str]) -> Result<bool> {
        let (object, coordinates) = words.split_at(words.len() % 2);
        let points: Option<Vec<String>> = coordinates.chunks(2).map(|pair| point(pair[0], pair[1])).collect();
        let Some(points) = points else { return Ok(false) };
        let object = object.first().copied().unwrap_or_default();
        let begun = match (verb, object, &points[..]) {
            ("place", "wr" | "br", [point]) => Hand::Ring(Some(point.clone())),
            ("place", "w" | "b", [from]) | ("move", _, [from]) => Hand::Marker(Some(from.clone()), None),
            ("move", _, [from, to]) => Hand::Marker(Some(from.clone()), Some(to.clone())),
            ("remove", _, [from, to]) => Hand::Whole(format!("x{from}-{to}")),
            ("remove", _, [point]) => Hand::Whole(format!("x{point}")),
            ("pass", _, []) => Hand::Whole("pass".to_owned()),
            ("pick", "wr" | "br", []) => Hand::Ring(None),
            ("pick", "w" | "b", []) => Hand::Marker(None, None),
            ("pick", "board", [point]) if !self.lift(point) => Hand::Marker(Some(point.clone()), None),
            ("pick", "board", [_]) => return Ok(true),
            ("drop", "board", [point]) => return Ok(self.put_down(point)),
            ("drop", _, []) => {
                // A ring from the board to its owner's tray is removed, and anything else is put back.
                self.hand = match (&self.hand, object) {
                    (Hand::Marker(Some(from), None), "wr" | "br") => Hand::Whole(format!("x{from}")),
                    _ => Hand::Empty,
                };
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.commit()?;
        self.hand = begun;
        Ok(true)
    }

    /// Takes up again what this turn has put on the point, if anything.
    fn lift(&mut self, point: &str) -> bool {
        match &mut self.hand {
            Hand::Ring(last) | Hand::Marker(_, last) if last.as_deref() == Some(point) => *last = None,
            _ => return false,
        }
        true
    }

    fn put_down(&mut self, point: &str) -> bool {
        match &mut self.hand {
            Hand::Ring(next) | Hand::Marker(next @ None, _) | Hand::Marker(_, next) => *next = Some(point.to_owned()),
            _ => return false,
        }
        true
    }

    /// The result is in the player's language, so all that can be told from it is whom it names.
    fn finish(mut self, result: &str) -> Game {
        let first = self.first.unwrap_or(0);
        self.names.swap(0, first);
        let named = (0..2).filter(|&seat| !self.names[seat].is_empty() && result.contains(&self.names[seat]));
        let winner = match named.collect::<Vec<Seat>>()[..] {
            [seat] => Some(seat),
            // One name is part of the other.
            [one, other] => [(one, other), (other, one)].into_iter().find_map(|(long, short)| {
                (!result.replace(&self.names[long], "").contains(&self.names[short])).then_some(long)
            }),
            _ => None,
        };
        let outcome = if self.drawn { Some(Outcome::Draw) } else { winner.map(Outcome::Win) };
        let resigned = self.resigned.map(|player| Verdict::Resigned(Some(player ^ first)));
        self.replay.finish(&self.names, resigned.or(outcome.map(Verdict::Declared)))
    }
}

fn point(letter: &str, number: &str) -> Option<String> {
    let is_point = matches!(letter.as_bytes(), [b'a'..=b'z']) && number.parse::<u8>().is_ok();
    is_point.then(|| format!("{letter}{number}"))
}
