//! Annexation on five tilings, and Filler, the phone game that is one of its settings.

mod bits;
mod board;
mod eval;
mod graph;
mod notation;
mod patches;
mod player;
mod records;
mod rules;
mod scene;
mod solver;
mod start;
#[cfg(test)]
mod tests;
mod tiling;

use std::sync::Arc;

use parking_lot::Mutex;

use crate::game::{InputError, Seat, Spec};
use crate::play::{Definition, Position, Setup};
use bits::Bits;
pub use board::Annexation;
use notation::Fen;
use patches::Patches;
use rules::{Choices, Customs};
use tiling::Layout;

/// Annexation's entry in a registry.
pub const ANNEXATION: Definition = Definition {
    samples: &[
        "annexation:size=7x6,players=3,colors=5,enclosure=on,end=full",
        "annexation:tiling=square,size=12x12,players=4",
        "annexation:tiling=voronoi,size=5x5,players=4",
        "annexation:tiling=floret,size=6x4,players=3,enclosure=on",
        "annexation:tiling=rhomb,size=4x4,colors=3,end=full",
    ],
    records: records::FORMATS,
    bench: &[
        ("annexation", "startpos", 19),
        ("annexation:tiling=voronoi,players=4", "startpos", 20),
        ("annexation:tiling=square,size=30x30,colors=5,capture=free,end=full", "startpos", 23),
    ],
    ..Definition::opened_by::<Annexation<1>>(|spec, _| Boards::open(Choices::ANNEXATION, spec))
};

/// Filler's entry in a registry.
pub const FILLER: Definition = Definition {
    name: "filler",
    records: records::FORMATS,
    bench: &[("filler", "startpos", 14), ("filler:capture=forced", "startpos", 60)],
    ..Definition::opened_by::<Annexation<1>>(|spec, _| Boards::open(Choices::FILLER, spec))
};

/// A spec's own board, and any other that a FEN brings.
struct Boards {
    options: Choices,
    start: Position,
    /// The cells of the size last used. Hosts send the same FEN many times a move, and random polygons take a while.
    layout: Mutex<Arc<Layout>>,
}

impl Boards {
    fn open(defaults: Choices, spec: &Spec) -> Result<Arc<dyn Setup>, InputError> {
        let options = defaults.with(spec)?;
        let layout = Arc::new(Layout::new(options.tiling, options.size.0, options.size.1, options.seed));
        let start = position(options.rules, layout.clone(), &start::start_colours(&layout, &options)?, 0, 0)?;
        Ok(Arc::new(Self { options, start, layout: Mutex::new(layout) }))
    }
}

impl Setup for Boards {
    fn start(&self) -> Position {
        self.start.clone()
    }

    fn read_fen(&self, fen: &str) -> Result<Position, InputError> {
        let Choices { rules, tiling, seed, .. } = self.options;
        let Fen { size: (columns, rows), cells, seat, idle } = Fen::read(fen, rules)?;
        let mut layout = self.layout.lock();
        if (layout.columns, layout.rows) != (columns, rows) {
            *layout = Arc::new(Layout::new(tiling, columns, rows, seed));
        }
        position(rules, layout.clone(), &cells, seat, idle)
    }
}

/// A position in the smallest size class that holds its free regions.
fn position(rules: Customs, layout: Arc<Layout>, cells: &[u8], seat: Seat, idle: u16) -> Result<Position, InputError> {
    fn first<const BLOCKS: usize>(game: Annexation<BLOCKS>, seat: Seat, idle: u16) -> Position {
        let state = game.first_state(seat, idle);
        Position::with_oracle(Arc::new(game), state)
    }
    let patches = Patches::new(&layout, cells, rules.seats)?;
    Ok(match patches.regions.len() {
        count if count <= Bits::<1>::CAPACITY => first(Annexation::<1>::new(rules, layout, patches), seat, idle),
        count if count <= Bits::<4>::CAPACITY => first(Annexation::<4>::new(rules, layout, patches), seat, idle),
        _ => first(Annexation::<16>::new(rules, layout, patches), seat, idle),
    })
}
