//! The patterns of the transcripts, as `tools::fuzzing` reaches them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::pattern::Values;
use super::transcript::{ADDITIONS, PLAIN, Step, Transcript};

static PATTERNS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let steps = PLAIN.iter().chain(ADDITIONS).flat_map(|(_, text)| Transcript::parse(text).unwrap().steps);
    steps.filter_map(|(_, step)| if let Step::Expect(pattern) = step { Some(pattern) } else { None }).collect()
});

/// Holds an engine's line against all that any transcript expects.
pub(crate) fn compare(line: &str) {
    for pattern in &*PATTERNS {
        let mut values = Values::default();
        assert!(values.matches(pattern, line) || values.fill(pattern) == *pattern, "a mismatch left values behind");
    }
}
