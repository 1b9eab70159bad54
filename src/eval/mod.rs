//! Judging a position without searching it.

mod judge;
mod linear;
pub(crate) mod network;
mod weights;

pub(crate) use judge::{Evaluator, Judge};
pub(crate) use linear::{Evaluation, Linear, MOST_TERMS, Recorder, Sink, Term, terms};
pub(crate) use network::{Inputs, Layout, Network, embedded_network};
pub(crate) use weights::{LARGEST_WEIGHT, WeightsFile};

use crate::game::{Cpu, Game, Seat};

/// No evaluation is further from zero than this. Proven scores lie beyond it.
pub(crate) const MOST_CENTIPAWNS: i32 = 15_000;

/// What a game's evaluations see of a position.
pub(crate) trait Features: Game {
    /// The linear evaluations. Without a built-in network, the first is what `auto` means.
    const EVALUATIONS: &'static [Evaluation];

    /// The shape of [`Self::inputs`], if the game has any.
    const NETWORK: Option<&'static Layout> = None;

    /// What generic code must ask for, since a game from another crate makes its evaluations at run time.
    fn evaluations(&self) -> &'static [Evaluation] {
        Self::EVALUATIONS
    }

    /// Gives the counts of `EVALUATIONS[evaluation]` in a settled, unfinished position, as `seat` sees them. In
    /// the first evaluation of a game for two, the other seat's counts must be these negated.
    fn features<C: Cpu>(&self, cpu: C, evaluation: usize, state: &Self::State, seat: Seat, sink: &mut impl Sink);

    /// Whether a network can judge this board with this number of seats, which must be two.
    fn suits_network(&self) -> bool {
        Self::NETWORK.is_some()
    }

    /// What a network sees of a settled, unfinished position.
    #[inline(always)]
    fn inputs<C: Cpu>(&self, _cpu: C, _state: &Self::State) -> Inputs {
        Inputs::EMPTY
    }
}

/// The expected result, from 0 to 1, that a score in `cp` stands for.
#[inline(always)]
pub(crate) fn expected_result(centipawns: f64) -> f64 {
    1.0 / (1.0 + (centipawns * (-std::f64::consts::LN_10 / 400.0)).exp())
}

/// The reverse of [`expected_result`].
pub(crate) fn centipawns(expected: f64) -> i32 {
    let expected = expected.clamp(1e-4, 1.0 - 1e-4);
    (400.0 * (expected / (1.0 - expected)).log10()).round() as i32
}
