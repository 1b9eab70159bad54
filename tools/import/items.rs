//! What the scanner makes of a text, and the games are put together from.

use super::numbering::Number;
use crate::game::records::{Transcript, Verdict};
use crate::game::{InputError, Seat, Spec};

/// What stands between an item and the one before it, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    Space,
    Line,
    /// A line of words.
    Remark,
    BlankLine,
    /// Words after a blank line.
    Title,
    /// A line such as `Game 2`, `Ann vs Bo` or `[Event "Cup"]`, which plainly starts a game.
    Heading,
}

pub(super) struct Item {
    pub line: usize,
    pub gap: Gap,
    /// The last words that were passed over before it, in lower case.
    pub title: String,
    /// The move number in front of it.
    pub number: Option<Number>,
    pub kind: ItemKind,
}

pub(super) enum ItemKind {
    Header(Detail),
    /// With the seat that is named in front of it.
    Move(String, Option<Seat>),
    /// One of a position for each move: the game's name, the FEN, and the move that led to it.
    Step(&'static str, String, Option<String>),
    /// Moves in a line of other words, which may or may not have been played.
    Mention(Vec<String>),
    /// None at all for a game that is said to be unfinished.
    Result(Vec<Verdict>, Wording),
    Whole(Transcript),
    Fault(InputError),
}

/// What a header says of the game below it.
pub(super) enum Detail {
    /// And whether it holds for the games after that too.
    Spec(Spec, bool),
    Setting(String, String),
    /// And the spec to take if nothing else tells.
    Fen(String, Option<&'static str>),
    /// And the game, if the side was called by a word of its own.
    Name(Seat, String, Option<&'static str>),
    /// A colour, its player's name, and the game that has the colour. Its seat depends on the rules.
    Colour(String, String, &'static str),
}

/// How a result is given, which tells where it may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wording {
    /// On a line of moves, or as a bare `1-0`.
    Ending,
    Tag,
    Field,
    /// A line such as `White wins`.
    Sentence,
    /// Among other words.
    Aside,
}
