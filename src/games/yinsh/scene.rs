//! The board as its players know it: the letters' lines upright, and White at the bottom.

use super::fen::piece_at;
use super::geometry::{BOARD, COLUMNS, Points, STEPS, between, each_point, only, point_at, point_name, size};
use super::rules::{MARKERS, PASS, Phase, RINGS, State, Yinsh, ends};
use crate::game::scene::{
    Act, CELL, Draft, Figure, Input, Picture, Piece, Place, Scene, Setting, Side, Stage, Standing, Step, label, lines,
    stamp,
};
use crate::game::{Board, Derived, Move, Portable, Rules};

const LETTERS: &str = "WBwb";
const FIGURES: [&str; 4] = ["white ring", "black ring", "white marker", "black marker"];
/// By the number of rows to win.
const GOALS: [&str; 3] = [
    "The first side to make a row wins.",
    "The first side to take off two rings wins.",
    "The first side to take off three rings wins.",
];
const GUIDE: [&str; 5] = [
    "Make rows of five markers in your colour. Each row lets you take one of your rings off the board.",
    "First the sides take turns to place five rings each on free points.",
    "Then move a ring: click it, and click where it should land. It leaves a marker of your colour behind, and slides \
     along a line over free points. It may jump one unbroken stretch of markers, and then lands right behind them. \
     Those markers turn over. A ring never jumps a ring.",
    "When five of your markers lie in a line, click the row to remove it, and then one of your rings. This also holds \
     when your opponent made the row for you. Where rows overlap, a first click shows which five will go.",
    "A side that cannot move passes. When all 51 markers are on the board, the side with more rings off wins.",
];

/// Places are the points in their order.
fn place(point: usize) -> usize {
    size(BOARD & (only(point) - 1)) as usize
}

fn centre(point: usize) -> (i32, i32) {
    let (across, up) = ((point / 11) as i32 - 5, (point % 11) as i32 - 5);
    (across * CELL * 866 / 1000, across * CELL / 2 - up * CELL)
}

pub(super) fn board() -> Board {
    let spot = |point| {
        let (x, y) = centre(point);
        (point, point_name(point), x as f32 / CELL as f32, -y as f32 / CELL as f32)
    };
    let points = Board::of_points(each_point(BOARD).map(spot)).linking(|from, to| from.distance(to.x, to.y) < 1.1);
    let kinds = FIGURES.into_iter().zip(LETTERS.chars()).enumerate();
    kinds.fold(points.mirrored().turned(6), |board, (kind, (name, letter))| {
        board.with_kind(name, letter, Some(kind % 2))
    })
}

fn backdrop() -> String {
    const INK: &str = "#4b6178";
    let neighbours = |point| STEPS.map(|step| (point, point + step));
    let on_board = |&(_, next): &(usize, usize)| next < 128 && BOARD & only(next) != 0;
    let segments = each_point(BOARD).flat_map(neighbours).filter(on_board).map(|(from, to)| [centre(from), centre(to)]);
    let mut markup = stamp("yinsh-board", (0, 0)) + &lines(segments, "#52687f", 3);
    for (column, letter) in ('a'..='k').enumerate() {
        let (x, y) = centre(point_at(column, COLUMNS[column].0));
        markup += &label(letter, (x, y + 62), 26, INK);
        if let Some((x, y)) = each_point(BOARD).find(|point| point % 11 == column).map(centre) {
            markup += &label(column + 1, (x - 56, y - 32), 26, INK);
        }
    }
    markup
}

fn pieces(state: &State) -> Vec<Piece> {
    each_point(BOARD).filter_map(|point| Some((place(point), LETTERS.find(piece_at(state, point))?))).collect()
}

fn row_points(action: Move) -> Points {
    let (from, to) = ends(action);
    only(from) | between(from, to) | only(to)
}

pub(super) struct Pose<'a> {
    pub game: &'a Yinsh,
    pub state: &'a State,
}

impl Pose<'_> {
    /// One click removes a row that lies by itself. Where rows overlap, a first click only shows the five.
    fn row_steps(&self, action: Move) -> Vec<Step> {
        let rows = self.game.legal_moves(self.state);
        let others = |action| rows.iter().copied().filter(move |&other| other != action);
        let own = |action| others(action).fold(row_points(action), |own, other| own & !row_points(other));
        // What chooses a row: the markers that no other row has, or else its first.
        let handle = |action| Some(own(action)).filter(|&own| own != 0).unwrap_or_else(|| only(ends(action).0));
        let (row, places) = (row_points(action), |points| each_point(points).map(place));
        let step = |act, prompt, clicks| Step { clicks, ..Step::new(act, prompt, 0).touching(places(row)) };
        if own(action) == row {
            return vec![step(Act::Take, "remove a row", places(row).collect())];
        }
        // The other rows can still be chosen instead, so their handles confirm nothing.
        let spare = others(action).fold(row, |spare, other| spare & !handle(other));
        let spare = if spare == 0 { only(ends(action).1) } else { spare };
        let confirming = places(spare & handle(action)).chain(places(spare & !handle(action)));
        vec![
            step(Act::Choose, "choose a row by its circled marker", places(handle(action)).collect()),
            step(Act::Take, "click the crossed row to remove it", confirming.collect()),
        ]
    }
}

impl Picture for Pose<'_> {
    fn stage(&self) -> Stage {
        let goals = Input::Choice(&[("3", "3 (standard)"), ("2", "2"), ("1", "1 (blitz)")]);
        Stage {
            title: "YINSH",
            guide: [&GUIDE[..1], &[GOALS[usize::from(self.game.goal) - 1]], &GUIDE[1..]].concat(),
            settings: vec![Setting::new("rows", "Rows to win", self.game.goal, goals)],
            sides: vec![Side { name: "White", colour: "#ffffff" }, Side { name: "Black", colour: "#3a3d44" }],
            bounds: [-540, -530, 1080, 1080],
            art: include_str!("art.svg").into(),
            backdrop: backdrop(),
            places: each_point(BOARD).map(|point| Place::round(point_name(point), centre(point), CELL / 2)).collect(),
            figures: FIGURES.iter().zip(LETTERS.chars()).map(|(name, key)| Figure::new("yinsh", name, key)).collect(),
            counters: Vec::new(),
        }
    }

    fn scene(&self) -> Scene {
        let standing = |seat: usize| Standing {
            emblem: seat,
            score: format!("{}/{}", self.state.removed[seat], self.game.goal),
            details: match self.state.phase {
                Phase::Place => format!("{} to place", i32::from(RINGS) - size(self.state.rings[seat])),
                _ => format!("markers: {}", size(self.state.markers[seat])),
            },
        };
        Scene {
            pieces: pieces(self.state),
            overlay: String::new(),
            standings: vec![standing(0), standing(1)],
            note: format!("Markers left: {}", MARKERS - self.state.marker_count),
        }
    }

    fn steps(&self, action: Move) -> Vec<Step> {
        let (from, to) = ends(action);
        match self.state.phase {
            Phase::Place => vec![Step::new(Act::Put, "place a ring", place(to))],
            Phase::Move if action == PASS => Vec::new(),
            Phase::Move => {
                let turned = each_point(between(from, to) & !self.state.free()).map(place);
                let land = Step::new(Act::Land, "choose where the ring lands", place(to)).touching(turned);
                vec![Step::new(Act::Lift, "move a ring", place(from)), land]
            }
            Phase::Row => self.row_steps(action),
            Phase::Ring => vec![Step::new(Act::Take, "remove one of your rings", place(to)).touching([place(to)])],
        }
    }

    fn draft(&self) -> Draft {
        Draft { pieces: pieces(self.state), seat: self.state.side(), counters: Vec::new() }
    }

    /// The phase follows from the board.
    fn write_draft(&self, draft: &Draft) -> String {
        let letters = draft.letters(size(BOARD) as usize, LETTERS);
        let set = |wanted| {
            each_point(BOARD).filter(|&point| letters[place(point)] == wanted).fold(0, |set, point| set | only(point))
        };
        let (rings, markers, black) = ([set('W'), set('B')], [set('w'), set('b')], draft.seat == 1);
        let mut state = State { rings, markers, black_acts: black, black_moves_next: black, ..State::START };
        let has_row = |seat| !state.rows(Portable, seat).is_empty();
        (state.phase, state.black_acts) = match (has_row(1 - state.side()), has_row(state.side())) {
            (true, _) => (Phase::Row, !black),
            (_, true) => (Phase::Row, black),
            _ if markers == [0; 2] && size(rings[0] | rings[1]) < (2 * RINGS).into() => (Phase::Place, black),
            _ => (Phase::Move, black),
        };
        self.game.write_fen(&state)
    }
}
