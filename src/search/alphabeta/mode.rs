//! What the settings mean for the main search.

use super::history::Weights;
use crate::game::{Features, Level, Parameters, Rules, mix};
use crate::search::task::Task;

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub parameters: Parameters,
    /// A classic player must get the value of plain minimax at its depth, so deeper results are of no use to it.
    pub plain: bool,
    /// Some legal moves are never tried, so nothing can be proven.
    pub selective: bool,
    /// Up to this depth, a position's own evaluation is of use.
    pub evaluated_depth: i32,
    /// Keeps apart the table entries of searches whose scores mean different things.
    pub salt: u64,
    pub weights: Weights,
}

impl Mode {
    pub fn of<G: Rules>(task: &Task<G>, filtered: bool) -> Self {
        let (game, settings) = (task.game, task.settings);
        let must_not_miss = settings.solving || task.control.limits.mate.is_some();
        let parameters = if must_not_miss { Parameters::PLAIN } else { settings.parameters };
        let plain = settings.level != Level::Max && Parameters { width: 0, ..parameters } == Parameters::PLAIN;

        // A slow evaluation is read back from the table, so every entry must hold it.
        let is_kept = task.game.features().is_slow() && parameters.reverse_futility_depth > 0;
        let pruned_depth = parameters.reverse_futility_depth.max(parameters.futility_depth);
        let always = [
            parameters.null_move_reduction,
            parameters.gain_weight,
            parameters.improving_margin,
            parameters.correction,
        ];
        let evaluated_depth = if is_kept || always.iter().any(|&value| value > 0) { i32::MAX } else { pruned_depth };

        let same_for_all_seats = game.seats() == 2 && settings.evaluator.is_antisymmetric() && parameters.contempt == 0;
        let root_seat = if same_for_all_seats { 0 } else { game.seat(&task.root) };
        let choices = [
            root_seat,
            settings.evaluator.number(),
            usize::from(plain),
            usize::from(filtered),
            usize::from(settings.ranking.is_some()),
        ];
        let values = parameters.values().map(|value| value as usize);
        let salt = choices.into_iter().chain(values).fold(0, |salt, value| mix(salt ^ value as u64).wrapping_add(1));
        Self {
            parameters,
            plain,
            selective: filtered || parameters.width > 0,
            evaluated_depth,
            salt,
            weights: Weights::of(&parameters),
        }
    }
}
