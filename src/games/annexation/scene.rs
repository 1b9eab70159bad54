//! The coloured cells, and below them a swatch for each colour. Places are the cells, then the swatches.

use std::collections::BTreeSet;

use super::board::{Annexation, State};
use super::notation::{LETTERS, NAMES};
use super::rules::MOST_COLOURS;
use super::tiling::{Layout, Tiling};
use crate::game::scene::{
    Act, CELL, Draft, Figure, Input, Picture, Piece, Place, Scene, Setting, Side, Stage, Standing, Step, label, lines,
    plate,
};
use crate::game::{Derived, Move, Rules, Seat};

type Point = (i32, i32);

const GROUND: &str = "#14161b";
const PAINTS: [&str; MOST_COLOURS] =
    ["#e5484d", "#55b559", "#f7d648", "#3d7fe6", "#9559c9", "#474a54", "#f58d2e", "#5fd4dc"];
/// The figures are each colour as a free cell, then as a held one, then as a swatch that may not be chosen.
const HELD: usize = MOST_COLOURS;
const BARRED: usize = 2 * MOST_COLOURS;
const SIDES: [(&str, &str); 4] =
    [("Player 1", "#ffffff"), ("Player 2", "#5b6270"), ("Player 3", "#e08fb8"), ("Player 4", "#b59a5a")];
const CORNERS: [&str; 4] = ["bottom left", "top right", "top left", "bottom right"];
/// From two seats up.
const STALLS: [&str; 3] = [
    "You may choose a colour that takes nothing, but 4 such moves in a row end the game.",
    "You may choose a colour that takes nothing, but 9 such moves in a row end the game.",
    "You may choose a colour that takes nothing, but 16 such moves in a row end the game.",
];
const TILINGS: &[(&str, &str)] = &[
    ("hex", "Hexagons"),
    ("square", "Squares"),
    ("rhomb", "Rhombs"),
    ("floret", "Florets"),
    ("voronoi", "Random polygons"),
];

fn outlines(layout: &Layout) -> Vec<Vec<Point>> {
    let scale = |length: f64| (length * f64::from(CELL)).round() as i32;
    layout.outlines().iter().map(|outline| outline.iter().map(|&(x, y)| (scale(x), scale(y))).collect()).collect()
}

fn middle(outline: &[Point]) -> Point {
    let (x, y) = outline.iter().fold((0, 0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
    (x / outline.len() as i32, y / outline.len() as i32)
}

/// The swatches keep their share of the picture, however many cells there are.
struct Tray {
    board: Point,
    pitch: i32,
    colours: i32,
}

impl Tray {
    fn new(outlines: &[Vec<Point>], colours: u8) -> Self {
        let board = outlines.iter().flatten().fold((0, 0), |most, point| (most.0.max(point.0), most.1.max(point.1)));
        Self { board, pitch: board.0.max(board.1) / 8, colours: colours.into() }
    }

    fn centre(&self, colour: usize) -> Point {
        (self.board.0 / 2 + (2 * colour as i32 + 1 - self.colours) * self.pitch / 2, self.board.1 + self.pitch * 6 / 10)
    }

    fn bounds(&self) -> [i32; 4] {
        let (margin, width) = (self.pitch / 6, self.board.0.max(self.colours * self.pitch));
        [(self.board.0 - width) / 2 - margin, -margin, width + 2 * margin, self.board.1 + self.pitch * 14 / 10 + margin]
    }

    fn swatch(&self, colour: usize) -> Place {
        let ((x, y), radius) = (self.centre(colour), self.pitch * 36 / 100);
        let corner = |step: i32| {
            let (sine, cosine) = f64::from(step * 9).to_radians().sin_cos();
            (x + (cosine * f64::from(radius)).round() as i32, y + (sine * f64::from(radius)).round() as i32)
        };
        let place = Place::round(NAMES[colour].to_owned(), (x, y), radius);
        Place { outline: (0..40).map(corner).collect(), scale: self.pitch * 9 / 10, editable: false, ..place }
    }
}

fn figures(colours: u8) -> Vec<Figure> {
    let free = |(colour, key): (usize, char)| Figure {
        fill: Some([PAINTS[colour], GROUND]),
        key: (colour < colours.into()).then_some(key),
        ..Figure::new("annexation", NAMES[colour], key)
    };
    let faint = |kind: &str, colour: usize, fill| Figure {
        name: NAMES[colour].to_owned(),
        art: format!("annexation-{kind}-{}", NAMES[colour]),
        fill: Some(fill),
        key: None,
    };
    let held = (0..MOST_COLOURS).map(|colour| faint("held", colour, [PAINTS[colour]; 2]));
    let barred = (0..MOST_COLOURS).map(|colour| faint("barred", colour, [GROUND, "#33373f"]));
    LETTERS.char_indices().map(free).chain(held).chain(barred).collect()
}

pub(super) struct Pose<'a, const BLOCKS: usize> {
    pub game: &'a Annexation<BLOCKS>,
    pub state: &'a State<BLOCKS>,
}

impl<const BLOCKS: usize> Pose<'_, BLOCKS> {
    fn cells(&self) -> std::ops::Range<usize> {
        0..self.game.layout.cell_count()
    }

    fn gains(&self, action: Move) -> impl Iterator<Item = usize> {
        let (seat, next) = (self.game.seat(self.state), self.game.after(self.state, action));
        self.cells().filter(move |&cell| self.game.holds(&next, seat, cell) && !self.game.holds(self.state, seat, cell))
    }

    /// A line around a territory, and the seat's number on its corner.
    fn border(&self, seat: Seat, outlines: &[Vec<Point>]) -> String {
        let mut edges = BTreeSet::new();
        for outline in self.cells().filter(|&cell| self.game.holds(self.state, seat, cell)).map(|cell| &outlines[cell])
        {
            for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                // A side that two held cells share lies inside.
                if !edges.remove(&[to, from]) {
                    edges.insert([from, to]);
                }
            }
        }
        let (x, y) = middle(&outlines[self.game.layout.corners()[seat]]);
        let badge = format!(r##"<circle cx="{x}" cy="{y}" r="27" fill="{GROUND}" stroke="#fff" stroke-width="4"/>"##);
        let rim = lines(edges.iter().copied(), GROUND, 15) + &lines(edges, "#fff", 7);
        rim + &badge + &label(seat + 1, (x, y), 36, "#fff")
    }

    fn guide(&self) -> Vec<&'static str> {
        let rules = self.game.rules;
        let paragraphs = [
            (true, "Each player starts from a numbered corner. Whoever holds the most cells at the end wins."),
            (
                true,
                "On your turn, click a colour below the board, or any free cell of that colour. Your territory takes \
                 the colour, and grows by every patch of it that shares a side with you. You cannot choose a colour \
                 that a player holds now.",
            ),
            (rules.forced, "If some colour would take a cell, you must choose such a colour."),
            (!rules.forced, STALLS[rules.seats - 2]),
            (rules.enclosure, "You also take every cell that you have cut off from all other players."),
            (rules.majority, "The game ends when a player holds more than half of the cells, or the board is full."),
            (!rules.majority, "The game ends when the board is full."),
        ];
        paragraphs.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }

    fn settings(&self) -> Vec<Setting> {
        let (rules, layout) = (self.game.rules, &self.game.layout);
        let switch = |key, label, first: bool, choices: &'static [(&str, &str); 2]| {
            Setting::new(key, label, choices[usize::from(!first)].0, Input::Choice(choices))
        };
        let colours = Input::Choice(&[("3", "3"), ("4", "4"), ("5", "5"), ("6", "6"), ("7", "7"), ("8", "8")]);
        let starts = Input::Choice(&[("", "As usual"), ("fair", "Random"), ("distinct", "No neighbours alike")]);
        vec![
            Setting::new("tiling", "Tiling", TILINGS[layout.tiling as usize].0, Input::Choice(TILINGS)),
            Setting::new("size", "Columns x rows", format!("{}x{}", layout.columns, layout.rows), Input::Text),
            Setting::players(rules.seats),
            Setting::new("colors", "Colours", rules.colours, colours),
            Setting::new("start", "Start colours", "", starts),
            switch("capture", "Captures", rules.forced, &[("forced", "Forced"), ("free", "Free choice")]),
            switch("end", "Play until", rules.majority, &[("majority", "A majority"), ("full", "A full board")]),
            switch("enclosure", "Enclosed cells", rules.enclosure, &[("on", "Are taken"), ("off", "Stay free")]),
        ]
    }
}

impl<const BLOCKS: usize> Picture for Pose<'_, BLOCKS> {
    fn stage(&self) -> Stage {
        let (rules, layout) = (self.game.rules, &self.game.layout);
        let outlines = outlines(layout);
        let tray = Tray::new(&outlines, rules.colours);
        let cell = |(cell, outline): (usize, Vec<Point>)| {
            let name = format!("row {}, column {}", cell / layout.columns + 1, cell % layout.columns + 1);
            let place = Place::round(name, middle(&outline), CELL * 4 / 10);
            Place { outline, ..place }
        };
        let swatches = (0..rules.colours.into()).map(|colour| tray.swatch(colour));
        let is_filler = layout.tiling == Tiling::Square && !rules.forced && !rules.majority;
        Stage {
            title: if is_filler { "Filler" } else { "Annexation" },
            guide: self.guide(),
            settings: self.settings(),
            sides: SIDES[..rules.seats].iter().map(|&(name, colour)| Side { name, colour }).collect(),
            bounds: tray.bounds(),
            art: include_str!("art.svg").into(),
            backdrop: plate(tray.bounds(), GROUND),
            places: outlines.into_iter().enumerate().map(cell).chain(swatches).collect(),
            figures: figures(rules.colours),
            counters: vec![("Moves that took nothing".to_owned(), rules.seats.pow(2) as u8)],
        }
    }

    fn scene(&self) -> Scene {
        let (game, state, outlines) = (self.game, self.state, outlines(&self.game.layout));
        let (tray, legal) = (Tray::new(&outlines, game.rules.colours), game.legal_moves(state));
        let mut pieces = self.draft().pieces;
        for (_, figure) in pieces.iter_mut().filter(|(cell, _)| game.owner(state, *cell).is_some()) {
            *figure += HELD;
        }
        let mut overlay: String = (0..game.rules.seats).map(|seat| self.border(seat, &outlines)).collect();
        for colour in 0..usize::from(game.rules.colours) {
            let action = Some(colour as Move).filter(|action| legal.contains(action));
            pieces.push((self.cells().end + colour, if action.is_some() { colour } else { BARRED + colour }));
            if let Some(action) = action {
                let ((x, y), gain) = (tray.centre(colour), format!("+{}", self.gains(action).count()));
                overlay += &label(gain, (x, y + tray.pitch * 58 / 100), tray.pitch * 22 / 100, "#c9cdd6");
            }
        }
        let standing = |seat: Seat| Standing {
            emblem: state.colours[seat].into(),
            score: state.cells[seat].to_string(),
            details: CORNERS[seat].replace(' ', "\u{A0}"),
        };
        let note = format!("Free cells: {} of {}", state.free_cells, self.cells().end);
        Scene { pieces, overlay, standings: (0..game.rules.seats).map(standing).collect(), note }
    }

    fn steps(&self, action: Move) -> Vec<Step> {
        let (colour, colours) = (usize::from(action), self.game.cell_colours(self.state));
        let mut step =
            Step::new(Act::Choose, "choose a colour", self.cells().end + colour).touching(self.gains(action));
        step.clicks.extend(self.cells().filter(|&cell| usize::from(colours[cell]) == colour));
        vec![step]
    }

    fn draft(&self) -> Draft {
        let pieces: Vec<Piece> = self.game.cell_colours(self.state).into_iter().map(usize::from).enumerate().collect();
        let idle = usize::from(self.state.idle).min(self.game.rules.seats.pow(2));
        Draft { pieces, seat: self.game.seat(self.state), counters: vec![idle as u8] }
    }

    fn write_draft(&self, draft: &Draft) -> String {
        let letters = draft.letters(self.cells().end, LETTERS);
        let rows: Vec<String> = letters.chunks(self.game.layout.columns).map(String::from_iter).collect();
        format!("{} {} {}", rows.join("/"), draft.seat.saturating_add(1), draft.counter(0))
    }
}
