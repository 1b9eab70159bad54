//! How a game's players write games down.
//!
//! Every game can be read as a list of moves, with move numbers, headers, remarks and results. [`RecordFormats`] adds
//! what is particular to one game. It deals in plain text: the reader plays each move by the rules, and checks it.
//! Seats count from 0 here.

use std::ops::Range;

/// What a game adds to the reading and writing of records. Start from [`Self::PLAIN`].
#[derive(Clone, Copy, Debug)]
pub struct RecordFormats {
    /// For each seat, the words in lower case that its players have for it, besides `white`, `black` and `player1`.
    pub sides: &'static [&'static [&'static str]],
    /// The names of the sides in the game's picture, in lower case, where a name's seat depends on the number of seats.
    /// A header such as `Green: Ann` may use them.
    pub colours: &'static [&'static str],
    /// Words in lower case that a `Game` or `Variant` header may hold, each with the spec that it stands for.
    pub aliases: &'static [(&'static str, &'static str)],
    /// The specs that are tried, besides the game's default, on a list of moves that names no game.
    pub guesses: &'static [&'static str],
    /// Endings that other programs do not have, each with what to say of a record that goes on after it.
    pub disputed_endings: &'static [(&'static str, &'static str)],
    /// Finds a passage in the game's own format.
    pub read: Option<ReadPassage>,
    /// Writes a game in the game's own format.
    pub write: Option<fn(&Transcript) -> Export>,
}

impl RecordFormats {
    /// Lists of moves, and nothing more.
    pub const PLAIN: Self =
        Self { sides: &[], colours: &[], aliases: &[], guesses: &[], disputed_endings: &[], read: None, write: None };
}

/// Is shown each `line` of a file, and the `text` from that line's start to the end of the file. It returns the passage
/// that begins on the line, if there is one, and must be quick to return `None`.
pub type ReadPassage = fn(line: &str, text: &str) -> Option<Passage>;

/// A part of a text that is in a game's own format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The bytes of the text that it covers. What follows them is read as usual.
    pub span: Range<usize>,
    /// What it says.
    pub content: Content,
}

/// What a [`Passage`] says. Its lines count from 0, at the line on which it begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A whole game.
    Game(Transcript),
    /// The position from which the moves after it start.
    Start {
        /// As the game reads it.
        fen: String,
        /// The spec to take if nothing else says which game it is.
        usual_spec: Option<&'static str>,
    },
    /// A position in a format that lists one for each move. It must follow from the one before it.
    Step {
        /// As the game reads it.
        fen: String,
        /// The move that led here, if it is given.
        word: Option<String>,
    },
    /// It is in this format, but cannot be read.
    Fault {
        /// Where the fault lies.
        line: usize,
        /// What is wrong there, in a player's words.
        reason: String,
    },
}

/// A game as it is written down.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    /// The game and its settings.
    pub spec: String,
    /// The start, unless it is the spec's own.
    pub fen: Option<String>,
    /// The players by seat, as far as they are known.
    pub names: Vec<String>,
    /// The moves in their order.
    pub moves: Vec<WrittenMove>,
    /// All that is said of the result, each with its line. It must agree, also with the rules.
    pub verdicts: Vec<(usize, Verdict)>,
}

impl Transcript {
    /// The `[Game]` and `[FEN]` lines that must stand above the moves, where the game is not one of the `usual` specs
    /// from its start.
    #[must_use]
    pub fn tags(&self, usual: &[&str]) -> String {
        let game = (!usual.contains(&&*self.spec)).then(|| format!("[Game \"{}\"]\n", self.spec));
        game.into_iter().chain(self.fen.as_ref().map(|fen| format!("[FEN \"{fen}\"]\n"))).collect()
    }
}

/// One move of a [`Transcript`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove {
    /// In any spelling that the game reads. A writer gets the protocol's.
    pub word: String,
    /// Who made it, if the record says. A writer is always told.
    pub seat: Option<usize>,
    /// Where it stands, for messages.
    pub line: usize,
}

/// What a record says of how its game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// This seat won.
    Won(usize),
    /// This seat lost.
    Lost(usize),
    /// Nobody won.
    Drawn,
    /// This seat resigned. Without one, it is the loser, or else the seat to act.
    Resigned(Option<usize>),
    /// This seat ran out of time. Without one, it is the loser, or else the seat to act.
    OutOfTime(Option<usize>),
    /// These words give a result that cannot be made out. It is an error unless something else says who won.
    Unclear(String),
}

/// A game in its players' own format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// Without a line end after it.
    pub text: String,
    /// Why the format's own programs will read the game differently, if they will.
    pub dispute: Option<String>,
}
