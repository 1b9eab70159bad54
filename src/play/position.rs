//! A game in progress, whatever the game.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Error;
use super::error::one_line;
use super::history::{AnyHistory, History};
use crate::eval::Evaluator;
use crate::eval::network::Sight;
use crate::game::scene::Picture;
use crate::game::{
    Board, Evaluation, Inputs, Level, MOST_SEATS, Move, Outcome, Pieces, Plan, Rules, Seat, Stake, quoted,
};
use crate::search::{Answer, Oracle};

/// A position of any game, with the moves that led to it, so that it knows about repetition.
///
/// ```
/// use plyforge::{Error, Position};
///
/// let mut position = Position::new("baghchal")?;
/// position.play_words(&["c3", "a1-b2"])?;
/// assert_eq!((position.seat(), position.legal_moves().len(), position.outcome()), (0, 20, None));
/// assert!(matches!(position.play_words(&["c3"]), Err(Error::IllegalMove(_))));
/// # Ok::<(), Error>(())
/// ```
pub struct Position {
    pub(super) history: Box<dyn AnyHistory>,
    /// A hash of its game's name and settings, and of the files that they name.
    pub(super) variant: u64,
}

impl Position {
    /// A state of a game as the start of one.
    pub fn of<R: Rules>(game: Arc<R>, state: R::State) -> Self {
        Self::with_answer(game, state, |_, _| None)
    }

    /// The same for a game that may answer in a search's place.
    pub fn with_oracle<R: Oracle>(game: Arc<R>, state: R::State) -> Self {
        Self::with_answer(game, state, R::answer)
    }

    fn with_answer<R: Rules>(game: Arc<R>, state: R::State, oracle: Answer<R>) -> Self {
        // Until a variant claims it, each position begins a game of its own.
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let variant = MADE.fetch_add(1, Relaxed) as u64;
        Self {
            history: Box::new(History { game, state, earlier: Vec::new(), turns: [state; MOST_SEATS], oracle }),
            variant,
        }
    }

    /// The rules and the state in their own types, if the game is an `R`.
    pub fn state<R: Rules>(&self) -> Option<(&Arc<R>, &R::State)> {
        (&*self.history as &dyn Any).downcast_ref::<History<R>>().map(|history| (&history.game, &history.state))
    }

    /// The game's [`Rules::NAME`].
    pub fn game_name(&self) -> &'static str {
        self.history.facts().name
    }

    /// How many play.
    pub fn seats(&self) -> usize {
        self.history.facts().seats
    }

    /// Who acts, from 0. In a finished game, who would have been next.
    pub fn seat(&self) -> Seat {
        self.history.seat()
    }

    /// Whether a turn starts here. Otherwise the next move is a follow-up.
    pub fn is_settled(&self) -> bool {
        self.history.is_settled()
    }

    /// Whether the game is played for the largest lead, not only for the win.
    pub fn plays_for_margin(&self) -> bool {
        self.history.facts().plays_for_margin
    }

    /// A hash that tells it from any other position, also on another board.
    pub fn key(&self) -> u64 {
        self.history.key(self.variant)
    }

    /// Each seat's points by the game's own count.
    pub fn scores(&self) -> Vec<i32> {
        self.history.scores()[..self.seats()].to_vec()
    }

    /// See [`Hints::node_cost`](crate::game::Hints::node_cost).
    pub fn node_cost(&self) -> u32 {
        self.history.facts().node_cost
    }

    /// What the game's players count.
    pub fn stakes(&self) -> &'static [Stake] {
        self.history.facts().stakes
    }

    /// A seat's count of the stake with this index.
    pub fn tally(&self, stake: usize, seat: Seat) -> i32 {
        self.history.tally(stake, seat)
    }

    /// The game's name for this part of it, if it has one.
    pub fn phase(&self) -> Option<&'static str> {
        self.history.phase()
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.history.end().map(|(outcome, _)| outcome)
    }

    /// Why the game is over, if it is.
    pub fn ending(&self) -> Option<&'static str> {
        self.history.end().map(|(_, ending)| ending)
    }

    /// None when the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.history.legal_moves()
    }

    /// Plays a move if it is legal.
    pub fn play(&mut self, action: Move) -> Result<(), Error> {
        self.check_unfinished()?;
        if !self.legal_moves().contains(&action) {
            return Err(Error::IllegalMove(format!("{action} is not a legal move here")));
        }
        self.play_unchecked(action);
        Ok(())
    }

    /// Plays a move that is known to be legal. Any other leaves a position without meaning.
    pub fn play_unchecked(&mut self, action: Move) {
        self.history.play(action);
    }

    /// The position after a move that is known to be legal.
    pub fn after(&self, action: Move) -> Self {
        let mut next = self.clone();
        next.play_unchecked(action);
        next
    }

    /// Plays moves as a user writes them: all, or after an error none.
    pub fn play_words(&mut self, words: &[impl AsRef<str>]) -> Result<(), Error> {
        let mut next = self.clone();
        for (number, word) in (1..).zip(words.iter().map(AsRef::as_ref)) {
            let moves =
                next.read_word(word).map_err(|error| error.within(format!("move {number}, {}", quoted(word))))?;
            for action in moves {
                next.play_unchecked(action);
            }
        }
        *self = next;
        Ok(())
    }

    /// The legal moves that a word stands for: one, unless it is a whole turn in a game's official notation.
    pub fn read_word(&self, word: &str) -> Result<Vec<Move>, Error> {
        self.check_unfinished()?;
        self.history.read_word(&word.to_ascii_lowercase()).map_err(|cause| Error::IllegalMove(one_line(cause)))
    }

    /// A legal move as one word.
    pub fn write_move(&self, action: Move) -> String {
        self.history.write_move(action).to_ascii_lowercase()
    }

    /// Writes moves that are legal in this order, as far as the game lasts.
    pub fn write_line(&self, moves: &[Move]) -> Vec<String> {
        let mut position = self.clone();
        let write_and_play = |&action: &Move| {
            let word = position.outcome().is_none().then(|| position.write_move(action))?;
            position.play_unchecked(action);
            Some(word)
        };
        moves.iter().map_while(write_and_play).collect()
    }

    /// The position on one line. It leaves out the moves that led here.
    pub fn fen(&self) -> String {
        one_line(self.history.fen())
    }

    /// The board drawn in text, with no blank line.
    pub fn diagram(&self) -> String {
        self.history.diagram().lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The game's board, if it describes one.
    pub fn board(&self) -> Option<Board> {
        self.history.board()
    }

    /// What stands on it.
    pub fn pieces(&self, board: &Board) -> Pieces {
        let mut pieces = board.empty();
        self.history.pieces(&mut pieces);
        pieces
    }

    /// What to draw and what to click.
    pub fn picture(&self) -> Box<dyn Picture + '_> {
        self.history.picture()
    }

    /// The game's linear evaluations.
    pub fn evaluations(&self) -> &'static [Evaluation] {
        self.history.facts().evaluations
    }

    /// How the game plays at a level.
    pub fn plan(&self, level: Level) -> Plan {
        self.history.plan(level)
    }

    /// The evaluation of a settled, unfinished position, in `cp`.
    pub fn evaluate(&self, evaluator: &Evaluator, seat: Seat) -> i32 {
        self.history.evaluate(evaluator, seat)
    }

    /// The counts behind a linear evaluation, each with its weight's index.
    pub fn features(&self, evaluation: usize, seat: Seat) -> Vec<(usize, f64)> {
        self.history.features(evaluation, seat)
    }

    /// The [traits](crate::game::Hints::weigh_traits) of these legal moves, each after its move's index.
    pub fn traits(&self, moves: &[Move]) -> Vec<(u16, u16)> {
        self.history.traits(moves)
    }

    /// What networks see of this game, if it has a board or inputs of its own.
    pub fn sight(&self) -> Option<Sight> {
        self.history.sight()
    }

    /// What a network sees of a settled, unfinished position with this sight.
    pub fn inputs(&self, sight: &Sight) -> Inputs {
        self.history.inputs(sight)
    }

    pub(super) fn check_unfinished(&self) -> Result<(), Error> {
        self.ending().map_or(Ok(()), |ending| Err(Error::GameOver(format!("the game is over ({ending})"))))
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self { history: self.history.duplicate(), variant: self.variant }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.game_name(), self.fen())
    }
}
