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
#[cfg(feature = "tools")]
mod scene;
mod solver;
mod start;
#[cfg(test)]
mod tests;
mod tiling;

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Definition, Position, Recorded, Variant};
use crate::game::{InputError, Seat, Spec};
use bits::Bits;
use board::Annexation;
use notation::Fen;
use patches::Patches;
use rules::{KEYS, Options, Rules};
use tiling::Layout;

pub(crate) const ANNEXATION: Definition = Definition {
    name: "annexation",
    keys: KEYS,
    open: |spec, _| Boards::open(Options::ANNEXATION, spec),
    records: records::FORMATS,
    bench: &[
        ("annexation", "startpos", 19),
        ("annexation:tiling=voronoi,players=4", "startpos", 20),
        ("annexation:tiling=square,size=30x30,colors=5,capture=free,end=full", "startpos", 23),
    ],
};

pub(crate) const FILLER: Definition = Definition {
    name: "filler",
    keys: KEYS,
    open: |spec, _| Boards::open(Options::FILLER, spec),
    records: records::FORMATS,
    bench: &[("filler", "startpos", 14), ("filler:capture=forced", "startpos", 60)],
};

/// A spec's own board, and any other that a FEN brings.
struct Boards {
    options: Options,
    start: Box<dyn Position>,
    /// The cells of the size last used. Hosts send the same FEN many times a move, and random polygons take a while.
    layout: Mutex<Arc<Layout>>,
}

impl Boards {
    fn open(defaults: Options, spec: &Spec) -> Result<Arc<dyn Variant>, InputError> {
        let options = defaults.with(spec)?;
        let layout = Arc::new(Layout::new(options.tiling, options.size.0, options.size.1, options.seed));
        let start = position(options.rules, layout.clone(), &start::start_colours(&layout, &options)?, 0, 0)?;
        Ok(Arc::new(Self { options, start, layout: Mutex::new(layout) }))
    }
}

impl Variant for Boards {
    fn start(&self) -> Box<dyn Position> {
        self.start.clone()
    }

    fn read_fen(&self, fen: &str) -> Result<Box<dyn Position>, InputError> {
        let Options { rules, tiling, seed, .. } = self.options;
        let Fen { size: (columns, rows), cells, seat, idle } = Fen::read(fen, rules)?;
        let mut layout = self.layout.lock();
        if (layout.columns, layout.rows) != (columns, rows) {
            *layout = Arc::new(Layout::new(tiling, columns, rows, seed));
        }
        position(rules, layout.clone(), &cells, seat, idle)
    }
}

/// A position in the smallest size class that holds its free regions.
fn position(
    rules: Rules,
    layout: Arc<Layout>,
    cells: &[u8],
    seat: Seat,
    idle: u16,
) -> Result<Box<dyn Position>, InputError> {
    fn boxed<const BLOCKS: usize>(game: Annexation<BLOCKS>, seat: Seat, idle: u16) -> Box<dyn Position> {
        let state = game.first_state(seat, idle);
        Recorded::boxed(Arc::new(game), state)
    }
    let patches = Patches::new(&layout, cells, rules.seats)?;
    Ok(match patches.regions.len() {
        count if count <= Bits::<1>::CAPACITY => boxed(Annexation::<1>::new(rules, layout, patches), seat, idle),
        count if count <= Bits::<4>::CAPACITY => boxed(Annexation::<4>::new(rules, layout, patches), seat, idle),
        _ => boxed(Annexation::<16>::new(rules, layout, patches), seat, idle),
    })
}
