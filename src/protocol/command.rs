//! What a host sends.

use std::fmt::{self, Display};

use super::{Go, MOST_LINE_BYTES};
use crate::game::{InputError, choose, quoted, refuse};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Ugi,
    Uci,
}

impl Display for Dialect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Ugi { "ugi" } else { "uci" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    FirstSeatsTurn,
    GameOver,
    Result,
    Turn,
    Moves,
    Fen,
    Scores,
}

const QUERIES: [(&str, Query); 7] = [
    ("p1turn", Query::FirstSeatsTurn),
    ("gameover", Query::GameOver),
    ("result", Query::Result),
    ("turn", Query::Turn),
    ("moves", Query::Moves),
    ("fen", Query::Fen),
    ("scores", Query::Scores),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Hello(Dialect),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// Without a FEN, the start position.
    Position {
        fen: Option<String>,
        moves: Vec<String>,
    },
    Moves(Vec<String>),
    Go(Box<Go>),
    Perft(u32),
    Stop,
    PonderHit,
    Query(Query),
    Draw,
    Evaluate,
    Help,
    Debug(bool),
    Quit,
}

impl Command {
    /// Reads a line. A blank one, or a comment, is no command.
    pub fn parse(line: &str) -> Result<Option<Self>, InputError> {
        if line.len() > MOST_LINE_BYTES {
            return Err(Self::too_long());
        }
        let line = line.trim_start_matches('\u{FEFF}');
        let words = before_comment(line);
        let Some((name, arguments)) = words.split_first() else { return Ok(None) };
        let name = name.to_ascii_lowercase();
        let alone = |command: Self| match arguments {
            [] => Ok::<_, InputError>(command),
            [extra, ..] => refuse!("{name} takes no argument, such as {}", quoted(extra)),
        };
        Ok(Some(match name.as_str() {
            "ugi" => alone(Self::Hello(Dialect::Ugi))?,
            "uci" => alone(Self::Hello(Dialect::Uci))?,
            "uginewgame" | "ucinewgame" => alone(Self::NewGame)?,
            "d" => alone(Self::Draw)?,
            "eval" => alone(Self::Evaluate)?,
            // A host waits on these, so a stray word must not turn them into errors.
            "isready" => Self::IsReady,
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "help" => Self::Help,
            "setoption" => read_option(line)?,
            "position" => read_position(arguments)?,
            "moves" => Self::Moves(read_moves(arguments)),
            "go" => read_go(arguments)?,
            "query" => Self::Query(choose("a query", &arguments.join(" "), &QUERIES)?),
            "debug" => Self::Debug(choose("debug", &arguments.join(" "), &[("on", true), ("off", false)])?),
            _ => refuse!("unknown command {}; 'help' lists the commands", quoted(words[0])),
        }))
    }

    pub(super) fn sets_the_position(&self) -> bool {
        let sets_the_game = matches!(self, Self::SetOption { name, .. } if is(name, "Game"));
        sets_the_game || matches!(self, Self::NewGame | Self::Position { .. } | Self::Moves(_))
    }

    pub fn too_long() -> InputError {
        InputError("the line is longer than 1 MiB".to_owned())
    }
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

/// The last field of a FEN may start with `#` too, as in `#g1` or `- #`. The word `moves` after it tells.
fn before_comment(line: &str) -> Vec<&str> {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    let ends_fen = |index: usize| {
        let has_fen = index > 2 && is(words[0], "position") && is(words[1], "fen");
        has_fen
            && words.get(index + 1).is_some_and(|next| is(next, "moves"))
            && (words[index] != "#" || words[index - 1] == "-")
    };
    let comment = (0..words.len()).find(|&index| words[index].starts_with('#') && !ends_fen(index));
    words.truncate(comment.unwrap_or(words.len()));
    words
}

fn read_moves(words: &[&str]) -> Vec<String> {
    words.iter().filter(|word| !is(word, "moves")).map(|&word| word.to_owned()).collect()
}

fn read_position(arguments: &[&str]) -> Result<Command, InputError> {
    let (setup, moves) = arguments.split_at(arguments.iter().take_while(|word| !is(word, "moves")).count());
    let fen = match setup {
        [start] if is(start, "startpos") => None,
        [keyword, start] if is(keyword, "fen") && is(start, "startpos") => None,
        [keyword, fields @ ..] if is(keyword, "fen") && !fields.is_empty() => Some(fields.join(" ")),
        _ => refuse!("position takes 'startpos' or 'fen FEN', then 'moves ...', not {}", quoted(&setup.join(" "))),
    };
    Ok(Command::Position { fen, moves: read_moves(moves) })
}

fn read_go(arguments: &[&str]) -> Result<Command, InputError> {
    match arguments {
        [keyword, rest @ ..] if is(keyword, "perft") => match rest.join(" ").parse() {
            Ok(depth) => Ok(Command::Perft(depth)),
            Err(_) => refuse!("go perft takes a number of moves, not {}", quoted(&rest.join(" "))),
        },
        _ => Ok(Command::Go(Box::new(Go::parse(arguments)))),
    }
}

/// A value keeps its spaces. Where it may hold a path, only a `#` that stands alone starts a comment.
fn read_option(line: &str) -> Result<Command, InputError> {
    const WITH_PATHS: [&str; 3] = ["Game", "EvalFile", "TablePath"];
    let words: Vec<&str> = line.split_whitespace().skip(1).take_while(|&word| word != "#").collect();
    let (naming, valuing) = words.split_at(words.iter().take_while(|word| !is(word, "value")).count());
    let name = match naming {
        [keyword, name @ ..] if is(keyword, "name") && !name.is_empty() => name.join(" "),
        _ => refuse!("setoption is written 'setoption name NAME value VALUE'"),
    };
    let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    let has_path = WITH_PATHS.iter().any(|option| is(&name, option));
    let length = valuing.iter().take_while(|word| has_path || !word.starts_with('#')).count();
    let value = match &valuing[..length] {
        [] | [_] => "",
        [_, only] => only,
        [_, first, .., last] => &line[offset(first)..offset(last) + last.len()],
    };
    Ok(Command::SetOption { name, value: value.to_owned() })
}

impl Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hello(dialect) => dialect.fmt(formatter),
            Self::IsReady => formatter.write_str("isready"),
            Self::SetOption { name, value } => write!(formatter, "setoption name {name} value {value}"),
            Self::NewGame => formatter.write_str("uginewgame"),
            Self::Position { fen, moves } => {
                match fen {
                    Some(fen) => write!(formatter, "position fen {fen}")?,
                    None => formatter.write_str("position startpos")?,
                }
                if moves.is_empty() { Ok(()) } else { write!(formatter, " moves {}", moves.join(" ")) }
            }
            Self::Moves(moves) => write!(formatter, "moves {}", moves.join(" ")),
            Self::Go(go) => go.fmt(formatter),
            Self::Perft(depth) => write!(formatter, "go perft {depth}"),
            Self::Stop => formatter.write_str("stop"),
            Self::PonderHit => formatter.write_str("ponderhit"),
            Self::Query(query) => {
                let name = QUERIES.iter().find(|(_, known)| known == query).map_or("", |&(name, _)| name);
                write!(formatter, "query {name}")
            }
            Self::Draw => formatter.write_str("d"),
            Self::Evaluate => formatter.write_str("eval"),
            Self::Help => formatter.write_str("help"),
            Self::Debug(on) => write!(formatter, "debug {}", if *on { "on" } else { "off" }),
            Self::Quit => formatter.write_str("quit"),
        }
    }
}
