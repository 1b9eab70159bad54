//! The settings of a spec.

use super::tiling::Tiling;
use crate::game::{InputError, MOST_SEATS, Spec, quoted, refuse};

pub(super) const MOST_COLOURS: usize = 8;
pub(super) const MOST_CELLS: usize = 4096;
const SHORTEST_SIDE: usize = 3;

pub(super) const KEYS: &[&str] =
    &["tiling", "size", "colors", "players", "seed", "start", "capture", "end", "enclosure"];

const TILINGS: &[(&str, Tiling)] = &[
    ("hex", Tiling::Hex),
    ("square", Tiling::Square),
    ("rhomb", Tiling::Rhomb),
    ("floret", Tiling::Floret),
    ("voronoi", Tiling::Voronoi),
];

/// How a game is played, on any board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Customs {
    pub colours: u8,
    pub seats: usize,
    /// A capture must be made if one is allowed.
    pub forced: bool,
    /// More than half of the cells ends the game.
    pub majority: bool,
    pub enclosure: bool,
}

impl Customs {
    /// The legal moves, given the colours that the seats hold and those that touch the mover. A bit is a colour.
    #[inline(always)]
    pub fn legal_colours(self, held: u8, touching: u8) -> u8 {
        let allowed = (u8::MAX >> (u8::BITS - u32::from(self.colours))) & !held;
        if self.forced && allowed & touching != 0 { allowed & touching } else { allowed }
    }

    /// Whether this many moves in a row that took nothing end the game.
    #[inline(always)]
    pub fn is_stalled(self, idle: u16) -> bool {
        !self.forced && usize::from(idle) >= self.seats * self.seats
    }
}

/// All that a spec says.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choices {
    pub rules: Customs,
    pub tiling: Tiling,
    /// Columns and rows.
    pub size: (usize, usize),
    pub seed: u64,
    /// No two neighbours start with the same colour.
    pub distinct: bool,
}

impl Choices {
    pub const ANNEXATION: Self = Self {
        rules: Customs { colours: 8, seats: 2, forced: true, majority: true, enclosure: false },
        tiling: Tiling::Hex,
        size: (16, 13),
        seed: 1,
        distinct: false,
    };

    pub const FILLER: Self = Self {
        rules: Customs { colours: 6, forced: false, majority: false, ..Self::ANNEXATION.rules },
        tiling: Tiling::Square,
        size: (8, 7),
        distinct: true,
        ..Self::ANNEXATION
    };

    /// These options with the spec's in their place.
    pub fn with(self, spec: &Spec) -> Result<Self, InputError> {
        let rules = Customs {
            colours: spec.number("colors", 3..=MOST_COLOURS as u8, self.rules.colours)?,
            seats: spec.number("players", 2..=MOST_SEATS, self.rules.seats)?,
            forced: spec.choice("capture", &[("forced", true), ("free", false)], self.rules.forced)?,
            majority: spec.choice("end", &[("majority", true), ("full", false)], self.rules.majority)?,
            enclosure: spec.choice("enclosure", &[("off", false), ("on", true)], self.rules.enclosure)?,
        };
        if usize::from(rules.colours) <= rules.seats {
            refuse!("{} players need at least {} colors, not {}", rules.seats, rules.seats + 1, rules.colours);
        }
        Ok(Self {
            rules,
            tiling: spec.choice("tiling", TILINGS, self.tiling)?,
            size: spec.get("size").map_or(Ok(self.size), read_size)?,
            seed: spec.number("seed", 0..=u64::MAX, self.seed)?,
            distinct: spec.choice("start", &[("fair", false), ("distinct", true)], self.distinct)?,
        })
    }
}

fn read_size(text: &str) -> Result<(usize, usize), InputError> {
    let sides = text.split_once(['x', 'X', '×']).map(|(columns, rows)| (columns.trim().parse(), rows.trim().parse()));
    let Some((Ok(columns), Ok(rows))) = sides else {
        refuse!("size must be columns x rows, such as 16x13, up to {MOST_CELLS} cells, not {}", quoted(text));
    };
    check_size(columns, rows)?;
    Ok((columns, rows))
}

pub(super) fn check_size(columns: usize, rows: usize) -> Result<(), InputError> {
    if columns.min(rows) < SHORTEST_SIDE {
        refuse!("a board needs at least {SHORTEST_SIDE} columns and {SHORTEST_SIDE} rows, not {columns}x{rows}");
    }
    if columns.saturating_mul(rows) > MOST_CELLS {
        refuse!("a board may have at most {MOST_CELLS} cells, and {columns}x{rows} has more");
    }
    Ok(())
}
