//! What a GUI draws and what a player clicks, as plain data, so that a GUI needs to know no rules.
//!
//! Lengths are in units of which about [`CELL`] part two neighbouring places, and y grows downwards. Markup is SVG
//! that the game itself writes: it must never hold a user's text.

use serde::{Deserialize, Serialize};

use super::{Move, Seat};

/// About how far apart two neighbouring places are.
pub const CELL: i32 = 100;

/// A position as people see and handle it.
pub trait Picture {
    /// What stays the same in every position on this board.
    fn stage(&self) -> Stage;

    /// What this position shows.
    fn scene(&self) -> Scene;

    /// What to click for a legal move. No two moves may have the same clicks, but one may go on where another ends.
    /// A move without steps gets a button.
    fn steps(&self, action: Move) -> Vec<Step>;

    /// The position as an editor holds it.
    fn draft(&self) -> Draft;

    /// The FEN of any draft on this board. Reading it tells whether it can be played from.
    fn write_draft(&self, draft: &Draft) -> String;
}

/// What stays the same in every position on one board.
#[derive(Default, Serialize)]
pub struct Stage {
    /// The game's name for people.
    pub title: &'static str,
    /// How to play, a paragraph each.
    pub guide: Vec<&'static str>,
    /// What a new game offers.
    pub settings: Vec<Setting>,
    /// One for each seat.
    pub sides: Vec<Side>,
    /// Left, top, width and height.
    pub bounds: [i32; 4],
    /// An SVG document that defines the figures, each around the origin. Its ids start with the game's name.
    pub art: String,
    /// Markup for the empty board.
    pub backdrop: String,
    /// Scenes and steps name them by their index.
    pub places: Vec<Place>,
    /// Scenes name them by their index.
    pub figures: Vec<Figure>,
    /// What each of a draft's counters counts, and its largest value.
    pub counters: Vec<(String, u8)>,
}

/// A key of the game's spec that a player may choose.
#[derive(Serialize)]
pub struct Setting {
    /// In the spec.
    pub key: &'static str,
    /// For people.
    pub label: &'static str,
    /// In this game. An empty value leaves the key out.
    pub value: String,
    /// How it is chosen.
    pub input: Input,
}

/// How a setting is chosen.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// Values, each with its label.
    Choice(&'static [(&'static str, &'static str)]),
    /// Typed.
    Text,
    /// A file is picked.
    File,
}

impl Setting {
    /// A setting with its value in this game.
    pub fn new(key: &'static str, label: &'static str, value: impl std::fmt::Display, input: Input) -> Self {
        Self { key, label, value: value.to_string(), input }
    }

    /// The usual choice of two to four seats.
    pub fn players(seats: usize) -> Self {
        Self::new("players", "Players", seats, Input::Choice(&[("2", "2"), ("3", "3"), ("4", "4")]))
    }
}

/// A seat as people know it.
#[derive(Serialize)]
pub struct Side {
    /// Such as "White".
    pub name: &'static str,
    /// For graphs and bars.
    pub colour: &'static str,
}

/// Somewhere that holds a piece or takes a click.
#[derive(Serialize)]
pub struct Place {
    /// For screen readers and the editor.
    pub name: String,
    /// Of the centre.
    pub x: i32,
    /// Of the centre.
    pub y: i32,
    /// How far from the centre a click counts, unless there is an outline.
    pub radius: i32,
    /// A polygon, for figures that fill their place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outline: Vec<(i32, i32)>,
    /// The size of a figure here, in percent.
    pub scale: i32,
    /// Whether an editor may put a piece here.
    pub editable: bool,
}

impl Place {
    /// An editable place of the usual size.
    pub fn round(name: String, (x, y): (i32, i32), radius: i32) -> Self {
        Self { name, x, y, radius, outline: Vec::new(), scale: 100, editable: true }
    }
}

/// A kind of piece.
#[derive(Default, Serialize)]
pub struct Figure {
    /// Such as "white ring".
    pub name: String,
    /// An id in the stage's art.
    pub art: String,
    /// The colours of the place's outline and of its edge, for a figure that fills it.
    pub fill: Option<[&'static str; 2]>,
    /// The letter that puts it on the board in an editor. Without one, the editor does not offer it.
    pub key: Option<char>,
}

impl Figure {
    /// A figure whose art has the id `GAME-NAME`, with hyphens for spaces.
    pub fn new(game: &str, name: &str, key: char) -> Self {
        Self { name: name.to_owned(), art: format!("{game}-{}", name.replace(' ', "-")), fill: None, key: Some(key) }
    }
}

/// The index of a place, and that of the figure on it.
pub type Piece = (usize, usize);

/// What one position shows.
#[derive(Default, Serialize)]
pub struct Scene {
    /// At most one on a place.
    pub pieces: Vec<Piece>,
    /// Markup to lay over the pieces.
    pub overlay: String,
    /// One for each seat.
    pub standings: Vec<Standing>,
    /// What belongs to no seat, such as the markers that are left.
    pub note: String,
}

/// How a seat stands.
#[derive(Serialize)]
pub struct Standing {
    /// The figure that stands for the seat.
    pub emblem: usize,
    /// Such as `2/3`.
    pub score: String,
    /// A few words beside the score.
    pub details: String,
}

/// What a click does, and so how it is animated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Act {
    /// A new piece arrives.
    Put,
    /// A piece is picked up, to land in the next step.
    Lift,
    /// The piece that was picked up comes down.
    Land,
    /// Each piece that is touched goes to the next such place, clockwise around the click.
    Rotate,
    /// The pieces that are touched leave the board.
    Take,
    /// Nothing moves yet.
    Choose,
}

/// One click of a move.
#[derive(Clone, Serialize)]
pub struct Step {
    /// What it does.
    pub act: Act,
    /// What to tell a player who may make it, such as "move a ring".
    pub prompt: &'static str,
    /// Any of these places makes the step. The first is where it is shown.
    pub clicks: Vec<usize>,
    /// The other places that it changes.
    pub touches: Vec<usize>,
    /// The board after it, where a later step needs that to be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Vec<Piece>>,
}

impl Step {
    /// A click on one place.
    pub fn new(act: Act, prompt: &'static str, place: usize) -> Self {
        Self { act, prompt, clicks: vec![place], touches: Vec::new(), pieces: None }
    }

    /// The same step, changing these places too.
    pub fn touching(self, places: impl IntoIterator<Item = usize>) -> Self {
        Self { touches: places.into_iter().collect(), ..self }
    }
}

/// A position being set up, which need not be possible. It comes from outside, so any index may be out of range.
#[derive(Serialize, Deserialize)]
pub struct Draft {
    /// What stands where.
    pub pieces: Vec<Piece>,
    /// Who acts.
    pub seat: Seat,
    /// One for each of [`Stage::counters`].
    pub counters: Vec<u8>,
}

impl Draft {
    /// For each of the first `places`, the letter of its figure, or a dot.
    pub fn letters(&self, places: usize, alphabet: &str) -> Vec<char> {
        let mut letters = vec!['.'; places];
        for &(place, figure) in self.pieces.iter().filter(|&&(place, _)| place < places) {
            letters[place] = alphabet.chars().nth(figure).unwrap_or('.');
        }
        letters
    }

    /// Zero if the draft lacks it.
    pub fn counter(&self, index: usize) -> usize {
        self.counters.get(index).map_or(0, |&count| count.into())
    }
}

/// Markup for straight lines.
pub fn lines(segments: impl IntoIterator<Item = [(i32, i32); 2]>, colour: &str, width: i32) -> String {
    let path: Vec<_> =
        segments.into_iter().map(|[from, to]| format!("M{} {}L{} {}", from.0, from.1, to.0, to.1)).collect();
    let path = path.concat();
    format!(r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#)
}

/// Markup for a coordinate or a number, centred on a point.
pub fn label(text: impl std::fmt::Display, (x, y): (i32, i32), size: i32, colour: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" dy=".35em" text-anchor="middle" font-size="{size}" fill="{colour}">{text}</text>"#)
}

/// Markup for a piece of the stage's art.
pub fn stamp(id: &str, (x, y): (i32, i32)) -> String {
    format!(r##"<use href="#{id}" x="{x}" y="{y}"/>"##)
}

/// Markup for the plate that a board lies on.
pub fn plate([x, y, width, height]: [i32; 4], fill: &str) -> String {
    let corner = width.max(height) / 70;
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{corner}" fill="{fill}"/>"#)
}
