//! Which turns are legal, what they do, and how the game ends.

use super::board::Twistago;
use super::board_file::STANDARD;
use super::circle::Circle;
use super::scene::Pose;
use super::squares::{bit, members};
use super::state::{HOME, SUNK, State};
use super::turn::Turn;
use crate::game::scene::Picture;
use crate::game::{
    Board, Cpu, InputError, Move, Outcome, Pieces, ReadFile, Rules, Seat, Shortcuts, Spec, Stake, fold, mix, quoted,
};

const QUIET_ROUNDS: u16 = 50;

/// A turn with its parts named by circle and square, as people see it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steps<'a> {
    pub(super) spins: [Option<&'a Circle>; 2],
    pub(super) beam: Option<u8>,
    pub(super) rescue: Option<u8>,
}

impl Rules for Twistago {
    type State = State;

    const NAME: &str = "twistago";
    const SETTINGS: &[&str] = &["players", "board"];
    const STAKES: &[Stake] = &[
        Stake::loss("sink", "piece", "pieces"),
        Stake::gain("bring home", "piece", "pieces"),
        Stake::gain("win", "core", "cores"),
    ];
    const MOST_MOVES: Option<usize> = None;

    fn player(&self) -> Option<&'static [u8]> {
        Some(match self.seats() {
            2 => include_bytes!("players/two.player"),
            3 => include_bytes!("players/three.player"),
            _ => include_bytes!("players/four.player"),
        })
    }

    fn open(spec: &Spec, read: ReadFile) -> Result<Self, InputError> {
        let (players, text) = (spec.number("players", 2..=4, 2)?, spec.file("board", read)?);
        let place = format!("board file {}", quoted(spec.get("board").unwrap_or_default()));
        Self::new(text.as_deref().unwrap_or(STANDARD), players).map_err(|error| error.within(place))
    }

    #[inline(always)]
    fn seats(&self) -> usize {
        self.crews.len()
    }

    #[inline(always)]
    fn seat(&self, state: &State) -> Seat {
        state.mover()
    }

    #[inline(always)]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        self.is_over(state).then(|| self.winner(state).map_or(Outcome::Draw, Outcome::Win))
    }

    #[inline(always)]
    fn moves(&self, state: &State, visit: impl FnMut(Move)) {
        self.turns(state, visit);
    }

    #[inline(always)]
    fn apply(&self, state: &mut State, action: Move) {
        self.play(state, action);
    }

    /// The pieces home and the cores in the hole follow from the rest.
    #[inline(always)]
    fn key(&self, state: &State) -> u64 {
        const MASKS: [u64; 12] = {
            let (mut masks, mut index) = ([0; 12], 0);
            while index < masks.len() {
                masks[index] = mix(index as u64 + 1);
                index += 1;
            }
            masks
        };
        let word = |bytes: [u8; 4]| u128::from(u32::from_le_bytes(bytes));
        let turn = u128::from(state.quiet) << 8 | u128::from(state.seat);
        let counters = word(state.commander) | word(state.sunk) << 32 | word(state.held) << 64 | turn << 96;
        let [first, second, third, fourth] = state.pieces;
        let mut key = self.salt;
        for (index, set) in [first, second, third, fourth, state.cores, counters].into_iter().enumerate() {
            key = key.wrapping_add(fold(set as u64 ^ MASKS[2 * index], (set >> 64) as u64 ^ MASKS[2 * index + 1]));
        }
        mix(key)
    }

    #[inline(always)]
    fn score(&self, state: &State, seat: Seat) -> i16 {
        state.score(seat) as i16
    }

    fn tally(&self, state: &State, stake: usize, seat: Seat) -> i32 {
        [state.sunk, state.home, state.held][stake][seat].into()
    }

    fn start(&self) -> State {
        State::start(self)
    }

    fn write_move(&self, state: &State, action: Move) -> String {
        self.word(state, action)
    }

    fn read_word(&self, state: &State, word: &str) -> Result<Vec<Move>, InputError> {
        Ok(vec![self.read_move(state, word)?])
    }

    fn write_fen(&self, state: &State) -> String {
        self.fen(state)
    }

    fn read_fen(&self, fen: &str) -> Result<State, String> {
        Ok(self.parse_fen(fen)?)
    }

    fn diagram(&self, state: &State) -> String {
        self.drawing(state)
    }

    fn ending(&self, state: &State) -> &'static str {
        self.why_over(state)
    }

    fn board(&self) -> Option<Board> {
        Some(self.description())
    }

    #[inline(always)]
    fn pieces(&self, state: &State, pieces: &mut Pieces) {
        pieces.put_all(0, state.cores);
        for seat in 0..self.crews.len() {
            pieces.put_all(1 + 2 * seat, state.pieces[seat] ^ state.commander_square(seat));
            pieces.put_all(2 + 2 * seat, state.commander_square(seat));
        }
    }

    fn picture<'a>(&'a self, state: &'a State) -> Option<Box<dyn Picture + 'a>> {
        Some(Box::new(Pose { game: self, state }))
    }

    crate::parts!(hints, features, shortcuts);
}

/// The same as the rules, without the checks.
impl Shortcuts for Twistago {
    #[inline(always)]
    fn moves_on<C: Cpu>(&self, _cpu: C, state: &State, visit: impl FnMut(Move)) {
        self.turns(state, visit);
    }

    #[inline(always)]
    fn apply_on<C: Cpu>(&self, _cpu: C, state: &mut State, action: Move) {
        self.play(state, action);
    }
}

impl Twistago {
    #[inline(always)]
    pub(super) fn quiet_limit(&self) -> u16 {
        QUIET_ROUNDS * self.crews.len() as u16
    }

    #[inline(always)]
    fn is_over(&self, state: &State) -> bool {
        let mover = state.mover();
        let stuck = || state.sunk[mover] == 0 || state.held[mover] == 0 || self.rescue & !state.occupied() == 0;
        state.quiet >= self.quiet_limit() || state.pieces[mover] == 0 && stuck()
    }

    /// The one seat with the best score among those whose commander is home.
    #[inline(always)]
    pub(super) fn winner(&self, state: &State) -> Option<usize> {
        let qualified = || (0..self.crews.len()).filter(|&seat| state.commander[seat] == HOME);
        let best = qualified().max_by_key(|&seat| state.score(seat))?;
        (qualified().filter(|&seat| state.score(seat) == state.score(best)).count() == 1).then_some(best)
    }

    #[inline(always)]
    fn turns(&self, state: &State, mut visit: impl FnMut(Move)) {
        let mover = state.mover();
        if state.pieces[mover] == 0 {
            return self.rescues(state, state, Turn::default(), &mut visit);
        }
        let circles = members(state.pieces[mover]).fold(0, |circles, square| circles | self.circles_holding(square));
        let commander = state.commander_square(mover);
        let others = state.all_pieces() ^ state.pieces[mover];
        let waiting = state.sunk[mover] > 0;
        for index in members(circles) {
            let first = &self.circles[usize::from(index)];
            let turn = Turn { first: index + 1, ..Turn::default() };
            // Most turns are spins alone, and those need not be played to be listed.
            let plain = !waiting && others & first.brink == 0;
            if plain {
                visit(turn.pack());
            } else {
                self.endings(state, turn, &mut visit);
            }
            let carried = first.carry(state.commander[mover]);
            if commander & first.mask == 0 || self.hole & bit(carried) != 0 || carried == self.crews[mover].mothership {
                continue;
            }
            for (second, index) in (1..).zip(members(self.circles_holding(carried))) {
                let turn = Turn { second, ..turn };
                if plain && self.circles[usize::from(index)].brink == 0 {
                    visit(turn.pack());
                } else {
                    self.endings(state, turn, &mut visit);
                }
            }
        }
    }

    /// Every way to finish a turn after its spins.
    #[inline(never)]
    fn endings(&self, before: &State, spins: Turn, visit: &mut impl FnMut(Move)) {
        let mut after = *before;
        self.play_spins(&mut after, spins);
        let ordinary = after.ordinary(after.mover());
        if ordinary == 0 || after.others_sunk() == before.others_sunk() {
            visit(spins.pack());
            return self.rescues(before, &after, spins, visit);
        }
        for (beam, square) in (1..).zip(members(ordinary)) {
            let (turn, mut beamed) = (Turn { beam, ..spins }, after);
            beamed.beam(square);
            visit(turn.pack());
            self.rescues(before, &beamed, turn, visit);
        }
    }

    #[inline(always)]
    fn rescues(&self, before: &State, after: &State, turn: Turn, visit: &mut impl FnMut(Move)) {
        let mover = before.mover();
        if before.sunk[mover] > 0 && after.held[mover] > 0 {
            let occupied = after.occupied();
            for (rescue, &square) in (1..).zip(&self.rescue_squares) {
                if occupied & bit(square) == 0 {
                    visit(Turn { rescue, ..turn }.pack());
                }
            }
        }
    }

    #[inline(always)]
    fn play_spins(&self, state: &mut State, turn: Turn) -> [Option<&Circle>; 2] {
        let mut spins = [None; 2];
        if turn.first != 0 {
            let first = &self.circles[usize::from(turn.first - 1)];
            state.spin(self, first);
            spins[0] = Some(first);
        }
        if turn.second != 0 {
            let second = &self.circles[self.second_circle(state.commander[state.mover()], turn)];
            state.spin(self, second);
            spins[1] = Some(second);
        }
        spins
    }

    /// The index of the circle that a turn spins second, given where the first spin left the commander.
    #[inline(always)]
    pub(super) fn second_circle(&self, commander: u8, turn: Turn) -> usize {
        nth_member(self.circles_holding(commander), turn.second).into()
    }

    /// Plays a legal move, and tells what it was made of.
    #[inline(always)]
    pub(super) fn play(&self, state: &mut State, chosen: Move) -> Steps<'_> {
        let (turn, mover) = (Turn::unpack(chosen), state.mover());
        // A commander sunk in this very turn must wait, though it comes out first otherwise.
        let commander_waits = state.commander[mover] == SUNK;
        state.quiet += 1;
        let mut steps = Steps { spins: self.play_spins(state, turn), ..Steps::default() };
        if turn.beam != 0 {
            let square = nth_member(state.ordinary(mover), turn.beam);
            state.beam(square);
            steps.beam = Some(square);
        }
        if turn.rescue != 0 {
            let square = self.rescue_squares[usize::from(turn.rescue - 1)];
            state.rescue(square, commander_waits);
            steps.rescue = Some(square);
        }
        state.seat = if mover + 1 == self.crews.len() { 0 } else { state.seat + 1 };
        steps
    }
}

/// Counts from one.
#[inline(always)]
pub(super) fn nth_member(set: u128, place: u8) -> u8 {
    (1..place).fold(set, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros() as u8
}
