//! What a search has found, as plain structures.

use std::ffi::{c_char, CString};

use super::terminated;
use crate::search::{Line, Report};

/// A move, its worth to the seat that makes it, and the play that is expected to follow.
#[repr(C)]
pub struct PlyforgeLine {
    /// With spaces between them.
    pub moves: *const c_char,
    /// What is proven: `win`, `draw`, `loss`, or a final margin such as `+4`. It is empty for an estimate.
    pub exact: *const c_char,
    /// From 0 to 1. A win is 1, and a draw is shared by all seats.
    pub expected: f64,
    /// With three or four seats, each seat's expected result. Otherwise zeros.
    pub shares: [f64; 4],
    pub centipawns: i32,
    /// The moves to a proven end, negative when losing. Otherwise zero.
    pub mate: i32,
}

#[repr(C)]
pub struct PlyforgeAnalysis {
    pub best_move: *const c_char,
    /// The best first. The option MultiPV says how many are wanted.
    pub lines: *const PlyforgeLine,
    pub nodes: u64,
    pub milliseconds: f64,
    /// At least 1.
    pub line_count: u32,
    /// In turns.
    pub depth: u32,
}

/// An analysis with all that it points to. A pointer to this is one to its first field.
#[repr(C)]
pub(super) struct Kept {
    pub analysis: PlyforgeAnalysis,
    lines: Vec<PlyforgeLine>,
    texts: Vec<CString>,
}

impl Kept {
    pub fn of(report: &Report) -> Self {
        let mut texts = Vec::new();
        let mut keep = |text: &str| {
            texts.push(terminated(text));
            texts[texts.len() - 1].as_ptr()
        };
        let line = |line: &Line| PlyforgeLine {
            moves: keep(&line.moves.join(" ")),
            exact: keep(line.exact.as_deref().unwrap_or_default()),
            expected: line.expected,
            shares: std::array::from_fn(|seat| line.shares.iter().flatten().nth(seat).copied().unwrap_or(0.0)),
            centipawns: line.centipawns,
            mate: line.mate.unwrap_or(0),
        };
        let lines: Vec<_> = report.lines.iter().map(line).collect();
        let Report { nodes, milliseconds, depth, .. } = *report;
        let (best_move, line_count) = (keep(&report.best_move), lines.len() as u32);
        let analysis = PlyforgeAnalysis { best_move, lines: lines.as_ptr(), nodes, milliseconds, line_count, depth };
        Self { analysis, lines, texts }
    }
}

/// Frees what `plyforge_search` has given.
#[no_mangle]
pub unsafe extern "C" fn plyforge_analysis_free(analysis: *mut PlyforgeAnalysis) {
    if !analysis.is_null() {
        // SAFETY: `plyforge_search` gives a boxed `Kept`.
        drop(unsafe { Box::from_raw(analysis.cast::<Kept>()) });
    }
}
