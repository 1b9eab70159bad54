//! Rows that exist only in training: one for each piece on each place, and one for each pattern wherever it stands.
//! What they learn holds for every tuple's row with that piece or pattern, so even a rare row starts near its worth. The
//! finished network has them added in, and pays nothing for them.

use std::collections::BTreeMap;

use crate::eval::network::{Shape, Tuples};

/// How many there are. They follow the row of the biases.
pub(super) fn count(shape: &Shape) -> usize {
    shape.tuples.as_ref().map_or(0, |tuples| 64 * shape.words + usize::from(patterns(tuples)))
}

/// The longest tuples share theirs.
fn patterns(tuples: &Tuples) -> u16 {
    tuples.sizes().iter().copied().max().unwrap_or(0)
}

/// For each row of the tuples, the factor of its pattern. Empty places have none, since they are most of a large board.
pub(super) fn by_row(shape: &Shape) -> Vec<Option<u16>> {
    let Some(tuples) = &shape.tuples else { return Vec::new() };
    let (first, shared) = (64 * shape.words as u16, patterns(tuples));
    let of_tuple = |&size: &u16| (0..size).map(move |pattern| (size == shared && pattern > 0).then(|| first + pattern));
    tuples.sizes().iter().flat_map(of_tuple).collect()
}

/// By the first tuple that sees each bit in a view, and the step that it makes there.
fn first_links(tuples: &Tuples, view: usize) -> BTreeMap<(u16, u16), u16> {
    let mut firsts = BTreeMap::new();
    for link in tuples.links().iter().filter(|link| usize::from(link.view) == view) {
        let first = firsts.entry(link.bit).or_insert((link.tuple, link.step));
        *first = (*first).min((link.tuple, link.step));
    }
    firsts.into_iter().map(|(bit, link)| (link, bit)).collect()
}

/// For each view, the factor of each bit that a tuple sees: the bit that looks the same in the first view.
pub(super) fn by_view(shape: &Shape) -> Vec<Vec<Option<u16>>> {
    let Some(tuples) = &shape.tuples else { return Vec::new() };
    let usual = first_links(tuples, 0);
    let of_view = |view| {
        let mut factors = vec![None; count(shape)];
        for (link, bit) in first_links(tuples, view) {
            factors[usize::from(bit)] = usual.get(&link).copied();
        }
        factors
    };
    (0..tuples.views()).map(of_view).collect()
}

/// Each row of the tuples with each factor that belongs in it.
pub(super) fn in_rows(shape: &Shape) -> Vec<(usize, usize)> {
    let Some(tuples) = &shape.tuples else { return Vec::new() };
    let (usual, mut found, mut first_row) = (first_links(tuples, 0), Vec::new(), 0);
    for (tuple, &size) in (0..).zip(tuples.sizes()) {
        let mut steps: Vec<_> =
            tuples.links().iter().filter(|link| link.tuple == tuple).map(|link| link.step).collect();
        steps.sort_unstable();
        for row in 0..size {
            // A row's number has a digit for each place, so the largest step that fits is one of its pieces.
            let mut rest = row;
            while let Some(&step) = steps.iter().rfind(|&&step| 0 < step && step <= rest) {
                rest -= step;
                found.extend(usual.get(&(tuple, step)).map(|&factor| (first_row + usize::from(row), factor.into())));
            }
        }
        first_row += usize::from(size);
    }
    found.extend(by_row(shape).into_iter().enumerate().filter_map(|(row, factor)| Some((row, factor?.into()))));
    found
}
