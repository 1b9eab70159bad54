//! How the shared search should treat Bagh-Chal, and the levels.

use super::geometry::Lines;
use super::rules::{BaghChal, QUIET_LIMIT, State, Step};
use crate::game::{Cpu, Hints, Move, Parameters, mix};
#[cfg(feature = "tables")]
use crate::search;
use crate::search::score::MOST_PLIES;
use crate::search::{Level, Plan, Player, Searcher};

impl Hints for BaghChal {
    const HAS_FORCING_MOVES: bool = true;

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

impl Player for BaghChal {
    const NAME: &'static str = "baghchal";

    #[cfg(feature = "tools")]
    fn picture<'a>(&'a self, state: &'a Self::State) -> Option<Box<dyn crate::game::scene::Picture + 'a>> {
        Some(Box::new(crate::game::scene::Pose { game: self, state }))
    }

    fn plan(&self, level: Level) -> Plan {
        match level {
            Level::Random | Level::Easy => Plan::classic("classic", 1),
            Level::Medium => Plan::classic("classic", 2),
            Level::Hard => Plan::classic("classic", 3),
            Level::Max => Plan::of(Searcher::AlphaBeta),
        }
    }

    #[cfg(feature = "tables")]
    fn answer(&self, task: &search::Task<Self>, _memory: &mut search::Memory) -> Option<Vec<search::Line>> {
        super::tables::answer(task)
    }
}
