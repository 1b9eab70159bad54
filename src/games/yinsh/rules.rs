//! The position, the moves, and the end of the game.

use super::axes::Axes;
use super::geometry::{BOARD, Points, STEPS, between, each_point, only, size};
use super::reach::{Ground, each_ring};
use super::scene::{self, Pose};
use super::{fen, notation};
use crate::game::scene::Picture;
use crate::game::{
    Board, Cpu, InputError, Move, Outcome, Pieces, Portable, ReadFile, Rules, Seat, Shortcuts, Spec, Stake, fold, mix,
};

pub(super) const RINGS: u8 = 5;
pub(super) const MARKERS: u8 = 51;
/// Point 0 is off the board.
pub(super) const PASS: Move = 0;

/// The rules of YINSH.
pub struct Yinsh {
    /// The rings to remove for a win.
    pub(super) goal: u8,
}

/// What the seat to act must do. It also gives a move its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Place,
    Move,
    Row,
    Ring,
}

/// A position of YINSH.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) rings: [Points; 2],
    pub(super) markers: [Points; 2],
    pub(super) removed: [u8; 2],
    pub(super) marker_count: u8,
    pub(super) phase: Phase,
    pub(super) black_acts: bool,
    /// Whose placement or ring move comes next.
    pub(super) black_moves_next: bool,
}

/// The move of a ring, or the removal of a row from its lower end. A placement or a ring's removal has one point.
#[inline(always)]
pub(super) fn join(from: usize, to: usize) -> Move {
    (from << 7 | to) as Move
}

#[inline(always)]
pub(super) fn ends(bits: Move) -> (usize, usize) {
    (usize::from(bits >> 7 & 127), usize::from(bits & 127))
}

impl State {
    pub(super) const START: Self = Self {
        rings: [0; 2],
        markers: [0; 2],
        removed: [0; 2],
        marker_count: 0,
        phase: Phase::Place,
        black_acts: false,
        black_moves_next: false,
    };

    #[inline(always)]
    pub(super) fn side(&self) -> Seat {
        self.black_acts.into()
    }

    #[inline(always)]
    pub(super) fn free(&self) -> Points {
        BOARD & !(self.rings[0] | self.rings[1] | self.markers[0] | self.markers[1])
    }

    /// The lowest point of each of a side's rows.
    #[inline(always)]
    pub(super) fn rows<C: Cpu>(&self, cpu: C, seat: Seat) -> Axes<C> {
        Axes::spread(cpu, self.markers[seat]).fives()
    }

    #[inline(always)]
    fn ring_moves<C: Cpu>(&self, cpu: C, rings: Points) -> usize {
        let (ground, rings) = (Ground::new(cpu, self), Axes::spread(cpu, rings));
        (ground.landings(false, rings).total() + ground.landings(true, rings).total()) as usize
    }

    #[inline(always)]
    fn is_blocked(&self) -> bool {
        let (rings, free) = (self.rings[0] | self.rings[1], self.free());
        (rings << 1 | rings >> 1) & free == 0 && self.is_blocked_on_every_line()
    }

    #[cold]
    fn is_blocked_on_every_line(&self) -> bool {
        self.ring_moves(Portable, self.rings[0] | self.rings[1]) == 0
    }

    /// Gives the turn to the next mover, unless a row must go first: the last mover's before the next one's.
    #[inline(always)]
    fn settle<C: Cpu>(&mut self, cpu: C) {
        (self.phase, self.black_acts) = (Phase::Move, self.black_moves_next);
        if !(self.rows(cpu, 0) | self.rows(cpu, 1)).is_empty() {
            self.phase = Phase::Row;
            self.black_acts ^= !self.rows(cpu, 1 - self.side()).is_empty();
        }
    }
}

impl Yinsh {
    #[inline(always)]
    pub(super) fn is_won(&self, state: &State) -> bool {
        state.removed[0].max(state.removed[1]) >= self.goal
    }

    /// The rings still needed in an unfinished game, less one.
    #[inline(always)]
    pub(super) fn need(&self, state: &State, seat: Seat) -> usize {
        usize::from(self.goal - 1 - state.removed[seat])
    }
}

impl Default for Yinsh {
    fn default() -> Self {
        Self { goal: 3 }
    }
}

impl Rules for Yinsh {
    type State = State;

    const NAME: &str = "yinsh";
    const SETTINGS: &[&str] = &["rows"];
    const STAKES: &[Stake] = &[
        Stake::gain("complete", "row", "rows"),
        Stake::gain("build", "row threat", "row threats"),
        Stake::gain("gain", "marker", "markers").at_least(4),
    ];
    const PLAYER: Option<&[u8]> = Some(include_bytes!("yinsh.player"));
    const MOST_MOVES: Option<usize> = None;

    fn open(spec: &Spec, _: ReadFile) -> Result<Self, InputError> {
        Ok(Self { goal: spec.number("rows", 1..=3, Self::default().goal)? })
    }

    fn moves(&self, state: &State, visit: impl FnMut(Move)) {
        self.moves_on(Portable, state, visit);
    }

    fn apply(&self, state: &mut State, action: Move) {
        self.apply_on(Portable, state, action);
    }

    #[inline(always)]
    fn seat(&self, state: &State) -> Seat {
        state.side()
    }

    #[inline(always)]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        let over =
            state.phase == Phase::Move && (self.is_won(state) || state.marker_count == MARKERS || state.is_blocked());
        over.then(|| Outcome::of_scores(&[state.removed[0].into(), state.removed[1].into()]))
    }

    /// Hashing the four sets takes less time than updating a key for each turned marker.
    #[inline(always)]
    fn key(&self, state: &State) -> u64 {
        #[inline(always)]
        fn hash<const SET: u64>(points: Points) -> u64 {
            fold(points as u64 ^ const { mix(2 * SET + 1) }, (points >> 64) as u64 ^ const { mix(2 * SET + 2) })
        }
        let turn = (state.phase as u64) << 2 | u64::from(state.black_acts) << 1 | u64::from(state.black_moves_next);
        let rings = hash::<0>(state.rings[0]) ^ hash::<1>(state.rings[1]);
        mix(rings.wrapping_add(hash::<2>(state.markers[0]) ^ hash::<3>(state.markers[1])) ^ turn)
    }

    fn score(&self, state: &State, seat: Seat) -> i16 {
        state.removed[seat].into()
    }

    /// A threat is a point that lies in line with four markers, and would make them a row. The markers of a row still
    /// count when it is gone.
    fn tally(&self, state: &State, stake: usize, seat: Seat) -> i32 {
        let (rows, markers) = (i32::from(state.removed[seat]), state.markers[seat]);
        match stake {
            0 => rows,
            1 => size(Axes::spread(Portable, markers).gaps().all().union() & BOARD),
            _ => size(markers) + 5 * rows,
        }
    }

    fn phase(&self, state: &State) -> Option<&'static str> {
        (state.phase == Phase::Place).then_some("placement")
    }

    #[inline(always)]
    fn is_mid_turn(&self, state: &State) -> bool {
        matches!(state.phase, Phase::Row | Phase::Ring)
    }

    fn start(&self) -> State {
        State::START
    }

    fn write_move(&self, state: &State, action: Move) -> String {
        notation::write_move(state, action)
    }

    fn read_word(&self, state: &State, word: &str) -> Result<Vec<Move>, InputError> {
        self.read_turn(state, word)
    }

    fn write_fen(&self, state: &State) -> String {
        fen::write(state)
    }

    fn read_fen(&self, fen: &str) -> Result<State, String> {
        Ok(self.parse_fen(fen)?)
    }

    fn diagram(&self, state: &State) -> String {
        notation::diagram(state)
    }

    fn ending(&self, state: &State) -> &'static str {
        self.why_over(state)
    }

    fn board(&self) -> Option<Board> {
        Some(scene::board())
    }

    fn pieces(&self, state: &State, pieces: &mut Pieces) {
        for (kind, points) in state.rings.into_iter().chain(state.markers).enumerate() {
            pieces.put_all(kind, points);
        }
    }

    fn picture<'a>(&'a self, state: &'a State) -> Option<Box<dyn Picture + 'a>> {
        Some(Box::new(Pose { game: self, state }))
    }

    crate::parts!(hints, features, shortcuts);
}

impl Shortcuts for Yinsh {
    #[inline(always)]
    fn moves_on<C: Cpu>(&self, cpu: C, state: &State, mut visit: impl FnMut(Move)) {
        let rings = state.rings[state.side()];
        match state.phase {
            Phase::Move => {
                let mut all_landings = 0;
                each_ring(
                    cpu,
                    state,
                    rings,
                    #[inline(always)]
                    |from, landings| {
                        all_landings |= landings;
                        for to in each_point(landings) {
                            visit(join(from, to));
                        }
                    },
                );
                if all_landings == 0 {
                    visit(PASS);
                }
            }
            Phase::Place | Phase::Ring => {
                for point in each_point(if state.phase == Phase::Place { state.free() } else { rings }) {
                    visit(join(point, point));
                }
            }
            Phase::Row => {
                for (rows, step) in state.rows(cpu, state.side()).split().into_iter().zip(STEPS) {
                    for lowest in each_point(rows) {
                        visit(join(lowest, lowest + 4 * step));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn is_legal<C: Cpu>(&self, cpu: C, state: &State, action: Move) -> bool {
        let (from, to) = ends(action);
        if state.phase != Phase::Move || action == PASS {
            let mut found = false;
            self.moves(state, |legal| found |= legal == action);
            return found;
        }
        let (ground, ring) = (Ground::new(cpu, state), Axes::spread(cpu, only(from) & state.rings[state.side()]));
        action == join(from, to) && (ground.landings(false, ring) | ground.landings(true, ring)).union() & only(to) != 0
    }

    #[inline(always)]
    fn count_moves<C: Cpu>(&self, cpu: C, state: &State) -> usize {
        let rings = state.rings[state.side()];
        match state.phase {
            Phase::Move => state.ring_moves(cpu, rings).max(1),
            Phase::Place => size(state.free()) as usize,
            Phase::Row => state.rows(cpu, state.side()).total() as usize,
            Phase::Ring => size(rings) as usize,
        }
    }

    #[inline(always)]
    fn apply_on<C: Cpu>(&self, cpu: C, state: &mut State, action: Move) {
        let ((from, to), side) = (ends(action), state.side());
        match state.phase {
            Phase::Move => {
                let (left, turned) = (only(from) & BOARD, between(from, to) & (state.markers[0] | state.markers[1]));
                let moved = only(from) ^ only(to);
                // Masks instead of an index keep the position in registers.
                let black = if state.black_acts { Points::MAX } else { 0 };
                state.rings = [state.rings[0] ^ (moved & !black), state.rings[1] ^ (moved & black)];
                state.markers =
                    [state.markers[0] ^ turned ^ (left & !black), state.markers[1] ^ turned ^ (left & black)];
                state.marker_count += u8::from(action != PASS);
                state.black_moves_next ^= true;
                state.settle(cpu);
            }
            Phase::Place => {
                state.rings[side] |= only(to);
                state.black_acts ^= true;
                state.black_moves_next ^= true;
                if size(state.rings[0] | state.rings[1]) == i32::from(2 * RINGS) {
                    state.phase = Phase::Move;
                }
            }
            Phase::Row => {
                state.markers[side] ^= only(from) | between(from, to) | only(to);
                state.marker_count -= 5;
                state.phase = Phase::Ring;
            }
            Phase::Ring => {
                state.rings[side] ^= only(to);
                state.removed[side] += 1;
                state.settle(cpu);
                if self.is_won(state) {
                    (state.phase, state.black_acts) = (Phase::Move, state.black_moves_next);
                }
            }
        }
    }
}
