//! Twistago: two to four crews spin their way home past a black hole.

mod board;
mod board_file;
mod circle;
mod classic;
mod crowd;
mod distance;
mod fen;
mod network;
mod notation;
mod player;
mod routes;
mod rules;
mod scene;
mod squares;
mod state;
#[cfg(test)]
mod tests;
mod tuned;
mod turn;
mod worth;

pub use board::Twistago;

use crate::Definition;
use crate::game::records::RecordFormats;

const SEATINGS: &[&str] = &["twistago:players=3", "twistago:players=4"];

/// Twistago's entry in a registry.
pub const TWISTAGO: Definition = Definition {
    samples: SEATINGS,
    records: RecordFormats { colours: &["red", "yellow", "green", "blue"], guesses: SEATINGS, ..RecordFormats::PLAIN },
    bench: &[
        ("twistago", "startpos", 15),
        ("twistago", "10/7g2/4oo2g1/6g3/3r4o1/1r1o3g2/2rRG5/2o7/1r4g3/rr8 g - g - 65", 14),
        ("twistago:players=3", "10/2r3y2g/3y6/7gg1/3o6/1r1r6/2ooY1y3/1R1ry5/10/r9 y rggg yyG - 58", 8),
        ("twistago:players=4", "8gG/y4y2g1/1yoo6/1Yyy1yg3/2og3gg1/3b2o1b1/1rrr6/5ro1b1/2B3b1b1/rr7b r - R ry 84", 8),
    ],
    ..Definition::of::<Twistago>()
};
