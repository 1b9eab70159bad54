//! How the engine plays: its levels, and its hints to the searchers.

use super::board::{Annexation, State};
use super::solver;
use crate::game::{Algorithm, Cpu, HISTORY_SLOTS, Hints, Level, Move, Parameters, Plan, Rules};
use crate::search::{Line, Memory, Oracle, Task};

/// For two, three and four seats. As a static, they are there once for all sizes of board.
pub(super) static PLAYERS: [&[u8]; 3] = [
    include_bytes!("players/two.player"),
    include_bytes!("players/three.player"),
    include_bytes!("players/four.player"),
];

const MEDIUM_TURNS: u32 = 4;
const HARD_PLAYOUTS: u64 = 20_000;

impl<const BLOCKS: usize> Oracle for Annexation<BLOCKS> {
    fn answer(task: &Task<Self>, memory: &mut Memory) -> Option<Vec<Line>> {
        solver::answer(task, memory)
    }
}

impl<const BLOCKS: usize> Hints for Annexation<BLOCKS> {
    fn plan(&self, level: Level) -> Plan {
        match level {
            Level::Random => Plan::of(Algorithm::Random),
            Level::Easy => Plan { evaluation: Some("area"), ..Plan::of(Algorithm::Greedy) },
            Level::Medium => Plan::classic("classic", MEDIUM_TURNS),
            Level::Hard => Plan { nodes: Some(HARD_PLAYOUTS), ..Plan::of(Algorithm::Mcts) },
            // MCTS and the networks hardly tell a large margin from a small one. For two, the network is no better than
            // `tuned` on the default board, and too slow on large ones.
            Level::Max if self.plays_for_margin() || self.seats() == 2 => {
                Plan { evaluation: Some("tuned"), ..Plan::of(Algorithm::AlphaBeta) }
            }
            Level::Max => Plan::of(Algorithm::AlphaBeta),
        }
    }

    #[inline(always)]
    fn plays_for_margin(&self) -> bool {
        !self.rules.majority
    }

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
    fn ranking<C: Cpu>(&self, _cpu: C, state: &State<BLOCKS>) -> impl Fn(Move) -> i32 {
        let cells = self.graph.weigh_by_colour(&state.frontier(self.seat(state)));
        let step = ((Parameters::URGENT - 1) << 8) / cells.iter().sum::<i32>().max(1);
        move |action| (cells[usize::from(action) % cells.len()] * step) >> 8
    }

    /// A colour means something else in every position, but the last region that it takes names the same move.
    #[inline(always)]
    fn history_slot(&self, state: &State<BLOCKS>, action: Move) -> usize {
        let taken = state.frontier(self.seat(state)) & *self.graph.of_colour(action.into());
        taken.last().unwrap_or(HISTORY_SLOTS - 1 - usize::from(action))
    }

    fn node_cost(&self) -> u32 {
        self.layout.cell_count().div_ceil(256) as u32
    }

    /// A move takes regions along a front, whose length goes with the square root of the board. Once nothing is
    /// contested, no move needs thought.
    fn moves_to_go(&self, state: &State<BLOCKS>) -> u32 {
        let regions = self.patches.regions.len() as u32;
        4 + 3 * self.contested(state).count() / (2 * regions.isqrt()).max(1)
    }
}
