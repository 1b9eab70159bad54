//! The position, the moves, and the end of the game.

use super::geometry::{JUMPS, Lines, NEIGHBOURS, POINTS, each_point};
use super::notation;
use super::scene::{self, Pose};
use crate::game::scene::Picture;
use crate::game::{Board, Cpu, InputError, Move, Outcome, Pieces, Portable, Rules, Seat, Shortcuts, Stake, mix};

pub(super) const GOATS: Seat = 0;
pub(super) const TIGERS: Seat = 1;
pub(super) const HERD: u8 = 20;
pub(super) const GOATS_TO_WIN: u8 = 5;
/// This many moves in a row without a drop or a capture are a draw.
pub(super) const QUIET_LIMIT: u16 = 200;

/// The rules of Bagh-Chal.
#[derive(Default)]
pub struct BaghChal;

/// A position of Bagh-Chal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) goats: u32,
    pub(super) tigers: u32,
    pub(super) in_hand: u8,
    pub(super) taken: u8,
    /// Moves since the last drop or capture.
    pub(super) quiet: u16,
    pub(super) tigers_to_move: bool,
}

impl State {
    pub(super) const START: Self = Self {
        goats: 0,
        tigers: 1 | 1 << 4 | 1 << 20 | 1 << 24,
        in_hand: HERD,
        taken: 0,
        quiet: 0,
        tigers_to_move: false,
    };

    #[inline(always)]
    pub(super) fn free(&self) -> u32 {
        POINTS & !(self.goats | self.tigers)
    }

    #[inline(always)]
    pub(super) fn trapped_tigers<C: Cpu>(&self, cpu: C) -> u32 {
        let (lines, free) = (Lines(cpu), self.free());
        self.tigers & !(lines.around(free) | lines.behind(free, self.goats))
    }

    /// The goats that a tiger could take now.
    #[inline(always)]
    pub(super) fn threatened_goats<C: Cpu>(&self, cpu: C) -> u32 {
        self.goats & Lines(cpu).between(self.tigers, self.free())
    }

    /// These points, and the free ones that a tiger on any of them could step or jump to.
    #[inline(always)]
    pub(super) fn prowl<C: Cpu>(&self, cpu: C, from: u32) -> u32 {
        from | (self.free() & (Lines(cpu).around(from) | Lines(cpu).behind(from, self.goats)))
    }

    /// The tigers' moves that take nothing.
    #[inline(always)]
    pub(super) fn tiger_steps(&self) -> i32 {
        let (mut steps, mut waiting) = (0, self.tigers);
        for _ in 0..4 {
            steps += (NEIGHBOURS[waiting.trailing_zeros() as usize % 32] & self.free()).count_ones();
            waiting &= waiting.wrapping_sub(1);
        }
        steps as i32
    }

    #[inline(always)]
    pub(super) fn can_move(&self) -> bool {
        let (pieces, free) = (if self.tigers_to_move { self.tigers } else { self.goats }, self.free());
        // A free point to the side settles nearly every case, and drops settle most of the rest.
        let beside_free = (free << 5) | (free >> 5) | ((free << 1) & 0x1EF_7BDE) | ((free >> 1) & 0x0F7_BDEF);
        pieces & beside_free != 0 || (!self.tigers_to_move && self.in_hand > 0) || self.can_move_when_crowded()
    }

    fn can_move_when_crowded(&self) -> bool {
        if self.tigers_to_move {
            self.trapped_tigers(Portable) != self.tigers
        } else {
            Lines(Portable).around(self.free()) & self.goats != 0
        }
    }

    #[inline(always)]
    pub(super) fn jumps<C: Cpu>(&self, cpu: C, mut visit: impl FnMut(Move)) {
        for to in each_point(Lines(cpu).behind(self.tigers, self.goats) & self.free()) {
            for from in each_point(JUMPS[to] & self.tigers) {
                if self.goats >> from.midpoint(to) & 1 == 1 {
                    visit(Step::jump(from, to));
                }
            }
        }
    }
}

/// A move taken apart. A drop comes from [`Self::HAND`].
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: usize,
    pub to: usize,
    pub jumps: bool,
}

impl Step {
    pub const HAND: usize = 31;
    const JUMP_FLAG: u16 = 1 << 10;

    #[inline(always)]
    pub fn plain(from: usize, to: usize) -> Move {
        (from << 5 | to) as Move
    }

    #[inline(always)]
    pub fn jump(from: usize, to: usize) -> Move {
        Self::plain(from, to) | Self::JUMP_FLAG
    }

    #[inline(always)]
    pub fn of(bits: Move) -> Self {
        Self { from: usize::from(bits >> 5 & 31), to: usize::from(bits & 31), jumps: bits & Self::JUMP_FLAG != 0 }
    }
}

impl Rules for BaghChal {
    type State = State;

    const NAME: &str = "baghchal";
    const STAKES: &[Stake] = &[Stake::loss("take", "goat", "goats"), Stake::gain("trap", "tiger", "tigers")];
    const REPETITION_DRAWS: bool = true;
    const PLAYER: Option<&[u8]> = Some(include_bytes!("baghchal.player"));
    const MOST_MOVES: Option<usize> = None;

    fn moves(&self, state: &State, visit: impl FnMut(Move)) {
        self.moves_on(Portable, state, visit);
    }

    #[inline(always)]
    fn seat(&self, state: &State) -> Seat {
        if state.tigers_to_move { TIGERS } else { GOATS }
    }

    #[inline(always)]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        if state.taken >= GOATS_TO_WIN {
            Some(Outcome::Win(TIGERS))
        } else if !state.can_move() {
            Some(Outcome::Win(1 - self.seat(state)))
        } else {
            (state.quiet >= QUIET_LIMIT).then_some(Outcome::Draw)
        }
    }

    #[inline(always)]
    fn apply(&self, state: &mut State, action: Move) {
        let Step { from, to, jumps } = Step::of(action);
        let (moved, drops) = ((1 << from | 1 << to) & POINTS, from == Step::HAND);
        let by_tiger = if state.tigers_to_move { moved } else { 0 };
        state.tigers ^= by_tiger;
        state.goats ^= moved ^ by_tiger ^ (u32::from(jumps) << from.midpoint(to));
        state.in_hand -= u8::from(drops);
        state.taken += u8::from(jumps);
        state.quiet = if drops | jumps { 0 } else { state.quiet + 1 };
        state.tigers_to_move ^= true;
    }

    /// No two positions share a key: they fit 56 bits, and the mixing is one to one.
    #[inline(always)]
    fn key(&self, state: &State) -> u64 {
        let rest = u64::from(state.in_hand) << 1 | u64::from(state.tigers_to_move);
        mix(u64::from(state.goats) | u64::from(state.tigers) << 25 | rest << 50)
    }

    fn score(&self, state: &State, seat: Seat) -> i16 {
        if seat == TIGERS { state.taken.into() } else { state.trapped_tigers(Portable).count_ones() as i16 }
    }

    fn tally(&self, state: &State, stake: usize, seat: Seat) -> i32 {
        if seat == GOATS { self.score(state, [TIGERS, GOATS][stake]).into() } else { 0 }
    }

    fn phase(&self, state: &State) -> Option<&'static str> {
        Some(if state.in_hand > 0 { "drops" } else { "sliding" })
    }

    fn start(&self) -> State {
        State::START
    }

    fn write_move(&self, _: &State, action: Move) -> String {
        notation::write_move(action)
    }

    fn read_word(&self, state: &State, word: &str) -> Result<Vec<Move>, InputError> {
        Ok(vec![notation::read_move(state, word)?])
    }

    fn write_fen(&self, state: &State) -> String {
        notation::write_fen(state)
    }

    fn read_fen(&self, fen: &str) -> Result<State, String> {
        Ok(notation::read_fen(fen)?)
    }

    fn diagram(&self, state: &State) -> String {
        notation::diagram(state)
    }

    fn ending(&self, state: &State) -> &'static str {
        notation::ending(state)
    }

    fn board(&self) -> Option<Board> {
        Some(scene::board())
    }

    fn pieces(&self, state: &State, pieces: &mut Pieces) {
        pieces.put_all(GOATS, state.goats);
        pieces.put_all(TIGERS, state.tigers);
    }

    fn picture<'a>(&'a self, state: &'a State) -> Option<Box<dyn Picture + 'a>> {
        Some(Box::new(Pose { game: self, state }))
    }

    crate::parts!(hints, features, shortcuts);
}

impl Shortcuts for BaghChal {
    #[inline(always)]
    fn moves_on<C: Cpu>(&self, cpu: C, state: &State, mut visit: impl FnMut(Move)) {
        let free = state.free();
        if state.tigers_to_move {
            state.jumps(cpu, &mut visit);
            for from in each_point(state.tigers) {
                each_point(NEIGHBOURS[from] & free).for_each(|to| visit(Step::plain(from, to)));
            }
        } else if state.in_hand > 0 {
            each_point(free).for_each(|to| visit(Step::plain(Step::HAND, to)));
        } else {
            for to in each_point(free) {
                each_point(NEIGHBOURS[to] & state.goats).for_each(|from| visit(Step::plain(from, to)));
            }
        }
    }
}
