//! The circles in space around the black hole. Places are the squares, then the centres of the circles.

use std::sync::LazyLock;

use super::board::Twistago;
use super::board_file::STANDARD;
use super::circle::Circle;
use super::squares::{Colour, Point, bit, members};
use super::state::{HOME, SUNK, State};
use crate::game::scene::{
    Act, CELL, Draft, Figure, Input, Picture, Piece, Place, Scene, Setting, Side, Stage, Standing, Step, label, plate,
    stamp,
};
use crate::game::{Move, Seat, pack_runs};

/// By colour.
const SIDES: [(&str, &str); 4] = [("Red", "#ef5350"), ("Yellow", "#f7d648"), ("Green", "#4fc46a"), ("Blue", "#4d94f5")];
/// A draft has these counters for each seat: ordinary pieces sunk, the commander sunk, and cores held. The quiet
/// turns come last.
const COUNTERS: usize = 3;
const GUIDE: [&str; 6] = [
    "Bring your crew home to the mothership of your colour on the far side. Only a player whose commander, the large \
     piece with a ring, is home can win.",
    "Click the centre of a circle that holds one of your pieces to spin it a quarter turn clockwise. Everything in it \
     moves. If your commander moved, you may spin a circle that holds it once more.",
    "A power core that you spin into the black hole is yours. A piece that falls in is sunk. When a piece comes home, \
     whoever spun takes a core out of the hole, if one lies there.",
    "If you sink an opponent's piece, you must beam one of your ordinary pieces home: click it.",
    "To end a turn you may pay a core to rescue a piece that was sunk earlier: click a free rescue square, which has a \
     dashed rim. A commander comes out first.",
    "The game ends when the player to act has no move, or after 50 rounds in which no piece came home. A piece home \
     scores 10, a core 6, and a sunk piece -10.",
];
/// On a board from a file, and on the standard one.
const CAVEATS: [&str; 2] = [
    "The app's author described the game only in outline. Some of these rules are a reconstruction.",
    "The app's author described the game only in outline. This board, and some of these rules, are a reconstruction.",
];

fn centre(point: Point) -> (i32, i32) {
    (i32::from(point.file) * CELL, -i32::from(point.rank) * CELL)
}

/// The middle of the 2x2 block that a point names.
fn between_four(corner: Point) -> (i32, i32) {
    let (x, y) = centre(corner);
    (x + CELL / 2, y - CELL / 2)
}

fn side(colour: Colour) -> Side {
    let (name, colour) = SIDES[colour as usize];
    Side { name, colour }
}

impl Twistago {
    fn has_standard_board(&self) -> bool {
        static SALTS: LazyLock<Vec<u64>> =
            LazyLock::new(|| (2..=4).flat_map(|seats| Twistago::new(STANDARD, seats)).map(|game| game.salt).collect());
        SALTS.contains(&self.salt)
    }

    /// The letter of each figure: a core, then each seat's piece and commander.
    fn alphabet(&self) -> String {
        std::iter::once('o')
            .chain(self.crews.iter().flat_map(|crew| [crew.colour.letter(), crew.colour.capital()]))
            .collect()
    }

    fn figures_on(&self, state: &State) -> Vec<Piece> {
        let alphabet = self.alphabet();
        let piece = |square: u8| Some((square.into(), alphabet.find(self.letter_on(state, square)?)?));
        members(state.occupied()).filter_map(piece).collect()
    }

    fn hub(&self, circle: &Circle) -> (i32, i32) {
        between_four(self.point(circle.squares[0]))
    }

    fn bounds(&self) -> [i32; 4] {
        let (width, height) = (i32::from(self.files) * CELL, i32::from(self.ranks) * CELL);
        [-CELL, -height, width + CELL, height + CELL]
    }

    fn backdrop(&self) -> String {
        const INK: &str = "#7f89ad";
        let on = |id: &'static str, squares| members(squares).map(move |square| stamp(id, centre(self.point(square))));
        let mut markup = plate(self.bounds(), "#10142b") + &plate(self.bounds(), "url(#twistago-stars)");
        for id in ["twistago-disc", "twistago-rim"] {
            markup.extend(self.circles.iter().map(|circle| stamp(id, self.hub(circle))));
        }
        let squares = self.circles.iter().fold(0, |squares, circle| squares | circle.mask);
        markup.extend(on("twistago-socket", squares & !self.hole).chain(on("twistago-rescue", self.rescue)));
        let mut single = self.hole;
        for corner in members(self.hole).map(|square| self.point(square)) {
            let block = corner.clockwise().into_iter().filter_map(|point| self.square(point)).map(bit).sum::<u128>();
            if (block & self.hole).count_ones() == 4 {
                markup += &stamp("twistago-large-hole", between_four(corner));
                single &= !block;
            }
        }
        markup.extend(on("twistago-hole", single));
        for crew in &self.crews {
            markup += &stamp(&format!("twistago-{}-ship", crew.colour.name()), centre(self.point(crew.mothership)));
        }
        markup.extend(
            (0..).zip('a'..='z').take(self.files.into()).map(|(file, name)| label(name, (file * CELL, 76), 24, INK)),
        );
        markup.extend((0..self.ranks.into()).map(|rank: i32| label(rank + 1, (-76, -rank * CELL), 24, INK)));
        markup
    }

    /// The sunk pieces, small in the hole, and on each mothership how many are aboard.
    fn absent_pieces(&self, state: &State) -> String {
        let mut markup = String::new();
        for ((seat, crew), hole) in
            self.crews.iter().enumerate().zip(members(self.hole).collect::<Vec<_>>().into_iter().cycle())
        {
            let (x, y) = centre(self.point(hole));
            for index in 0..state.sunk[seat] {
                let kind = if index == 0 && state.commander[seat] == SUNK { "commander" } else { "piece" };
                let (sine, cosine) = (f64::from(index) * 0.8 + seat as f64).sin_cos();
                let (x, y) = (x + (26.0 * cosine) as i32, y + (26.0 * sine) as i32);
                let piece = stamp(&format!("twistago-{}-{kind}", crew.colour.name()), (0, 0));
                markup.extend([format!(r#"<g transform="translate({x} {y}) scale(.42)">"#), piece, "</g>".to_owned()]);
            }
        }
        for (seat, crew) in self.crews.iter().enumerate().filter(|&(seat, _)| state.home[seat] > 0) {
            let (x, y) = centre(self.point(crew.mothership));
            markup.extend([
                stamp("twistago-badge", (x + 36, y - 36)),
                label(state.home[seat], (x + 36, y - 36), 26, "#10142b"),
            ]);
        }
        markup
    }
}

pub(super) struct Pose<'a> {
    pub game: &'a Twistago,
    pub state: &'a State,
}

impl Picture for Pose<'_> {
    fn stage(&self) -> Stage {
        let game = self.game;
        let square = |(square, &point): (u8, &Point)| Place {
            editable: game.hole & bit(square) == 0,
            ..Place::round(point.to_string(), centre(point), 38)
        };
        let hub = |circle: &Circle| Place {
            editable: false,
            ..Place::round(format!("circle {}", game.point(circle.squares[0])), game.hub(circle), 70)
        };
        let (mut figures, mut counters) = (vec![Figure::new("twistago", "core", 'o')], Vec::new());
        for crew in &game.crews {
            let (colour, name) = (crew.colour, side(crew.colour).name);
            figures.push(Figure::new("twistago", &format!("{} piece", colour.name()), colour.letter()));
            figures.push(Figure::new("twistago", &format!("{} commander", colour.name()), colour.capital()));
            counters.push((format!("{name} pieces sunk"), crew.start.count_ones() as u8 - 1));
            counters.push((format!("{name} commander sunk"), 1));
            counters.push((format!("{name} cores"), game.cores.count_ones() as u8));
        }
        counters.push(("Quiet turns".to_owned(), game.quiet_limit() as u8));
        Stage {
            title: "Twistago",
            guide: [&GUIDE[..], &[CAVEATS[usize::from(game.has_standard_board())]]].concat(),
            settings: vec![Setting::players(game.crews.len()), Setting::new("board", "Board file", "", Input::File)],
            sides: game.crews.iter().map(|crew| side(crew.colour)).collect(),
            bounds: game.bounds(),
            art: include_str!("art.svg").into(),
            backdrop: game.backdrop(),
            places: (0..).zip(&game.points).map(square).chain(game.circles.iter().map(hub)).collect(),
            figures,
            counters,
        }
    }

    fn scene(&self) -> Scene {
        let state = self.state;
        let standing = |seat: Seat| {
            let home = if state.commander[seat] == HOME { "home with the commander" } else { "home" };
            let cores = if state.held[seat] == 1 { "core" } else { "cores" };
            let counts = [(state.home[seat], home), (state.sunk[seat], "sunk"), (state.held[seat], cores)];
            let counts =
                counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| format!("{count}\u{A0}{noun}"));
            let details = counts.collect::<Vec<_>>().join(", ");
            Standing { emblem: 2 + 2 * seat, score: state.score(seat).to_string(), details }
        };
        let caveat = if self.game.has_standard_board() { " The board is a reconstruction." } else { "" };
        Scene {
            pieces: self.game.figures_on(state),
            overlay: self.game.absent_pieces(state),
            standings: (0..self.game.crews.len()).map(standing).collect(),
            note: format!("Cores in the hole: {}.{caveat}", state.cores_in_hole),
        }
    }

    fn steps(&self, action: Move) -> Vec<Step> {
        let (game, mut state, mut steps) = (self.game, *self.state, Vec::new());
        let parts = game.play(&mut { state }, action);
        let mut push = |step: Step, state: &State| steps.push(Step { pieces: Some(game.figures_on(state)), ..step });
        for (circle, prompt) in parts.spins.into_iter().flatten().zip(["spin a circle", "spin your commander again"]) {
            let index = game.circles.iter().take_while(|other| other.squares != circle.squares).count();
            state.spin(game, circle);
            push(
                Step::new(Act::Rotate, prompt, game.points.len() + index).touching(circle.squares.map(usize::from)),
                &state,
            );
        }
        if let Some(square) = parts.beam {
            state.beam(square);
            push(Step::new(Act::Take, "beam a piece home", square.into()).touching([square.into()]), &state);
        }
        let rescue = |square| Step::new(Act::Choose, "rescue a piece", square).touching([square]);
        steps.extend(parts.rescue.map(usize::from).map(rescue));
        steps
    }

    fn draft(&self) -> Draft {
        let state = self.state;
        let counters = (0..self.game.crews.len()).flat_map(|seat| {
            let commander = u8::from(state.commander[seat] == SUNK);
            [state.sunk[seat] - commander, commander, state.held[seat]]
        });
        let counters = counters.chain([state.quiet as u8]).collect();
        Draft { pieces: self.game.figures_on(state), seat: state.mover(), counters }
    }

    /// The pieces that are neither on the board nor sunk are home.
    fn write_draft(&self, draft: &Draft) -> String {
        let game = self.game;
        let letters = draft.letters(game.points.len(), &game.alphabet());
        let letter = |point| game.square(point).map_or('.', |square| letters[usize::from(square)]);
        let row = |rank| pack_runs((0..game.files).map(|file| letter(Point { rank, file })));
        let mut lists = [String::new(), String::new(), String::new()];
        for (seat, crew) in game.crews.iter().enumerate() {
            let [sunk, commander, cores] = [0, 1, 2].map(|counter| draft.counter(COUNTERS * seat + counter));
            let ordinary = crew.start.count_ones() as usize - 1;
            for (letter, all, sunk) in [(crew.colour.capital(), 1, commander), (crew.colour.letter(), ordinary, sunk)] {
                let on_board = letters.iter().filter(|&&other| other == letter).count();
                lists[0].extend(std::iter::repeat_n(letter, all.saturating_sub(on_board + sunk)));
                lists[1].extend(std::iter::repeat_n(letter, sunk));
            }
            lists[2].extend(std::iter::repeat_n(crew.colour.letter(), cores));
        }
        let rows = (0..game.ranks).rev().map(row).collect::<Vec<_>>().join("/");
        let lists = lists.map(|list| if list.is_empty() { "-".to_owned() } else { list }).join(" ");
        let quiet = draft.counter(COUNTERS * game.crews.len());
        format!("{rows} {} {lists} {quiet}", game.crews[draft.seat % game.crews.len()].colour.letter())
    }
}
