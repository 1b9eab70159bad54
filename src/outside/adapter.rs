//! Makes a [`Player`] of any [`Rules`].
//!
//! A search trusts its game. So what would make it hang, or quietly play nonsense, is checked here at every node,
//! and ends in a panic that names the mistake and the position.

use std::fmt::Display;

use super::declaration::{EVALUATION, Tuning};
use super::{Outcome, Rules, Term, key};
use crate::eval::{Evaluation, Features, Sink};
use crate::game::{self, Cpu, Game, Hints, InputError, MOST_SEATS, Move, Notation, Parameters, Portable, Seat, Spec};
use crate::game::{mix, quoted, refuse};
use crate::games::Setup;
use crate::search::score::MOST_PLIES;
use crate::search::{Level, Line, Memory, Plan, Player, Searcher, Task};

/// A random playout cannot be stopped and knows no repetition, so every game needs an end.
const MOST_MOVES: u16 = 10_000;
const MOST_RANK: i32 = 4000;

pub(super) const NO_MOVE: &str = "there is neither an outcome nor a legal move";
pub(super) const RESERVED_MOVE: &str = "a move is 65535, and must be less";

pub(super) struct Adapter<R> {
    pub rules: R,
    seats: usize,
    tuning: Tuning,
    /// Keeps apart the keys of different games and settings.
    salt: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct State<Own> {
    pub own: Own,
    /// The moves since the start or the FEN.
    played: u16,
}

impl<R: Rules> Adapter<R> {
    pub fn open(spec: &Spec) -> Result<Self, InputError> {
        let (mut rules, tuning) = (R::default(), Tuning::of::<R>()?);
        let mut salt = key::of(&R::NAME, 0);
        for setting @ (name, value) in R::SETTINGS.iter().filter_map(|&name| Some((name, spec.get(name)?))) {
            rules.set(name, value).map_err(|cause| one_line(&cause).within(quoted(&format!("{name}={value}"))))?;
            salt = key::of(&setting, salt);
        }
        let seats = rules.seats();
        if !(2..=MOST_SEATS).contains(&seats) {
            refuse!("a game needs 2 to {MOST_SEATS} seats, and this has {seats}");
        }
        Ok(Self { rules, seats, tuning, salt })
    }

    #[cold]
    #[inline(never)]
    fn fail(&self, state: &State<R::State>, mistake: impl Display) -> ! {
        panic!("a mistake in the rules of {}: {mistake}, in the position {}", R::NAME, self.write_fen(state))
    }

    #[inline(always)]
    fn checked_seat(&self, state: &State<R::State>, seat: Seat, method: &str) -> Seat {
        if seat >= self.seats {
            self.fail(state, self.no_such_seat(seat, method));
        }
        seat
    }

    #[cold]
    pub fn no_such_seat(&self, seat: Seat, method: &str) -> String {
        format!("`{method}` gives seat {seat}, but the seats are 0 to {}", self.seats - 1)
    }
}

/// A reply of the protocol is one line, whatever a game says.
fn one_line(text: &str) -> InputError {
    InputError(single_spaced(text))
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<R: Rules> Game for Adapter<R> {
    type State = State<R::State>;

    #[inline(always)]
    fn seats(&self) -> usize {
        self.seats
    }

    #[inline(always)]
    fn seat(&self, state: &Self::State) -> Seat {
        self.checked_seat(state, self.rules.seat(&state.own), "seat")
    }

    #[inline(always)]
    fn outcome(&self, state: &Self::State) -> Option<game::Outcome> {
        match self.rules.outcome(&state.own) {
            Some(Outcome::Win(seat)) => Some(game::Outcome::Win(self.checked_seat(state, seat, "outcome"))),
            Some(Outcome::Draw) => Some(game::Outcome::Draw),
            None => (state.played >= MOST_MOVES).then_some(game::Outcome::Draw),
        }
    }

    #[inline(always)]
    fn moves<C: Cpu>(&self, _: C, state: &Self::State, mut visit: impl FnMut(Move)) {
        let mut highest = None;
        self.rules.moves(
            &state.own,
            #[inline(always)]
            |action| {
                highest = highest.max(Some(Move(action)));
                visit(Move(action));
            },
        );
        match highest {
            None => self.fail(state, NO_MOVE),
            Some(Move::NONE) => self.fail(state, RESERVED_MOVE),
            Some(_) => {}
        }
    }

    /// Unchecked, so that the engine can still answer in a position where its search has failed.
    fn legal_moves(&self, state: &Self::State) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.outcome(state).is_none() {
            self.rules.moves(&state.own, |action| moves.push(Move(action)));
        }
        moves
    }

    #[inline(always)]
    fn apply<C: Cpu>(&self, _: C, state: &mut Self::State, action: Move) {
        self.rules.apply(&mut state.own, action.0);
        state.played += 1;
    }

    #[inline(always)]
    fn key(&self, state: &Self::State) -> u64 {
        key::of(&state.own, self.salt)
    }

    #[inline(always)]
    fn scores(&self, state: &Self::State) -> [i32; MOST_SEATS] {
        std::array::from_fn(|seat| if seat < self.seats { self.rules.score(&state.own, seat).into() } else { 0 })
    }

    #[inline(always)]
    fn is_settled(&self, state: &Self::State) -> bool {
        !self.rules.is_mid_turn(&state.own)
    }

    #[inline(always)]
    fn reversible_moves(&self, state: &Self::State) -> usize {
        if R::REPETITION_DRAWS { state.played.into() } else { 0 }
    }
}

impl<R: Rules> Notation for Adapter<R> {
    fn write_move(&self, state: &Self::State, action: Move) -> String {
        self.rules.write_move(&state.own, action.0).to_ascii_lowercase()
    }

    fn write_fen(&self, state: &Self::State) -> String {
        single_spaced(&self.rules.write_fen(&state.own))
    }

    fn diagram(&self, state: &Self::State) -> String {
        self.rules.diagram(&state.own).lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn ending(&self, state: &Self::State) -> &'static str {
        if self.rules.outcome(&state.own).is_some() { "by the rules" } else { "10,000 moves without an end" }
    }
}

impl<R: Rules> Hints for Adapter<R> {
    fn parameters(&self) -> Parameters {
        self.tuning.parameters
    }

    #[inline(always)]
    fn ranking<C: Cpu>(&self, _: C, state: &Self::State) -> impl Fn(Move) -> i32 {
        |action| self.rules.rank(&state.own, action.0).clamp(-MOST_RANK, MOST_RANK)
    }

    /// The count of moves matters once a search could reach its limit.
    #[inline(always)]
    fn table_salt(&self, state: &Self::State) -> u64 {
        if state.played < MOST_MOVES - MOST_PLIES as u16 { 0 } else { mix(state.played.into()) }
    }
}

impl<R: Rules> Features for Adapter<R> {
    /// Their text is made at run time: see [`Self::evaluations`].
    const EVALUATIONS: &'static [Evaluation] = &[];

    fn evaluations(&self) -> &'static [Evaluation] {
        self.tuning.evaluations
    }

    #[inline(always)]
    fn features<C: Cpu>(&self, _: C, _: usize, state: &Self::State, seat: Seat, sink: &mut impl Sink) {
        let (total, opponents) = (const { Term::total(R::TERMS) }, self.seats as i32 - 1);
        for owner in 0..self.seats {
            let mut add = |index: usize, count: i32| match (owner == seat, opponents) {
                (true, _) => sink.add(index, count),
                // Spares two seats the division.
                (false, 1) => sink.add(index, -count),
                (false, _) => sink.add_ratio(index, -count, opponents),
            };
            if total == 0 {
                add(0, self.rules.score(&state.own, owner).into());
            }
            self.rules.count_terms(
                &state.own,
                owner,
                #[inline(always)]
                |index, count| {
                    if index >= total {
                        self.fail(state, format!("`count_terms` gives index {index}, and TERMS has {total} weights"));
                    }
                    add(index, count);
                },
            );
        }
    }
}

impl<R: Rules> Player for Adapter<R> {
    const NAME: &'static str = R::NAME;

    fn plan(&self, level: Level) -> Plan {
        let limits = match level {
            Level::Random | Level::Easy => Some((1, 30)),
            Level::Medium => Some((2, 300)),
            Level::Hard => Some((4, 3000)),
            Level::Max => None,
        };
        match limits {
            _ if R::TERMS.is_empty() => {
                Plan { nodes: limits.map(|(_, playouts)| playouts), ..Plan::of(Searcher::Mcts) }
            }
            Some((depth, _)) => Plan::classic(EVALUATION, depth),
            None => Plan::of(Searcher::AlphaBeta),
        }
    }

    /// Never answers, but checks the root, whose moves come from [`Self::legal_moves`].
    fn answer(&self, task: &Task<Self>, _: &mut Memory) -> Option<Vec<Line>> {
        self.moves(Portable, &task.root, |_| {});
        None
    }
}

impl<R: Rules> Setup for Adapter<R> {
    fn start(&self) -> Self::State {
        State { own: self.rules.start(), played: 0 }
    }

    fn read_fen(&self, fen: &str) -> Result<Self::State, InputError> {
        Ok(State { own: self.rules.read_fen(fen).map_err(|cause| one_line(&cause))?, played: 0 })
    }
}
