//! The evaluation that a search was given, and one thread's use of it.

use std::sync::Arc;

use super::network::{self, Accumulator, Scores};
use super::{Linear, MOST_CENTIPAWNS, Network};
use crate::game::cpu::{self, Widest};
use crate::game::{Cpu, Evaluation, Features, MOST_SEATS, Rules, Seat};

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
            Self::Network(network, accumulators, widest) => {
                score_of(seat, judge(cpu, *widest, network, accumulators, game, state), game, state)
            }
        }
    }

    /// The same for each seat, which costs a network no more than one.
    #[inline(always)]
    pub fn evaluate_all<G: Rules, C: Cpu>(&mut self, cpu: C, game: &G, state: &G::State) -> [i32; MOST_SEATS] {
        let mut evaluations = [0; MOST_SEATS];
        let seats = evaluations.iter_mut().enumerate().take(game.seats());
        match self {
            Self::Linear(linear) => {
                for (seat, evaluation) in seats {
                    *evaluation = linear.evaluate(cpu, game, state, seat);
                }
            }
            Self::Network(network, accumulators, widest) => {
                let scores = judge(cpu, *widest, network, accumulators, game, state);
                for (seat, evaluation) in seats {
                    *evaluation = score_of(seat, scores, game, state);
                }
            }
        }
        evaluations
    }
}

#[inline(always)]
fn score_of<G: Rules>(seat: Seat, scores: Scores, game: &G, state: &G::State) -> i32 {
    let (mover, seats) = (game.seat(state), game.seats());
    if seats == 2 {
        return i32::from(if seat == mover { scores[0] } else { -scores[0] });
    }
    scores[(if seat < mover { seat + seats - mover } else { seat - mover }) % MOST_SEATS].into()
}

#[inline(always)]
fn judge<G: Rules, C: Cpu>(
    cpu: C,
    widest: Option<Widest>,
    network: &Network,
    accumulators: &mut [Accumulator],
    game: &G,
    state: &G::State,
) -> Scores {
    let accumulator = &mut accumulators[game.seat(state)];
    match widest {
        Some(widest) => judge_on(widest, network, accumulator, game, state),
        None => judge_on(cpu, network, accumulator, game, state),
    }
}

/// Each kind of network is out of line, so that all searchers share one copy.
#[inline(always)]
fn judge_on<G: Rules, C: Cpu>(
    cpu: C,
    network: &Network,
    accumulator: &mut Accumulator,
    game: &G,
    state: &G::State,
) -> Scores {
    let outputs = |game: &G| if game.seats() == 2 { 1 } else { game.seats() };
    if let Some(tuples) = &network.shape.tuples {
        return cpu.run(
            #[inline(always)]
            move || {
                let inputs = tuples.frame().inputs(cpu, game, state, network.shape.words);
                accumulator.score_tuples(cpu, network, &inputs, game.seat(state), outputs(game))
            },
        );
    }
    cpu.run(
        #[inline(always)]
        move || {
            let Some(layout) = game.features().layout() else { unreachable!("a network is checked against its game") };
            let inputs = game.features().inputs(cpu, state);
            let mut scores =
                accumulator.score_bits(cpu, network, [layout.words, layout.counts, outputs(game)], &inputs);
            for (score, surplus) in scores.iter_mut().zip(inputs.surplus).filter(|&(_, surplus)| surplus != 0) {
                *score = score.saturating_add(surplus).clamp(-MOST_CENTIPAWNS as i16, MOST_CENTIPAWNS as i16);
            }
            scores
        },
    )
}
