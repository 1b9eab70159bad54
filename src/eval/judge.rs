//! The evaluation that a search was given, and one thread's use of it.

use std::sync::Arc;

use super::network::{self, Accumulator};
use super::{Linear, Network};
use crate::game::cpu::{self, Widest};
use crate::game::{Cpu, Evaluation, Features, Rules, Seat};

/// What judges the positions of a search.
#[derive(Clone)]
pub enum Evaluator {
    /// A weighted sum of counts.
    Linear(Linear),
    /// It fits the game's [`Sight`](network::Sight).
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
pub enum Judge<'a> {
    /// It needs to remember nothing.
    Linear(&'a Linear),
    /// Each seat has its own sums, for the positions in which it acts.
    Network(&'a Network, Vec<Accumulator>, Option<Widest>),
}

impl<'a> Judge<'a> {
    /// One that has seen no position.
    pub fn new(evaluator: &'a Evaluator) -> Self {
        match evaluator {
            Evaluator::Linear(linear) => Self::Linear(linear),
            Evaluator::Network(network) => {
                Self::Network(network, vec![Accumulator::new(network); network.shape.seats], cpu::widest())
            }
        }
    }

    /// How good a settled, unfinished position is for `seat`, in `cp`.
    #[inline(always)]
    pub fn evaluate<G: Rules, C: Cpu>(&mut self, cpu: C, game: &G, state: &G::State, seat: Seat) -> i32 {
        match self {
            Self::Linear(linear) => linear.evaluate(cpu, game, state, seat),
            Self::Network(network, accumulators, Some(widest)) => {
                judge(*widest, network, accumulators, game, state, seat)
            }
            Self::Network(network, accumulators, None) => judge(cpu, network, accumulators, game, state, seat),
        }
    }
}

#[inline(always)]
fn judge<G: Rules, C: Cpu>(
    cpu: C,
    network: &Network,
    accumulators: &mut [Accumulator],
    game: &G,
    state: &G::State,
    seat: Seat,
) -> i32 {
    // Out of line, so that all searchers share one copy.
    cpu.run(
        #[inline(always)]
        move || {
            let (features, mover) = (game.features(), game.seat(state));
            let (Some(layout), None) = (features.layout(), &network.shape.tuples) else {
                return cpu.run(
                    #[inline(always)]
                    || judge_board(cpu, network, &mut accumulators[mover], game, state, seat),
                );
            };
            let inputs = features.inputs(cpu, state);
            let score = accumulators[mover].score_bits(cpu, network, [layout.words, layout.counts], &inputs);
            if seat == mover { score } else { -score }
        },
    )
}

#[inline(always)]
fn judge_board<G: Rules, C: Cpu>(
    cpu: C,
    network: &Network,
    accumulator: &mut Accumulator,
    game: &G,
    state: &G::State,
    seat: Seat,
) -> i32 {
    let Some(tuples) = &network.shape.tuples else { unreachable!("a network is checked against its game") };
    let (mover, seats) = (game.seat(state), game.seats());
    let (role, sign) =
        if seats == 2 { (0, if seat == mover { 1 } else { -1 }) } else { ((seat + seats - mover) % seats, 1) };
    sign * accumulator.score_tuples(
        cpu,
        network,
        &tuples.frame().inputs(cpu, game, state, network.shape.words),
        mover,
        role,
    )
}
