//! A game in progress, whatever the game. Calls through it are for once a command, a search or a report.

use std::sync::Arc;

use crate::eval::{Evaluation, Evaluator, Inputs, Judge, Layout, Recorder};
use crate::game::{Cpu, InputError, Move, Outcome, Parameters, Portable, Seat, dispatch, quoted, refuse};
use crate::search::{self, Control, Level, Line, Memory, Plan, Player, Request, Task};

/// A position with the moves that led to it. Unlike a bare state, it knows about repetition.
pub(crate) trait Position: Send + Sync {
    fn duplicate(&self) -> Box<dyn Position>;

    /// The game's name in weights files.
    fn game_name(&self) -> &'static str;
    fn seats(&self) -> usize;
    fn seat(&self) -> Seat;
    fn is_settled(&self) -> bool;
    fn plays_for_margin(&self) -> bool;
    fn key(&self) -> u64;
    /// One for each seat.
    fn scores(&self) -> Vec<i32>;
    fn outcome(&self) -> Option<Outcome>;
    /// Why the game is over, if it is.
    fn ending(&self) -> Option<&'static str>;
    /// None when the game is over.
    fn legal_moves(&self) -> Vec<Move>;
    /// The move must be legal.
    fn play(&mut self, action: Move);

    fn write_move(&self, action: Move) -> String;
    /// Writes moves that are legal in this order, as far as the game lasts.
    fn write_line(&self, moves: &[Move]) -> Vec<String>;
    /// The legal moves that a word stands for: one, unless it is a whole turn in a game's official notation.
    fn read_word(&self, word: &str) -> Result<Vec<Move>, InputError>;
    fn fen(&self) -> String;
    fn diagram(&self) -> String;
    #[cfg(feature = "tools")]
    fn picture(&self) -> Option<Box<dyn crate::game::scene::Picture + '_>>;

    fn evaluations(&self) -> &'static [Evaluation];
    fn parameters(&self) -> Parameters;
    fn plan(&self, level: Level) -> Plan;
    /// The evaluation of a settled, unfinished position.
    fn evaluate(&self, evaluator: &Evaluator, seat: Seat) -> i32;
    /// The counts behind a linear evaluation, each with its term's index.
    fn features(&self, evaluation: usize, seat: Seat) -> Vec<(usize, f64)>;
    /// The shape of a network that could judge this position.
    fn layout(&self) -> Option<&'static Layout>;
    /// What a network sees of a settled, unfinished position that has a layout.
    fn inputs(&self) -> Inputs;

    /// The best lines, the best first. None when the game is over.
    fn search(&self, request: &Request, memory: &mut Memory) -> Vec<Line>;
    /// This position of a game for two, for another library to search.
    #[cfg(feature = "tools")]
    fn turns<'a>(&self, evaluator: &'a Evaluator) -> Box<dyn super::turns::Turns<'a> + 'a>;
    /// See [`search::perft::perft`].
    fn perft(&self, depth: u32, bulk: bool, control: &Control) -> Option<u64>;
}

impl dyn Position + '_ {
    /// The position after a legal move.
    pub fn after(&self, action: Move) -> Box<dyn Position> {
        let mut next = self.duplicate();
        next.play(action);
        next
    }

    /// A perft that reports each first move with its own count.
    pub fn divide(&self, depth: u32, bulk: bool, control: &Control, mut report: impl FnMut(&str, u64)) -> Option<u64> {
        let Some(rest) = depth.checked_sub(1) else { return Some(1) };
        self.legal_moves().into_iter().try_fold(0, |total, action| {
            let count = self.after(action).perft(rest, bulk, control).filter(|_| !control.must_stop())?;
            report(&self.write_move(action), count);
            Some(total + count)
        })
    }

    /// Plays moves as a user writes them. After an error, those before the bad one have been played.
    pub fn play_words(&mut self, words: &[impl AsRef<str>]) -> Result<(), InputError> {
        for (number, word) in (1..).zip(words) {
            let word = word.as_ref();
            let moves =
                self.read_word(word).map_err(|error| error.within(format!("move {number}, {}", quoted(word))))?;
            for action in moves {
                self.play(action);
            }
        }
        Ok(())
    }
}

impl Clone for Box<dyn Position> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// The [`Position`] of any [`Player`].
pub(crate) struct Recorded<G: Player> {
    game: Arc<G>,
    state: G::State,
    /// The keys of the earlier positions, oldest first.
    earlier: Vec<u64>,
}

impl<G: Player> Recorded<G> {
    pub fn boxed(game: Arc<G>, state: G::State) -> Box<dyn Position> {
        Box::new(Self { game, state, earlier: Vec::new() })
    }

    fn copy(&self) -> Self {
        Self { game: self.game.clone(), state: self.state, earlier: self.earlier.clone() }
    }

    fn is_third_occurrence(&self) -> bool {
        let recent = self.earlier.iter().rev().take(self.game.reversible_moves(&self.state));
        recent.filter(|&&key| key == self.key()).count() >= 2
    }
}

impl<G: Player> Position for Recorded<G> {
    fn duplicate(&self) -> Box<dyn Position> {
        Box::new(self.copy())
    }

    fn game_name(&self) -> &'static str {
        G::NAME
    }

    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn seat(&self) -> Seat {
        self.game.seat(&self.state)
    }

    fn is_settled(&self) -> bool {
        self.game.is_settled(&self.state)
    }

    fn plays_for_margin(&self) -> bool {
        self.game.plays_for_margin()
    }

    fn key(&self) -> u64 {
        self.game.key(&self.state)
    }

    fn scores(&self) -> Vec<i32> {
        self.game.scores(&self.state)[..self.seats()].to_vec()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome(&self.state).or_else(|| self.is_third_occurrence().then_some(Outcome::Draw))
    }

    fn ending(&self) -> Option<&'static str> {
        match self.game.outcome(&self.state) {
            Some(_) => Some(self.game.ending(&self.state)),
            None => self.is_third_occurrence().then_some("the same position for the third time"),
        }
    }

    fn legal_moves(&self) -> Vec<Move> {
        if self.is_third_occurrence() { Vec::new() } else { self.game.legal_moves(&self.state) }
    }

    fn play(&mut self, action: Move) {
        self.earlier.push(self.key());
        self.state = self.game.after(&self.state, action);
    }

    fn write_move(&self, action: Move) -> String {
        self.game.write_move(&self.state, action)
    }

    fn write_line(&self, moves: &[Move]) -> Vec<String> {
        let mut position = self.copy();
        let write_and_play = |&action: &Move| {
            let word = position.outcome().is_none().then(|| position.write_move(action))?;
            position.play(action);
            Some(word)
        };
        moves.iter().map_while(write_and_play).collect()
    }

    fn read_word(&self, word: &str) -> Result<Vec<Move>, InputError> {
        if let Some(ending) = self.ending() {
            refuse!("the game is over ({ending})");
        }
        self.game.read_word(&self.state, &word.to_ascii_lowercase())
    }

    fn fen(&self) -> String {
        self.game.write_fen(&self.state)
    }

    fn diagram(&self) -> String {
        self.game.diagram(&self.state)
    }

    #[cfg(feature = "tools")]
    fn picture(&self) -> Option<Box<dyn crate::game::scene::Picture + '_>> {
        self.game.picture(&self.state)
    }

    fn evaluations(&self) -> &'static [Evaluation] {
        self.game.evaluations()
    }

    fn parameters(&self) -> Parameters {
        self.game.parameters()
    }

    fn plan(&self, level: Level) -> Plan {
        self.game.plan(level)
    }

    fn evaluate(&self, evaluator: &Evaluator, seat: Seat) -> i32 {
        dispatch!(|cpu| Judge::new(evaluator).evaluate(cpu, &*self.game, &self.state, seat))
    }

    fn features(&self, evaluation: usize, seat: Seat) -> Vec<(usize, f64)> {
        let mut recorder = Recorder::default();
        self.game.features(Portable, evaluation, &self.state, seat, &mut recorder);
        recorder.0
    }

    fn layout(&self) -> Option<&'static Layout> {
        G::NETWORK.filter(|_| self.game.suits_network())
    }

    fn inputs(&self) -> Inputs {
        dispatch!(|cpu| cpu.run(
            #[inline(always)]
            || self.game.inputs(cpu, &self.state)
        ))
    }

    fn search(&self, request: &Request, memory: &mut Memory) -> Vec<Line> {
        if self.outcome().is_some() {
            return Vec::new();
        }
        search::search(Task::new(&*self.game, self.state, &self.earlier, request), memory)
    }

    #[cfg(feature = "tools")]
    fn turns<'a>(&self, evaluator: &'a Evaluator) -> Box<dyn super::turns::Turns<'a> + 'a> {
        dispatch!(|cpu| super::turns::Stack::boxed(cpu, self.game.clone(), self.state, evaluator))
    }

    fn perft(&self, depth: u32, bulk: bool, control: &Control) -> Option<u64> {
        search::perft::perft(&*self.game, &self.state, depth, bulk, control)
    }
}
