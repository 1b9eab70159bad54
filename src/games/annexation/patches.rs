//! Merges a coloured board into territories and free regions: the patches of one colour.

use super::tiling::Layout;
use crate::game::{InputError, mix, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Territory(u8),
    Region(u16),
}

#[derive(Default)]
pub(super) struct Region {
    pub colour: u8,
    pub size: u16,
    pub cells: Vec<usize>,
    pub neighbours: Vec<usize>,
    /// One bit for each seat whose territory touches the region.
    pub touched_by: u8,
}

pub(super) struct Territory {
    pub colour: u8,
    pub size: u16,
}

pub(super) struct Patches {
    /// What each cell belongs to.
    pub places: Vec<Place>,
    pub territories: Vec<Territory>,
    /// Breadth first from the bottom left, which keeps the numbers of neighbours close together.
    pub regions: Vec<Region>,
}

impl Patches {
    pub fn new(layout: &Layout, colours: &[u8], seats: usize) -> Result<Self, InputError> {
        let mut merger = Merger { layout, colours, places: vec![None; colours.len()] };
        let mut territories = Vec::new();
        for (seat, &corner) in layout.corners()[..seats].iter().enumerate() {
            if let Some(Place::Territory(earlier)) = merger.places[corner] {
                refuse!("the corners of seats {} and {} lie in one patch of colour", earlier + 1, seat + 1);
            }
            let size = merger.claim(corner, Place::Territory(seat as u8)).len() as u16;
            territories.push(Territory { colour: colours[corner], size });
        }
        let regions = merger.regions();
        Ok(Self { places: merger.places.into_iter().flatten().collect(), territories, regions })
    }

    /// A hash of all that play depends on.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = self.territories.iter().fold(1, |hash, territory| mix(hash ^ u64::from(territory.size)));
        for region in &self.regions {
            let traits = u64::from(region.size) << 32 | u64::from(region.touched_by) << 8 | u64::from(region.colour);
            hash = region.neighbours.iter().fold(mix(hash ^ traits), |hash, &next| mix(hash ^ next as u64));
        }
        // The frontier evaluation counts cells, so their places matter too.
        self.regions.iter().flat_map(|region| &region.cells).fold(hash, |hash, &cell| mix(hash ^ cell as u64))
    }

    /// The numbers of the regions that pass `test`.
    pub fn select(&self, test: impl Fn(&Region) -> bool) -> impl Iterator<Item = usize> {
        (0..self.regions.len()).filter(move |&region| test(&self.regions[region]))
    }

    pub fn touching(&self, seat: usize) -> impl Iterator<Item = usize> {
        self.select(move |region| region.touched_by >> seat & 1 == 1)
    }
}

struct Merger<'a> {
    layout: &'a Layout,
    colours: &'a [u8],
    places: Vec<Option<Place>>,
}

impl Merger<'_> {
    /// Gives the patch that holds `first` its place, and returns its cells.
    fn claim(&mut self, first: usize, place: Place) -> Vec<usize> {
        self.places[first] = Some(place);
        let (mut cells, mut done) = (vec![first], 0);
        while let Some(&cell) = cells.get(done) {
            for &next in self.layout.neighbours(cell) {
                if self.colours[next] == self.colours[first] && self.places[next].is_none() {
                    self.places[next] = Some(place);
                    cells.push(next);
                }
            }
            done += 1;
        }
        cells
    }

    fn regions(&mut self) -> Vec<Region> {
        let Layout { columns, rows, .. } = *self.layout;
        let (mut regions, mut patches) = (Vec::new(), Vec::new());
        for cell in (0..rows).rev().flat_map(|row| row * columns..(row + 1) * columns) {
            self.place_of(cell, &mut patches);
            while let Some(cells) = patches.get_mut(regions.len()).map(std::mem::take) {
                regions.push(self.describe(cells, &mut patches));
            }
        }
        regions
    }

    /// A cell without a place starts the next region, whose cells join `patches`.
    fn place_of(&mut self, cell: usize, patches: &mut Vec<Vec<usize>>) -> Place {
        self.places[cell].unwrap_or_else(|| {
            let place = Place::Region(patches.len() as u16);
            patches.push(self.claim(cell, place));
            place
        })
    }

    fn describe(&mut self, cells: Vec<usize>, patches: &mut Vec<Vec<usize>>) -> Region {
        let (layout, colour) = (self.layout, self.colours[cells[0]]);
        let mut region = Region { colour, size: cells.len() as u16, ..Region::default() };
        for &next in cells.iter().flat_map(|&cell| layout.neighbours(cell)) {
            if self.colours[next] != colour {
                match self.place_of(next, patches) {
                    Place::Territory(seat) => region.touched_by |= 1 << seat,
                    Place::Region(other) => region.neighbours.push(other.into()),
                }
            }
        }
        region.neighbours.sort_unstable();
        region.neighbours.dedup();
        Region { cells, ..region }
    }
}
