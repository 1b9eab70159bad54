//! Bagh-Chal: four tigers hunt twenty goats, which try to hem them in.

mod evaluation;
mod geometry;
mod network;
mod notation;
mod player;
mod records;
mod rules;
mod scene;
#[cfg(feature = "tables")]
mod tables;
#[cfg(test)]
mod tests;

pub use rules::BaghChal;

use crate::Definition;

/// Bagh-Chal's entry in a registry.
pub const BAGH_CHAL: Definition = Definition {
    #[cfg(feature = "tables")]
    tables: Some(tables::TABLES),
    records: records::FORMATS,
    bench: &[
        ("baghchal", "startpos", 14),
        ("baghchal", "1G1G1/1TTG1/1G1G1/TGGTG/GG3 g 10 0 0", 16),
        ("baghchal", "1G1GT/1GGG1/T1G2/GT3/1GTG1 t 10 1 0", 16),
        ("baghchal", "GTGTG/TGG1G/2TGG/GGGGG/GGGGG t 0 2 0", 20),
    ],
    ..Definition::with_oracle::<BaghChal>()
};
