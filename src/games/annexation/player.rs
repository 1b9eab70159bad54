//! How the engine plays: its levels, and its hints to the searchers.

use super::board::Annexation;
use super::solver;
use crate::game::{Cpu, Game, HISTORY_SLOTS, Hints, Move, Parameters};
use crate::search::{Level, Line, Memory, Plan, Player, Searcher, Task};

const MEDIUM_TURNS: u32 = 4;
const HARD_PLAYOUTS: u64 = 20_000;

impl<const BLOCKS: usize> Player for Annexation<BLOCKS> {
    const NAME: &'static str = "annexation";

    #[cfg(feature = "tools")]
    fn picture<'a>(&'a self, state: &'a Self::State) -> Option<Box<dyn crate::game::scene::Picture + 'a>> {
        Some(Box::new(crate::game::scene::Pose { game: self, state }))
    }

    fn plan(&self, level: Level) -> Plan {
        match level {
            Level::Random => Plan::of(Searcher::Random),
            Level::Easy => Plan { evaluation: Some("area"), ..Plan::of(Searcher::Greedy) },
            Level::Medium => Plan::classic("classic", MEDIUM_TURNS),
            Level::Hard => Plan { nodes: Some(HARD_PLAYOUTS), ..Plan::of(Searcher::Mcts) },
            // MCTS tells wins from losses, but not a large margin from a small one.
            Level::Max if self.seats() == 3 && !self.plays_for_margin() => {
                Plan { evaluation: Some("tuned"), ..Plan::of(Searcher::Mcts) }
            }
            Level::Max => Plan::of(Searcher::AlphaBeta),
        }
    }

    fn answer(&self, task: &Task<Self>, memory: &mut Memory) -> Option<Vec<Line>> {
        solver::answer(task, memory)
    }
}

impl<const BLOCKS: usize> Hints for Annexation<BLOCKS> {
    const HAS_SLOW_EVALUATION: bool = true;

    /// The evaluation already looks far ahead, so a position above beta seldom falls back. Reductions were measured
    /// with two seats only.
    fn parameters(&self) -> Parameters {
        let wide =
            Parameters { aspiration: 80, reverse_futility_depth: 8, reverse_futility_margin: 50, ..Parameters::PLAIN };
        if self.seats() > 2 {
            return wide;
        }
        Parameters {
            aspiration: 30,
            late_move_depth: 3,
            late_move_count: 1,
            reduction: 40,
            reduction_base: 50,
            full_moves: 1,
            shortfall_step: 60,
            ..wide
        }
    }

    /// By the move's share of all that the seat could take.
    #[inline(always)]
    fn ranking<C: Cpu>(&self, _cpu: C, state: &Self::State) -> impl Fn(Move) -> i32 {
        let cells = self.graph.weigh_by_colour(&state.frontier(self.seat(state)));
        let step = ((Parameters::URGENT - 1) << 8) / cells.iter().sum::<i32>().max(1);
        move |action| (cells[usize::from(action.0) % cells.len()] * step) >> 8
    }

    /// A colour means something else in every position, but the last region that it takes names the same move.
    #[inline(always)]
    fn history_slot(&self, state: &Self::State, action: Move) -> usize {
        let taken = state.frontier(self.seat(state)) & *self.graph.of_colour(action.0.into());
        taken.last().unwrap_or(HISTORY_SLOTS - 1 - usize::from(action.0))
    }

    /// A move takes regions along a front, whose length goes with the square root of the board. Once nothing is
    /// contested, no move needs thought.
    fn moves_to_go(&self, state: &Self::State) -> u32 {
        let regions = self.patches.regions.len() as u32;
        4 + 3 * self.contested(state).count() / (2 * regions.isqrt()).max(1)
    }
}
