//! A game in progress with its type known, and the trait that hides the type. Calls through that trait are for once a
//! command, a search or a report.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use crate::eval::network::Sight;
use crate::eval::{Evaluator, Judge, Recorder};
use crate::game::scene::Picture;
use crate::game::{
    Board, Cpu, Derived, Evaluation, Features, Hints, InputError, Inputs, Level, MOST_PLIES, MOST_SEATS, MOST_TRAITS,
    Move, Outcome, Parameters, Pieces, Plan, Portable, Rules, Seat, Shortcuts, Sketch, Stake, dispatch, key,
};
use crate::search::{self, Answer, Control, Line, Memory, Request, Task};

/// What holds for every position of a game with its settings.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub name: &'static str,
    pub seats: usize,
    pub plays_for_margin: bool,
    pub node_cost: u32,
    pub evaluations: &'static [Evaluation],
    pub stakes: &'static [Stake],
    pub player: Option<&'static [u8]>,
}

pub(super) trait AnyHistory: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn AnyHistory>;
    fn facts(&self) -> Facts;
    fn seat(&self) -> Seat;
    fn is_settled(&self) -> bool;
    /// The usual key covers the state alone, so `settings` takes the place of its salt.
    fn key(&self, settings: u64) -> u64;
    fn scores(&self) -> [i32; MOST_SEATS];
    fn tally(&self, stake: usize, seat: Seat) -> i32;
    fn phase(&self) -> Option<&'static str>;
    /// How the game has ended, and why.
    fn end(&self) -> Option<(Outcome, &'static str)>;
    fn legal_moves(&self) -> Vec<Move>;
    fn play(&mut self, action: Move);

    fn write_move(&self, action: Move) -> String;
    fn read_word(&self, word: &str) -> Result<Vec<Move>, InputError>;
    fn fen(&self) -> String;
    fn diagram(&self) -> String;
    fn board(&self) -> Option<Board>;
    fn pieces(&self, pieces: &mut Pieces);
    /// The FEN of these pieces.
    fn arrange(&self, pieces: &Pieces, seat: Seat) -> Option<String>;
    fn picture(&self) -> Box<dyn Picture + '_>;

    fn parameters(&self) -> Parameters;
    fn plan(&self, level: Level) -> Plan;
    fn evaluate(&self, evaluator: &Evaluator, seat: Seat) -> i32;
    fn features(&self, evaluation: usize, seat: Seat) -> Vec<(usize, f64)>;
    fn traits(&self, moves: &[Move]) -> Vec<(u16, u16)>;
    fn sight(&self) -> Option<Sight>;
    fn inputs(&self, sight: &Sight) -> Inputs;
    fn search(&self, request: &Request, memory: &mut Memory) -> Vec<Line>;
    fn perft(&self, depth: u32, bulk: bool, control: &Control) -> Option<u64>;
    /// Panics where a hint or a shortcut disagrees with the rules of an unfinished game.
    fn check_parts(&self);
}

pub(super) struct History<G: Rules> {
    pub game: Arc<G>,
    pub state: G::State,
    /// The keys of the earlier positions, oldest first.
    pub earlier: Vec<u64>,
    /// Where each seat's last turn began.
    pub turns: [G::State; MOST_SEATS],
    pub oracle: Answer<G>,
}

impl<G: Rules> AnyHistory for History<G> {
    fn duplicate(&self) -> Box<dyn AnyHistory> {
        Box::new(Self { game: self.game.clone(), earlier: self.earlier.clone(), ..*self })
    }

    fn facts(&self) -> Facts {
        let (hints, features) = (self.game.hints(), self.game.features());
        Facts {
            name: G::NAME,
            seats: self.game.seats(),
            plays_for_margin: hints.plays_for_margin(),
            node_cost: hints.node_cost(),
            evaluations: features.evaluations(),
            stakes: G::STAKES,
            player: self.game.player(),
        }
    }

    fn seat(&self) -> Seat {
        self.game.seat(&self.state)
    }

    fn is_settled(&self) -> bool {
        self.game.is_settled(&self.state)
    }

    fn key(&self, settings: u64) -> u64 {
        let own = self.game.key(&self.state);
        if own == key::of(&self.state, key::of(&G::NAME, 0)) { key::of(&self.state, settings) } else { own }
    }

    fn scores(&self) -> [i32; MOST_SEATS] {
        self.game.scores(&self.state)
    }

    fn tally(&self, stake: usize, seat: Seat) -> i32 {
        self.game.tally(&self.state, stake, seat)
    }

    fn phase(&self) -> Option<&'static str> {
        self.game.phase(&self.state)
    }

    fn end(&self) -> Option<(Outcome, &'static str)> {
        if let Some(outcome) = self.game.outcome(&self.state) {
            return Some((outcome, self.game.ending(&self.state)));
        }
        let recent = self.earlier.iter().rev().take(self.game.hints().reversible_moves(&self.state));
        if recent.filter(|&&key| key == self.game.key(&self.state)).count() >= 2 {
            return Some((Outcome::Draw, "the same position for the third time"));
        }
        G::MOST_MOVES
            .filter(|&most| self.earlier.len() >= most)
            .map(|_| (Outcome::Draw, "too many moves without an end"))
    }

    fn legal_moves(&self) -> Vec<Move> {
        if self.end().is_some() { Vec::new() } else { self.game.legal_moves(&self.state) }
    }

    fn play(&mut self, action: Move) {
        self.earlier.push(self.game.key(&self.state));
        if self.is_settled() {
            self.turns[self.seat() % MOST_SEATS] = self.state;
        }
        self.game.apply(&mut self.state, action);
    }

    fn write_move(&self, action: Move) -> String {
        self.game.write_move(&self.state, action)
    }

    fn read_word(&self, word: &str) -> Result<Vec<Move>, InputError> {
        self.game.read_word(&self.state, word)
    }

    fn fen(&self) -> String {
        self.game.write_fen(&self.state)
    }

    fn diagram(&self) -> String {
        self.game.diagram(&self.state)
    }

    fn board(&self) -> Option<Board> {
        self.game.board()
    }

    fn pieces(&self, pieces: &mut Pieces) {
        self.game.pieces(&self.state, pieces);
    }

    fn arrange(&self, pieces: &Pieces, seat: Seat) -> Option<String> {
        self.game.arrange(pieces, seat).map(|state| self.game.write_fen(&state))
    }

    fn picture(&self) -> Box<dyn Picture + '_> {
        self.game.picture(&self.state).unwrap_or_else(|| Box::new(Sketch::new(&*self.game, &self.state)))
    }

    fn parameters(&self) -> Parameters {
        self.game.hints().parameters()
    }

    fn plan(&self, level: Level) -> Plan {
        self.game.hints().plan(level)
    }

    fn evaluate(&self, evaluator: &Evaluator, seat: Seat) -> i32 {
        dispatch!(|cpu| Judge::new(evaluator).evaluate(cpu, &*self.game, &self.state, seat))
    }

    fn features(&self, evaluation: usize, seat: Seat) -> Vec<(usize, f64)> {
        let mut recorder = Recorder::default();
        self.game.features().count(Portable, evaluation, &self.state, seat, &mut recorder);
        recorder.0
    }

    fn traits(&self, moves: &[Move]) -> Vec<(u16, u16)> {
        let (found, place) = (RefCell::new(Vec::with_capacity(12 * moves.len())), Cell::new(0));
        let note = |index: usize| {
            found.borrow_mut().push((place.get(), (index % MOST_TRAITS) as u16));
            0
        };
        if let Some(weigh) = self.game.hints().weigh_traits(Portable, &self.state, note) {
            for &action in moves {
                weigh(action);
                place.set(place.get() + 1);
            }
        }
        found.take()
    }

    fn sight(&self) -> Option<Sight> {
        Sight::of(&*self.game, &self.state)
    }

    fn inputs(&self, sight: &Sight) -> Inputs {
        dispatch!(|cpu| cpu.run(
            #[inline(always)]
            || match sight.frame {
                Some(frame) => frame.inputs(cpu, &*self.game, &self.state, sight.words),
                None => self.game.features().inputs(cpu, &self.state),
            }
        ))
    }

    fn search(&self, request: &Request, memory: &mut Memory) -> Vec<Line> {
        // The root's moves come from the plain rules, which nothing checks.
        self.game.shortcuts().moves_on(Portable, &self.state, |_| {});
        // What earlier searches proved may lie past the last move.
        if G::MOST_MOVES.is_some_and(|most| self.earlier.len() + MOST_PLIES >= most) {
            memory.forget();
        }
        let task = Task::new(&*self.game, self.state, &self.earlier, request);
        search::search(task, self.turns[self.seat() % MOST_SEATS], self.oracle, memory)
    }

    fn perft(&self, depth: u32, bulk: bool, control: &Control) -> Option<u64> {
        search::perft::perft(&*self.game, &self.state, depth, bulk, control)
    }

    fn check_parts(&self) {
        let (game, state, shortcuts) = (&*self.game, &self.state, self.game.shortcuts());
        let (legal, mut listed, mut forcing) = (game.legal_moves(state), Vec::new(), Vec::new());
        shortcuts.moves_on(Portable, state, |action| listed.push(action));
        assert!(listed == legal, "`moves_on` and `moves` differ");
        assert!(shortcuts.count_moves(Portable, state) == legal.len(), "`count_moves` and `moves` differ");
        // Moves that differ from a legal one in a bit are the likeliest to be mistaken for one.
        for near in legal.iter().flat_map(|&action| (0..=Move::BITS).map(move |bit| action ^ (1_u32 << bit) as Move)) {
            assert!(
                shortcuts.is_legal(Portable, state, near) == legal.contains(&near),
                "`is_legal` and `moves` differ"
            );
        }
        for &action in &legal {
            let mut next = *state;
            shortcuts.apply_on(Portable, &mut next, action);
            assert!(next == game.after(state, action), "`apply_on` and `apply` differ");
        }
        if game.is_settled(state) {
            game.hints().forcing_moves(Portable, state, |action| forcing.push(action));
        }
        assert!(forcing.iter().all(|action| legal.contains(action)), "a forcing move is not legal");
    }
}
