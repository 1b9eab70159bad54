//! Checks stored values against those of their moves, with a move generator that the solver does not use.

use super::board::Board;
use super::code::Aim;
use super::error::Damage;
use super::format::{Section, Tables};
use super::generate::Progress;
use super::parallel;
use super::probe::Prober;
use crate::game::Random;

/// Samples are checked this many at a time, between reports of progress.
const BATCH: u64 = 2000;

pub(super) fn check_samples(tables: &Tables, samples: u64, threads: usize, progress: Progress) -> Result<(), Damage> {
    for first in (0..samples).step_by(BATCH as usize) {
        progress(first, samples);
        let numbers = first..samples.min(first + BATCH);
        parallel::map(threads, numbers, |number| check(tables, sample(tables, number)))
            .into_iter()
            .collect::<Result<(), _>>()?;
    }
    Ok(())
}

/// Even numbers give a sliding position, odd ones a position from a layer of drops that the file has.
fn sample(tables: &Tables, number: u64) -> Board {
    let (variant, mut random) = (tables.layout.variant, Random::new(number));
    let is_stored = |&placed: &u8| tables.has(Section::Drops { placed, aim: Aim::Win });
    let layers: Vec<u8> = (0..variant.goats).filter(is_stored).chain([variant.goats]).collect();
    let sliding = number.is_multiple_of(2);
    let placed = if sliding { variant.goats } else { layers[random.below(layers.len())] };
    let taken = random.below(variant.captures.min(placed + 1).into()) as u8;
    Board::random(variant, placed, taken, !sliding || random.below(2) == 1, &mut random)
}

fn check(tables: &Tables, board: Board) -> Result<(), Damage> {
    let mut prober = Prober::new(tables);
    let mut holds = !board.is_sliding(prober.variant) || prober.value(board)? == prober.value_by_children(board)?;
    if board.tigers_to_move {
        for aim in Aim::BOTH {
            holds &= prober.reaches(board, aim)? == prober.any_move_reaches(board, aim)?;
        }
    }
    if holds { Ok(()) } else { Err(Damage::Contradiction(board.to_string())) }
}
