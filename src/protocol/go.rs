//! The arguments of `go`.

use std::fmt::{self, Display};
use std::num::IntErrorKind;

use crate::game::{InputError, MOST_SEATS, quoted};

/// Times are in milliseconds. Numbers are as given, so they may be zero or negative.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub times: [Option<i64>; MOST_SEATS],
    pub increments: [Option<i64>; MOST_SEATS],
    pub moves_to_go: Option<i64>,
    pub movetime: Option<i64>,
    pub depth: Option<i64>,
    pub nodes: Option<i64>,
    /// Counted as `score mate` is.
    pub mate: Option<i64>,
    pub infinite: bool,
    pub ponder: bool,
    pub search_moves: Vec<String>,
    /// The first bad argument. The host waits for a move all the same, so the others are kept.
    pub fault: Option<InputError>,
}

impl Go {
    pub(super) fn parse(arguments: &[&str]) -> Self {
        let mut go = Self::default();
        let mut words = arguments.iter().copied().peekable();
        while let Some(word) = words.next() {
            let keyword = word.to_ascii_lowercase();
            let mut argument = || words.next_if(|word| !Self::is_keyword(word));
            let fault = match keyword.as_str() {
                "infinite" | "ponder" => {
                    *(if keyword == "ponder" { &mut go.ponder } else { &mut go.infinite }) = true;
                    None
                }
                "searchmoves" => {
                    go.search_moves.extend(std::iter::from_fn(argument).map(str::to_owned));
                    go.search_moves.is_empty().then(|| "searchmoves needs at least one move".to_owned())
                }
                _ => match go.number(&keyword) {
                    Some(field) => read_number(&keyword, argument()).map(|number| *field = Some(number)).err(),
                    None => Some(format!("go has no argument {}", quoted(word))),
                },
            };
            go.fault = go.fault.or(fault.map(InputError));
        }
        go
    }

    fn is_keyword(word: &str) -> bool {
        let word = word.to_ascii_lowercase();
        matches!(word.as_str(), "infinite" | "ponder" | "searchmoves") || Self::default().number(&word).is_some()
    }

    fn number(&mut self, keyword: &str) -> Option<&mut Option<i64>> {
        Some(match keyword {
            "p1time" | "wtime" => &mut self.times[0],
            "p2time" | "btime" => &mut self.times[1],
            "p3time" => &mut self.times[2],
            "p4time" => &mut self.times[3],
            "p1inc" | "winc" => &mut self.increments[0],
            "p2inc" | "binc" => &mut self.increments[1],
            "p3inc" => &mut self.increments[2],
            "p4inc" => &mut self.increments[3],
            "movestogo" => &mut self.moves_to_go,
            "movetime" => &mut self.movetime,
            "depth" => &mut self.depth,
            "nodes" => &mut self.nodes,
            "mate" => &mut self.mate,
            _ => return None,
        })
    }
}

fn read_number(keyword: &str, word: Option<&str>) -> Result<i64, String> {
    let word = word.ok_or_else(|| format!("{keyword} needs a whole number"))?;
    word.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => Ok(i64::MAX),
        IntErrorKind::NegOverflow => Ok(i64::MIN),
        _ => Err(format!("{keyword} needs a whole number, not {}", quoted(word))),
    })
}

impl Display for Go {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.ponder { "go ponder" } else { "go" })?;
        for (suffix, values) in [("time", self.times), ("inc", self.increments)] {
            for (seat, value) in (1..).zip(values) {
                value.map_or(Ok(()), |value| write!(formatter, " p{seat}{suffix} {value}"))?;
            }
        }
        let limits = [self.moves_to_go, self.movetime, self.depth, self.nodes, self.mate];
        for (name, value) in ["movestogo", "movetime", "depth", "nodes", "mate"].into_iter().zip(limits) {
            value.map_or(Ok(()), |value| write!(formatter, " {name} {value}"))?;
        }
        if self.infinite {
            formatter.write_str(" infinite")?;
        }
        if self.search_moves.is_empty() {
            Ok(())
        } else {
            write!(formatter, " searchmoves {}", self.search_moves.join(" "))
        }
    }
}
