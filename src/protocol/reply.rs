//! What an engine sends.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Dialect;
use crate::play::OptionKind;
use crate::search::Value;

const NO_MOVE: &str = "(none)";
const ERROR_PREFIX: &str = "error: ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InfoScore {
    Centipawns(i32),
    /// Moves to the end of the game, negative when losing.
    Mate(i32),
}

/// The field `exact`: a proven value without its distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Proof {
    Win,
    Draw,
    Loss,
    Margin(i32),
}

impl TryFrom<String> for Proof {
    type Error = std::num::ParseIntError;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        match &*word {
            "win" => Ok(Self::Win),
            "draw" => Ok(Self::Draw),
            "loss" => Ok(Self::Loss),
            margin => margin.parse().map(Self::Margin),
        }
    }
}

impl From<Proof> for String {
    fn from(proof: Proof) -> Self {
        match proof {
            Proof::Win => "win".to_owned(),
            Proof::Draw => "draw".to_owned(),
            Proof::Loss => "loss".to_owned(),
            Proof::Margin(margin) => format!("{margin:+}"),
        }
    }
}

impl From<Value> for Proof {
    fn from(value: Value) -> Self {
        match value {
            Value::Win(_) => Self::Win,
            Value::Draw => Self::Draw,
            Value::Loss(_) => Self::Loss,
            Value::Margin(margin) => Self::Margin(margin),
        }
    }
}

/// An `info` line of a search. Other engines may leave out any field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub depth: Option<u64>,
    pub selective_depth: Option<u64>,
    /// The line's place under MultiPV, from 1.
    pub rank: Option<u64>,
    pub score: Option<InfoScore>,
    pub exact: Option<Proof>,
    pub wdl: Option<[u32; 3]>,
    /// With three or four seats: each seat's expected result per thousand, in seat order.
    pub shares: Option<Vec<u32>>,
    pub nodes: Option<u64>,
    pub nodes_per_second: Option<u64>,
    pub fullness: Option<u64>,
    pub milliseconds: Option<u64>,
    pub moves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Name(String),
    Author(String),
    /// An option's name, and all that follows `type`.
    Option {
        name: String,
        description: String,
    },
    Greeted(Dialect),
    Ready,
    Info(Box<Info>),
    Notice(String),
    Error(String),
    /// No move when the game is over.
    BestMove {
        best: Option<String>,
        ponder: Option<String>,
    },
    Response(String),
    /// A line for people, or one that is not understood.
    Text(String),
}

impl Reply {
    pub fn error(cause: impl Display) -> Self {
        Self::Error(cause.to_string())
    }

    /// Reads any engine's line. Fields that are unknown or malformed are skipped.
    pub fn parse(line: &str) -> Self {
        let words: Vec<&str> = line.split_whitespace().collect();
        match &words[..] {
            ["id", "name", rest @ ..] => Self::Name(rest.join(" ")),
            ["id", "author", rest @ ..] => Self::Author(rest.join(" ")),
            ["option", "name", rest @ ..] => {
                let mut parts = rest.splitn(2, |&word| word == "type").map(|part| part.join(" "));
                Self::Option { name: parts.next().unwrap_or_default(), description: parts.next().unwrap_or_default() }
            }
            ["ugiok"] => Self::Greeted(Dialect::Ugi),
            ["uciok"] => Self::Greeted(Dialect::Uci),
            ["readyok"] => Self::Ready,
            ["info", "string", "error:", rest @ ..] => Self::Error(rest.join(" ")),
            ["info", "string", rest @ ..] => Self::Notice(rest.join(" ")),
            ["info", fields @ ..] => Self::Info(Box::new(Info::parse(fields))),
            ["bestmove", rest @ ..] => Self::BestMove {
                best: rest.first().filter(|&&word| word != NO_MOVE).map(|&word| word.to_owned()),
                ponder: if let [_, "ponder", word, ..] = rest { Some((*word).to_owned()) } else { None },
            },
            ["response", rest @ ..] => Self::Response(rest.join(" ")),
            _ => Self::Text(line.to_owned()),
        }
    }
}

impl Info {
    fn parse(fields: &[&str]) -> Self {
        let mut info = Self::default();
        for start in 0..fields.len() {
            match fields[start..] {
                ["depth", value, ..] => info.depth = value.parse().ok(),
                ["seldepth", value, ..] => info.selective_depth = value.parse().ok(),
                ["multipv", value, ..] => info.rank = value.parse().ok(),
                ["score", "cp", value, ..] => info.score = value.parse().ok().map(InfoScore::Centipawns),
                ["score", "mate", value, ..] => info.score = value.parse().ok().map(InfoScore::Mate),
                ["exact", value, ..] => info.exact = value.to_owned().try_into().ok(),
                ["wdl", wins, draws, losses, ..] => {
                    info.wdl = (|| Some([wins.parse().ok()?, draws.parse().ok()?, losses.parse().ok()?]))();
                }
                ["shares", ref rest @ ..] => {
                    let shares: Vec<u32> = rest.iter().map_while(|word| word.parse().ok()).collect();
                    info.shares = (3..=crate::game::MOST_SEATS).contains(&shares.len()).then_some(shares);
                }
                ["nodes", value, ..] => info.nodes = value.parse().ok(),
                ["nps", value, ..] => info.nodes_per_second = value.parse().ok(),
                ["hashfull", value, ..] => info.fullness = value.parse().ok(),
                ["time", value, ..] => info.milliseconds = value.parse().ok(),
                ["pv", ref moves @ ..] => {
                    info.moves = moves.iter().map(|&word| word.to_owned()).collect();
                    break;
                }
                ["string", ..] => break,
                _ => {}
            }
        }
        info
    }
}

impl Display for Info {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fn field(formatter: &mut fmt::Formatter, name: &str, value: Option<impl Display>) -> fmt::Result {
            value.map_or(Ok(()), |value| write!(formatter, " {name} {value}"))
        }
        formatter.write_str("info")?;
        field(formatter, "depth", self.depth)?;
        field(formatter, "seldepth", self.selective_depth)?;
        field(formatter, "multipv", self.rank)?;
        match self.score {
            Some(InfoScore::Centipawns(centipawns)) => write!(formatter, " score cp {centipawns}")?,
            Some(InfoScore::Mate(moves)) => write!(formatter, " score mate {moves}")?,
            None => {}
        }
        field(formatter, "exact", self.exact.map(String::from))?;
        field(formatter, "wdl", self.wdl.map(|[wins, draws, losses]| format!("{wins} {draws} {losses}")))?;
        let words = |shares: &Vec<u32>| shares.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
        field(formatter, "shares", self.shares.as_ref().map(words))?;
        field(formatter, "nodes", self.nodes)?;
        field(formatter, "nps", self.nodes_per_second)?;
        field(formatter, "hashfull", self.fullness)?;
        field(formatter, "time", self.milliseconds)?;
        field(formatter, "pv", (!self.moves.is_empty()).then(|| self.moves.join(" ")))
    }
}

impl Display for OptionKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Check(default) => write!(formatter, "check default {default}"),
            Self::Spin(default, least, most) => write!(formatter, "spin default {default} min {least} max {most}"),
            Self::Combo(default, choices) => {
                write!(formatter, "combo default {default} var {}", choices.join(" var "))
            }
            Self::Text(default) => write!(formatter, "string default {default}"),
        }
    }
}

impl Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => write!(formatter, "id name {name}"),
            Self::Author(author) => write!(formatter, "id author {author}"),
            Self::Option { name, description } => write!(formatter, "option name {name} type {description}"),
            Self::Greeted(dialect) => write!(formatter, "{dialect}ok"),
            Self::Ready => formatter.write_str("readyok"),
            Self::Info(info) => info.fmt(formatter),
            Self::Notice(text) => write!(formatter, "info string {}", text.replace(['\n', '\r'], " ")),
            Self::Error(cause) => write!(formatter, "info string {ERROR_PREFIX}{}", cause.replace(['\n', '\r'], " ")),
            Self::BestMove { best, ponder } => {
                write!(formatter, "bestmove {}", best.as_deref().unwrap_or(NO_MOVE))?;
                ponder.as_ref().map_or(Ok(()), |ponder| write!(formatter, " ponder {ponder}"))
            }
            Self::Response(answer) if answer.is_empty() => formatter.write_str("response"),
            Self::Response(answer) => write!(formatter, "response {answer}"),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}
