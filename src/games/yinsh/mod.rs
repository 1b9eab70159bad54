//! YINSH: rings leave markers and turn those that they cross, and five in a row remove a ring.

mod axes;
mod classic;
mod fen;
mod geometry;
mod network;
mod notation;
mod player;
mod reach;
mod records;
mod rules;
mod scene;
#[cfg(test)]
mod tests;
mod traits;
mod tuned;

pub use rules::Yinsh;

use crate::Definition;

/// YINSH's entry in a registry.
pub const YINSH: Definition = Definition {
    samples: &["yinsh:rows=1"],
    records: records::FORMATS,
    bench: &[
        ("yinsh", "3B/B1BWWWW/5B2/9/10/4W4/10/9/8/7/B3 w move w", 12),
        ("yinsh", "B2b/bWwbwww/4Wbww/6BWw/b6Bwb/4WBWww/8Bb/9/8/6b/b2b w move w", 13),
        ("yinsh", "bwwb/b2BWwW/4bbbw/4Bbbww/b3Wwbwwb/4wbwbw/5BBwwb/5Bbbb/6W1/5bb/b2b w move w", 14),
    ],
    ..Definition::with_oracle::<Yinsh>()
};
