//! A position as planes of numbers.

use plyforge::{Board, Position};

use crate::failure::Failure;

/// Places lie on a grid if that has at most so many cells for each.
const SPARSEST_GRID: f32 = 1.5;
/// Coordinates that are nearer than this, in steps between places, are the same.
const TOLERANCE: f32 = 0.05;

/// A plane for each kind of piece. Then come planes that hold one number all over.
pub struct Planes {
    pub names: Vec<String>,
    /// The rows, from the top, and the columns. Off a grid, the number of places alone.
    pub grid: Vec<usize>,
    /// The name of each cell's place. It is empty where the grid has a gap.
    pub places: Vec<String>,
    /// By a place's number.
    cells: Vec<Option<usize>>,
    /// Without one, the pieces are those that an editor shows.
    board: Option<Board>,
    kinds: usize,
    seats: usize,
    has_counters: bool,
}

struct Place {
    number: usize,
    name: String,
    across: f32,
    down: f32,
}

fn lines(places: &[Place], coordinate: fn(&Place) -> f32) -> Vec<f32> {
    let mut lines: Vec<_> = places.iter().map(coordinate).collect();
    lines.sort_by(f32::total_cmp);
    lines.dedup_by(|later, earlier| *later - *earlier < TOLERANCE);
    lines
}

impl Planes {
    pub fn of(start: &Position) -> Self {
        let (board, stage, seats) = (start.board(), start.picture().stage(), start.seats());
        let (places, mut names): (Vec<_>, Vec<_>) = if let Some(board) = &board {
            let spots = board.places().iter();
            let place = |(&number, spot): (_, &plyforge::game::Spot)| Place {
                number,
                name: spot.name.clone(),
                across: spot.x,
                down: -spot.y,
            };
            let owner = |owner: Option<usize>| owner.map(|seat| format!(" of seat {}", seat + 1)).unwrap_or_default();
            (
                spots.map(place).collect(),
                board.kinds().iter().map(|kind| kind.name.to_owned() + &owner(kind.owner)).collect(),
            )
        } else {
            let steps = |length: i32| length as f32 / plyforge::game::scene::CELL as f32;
            let places = stage.places.into_iter().enumerate().filter(|(_, place)| place.editable);
            let places = places.map(|(number, place)| Place {
                number,
                name: place.name,
                across: steps(place.x),
                down: steps(place.y),
            });
            let figures = stage.figures.into_iter().take_while(|figure| figure.key.is_some());
            (places.collect(), figures.map(|figure| figure.name).collect())
        };
        let (rows, columns) = (lines(&places, |place| place.down), lines(&places, |place| place.across));
        let is_grid = (rows.len() * columns.len()) as f32 <= SPARSEST_GRID * places.len() as f32 && !places.is_empty();
        let grid = if is_grid { vec![rows.len(), columns.len()] } else { vec![places.len()] };
        let line = |lines: &[f32], coordinate: f32| lines.partition_point(|&line| line <= coordinate) - 1;
        let mut cells = vec![None; places.last().map_or(0, |place| place.number + 1)];
        let mut named = vec![String::new(); grid.iter().product()];
        for (index, Place { number, name, across, down }) in places.into_iter().enumerate() {
            let cell = if is_grid { line(&rows, down) * columns.len() + line(&columns, across) } else { index };
            (cells[number], named[cell]) = (Some(cell), name);
        }
        let (kinds, has_counters) = (names.len(), !stage.counters.is_empty());
        names.extend((1..=seats).map(|seat| format!("seat {seat} acts")));
        names.extend((1..=seats).map(|seat| format!("score of seat {seat}")));
        names.push("mid-turn".to_owned());
        names.extend(stage.counters.into_iter().map(|(name, _)| name.to_lowercase()));
        Self { names, grid, places: named, cells, board, kinds, seats, has_counters }
    }

    pub fn cells(&self) -> usize {
        self.places.len()
    }

    pub fn size(&self) -> usize {
        self.names.len() * self.cells()
    }

    pub fn shape(&self) -> Vec<usize> {
        [&[self.names.len()], &self.grid[..]].concat()
    }

    pub fn check(&self) -> Result<(), Failure> {
        let lack = "the game describes no board, so there is nothing to observe; give its Rules `board` and `pieces`";
        (self.cells() > 0).then_some(()).ok_or_else(|| Failure::usage(lack))
    }

    /// Where each cell goes, if these are the places' images.
    pub fn images(&self, places: &[usize]) -> Vec<usize> {
        let mut images: Vec<_> = (0..self.cells()).collect();
        for (cell, &image) in self.cells.iter().zip(places) {
            if let Some(cell) = *cell {
                images[cell] = self.cells[image].unwrap_or(cell);
            }
        }
        images
    }

    /// `planes` has room for one position, and holds zeros.
    pub fn write(&self, position: &Position, planes: &mut [f32]) -> Result<(), Failure> {
        self.check()?;
        let (pieces, numbers) = planes.split_at_mut(self.kinds * self.cells());
        let mut put = |kind: usize, place: usize| {
            let cell = self.cells.get(place).copied().flatten().filter(|_| kind < self.kinds)?;
            pieces[kind * self.cells() + cell] = 1.0;
            Some(())
        };
        let draft = (self.has_counters || self.board.is_none()).then(|| position.picture().draft());
        let fits = match &self.board {
            Some(board) => position.pieces(board).each().try_for_each(|(kind, place)| put(kind, place)),
            None => draft.iter().flat_map(|draft| &draft.pieces).try_for_each(|&(place, kind)| put(kind, place)),
        };
        fits.ok_or_else(|| Failure::usage("the position's board is not the one that its spec gives"))?;
        let acts = (0..self.seats).map(|seat| i32::from(seat == position.seat()));
        let counters = draft.iter().flat_map(|draft| &draft.counters).map(|&count| count.into());
        let all = acts.chain(position.scores()).chain([i32::from(!position.is_settled())]).chain(counters);
        for (plane, number) in numbers.chunks_exact_mut(self.cells()).zip(all).filter(|&(_, number)| number != 0) {
            plane.fill(number as f32);
        }
        Ok(())
    }
}
