//! True results for a network to learn from.

use super::super::rules::State;
use super::board::Board;
use super::error::TableError;
use super::folder::Folder;
use super::probe::Prober;
use crate::game::InputError;
use crate::search::Value;

/// See [`crate::game::Layout::teacher`].
pub(in super::super) fn teach(
    folder: &str,
    states: impl Iterator<Item = State>,
    halted: &dyn Fn() -> bool,
) -> Result<Vec<f32>, InputError> {
    let boards: Vec<_> = states.map(|state| Board::of(&state)).collect();
    results(&Folder(folder.into()), &boards, halted).map_err(|error| InputError(error.to_string()))
}

fn results(folder: &Folder, boards: &[Board], halted: &dyn Fn() -> bool) -> Result<Vec<f32>, TableError> {
    let tables = folder.open_standard()?;
    // Positions that are alike share the blocks that they decode.
    let mut order: Vec<_> = (0..boards.len()).collect();
    order.sort_by_cached_key(|&index| {
        let Board { goats, tigers, placed, taken, .. } = boards[index];
        (placed, tables.layout.frame(tigers).placement, taken, goats)
    });
    let (mut prober, mut results) = (Prober::new(&tables), vec![0.5; boards.len()]);
    for index in order.into_iter().take_while(|_| !halted()) {
        results[index] = match prober.value(boards[index]).map_err(TableError::damaged(&folder.file()))? {
            Value::Win(_) => 1.0,
            Value::Loss(_) => 0.0,
            _ => 0.5,
        };
    }
    Ok(results)
}
