//! A game's board as data: places, neighbours, symmetries and kinds of piece.

use std::collections::BTreeMap;

use super::{InputError, MOST_WORDS, Pieces, Seat, refuse};

/// How far from a place the image of another may fall.
const TOLERANCE: f32 = 0.1;

/// What [`Rules::board`](super::Rules::board) gives. Places have numbers of the game's own choice, so that those of a
/// bitboard can be used as they are.
///
/// ```
/// use plyforge::Board;
///
/// let board = Board::grid(3, 3, |column, row| 3 * row + column)
///     .with_kind("cross", 'x', Some(0))
///     .with_kind("nought", 'o', Some(1))
///     .mirrored()
///     .turned(4);
/// assert_eq!((&*board.places()[&4].name, board.places()[&4].neighbours.len()), ("b2", 8));
/// assert_eq!(board.symmetries().len(), 8);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Board {
    places: BTreeMap<usize, Spot>,
    kinds: Vec<Kind>,
    /// The mirrors and turns that were declared, as matrices.
    motions: Vec<[f32; 4]>,
    pub(super) is_grid: bool,
    pub(super) clicks_columns: bool,
}

/// A place on a board.
#[derive(Clone, Debug)]
pub struct Spot {
    /// As moves name it, such as `c3`.
    pub name: String,
    /// To the right, in steps from one place to the next.
    pub x: f32,
    /// Upwards.
    pub y: f32,
    /// The numbers of the places next to it.
    pub neighbours: Vec<usize>,
}

/// A kind of piece.
#[derive(Clone, Debug)]
pub struct Kind {
    /// For people, such as "black king".
    pub name: &'static str,
    /// The key that puts it on the board in the editor.
    pub letter: char,
    /// None for what belongs to no seat, such as a wall.
    pub owner: Option<Seat>,
}

impl Board {
    /// Squares from `a1` at the bottom left, with up to eight neighbours and at most 26 columns. `number` gets a column
    /// and a row, each from 0.
    pub fn grid(columns: usize, rows: usize, number: impl Fn(usize, usize) -> usize) -> Self {
        let square = |(column, letter): (usize, char), row: usize| {
            (number(column, row), format!("{letter}{}", row + 1), column as f32, row as f32)
        };
        let squares = (0..rows).flat_map(|row| (0..columns).zip('a'..).map(move |column| square(column, row)));
        Self { is_grid: true, ..Self::of_points(squares).linking(|from, to| from.distance(to.x, to.y) < 1.5) }
    }

    /// Points without neighbours, each as its number, name, x and y. The nearest two should be about 1 apart.
    pub fn of_points(points: impl IntoIterator<Item = (usize, String, f32, f32)>) -> Self {
        let spot = |(number, name, x, y)| (number, Spot { name, x, y, neighbours: Vec::new() });
        Self { places: points.into_iter().map(spot).collect(), ..Self::default() }
    }

    /// Makes neighbours of the places that `are_linked` picks, in either order. Between points, a line is drawn.
    pub fn linking(mut self, are_linked: impl Fn(&Spot, &Spot) -> bool) -> Self {
        let places = self.places.clone();
        for (number, spot) in &mut self.places {
            let linked = places
                .iter()
                .filter(|&(other, next)| other != number && (are_linked(spot, next) || are_linked(next, spot)));
            spot.neighbours = linked.map(|(&other, _)| other).collect();
        }
        self
    }

    /// Adds a kind of piece. The first is kind 0.
    pub fn with_kind(mut self, name: &'static str, letter: char, owner: Option<Seat>) -> Self {
        self.kinds.push(Kind { name, letter, owner });
        self
    }

    /// Lets a click anywhere in a column stand for the place in it where a piece arrives.
    pub fn with_column_clicks(self) -> Self {
        Self { clicks_columns: true, ..self }
    }

    /// Says that swapping left and right changes no position's value.
    pub fn mirrored(mut self) -> Self {
        self.motions.push([-1.0, 0.0, 0.0, 1.0]);
        self
    }

    /// Says that turning the board by one of so many parts of a circle changes no position's value.
    pub fn turned(mut self, parts: u8) -> Self {
        let (sine, cosine) = (std::f32::consts::TAU / f32::from(parts)).sin_cos();
        self.motions.push([cosine, -sine, sine, cosine]);
        self
    }

    /// The places by their numbers.
    pub fn places(&self) -> &BTreeMap<usize, Spot> {
        &self.places
    }

    /// The kinds of piece.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// This board with nothing on it.
    pub fn empty(&self) -> Pieces {
        Pieces::new(self.stride())
    }

    /// Every way to combine the mirrors and turns, as the image of each place's number. The first changes nothing.
    pub fn symmetries(&self) -> Vec<Vec<usize>> {
        let generators: Vec<_> = self.motions.iter().filter_map(|&motion| self.images(motion)).collect();
        let (mut found, mut done) = (vec![(0..64 * self.stride()).collect::<Vec<_>>()], 0);
        while done < found.len() {
            for generator in &generators {
                let combined: Vec<_> = found[done].iter().map(|&place| generator[place]).collect();
                if !found.contains(&combined) {
                    found.push(combined);
                }
            }
            done += 1;
        }
        found
    }

    /// The words that a set of places needs.
    pub(crate) fn stride(&self) -> usize {
        self.places.keys().last().map_or(1, |highest| highest / 64 + 1)
    }

    /// Where a matrix, row by row, takes each place's number when it acts about the middle. None if some place would land beside the board.
    pub fn images(&self, [across, from_up, from_across, up]: [f32; 4]) -> Option<Vec<usize>> {
        let mean = |axis: fn(&Spot) -> f32| self.places.values().map(axis).sum::<f32>() / self.places.len() as f32;
        let (middle, mut images) =
            ((mean(|spot| spot.x), mean(|spot| spot.y)), (0..64 * self.stride()).collect::<Vec<_>>());
        for (&number, spot) in &self.places {
            let (x, y) = (spot.x - middle.0, spot.y - middle.1);
            let (x, y) = (middle.0 + across * x + from_up * y, middle.1 + from_across * x + up * y);
            images[number] = *self.places.iter().find(|(_, image)| image.distance(x, y) < TOLERANCE)?.0;
        }
        Some(images)
    }

    pub(crate) fn check(&self, seats: usize) -> Result<(), InputError> {
        let (words, most) = (self.kinds.len() * self.stride(), MOST_WORDS);
        if self.places.is_empty() || self.kinds.is_empty() {
            refuse!("its board needs places, and a kind of piece");
        }
        if words > most {
            refuse!("its board's kinds times its places, rounded up to 64, may be at most {}", 64 * most);
        }
        if let Some(kind) = self.kinds.iter().find(|kind| kind.owner.is_some_and(|owner| owner >= seats)) {
            refuse!("its board's {} belongs to a seat that does not exist", kind.name);
        }
        if self.motions.iter().any(|&motion| self.images(motion).is_none()) {
            refuse!("its board is declared mirrored or turned in a way that does not fit its places");
        }
        Ok(())
    }
}

impl Spot {
    /// How far it is from a point.
    pub fn distance(&self, x: f32, y: f32) -> f32 {
        (self.x - x).hypot(self.y - y)
    }
}
