//! A game for two as another library's search sees it: whole turns as moves, played and taken back.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::sync::Arc;

use plyforge::eval::{Evaluator, Judge, MOST_CENTIPAWNS};
use plyforge::game::{Cpu, Derived, Hints, NO_MOVE, Shortcuts, dispatch};
use plyforge::games::{annexation::Annexation, baghchal::BaghChal, twistago::Twistago, yinsh::Yinsh};
use plyforge::{Move, Outcome, Position, Rules, Seat};

/// The longest turn is YINSH's: a ring's move, and three rows with their rings.
const MOST_FOLLOW_UPS: usize = 6;

/// All that a seat does before the other acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    first: Move,
    /// The place of each further move among the legal ones.
    follow_ups: [u8; MOST_FOLLOW_UPS],
}

impl Turn {
    /// Hands the turn on without a move, where [`Turns::may_skip`] allows it.
    pub const SKIP: Self = Self::of(NO_MOVE);

    const fn of(first: Move) -> Self {
        Self { first, follow_ups: [0; MOST_FOLLOW_UPS] }
    }

    /// The code of its first move.
    pub fn index(self) -> u16 {
        self.first
    }
}

/// A position, and those before it.
pub trait Turns<'a> {
    /// A copy that cannot be taken back any further.
    fn duplicate(&self) -> Box<dyn Turns<'a> + 'a>;
    /// The turns of an unfinished game, in the order of the game's own ranking.
    fn list(&self, turns: &mut Vec<Turn>);
    /// Whether giving the turn away is a fair lower bound here.
    fn may_skip(&self) -> bool;
    /// Whether there is no turn to take back.
    fn is_first(&self) -> bool;
    /// Plays a listed turn.
    fn play(&mut self, turn: Turn);
    /// Takes the last turn back.
    fn undo(&mut self);
    /// The moves of a listed turn, as the protocol writes them.
    fn words(&self, turn: Turn) -> Vec<String>;
    /// A hash of the position.
    fn key(&self) -> u64;
    /// In a finished game: 1 if the seat that is next has won, -1 if it has lost, else 0.
    fn result(&self) -> Option<i32>;
    /// In `cp`, for the seat that is next.
    fn evaluate(&self) -> i32;
}

/// The other search gets each game in its own type, so that its moves cost what ours do.
pub fn of<'a>(position: &Position, evaluator: &'a Evaluator) -> Option<Box<dyn Turns<'a> + 'a>> {
    fn typed<'a, G: Rules>(position: &Position, evaluator: &'a Evaluator) -> Option<Box<dyn Turns<'a> + 'a>> {
        let (game, &state) = position.state::<G>().filter(|_| position.seats() == 2)?;
        Some(dispatch!(|cpu| Stack::boxed(cpu, game.clone(), state, evaluator)))
    }
    let games = [typed::<Yinsh>, typed::<BaghChal>, typed::<Twistago>, typed::<Annexation<1>>, typed::<Annexation<4>>];
    games.into_iter().find_map(|typed| typed(position, evaluator))
}

struct Stack<'a, G: Rules, C> {
    cpu: C,
    game: Arc<G>,
    evaluator: &'a Evaluator,
    judge: RefCell<Judge<'a>>,
    ranked: RefCell<Vec<(i32, Move)>>,
    /// Each with the seat that is next, which a finished game may not tell.
    positions: Vec<(G::State, Seat)>,
}

impl<'a, G: Rules, C: Cpu> Stack<'a, G, C> {
    fn boxed(cpu: C, game: Arc<G>, state: G::State, evaluator: &'a Evaluator) -> Box<dyn Turns<'a> + 'a> {
        let (judge, positions) = (RefCell::new(Judge::new(evaluator)), vec![(state, game.seat(&state))]);
        Box::new(Self { cpu, game, evaluator, judge, ranked: RefCell::default(), positions })
    }

    #[inline(always)]
    fn latest(&self) -> &(G::State, Seat) {
        &self.positions[self.positions.len() - 1]
    }

    #[inline(always)]
    fn goes_on(&self, state: &G::State) -> bool {
        self.game.seat(state) == self.latest().1 && self.game.outcome(state).is_none()
    }

    /// Lists every way to end a turn that has had `made` follow-ups.
    fn complete(&self, state: &G::State, mut turn: Turn, made: usize, turns: &mut Vec<Turn>) {
        if !self.goes_on(state) {
            return turns.push(turn);
        }
        for (place, action) in self.game.legal_moves(state).into_iter().enumerate() {
            turn.follow_ups[made] = place as u8;
            self.complete(&self.game.after(state, action), turn, made + 1, turns);
        }
    }

    /// Shows `visit` each move of a turn with the position before it, and returns the position after the last.
    #[inline(always)]
    fn walk(&self, turn: Turn, mut visit: impl FnMut(&G::State, Move)) -> G::State {
        let (mut state, mut action, mut places) = (self.latest().0, turn.first, turn.follow_ups.into_iter());
        loop {
            visit(&state, action);
            self.game.shortcuts().apply_on(self.cpu, &mut state, action);
            let Some(place) = places.next().filter(|_| self.goes_on(&state)) else { return state };
            action = self.game.legal_moves(&state)[usize::from(place)];
        }
    }

    /// Only settled positions have an evaluation, so a seat that owes follow-ups first makes its best ones.
    fn value(&self, state: &G::State, seat: Seat) -> i32 {
        match self.game.outcome(state) {
            Some(Outcome::Win(winner)) if winner == seat => MOST_CENTIPAWNS,
            Some(Outcome::Win(_)) => -MOST_CENTIPAWNS,
            Some(Outcome::Draw) => 0,
            None if self.game.is_settled(state) => self.judge.borrow_mut().evaluate(self.cpu, &*self.game, state, seat),
            None => {
                let sign = if self.game.seat(state) == seat { 1 } else { -1 };
                let value = |action| sign * self.value(&self.game.after(state, action), seat);
                sign * self.game.legal_moves(state).into_iter().map(value).max().unwrap_or(0)
            }
        }
    }
}

impl<'a, G: Rules, C: Cpu> Turns<'a> for Stack<'a, G, C> {
    fn duplicate(&self) -> Box<dyn Turns<'a> + 'a> {
        Self::boxed(self.cpu, self.game.clone(), self.latest().0, self.evaluator)
    }

    fn list(&self, turns: &mut Vec<Turn>) {
        self.cpu.run(
            #[inline(always)]
            || {
                let (state, mut ranked) = (&self.latest().0, self.ranked.borrow_mut());
                let ranking = self.game.hints().ranking(self.cpu, state);
                ranked.clear();
                self.game.shortcuts().moves_on(
                    self.cpu,
                    state,
                    #[inline(always)]
                    |action| ranked.push((ranking(action), action)),
                );
                ranked.sort_unstable_by_key(|&(rank, _)| Reverse(rank));
                // Playing every move just to look for follow-ups would slow the other search unfairly. Of a settled
                // position's moves, only a forcing one earns any in the built-in games.
                let mut may_go_on = !self.game.is_settled(state);
                self.game.hints().forcing_moves(self.cpu, state, |_| may_go_on = true);
                for &(_, action) in ranked.iter() {
                    if may_go_on {
                        self.complete(&self.game.after(state, action), Turn::of(action), 0, turns);
                    } else {
                        turns.push(Turn::of(action));
                    }
                }
            },
        );
    }

    fn may_skip(&self) -> bool {
        self.game.hints().skip_turn(&mut { self.latest().0 })
    }

    fn is_first(&self) -> bool {
        self.positions.len() == 1
    }

    fn play(&mut self, turn: Turn) {
        let (mut state, seat) = *self.latest();
        if turn == Turn::SKIP {
            self.game.hints().skip_turn(&mut state);
        } else {
            state = self.cpu.run(
                #[inline(always)]
                || self.walk(turn, |_, _| {}),
            );
        }
        self.positions.push((state, 1 - seat));
    }

    fn undo(&mut self) {
        self.positions.pop();
    }

    fn words(&self, turn: Turn) -> Vec<String> {
        let mut words = Vec::new();
        self.walk(turn, |state, action| words.push(self.game.write_move(state, action)));
        words
    }

    fn key(&self) -> u64 {
        self.game.key(&self.latest().0)
    }

    fn result(&self) -> Option<i32> {
        let (state, seat) = self.latest();
        self.game.outcome(state).map(|_| self.value(state, *seat).signum())
    }

    fn evaluate(&self) -> i32 {
        self.value(&self.latest().0, self.latest().1)
    }
}

/// Each way for `seat` to go on until the other acts, with the key that it leads to.
fn whole_turns(position: &Position, seat: Seat) -> Vec<(Vec<String>, u64)> {
    if position.seat() != seat || position.outcome().is_some() {
        return vec![(Vec::new(), position.key())];
    }
    let after = |action| {
        let rests = whole_turns(&position.after(action), seat).into_iter();
        rests.map(move |(rest, key)| ([vec![position.write_move(action)], rest].concat(), key))
    };
    position.legal_moves().into_iter().flat_map(after).collect()
}

/// Whether the listed turns are those of the rules. A match means nothing otherwise.
pub fn are_listed_rightly(position: &Position, mut board: Box<dyn Turns<'static>>) -> bool {
    let mut turns = Vec::new();
    board.list(&mut turns);
    let play = |turn| {
        let words = board.words(turn);
        board.play(turn);
        let key = board.key();
        board.undo();
        (words, key)
    };
    let (mut listed, mut expected) =
        (turns.into_iter().map(play).collect::<Vec<_>>(), whole_turns(position, position.seat()));
    listed.sort();
    expected.sort();
    listed == expected
}
