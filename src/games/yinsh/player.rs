//! How the shared search should treat YINSH, and the levels.

use super::axes::Axes;
use super::geometry::{axis_of, between, each_point, only, size};
use super::reach::{Prospects, across, each_ring, shared};
use super::rules::{MARKERS, Phase, State, Yinsh, ends, join};
use super::{classic, network, traits, tuned};
use crate::eval::Judge;
use crate::game::{
    Algorithm, Cpu, Evaluation, Features, Hints, Inputs, Layout, Level, Move, Parameters, Plan, Portable, Random, Seat,
    Sink,
};
use crate::search::{Line, Memory, Oracle, Task};

const CLASSIC: usize = 1;

/// A level limited by depth would grow weaker with each sharper reduction, so it keeps a search of its own.
const HARD_SEARCH: Parameters = Parameters {
    aspiration: 20,
    sorting_depth: 3,
    reverse_futility_depth: 5,
    reverse_futility_margin: 45,
    futility_depth: 2,
    futility_margin: 110,
    late_move_depth: 4,
    late_move_count: 8,
    reduction: 50,
    reduction_base: 70,
    full_moves: 2,
    ..Parameters::PLAIN
};

impl Features for Yinsh {
    fn evaluations(&self) -> &'static [Evaluation] {
        &[tuned::EVALUATION, classic::EVALUATION]
    }

    #[inline(always)]
    fn layout(&self) -> Option<&'static Layout> {
        Some(&network::LAYOUT)
    }

    #[inline(always)]
    fn count<C: Cpu>(&self, cpu: C, evaluation: usize, state: &State, seat: Seat, sink: &mut impl Sink) {
        if evaluation == CLASSIC {
            classic::count(cpu, state, seat, sink);
        } else {
            self.tuned(cpu, state, sink);
            sink.negate_if(seat != state.side());
        }
    }

    #[inline(always)]
    fn inputs<C: Cpu>(&self, cpu: C, state: &State) -> Inputs {
        self.network_inputs(cpu, state)
    }
}

impl Hints for Yinsh {
    fn plan(&self, level: Level) -> Plan {
        match level {
            Level::Random | Level::Easy => Plan::classic("classic", 1),
            Level::Medium => Plan::classic("classic", 3),
            Level::Hard => Plan { parameters: Some(HARD_SEARCH), ..Plan::classic("tuned", 5) },
            Level::Max => Plan::of(Algorithm::AlphaBeta),
        }
    }

    fn parameters(&self) -> Parameters {
        Parameters {
            sorting_depth: 6,
            reverse_futility_margin: 30,
            shortfall_step: 35,
            follow_up_reduction: 2,
            continuation_weight: 100,
            null_move_reduction: 2,
            ..HARD_SEARCH
        }
    }

    /// Moves that fill a gap in a row come first, then those that turn the most enemy markers.
    #[inline(always)]
    fn ranking<C: Cpu>(&self, cpu: C, state: &State) -> impl Fn(Move) -> i32 {
        const TURNED_MARKER: i32 = 300;
        let (own, enemy) = (state.markers[state.side()], state.markers[1 - state.side()]);
        let gaps =
            if state.phase == Phase::Move { across(Axes::spread(cpu, own).gaps().all().split()) } else { [0; 3] };
        #[inline(always)]
        move |action| {
            let (from, to) = ends(action);
            let crossed = between(from, to);
            let completes = gaps[axis_of(from, to)] & (only(from) | (crossed & enemy)) != 0;
            let gain = TURNED_MARKER * (size(crossed & enemy) - size(crossed & own));
            if completes { Parameters::URGENT + 1000 + gain / 4 } else { gain.min(Parameters::URGENT - 1) }
        }
    }

    /// The moves that make a row.
    #[inline(always)]
    fn forcing_moves<C: Cpu>(&self, cpu: C, state: &State, mut visit: impl FnMut(Move)) {
        let (side, [prospects]) = (state.side(), Prospects::of(cpu, state, [state.side()]));
        let across_lines = shared(across(prospects.own.gaps().all().split()), prospects.gains().split());
        if across_lines == 0 && prospects.rows_in_line().is_empty() {
            return;
        }
        let markers = state.markers[0] | state.markers[1];
        each_ring(
            cpu,
            state,
            state.rings[side],
            #[inline(always)]
            |from, landings| {
                for to in each_point(landings) {
                    let own = state.markers[side] ^ (between(from, to) & markers) ^ only(from);
                    if !Axes::spread(cpu, own).fives().is_empty() {
                        visit(join(from, to));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn weigh_traits<C: Cpu>(
        &self,
        cpu: C,
        state: &State,
        weight: impl Fn(usize) -> i32,
    ) -> Option<impl Fn(Move) -> (i32, bool)> {
        Some(traits::weigh(cpu, state, weight))
    }

    #[inline(always)]
    fn history_slot(&self, _state: &State, action: Move) -> usize {
        traits::slot(action)
    }

    #[inline(always)]
    fn skip_turn(&self, state: &mut State) -> bool {
        // Near the last marker, having to move can lose.
        let harmless = state.phase == Phase::Move && state.marker_count < MARKERS - 6;
        state.black_acts ^= harmless;
        state.black_moves_next ^= harmless;
        harmless
    }

    fn moves_to_go(&self, state: &State) -> u32 {
        match state.phase {
            // Depth tells little about a placement.
            Phase::Place => 80,
            Phase::Move => 8 + u32::from(MARKERS - state.marker_count) / 3,
            Phase::Row | Phase::Ring => 40,
        }
    }
}

impl Oracle for Yinsh {
    /// The classic player places its rings by rule.
    fn answer(task: &Task<Self>, _memory: &mut Memory) -> Option<Vec<Line>> {
        let (state, settings) = (&task.root, task.settings);
        if state.phase != Phase::Place || settings.evaluator.place() != Some(CLASSIC) || settings.solving {
            return None;
        }
        let action = classic::placement(state, &task.moves, &mut Random::new(settings.seed));
        let lines =
            vec![Line::of(action, Judge::new(&settings.evaluator).evaluate(Portable, task.game, state, state.side()))];
        task.report(1, 1, 0, &lines);
        Some(lines)
    }
}
