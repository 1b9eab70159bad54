//! How the shared searchers should treat Twistago, and the levels.

use super::board::Twistago;
use super::classic::{CLASSIC, SHORTCUT};
use super::squares::{bit, members};
use super::state::{HOME, State};
use super::tuned::TUNED;
use super::turn::Turn;
use super::{crowd, network};
use crate::game::{
    Algorithm, Cpu, Evaluation, Features, Hints, Inputs, Layout, Level, MOST_SEATS, Move, Parameters, Plan, Rules,
    Seat, Sink,
};

/// How many moves Normal tries in a position.
const NORMAL_WIDTH: i32 = 4;
const HARD_NODES: u64 = 200_000;

/// For Hard, and wherever the network does not judge.
const WIDE_SEARCH: Parameters = Parameters {
    aspiration: 25,
    reverse_futility_depth: 4,
    reverse_futility_margin: 50,
    reduction: 55,
    reduction_base: 50,
    full_moves: 2,
    ..Parameters::PLAIN
};

impl Features for Twistago {
    fn evaluations(&self) -> &'static [Evaluation] {
        &[TUNED, CLASSIC, SHORTCUT]
    }

    #[inline(always)]
    fn layout(&self) -> Option<&'static Layout> {
        Some(match self.seats() {
            2 => &network::LAYOUT,
            3 => &crowd::THREE,
            _ => &crowd::FOUR,
        })
    }

    #[inline(always)]
    fn count<C: Cpu>(&self, _cpu: C, evaluation: usize, state: &State, seat: Seat, sink: &mut impl Sink) {
        match evaluation {
            0 => self.tuned_features(state, seat, sink),
            other => self.classic_features(state, seat, other == 2, sink),
        }
    }

    #[inline(always)]
    fn counts<C: Cpu>(&self, _cpu: C, state: &State, add: impl FnMut(i16)) {
        self.counts_off_the_board(state, add);
    }

    fn suits_layout(&self) -> bool {
        self.is_standard()
    }

    #[inline(always)]
    fn inputs<C: Cpu>(&self, _cpu: C, state: &State) -> Inputs {
        match self.seats() {
            2 => self.duel_inputs(state),
            3 => self.crowd_inputs::<3>(state),
            _ => self.crowd_inputs::<4>(state),
        }
    }
}

impl Hints for Twistago {
    fn plan(&self, level: Level) -> Plan {
        match level {
            Level::Random => Plan::of(Algorithm::Random),
            Level::Easy => Plan { evaluation: Some(CLASSIC.name), depth: Some(1), ..Plan::of(Algorithm::Greedy) },
            Level::Medium => Plan {
                parameters: Some(Parameters { width: NORMAL_WIDTH, ..Parameters::PLAIN }),
                ..Plan::classic(SHORTCUT.name, self.seats() as u32 + 1)
            },
            Level::Hard => Plan {
                evaluation: Some(TUNED.name),
                nodes: Some(HARD_NODES),
                parameters: Some(WIDE_SEARCH),
                ..Plan::of(Algorithm::AlphaBeta)
            },
            Level::Max if self.seats() == 4 => Plan::of(Algorithm::BestReply),
            Level::Max => Plan::of(Algorithm::AlphaBeta),
        }
    }

    /// A seat whose commander is home ranks above all whose commanders are not.
    #[inline(always)]
    fn standings(&self, state: &State) -> [i32; MOST_SEATS] {
        const ABOVE_ANY_SCORE: i32 = 1 << 16;
        std::array::from_fn(|seat| state.score(seat) + ABOVE_ANY_SCORE * i32::from(state.commander[seat] == HOME))
    }

    fn parameters(&self) -> Parameters {
        if !self.is_standard() || self.seats() > 2 {
            return WIDE_SEARCH;
        }
        Parameters {
            aspiration: 9,
            reverse_futility_depth: 6,
            reverse_futility_margin: 15,
            late_move_depth: 6,
            late_move_count: 4,
            shortfall_step: 13,
            continuation_weight: 100,
            ..WIDE_SEARCH
        }
    }

    #[inline(always)]
    fn ranking<C: Cpu>(&self, _cpu: C, state: &State) -> impl Fn(Move) -> i32 {
        const RANK_PER_SPIN: i32 = 100;
        #[inline(always)]
        move |action| (RANK_PER_SPIN * self.worth(state, Turn::unpack(action))).clamp(-4000, 4000)
    }

    #[inline(always)]
    fn weigh_traits<C: Cpu>(
        &self,
        _cpu: C,
        state: &State,
        weight: impl Fn(usize) -> i32,
    ) -> Option<impl Fn(Move) -> (i32, bool)> {
        Some(
            #[inline(always)]
            move |action| (self.weigh_turn(state, Turn::unpack(action), &weight), false),
        )
    }

    /// The spins alone, since a beam's place in the list means another piece in every position.
    #[inline(always)]
    fn history_slot(&self, _state: &State, action: Move) -> usize {
        Turn::unpack(action).spins().into()
    }

    /// A rescue to a square from which an opponent can sink the piece with one spin.
    fn is_dubious<C: Cpu>(&self, _cpu: C, state: &State, action: Move) -> bool {
        let mut after = *state;
        Turn::unpack(action).rescue != 0
            && self.play(&mut after, action).rescue.is_some_and(|square| {
                let opponents = after.all_pieces() ^ after.pieces[state.mover()];
                self.edges.iter().any(|edge| edge.brink & bit(square) != 0 && edge.circle & opponents != 0)
            })
    }

    #[inline(always)]
    fn staleness(&self, state: &State) -> i32 {
        256 * i32::from(state.quiet) / i32::from(self.quiet_limit())
    }

    /// A turn brings the quickest crew about three spins nearer home.
    fn moves_to_go(&self, state: &State) -> u32 {
        let spins = |seat: Seat| -> u32 {
            members(state.pieces[seat]).map(|square| self.spins_home(seat, square) as u32).sum()
        };
        10 + (0..self.seats()).map(spins).min().unwrap_or(0) / 3
    }
}
