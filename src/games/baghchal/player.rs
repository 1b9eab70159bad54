//! How the shared search should treat Bagh-Chal, and the levels.

use super::geometry::Lines;
use super::rules::{BaghChal, QUIET_LIMIT, State, Step};
use crate::game::{Algorithm, Cpu, Hints, Level, MOST_PLIES, Move, Parameters, Plan, mix};
use crate::search::{Line, Memory, Oracle, Task};

impl Hints for BaghChal {
    fn plan(&self, level: Level) -> Plan {
        match level {
            Level::Random | Level::Easy => Plan::classic("classic", 1),
            Level::Medium => Plan::classic("classic", 2),
            Level::Hard => Plan::classic("classic", 3),
            Level::Max => Plan::of(Algorithm::AlphaBeta),
        }
    }

    #[inline(always)]
    fn reversible_moves(&self, state: &State) -> usize {
        state.quiet.into()
    }

    fn parameters(&self) -> Parameters {
        Parameters {
            aspiration: 15,
            quiescence: 1,
            reverse_futility_depth: 8,
            reverse_futility_margin: 35,
            reduction: 45,
            reduction_base: 40,
            full_moves: 2,
            shortfall_step: 15,
            continuation_weight: 100,
            ..Parameters::PLAIN
        }
    }

    /// Captures come first, then goats that block one. Goats that walk into one come last.
    #[inline(always)]
    fn ranking<C: Cpu>(&self, cpu: C, state: &State) -> impl Fn(Move) -> i32 {
        const BLOCKS: i32 = 1500;
        const HANGS: i32 = -1200;
        let (lines, free) = (Lines(cpu), if state.tigers_to_move { 0 } else { state.free() });
        let (landings, attacked) = (lines.behind(state.tigers, state.goats) & free, lines.between(state.tigers, free));
        move |action| {
            let Step { to, jumps, .. } = Step::of(action);
            let holds = |points: u32| (points >> to & 1) as i32;
            i32::from(jumps) * Parameters::URGENT + holds(landings) * BLOCKS + holds(attacked) * HANGS
        }
    }

    #[inline(always)]
    fn forcing_moves<C: Cpu>(&self, cpu: C, state: &State, visit: impl FnMut(Move)) {
        if state.tigers_to_move {
            state.jumps(cpu, visit);
        }
    }

    /// The counter matters once a search could reach its limit.
    #[inline(always)]
    fn table_salt(&self, state: &State) -> u64 {
        if state.quiet < QUIET_LIMIT - MOST_PLIES as u16 { 0 } else { mix(state.quiet.into()) }
    }

    /// Most games are decided during the drops.
    fn moves_to_go(&self, state: &State) -> u32 {
        if state.in_hand > 0 { 12 + u32::from(state.in_hand) } else { 30 }
    }
}

impl Oracle for BaghChal {
    #[cfg(feature = "tables")]
    fn answer(task: &Task<Self>, _: &mut Memory) -> Option<Vec<Line>> {
        super::tables::answer(task)
    }

    #[cfg(not(feature = "tables"))]
    fn answer(_: &Task<Self>, _: &mut Memory) -> Option<Vec<Line>> {
        None
    }
}
