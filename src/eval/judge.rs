//! The evaluation that a search was given, and one thread's use of it.

use std::sync::Arc;

use super::network::{self, Accumulator};
use super::{Linear, Network};
use crate::game::{Cpu, Evaluation, Features, Rules, Seat};

/// What judges the positions of a search.
#[derive(Clone)]
pub enum Evaluator {
    /// A weighted sum of counts.
    Linear(Linear),
    /// It fits the game's layout, and the game has two seats.
    Network(Arc<Network>),
}

impl Evaluator {
    /// Its place among the game's linear evaluations, if it is one.
    pub fn place(&self) -> Option<usize> {
        match self {
            Self::Linear(linear) => Some(linear.evaluation),
            Self::Network(_) => None,
        }
    }

    /// Tells it from the game's other evaluations.
    pub fn number(&self) -> usize {
        self.place().unwrap_or(usize::MAX)
    }

    /// Its name in the Eval option.
    pub fn name(&self, evaluations: &[Evaluation]) -> &'static str {
        self.place().map_or(network::NAME, |place| evaluations[place].name)
    }

    /// Whether, with two seats, one seat's score is the other's negated.
    #[inline(always)]
    pub fn is_antisymmetric(&self) -> bool {
        self.place().is_none_or(|place| place == 0)
    }
}

/// An evaluator with what it remembers from one position to the next, which changes no score.
#[expect(clippy::large_enum_variant, reason = "a thread has one, and keeps it beside the rest of its state")]
pub enum Judge<'a> {
    /// It needs to remember nothing.
    Linear(&'a Linear),
    /// Inputs are from the view of the seat to act, so each seat has its own sums.
    Network(&'a Network, [Accumulator; 2]),
}

impl<'a> Judge<'a> {
    /// One that has seen no position.
    pub fn new(evaluator: &'a Evaluator) -> Self {
        match evaluator {
            Evaluator::Linear(linear) => Self::Linear(linear),
            Evaluator::Network(network) => Self::Network(network, std::array::from_fn(|_| Accumulator::new(network))),
        }
    }

    /// How good a settled, unfinished position is for `seat`, in `cp`.
    #[inline(always)]
    pub fn evaluate<G: Rules, C: Cpu>(&mut self, cpu: C, game: &G, state: &G::State, seat: Seat) -> i32 {
        match self {
            Self::Linear(linear) => linear.evaluate(cpu, game, state, seat),
            // Out of line, so that all searchers share one copy.
            Self::Network(network, accumulators) => cpu.run(
                #[inline(always)]
                move || {
                    let features = game.features();
                    let Some(layout) = features.layout() else { unreachable!("a network is checked against its game") };
                    let mover = game.seat(state);
                    let score = accumulators[mover % 2].evaluate(cpu, network, layout, &features.inputs(cpu, state));
                    if seat == mover { score } else { -score }
                },
            ),
        }
    }
}
