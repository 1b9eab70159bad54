//! A board that can be played: its circles, the hole, and each seat's crew and way home.

use super::board_file::{BoardFile, Cell, Content, Listed, MOST_PIECES, STANDARD, fault};
use super::circle::Circle;
use super::distance::Distances;
use super::routes::Routes;
use super::squares::{Colour, MOST_SQUARES, Point, Squares, bit, members};
use crate::game::{InputError, mix};

/// One seat's part of the board.
#[derive(Clone, Debug)]
pub(super) struct Crew {
    pub(super) colour: Colour,
    /// The start squares, the commander's among them.
    pub(super) start: Squares,
    pub(super) commander: u8,
    pub(super) mothership: u8,
    pub(super) distances: Distances,
    pub(super) routes: Routes,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) brink: Squares,
    pub(super) circle: Squares,
}

/// The rules of Twistago on one board.
#[derive(Clone, Debug)]
pub struct Twistago {
    pub(super) files: u8,
    pub(super) ranks: u8,
    /// Where each square lies.
    pub(super) points: Vec<Point>,
    pub(super) circles: Vec<Circle>,
    /// For each square, a bit for each circle that holds it.
    circles_at: [u128; MOST_SQUARES],
    /// For each square, those that share a circle with it.
    pub(super) beside: Box<[Squares; MOST_SQUARES]>,
    /// For each colour's view of a square board, where it sees each square.
    pub(super) views: Box<[[Squares; MOST_SQUARES]; 4]>,
    pub(super) hole: Squares,
    /// The squares from which one spin leads into the hole.
    pub(super) brink: Squares,
    /// Each of them, with the circle that does it.
    pub(super) edges: Vec<Edge>,
    pub(super) rescue: Squares,
    pub(super) rescue_squares: Vec<u8>,
    pub(super) cores: Squares,
    /// By seat.
    pub(super) crews: Vec<Crew>,
    /// The motherships of all four colours, seated or not.
    pub(super) motherships: Vec<(Colour, u8)>,
    /// Keeps apart the keys of different boards and numbers of seats.
    pub(super) salt: u64,
}

impl Default for Twistago {
    fn default() -> Self {
        Self::new(STANDARD, 2).expect("the tests read the standard board")
    }
}

impl Twistago {
    pub(super) fn new(text: &str, players: usize) -> Result<Self, InputError> {
        let file = BoardFile::parse(text)?;
        let hole = squares_with(&file, |cell| cell.content == Content::Hole);
        let cells = || (0..).zip(&file.cells);
        let motherships: Vec<_> = cells().filter_map(|(square, cell)| Some((cell.mothership?, square))).collect();
        let landings = squares_with(&file, |cell| cell.mothership.is_some());
        let circles: Vec<_> = sorted(&file.circles)
            .map(|corner| Ok(Circle::new(circle_squares(&file, corner)?, hole, landings)))
            .collect::<Result<_, InputError>>()?;
        let rescue_squares: Vec<_> =
            sorted(&file.rescue).map(|listed| rescue_square(&file, listed)).collect::<Result<_, _>>()?;
        let mut board = Self {
            files: file.files,
            ranks: file.ranks,
            points: file.cells.iter().map(|cell| cell.point).collect(),
            circles_at: circles_by_square(&file, &circles)?,
            beside: Box::new(std::array::from_fn(|square| {
                let holding = circles.iter().filter(|circle| circle.mask & bit(square as u8) != 0);
                holding.fold(0, |set, circle| set | circle.mask)
            })),
            views: Box::new([[0; MOST_SQUARES]; 4]),
            hole,
            brink: circles.iter().fold(0, |brink, circle| brink | circle.brink),
            edges: circles
                .iter()
                .filter(|circle| circle.brink != 0)
                .map(|circle| Edge { brink: circle.brink, circle: circle.mask })
                .collect(),
            circles,
            rescue: rescue_squares.iter().fold(0, |set, &square| set | bit(square)),
            rescue_squares,
            cores: squares_with(&file, |cell| cell.content == Content::Core),
            crews: Vec::new(),
            motherships,
            salt: 0,
        };
        board.crews =
            Colour::seated(players).iter().map(|&colour| board.crew(&file, colour)).collect::<Result<_, _>>()?;
        *board.views = std::array::from_fn(|turns| board.turned(turns));
        board.salt = board.fingerprint();
        Ok(board)
    }

    /// Where each square is after so many quarter turns of the board, each of which gives a colour the corner of the
    /// one before it.
    fn turned(&self, turns: usize) -> [Squares; MOST_SQUARES] {
        let turn =
            |point: Point, _| Point { rank: point.file, file: self.ranks.wrapping_sub(point.rank).wrapping_sub(1) };
        let image = |square: usize| self.square((0..turns).fold(*self.points.get(square)?, turn));
        std::array::from_fn(|square| image(square).map_or(0, bit))
    }

    fn fingerprint(&self) -> u64 {
        let crews = self.crews.iter().flat_map(|crew| [crew.start, bit(crew.mothership)]);
        let sets =
            self.circles.iter().map(|circle| circle.mask).chain([self.hole, self.rescue, self.cores]).chain(crews);
        sets.fold(1, |salt, set| mix(mix(salt ^ set as u64) ^ (set >> 64) as u64))
    }

    pub(super) fn square(&self, point: Point) -> Option<u8> {
        self.points.binary_search(&point).ok().map(|index| index as u8)
    }

    pub(super) fn point(&self, square: u8) -> Point {
        self.points[usize::from(square)]
    }

    #[inline(always)]
    pub(super) fn circles_holding(&self, square: u8) -> u128 {
        self.circles_at[usize::from(square) % MOST_SQUARES]
    }

    fn crew(&self, file: &BoardFile, colour: Colour) -> Result<Crew, InputError> {
        let name = colour.name();
        let mothership = only_square(file, colour, "mothership", |cell| cell.mothership == Some(colour))?;
        let commander = only_square(file, colour, "commander", |cell| cell.content == Content::Commander(colour))?;
        let start = bit(commander) | squares_with(file, |cell| cell.content == Content::Piece(colour));
        let line = |square: u8| file.cells[usize::from(square)].line;
        if let Some(extra) = members(start).nth(MOST_PIECES) {
            return fault(line(extra), format!("{name} has more than {MOST_PIECES} pieces"));
        }
        if start & bit(mothership) != 0 {
            return fault(line(mothership), format!("a {name} piece starts on its own mothership"));
        }
        let distances = Distances::new(self, mothership);
        if let Some(lost) = members(start & distances.stranded).next() {
            let (home, lost) = (self.point(mothership), self.point(lost));
            return fault(line(mothership), format!("{name}'s mothership on {home} cannot be reached from {lost}"));
        }
        let routes = Routes::new(self, &distances, start);
        Ok(Crew { colour, start, commander, mothership, distances, routes })
    }
}

/// The order of a list must not change the game.
fn sorted(list: &[Listed]) -> impl Iterator<Item = Listed> {
    let mut list = list.to_vec();
    list.sort_unstable();
    list.into_iter()
}

fn squares_with(file: &BoardFile, wanted: impl Fn(&Cell) -> bool) -> Squares {
    (0..).zip(&file.cells).filter(|(_, cell)| wanted(cell)).fold(0, |set, (square, _)| set | bit(square))
}

fn only_square(file: &BoardFile, colour: Colour, what: &str, wanted: impl Fn(&Cell) -> bool) -> Result<u8, InputError> {
    let name = colour.name();
    let cell = |square: u8| &file.cells[usize::from(square)];
    match *members(squares_with(file, wanted)).collect::<Vec<_>>() {
        [] => fault(file.last_line, format!("{name} plays in this game, but the board has no {name} {what}")),
        [square] => Ok(square),
        [first, second, ..] => {
            let (first, second) = (cell(first), cell(second));
            fault(first.line, format!("{name} has a {what} on {} and another on {}", first.point, second.point))
        }
    }
}

fn circle_squares(file: &BoardFile, (corner, line): Listed) -> Result<[u8; 4], InputError> {
    let mut squares = [0; 4];
    for (square, point) in squares.iter_mut().zip(corner.clockwise()) {
        match file.square(point) {
            Some(found) => *square = found,
            None if point.file >= file.files => {
                return fault(line, format!("circle {corner} reaches off the right edge of the board"));
            }
            None => return fault(line, format!("circle {corner} reaches off the board at {point}")),
        }
    }
    Ok(squares)
}

fn rescue_square(file: &BoardFile, (point, line): Listed) -> Result<u8, InputError> {
    let Some(square) = file.square(point) else {
        return fault(line, format!("rescue square {point} is off the board"));
    };
    match file.cells[usize::from(square)] {
        Cell { content: Content::Hole, .. } => fault(line, format!("rescue square {point} is in the black hole")),
        Cell { mothership: Some(_), .. } => fault(line, format!("rescue square {point} is a mothership")),
        _ => Ok(square),
    }
}

/// The rules rely on every square being in a circle: a seat with a piece on the board always has a move.
fn circles_by_square(file: &BoardFile, circles: &[Circle]) -> Result<[u128; MOST_SQUARES], InputError> {
    let mut table = [0; MOST_SQUARES];
    for (index, circle) in circles.iter().enumerate() {
        for square in circle.squares {
            table[usize::from(square)] |= 1 << index;
        }
    }
    match file.cells.iter().zip(table).find(|&(cell, circles)| circles == 0 && cell.content != Content::Hole) {
        Some((&Cell { point, line, mothership: Some(colour), .. }, _)) => {
            fault(line, format!("{}'s mothership on {point} cannot be reached: it is in no circle", colour.name()))
        }
        Some((cell, _)) => fault(cell.line, format!("square {} is in no circle", cell.point)),
        None => Ok(table),
    }
}
