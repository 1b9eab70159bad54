//! How the shared searchers should treat Twistago, and the levels.

use super::board::Twistago;
use super::classic::{CLASSIC, SHORTCUT};
use super::network;
use super::rules::nth_member;
use super::squares::{MOST_SQUARES, Squares, bit, members};
use super::state::{HOME, State};
use super::tuned::TUNED;
use super::turn::Turn;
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
        Some(&network::LAYOUT)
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
        self.is_standard_duel()
    }

    #[inline(always)]
    fn inputs<C: Cpu>(&self, _cpu: C, state: &State) -> Inputs {
        self.network_inputs(state)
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
        if !self.is_standard_duel() {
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

    /// The spins alone, since a beam's place in the list means another piece in every position.
    #[inline(always)]
    fn history_slot(&self, _state: &State, action: Move) -> usize {
        Turn { beam: 0, rescue: 0, ..Turn::unpack(action) }.pack().into()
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

    /// A turn brings the quickest crew about three spins nearer home.
    fn moves_to_go(&self, state: &State) -> u32 {
        let spins = |seat: Seat| -> u32 {
            members(state.pieces[seat]).map(|square| self.spins_home(seat, square) as u32).sum()
        };
        10 + (0..self.seats()).map(spins).min().unwrap_or(0) / 3
    }
}

/// What the parts of a turn are worth, in spins saved.
const LANDING: i32 = 3;
const CORE: i32 = 7;
const BEAM: i32 = 12;
const RESCUE: i32 = 6;
const UNPAID_SINKING: i32 = -12;

impl Twistago {
    #[inline(always)]
    fn spins_home(&self, seat: Seat, square: u8) -> i32 {
        self.crews[seat].distances.direct[usize::from(square) % MOST_SQUARES].into()
    }

    /// About how many spins a turn saves the mover. Only its own pieces and the cores are followed.
    #[inline(always)]
    fn worth(&self, state: &State, turn: Turn) -> i32 {
        let mover = state.mover();
        let crew = &self.crews[mover];
        let (mut pieces, mut cores, mut commander) = (state.pieces[mover], state.cores, state.commander[mover]);
        let mut worth = 0;
        for spin in 0..usize::from(turn.first != 0) + usize::from(turn.second != 0) {
            let index = if spin == 0 { usize::from(turn.first - 1) } else { self.second_circle(commander, turn) };
            let circle = &self.circles[index];
            worth += i32::from(crew.routes.gains[index][circle.pattern(pieces)]);
            let sinking = pieces & circle.brink;
            (pieces, cores, commander) = (circle.turn(pieces), circle.turn(cores), circle.carry(commander));
            if circle.has_exit {
                worth += CORE * i32::from(cores & self.hole != 0) + self.worth_of_sinking(state, sinking);
                worth += LANDING * i32::from(pieces & bit(crew.mothership) != 0);
                (pieces, cores) = (pieces & !self.hole & !bit(crew.mothership), cores & !self.hole);
            }
        }
        if turn.beam != 0 {
            let ordinary = if commander < HOME { pieces & !bit(commander) } else { pieces };
            worth += BEAM + self.spins_home(mover, nth_member(ordinary, turn.beam));
        }
        if turn.rescue != 0 {
            let square = self.rescue_squares[usize::from(turn.rescue - 1)];
            worth += RESCUE + i32::from(crew.distances.nearest_rescue) - self.spins_home(mover, square);
        }
        worth
    }

    /// The shortcut is worth what it saves, less half a core, to a mover who can pay for the rescue.
    #[inline(always)]
    fn worth_of_sinking(&self, state: &State, pieces: Squares) -> i32 {
        let mover = state.mover();
        match pieces {
            0 => 0,
            _ if state.held[mover] <= state.sunk[mover] => UNPAID_SINKING,
            _ => {
                let from_hole = i32::from(self.crews[mover].distances.nearest_rescue);
                self.spins_home(mover, pieces.trailing_zeros() as u8) - from_hole - CORE / 2
            }
        }
    }
}
