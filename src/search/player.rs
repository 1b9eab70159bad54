//! What the user chose, what a game makes of it, and the task that a searcher gets.

use std::time::Duration;

use super::control::{Clock, Control, Signals};
use super::limits::Limits;
use super::memory::Memory;
use super::presentation::Presenter;
use super::report::{Event, Line, Report, Value};
use crate::eval::{Evaluator, Features};
use crate::game::{Hints, Move, Notation, Parameters, Random, mix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Searcher {
    /// Paranoid with more than two seats.
    AlphaBeta,
    Mcts,
    MaxN,
    /// Paranoid search in which, between two of our turns, only one opponent may stray from its first-ordered move.
    BestReply,
    Minimax,
    Greedy,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Random,
    Easy,
    Medium,
    Hard,
    Max,
}

/// How a game plays at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub searcher: Searcher,
    /// None means the game's best evaluation, or for MCTS random playouts.
    pub evaluation: Option<&'static str>,
    pub depth: Option<u32>,
    /// For MCTS, playouts.
    pub nodes: Option<u64>,
    /// In place of the game's own.
    pub parameters: Option<Parameters>,
}

impl Plan {
    /// A searcher with no limit but its own.
    pub const fn of(searcher: Searcher) -> Self {
        let depth = if matches!(searcher, Searcher::Greedy | Searcher::Random) { Some(1) } else { None };
        Self { searcher, evaluation: None, depth, nodes: None, parameters: None }
    }

    /// Alpha-beta to a fixed depth, with the value of plain minimax.
    pub const fn classic(evaluation: &'static str, depth: u32) -> Self {
        let parameters = Some(Parameters::PLAIN);
        Self { evaluation: Some(evaluation), depth: Some(depth), parameters, ..Self::of(Searcher::AlphaBeta) }
    }
}

/// A game that the engine can play.
pub(crate) trait Player: Notation + Hints + Features {
    /// The game's name in weights files.
    const NAME: &'static str;

    /// The player of a level. That of [`Level::Max`] is what `auto` means. Levels below it need a limit.
    fn plan(&self, level: Level) -> Plan;

    /// Lets the game answer in a searcher's place: from tables, an exact solver, or a classic player's rule.
    ///
    /// It chooses among [`Task::moves`], reports its lines as a searcher would, and counts its work on a
    /// [`super::Meter`]. With `None`, the searcher goes on with the time and nodes that are left. It also finds
    /// the lesser lines after an answer that has fewer than are wanted.
    fn answer(&self, _task: &Task<Self>, _memory: &mut Memory) -> Option<Vec<Line>> {
        None
    }

    /// How a GUI draws a position. Without this it shows the diagram, and a button for each move.
    #[cfg(feature = "tools")]
    fn picture<'a>(&'a self, _state: &'a Self::State) -> Option<Box<dyn crate::game::scene::Picture + 'a>> {
        None
    }
}

/// Every choice that shapes a search, with nothing left on `auto`.
#[derive(Clone)]
pub(crate) struct Settings {
    pub level: Level,
    pub searcher: Searcher,
    /// The user left Search on `auto`.
    pub automatic: bool,
    pub evaluator: Evaluator,
    /// With three or four seats, the evaluation that forecasts each seat's result, whichever one plays. Without it,
    /// lines keep the searcher's own figures, which saves time where only the moves matter.
    pub forecaster: Option<Evaluator>,
    /// MCTS plays its leaves out at random instead of evaluating them.
    pub playouts: bool,
    pub parameters: Parameters,
    pub threads: usize,
    /// How many lines are wanted.
    pub lines: usize,
    pub seed: u64,
    /// The folder of a game's tables, if they may be used.
    pub table_path: Option<String>,
    /// Only proven values are of use: search until every wanted line has one. A lone line may have one only if it
    /// is the position's value.
    pub solving: bool,
}

impl Settings {
    /// Whether the user asked for the strongest play, by whatever means.
    pub fn wants_the_best(&self) -> bool {
        self.automatic && self.level == Level::Max
    }
}

/// A search as its caller asks for it, in no game's terms.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub settings: &'a Settings,
    pub limits: Limits,
    /// The legal moves to choose from, or none for all.
    pub only: &'a [Move],
    pub signals: &'a Signals,
    pub clock: &'a dyn Clock,
    pub started: Duration,
    pub listener: &'a (dyn Fn(Event) + Sync),
}

/// One search of an unfinished position.
pub(crate) struct Task<'a, G: Player> {
    pub game: &'a G,
    pub root: G::State,
    /// The keys of the game's positions before the root, oldest first.
    pub earlier: &'a [u64],
    /// The legal moves to choose from, never none. Below [`Level::Max`] the Seed has shuffled them, so a searcher
    /// that takes the first of equal moves chooses among them at random.
    pub moves: Vec<Move>,
    pub settings: &'a Settings,
    pub control: Control<'a>,
    pub listener: &'a (dyn Fn(Event) + Sync),
    presenter: Presenter<'a, G>,
}

impl<'a, G: Player> Task<'a, G> {
    pub fn new(game: &'a G, root: G::State, earlier: &'a [u64], request: &Request<'a>) -> Self {
        let Request { settings, limits, only, signals, clock, started, listener } = *request;
        let control = Control::new(limits.capped(limits.mate, None), game.moves_to_go(&root), signals, clock, started);
        let mut moves = game.legal_moves(&root);
        moves.retain(|action| only.is_empty() || only.contains(action));
        // The classic players rank their moves as they were published.
        let compares_margins = game.plays_for_margin() && settings.level == Level::Max && !settings.solving;
        let (margin_judge, forecaster) =
            (compares_margins.then_some(&settings.evaluator), settings.forecaster.as_ref());
        let (answered, prospects) = Default::default();
        let presenter = Presenter { game, root, earlier, margin_judge, forecaster, answered, prospects };
        let mut task = Self { game, root, earlier, moves, settings, control, listener, presenter };
        if settings.level != Level::Max {
            task.random(0).shuffle(&mut task.moves);
        }
        task
    }

    /// A generator that depends on the Seed, the game so far and `stream` alone.
    pub fn random(&self, stream: u64) -> Random {
        let place = mix(self.game.key(&self.root) ^ self.earlier.len() as u64);
        Random::new(mix(mix(self.settings.seed) ^ place).wrapping_add(stream))
    }

    /// How many lines to report.
    pub fn wanted_lines(&self) -> usize {
        (self.settings.lines - self.presenter.answered.len()).clamp(1, self.moves.len())
    }

    /// Whether lines beyond the wanted ones are of use, since a finished game may yet be ranked below an open one.
    pub(super) fn compares_margins(&self) -> bool {
        self.presenter.margin_judge.is_some()
    }

    /// Whether this line is the win that [`Limits::mate`] asks for.
    pub(super) fn has_its_mate(&self, best: &Line) -> bool {
        matches!((best.value, self.control.limits.mate), (Some(Value::Win(Some(moves))), Some(most)) if moves <= most)
    }

    /// Leaves a searcher the moves that an oracle's lines do not have. Those lines stay at the head of every report.
    pub(super) fn go_on_after(&mut self, answer: Vec<Line>) {
        self.moves.retain(|&action| answer.iter().all(|line| line.moves[0] != action));
        self.presenter.answered = answer;
    }

    /// A searcher's lines as its caller sees them.
    pub(super) fn present(&self, lines: &[Line]) -> Vec<Line> {
        /// A report takes no more than about one part in this many of a move's time.
        const PARTS: u32 = 50;
        let deadline = self.control.planned_time().map(|time| self.control.elapsed() + time / PARTS);
        let has_time = || deadline.is_none_or(|deadline| self.control.elapsed() <= deadline);
        self.presenter.present(lines, self.wanted_lines(), &self.moves, &has_time)
    }

    /// A forced move on a clock is played at once.
    pub fn is_forced(&self) -> bool {
        self.moves.len() == 1 && self.control.is_on_the_clock()
    }

    /// Flush this thread's meter first, so that the node count is up to date.
    pub fn report(&self, depth: u32, selective_depth: u32, fullness: u32, lines: &[Line]) {
        let (lines, nodes, elapsed) = (&self.present(lines), self.control.nodes(), self.control.elapsed());
        (self.listener)(Event::Progress(Report { depth, selective_depth, nodes, elapsed, fullness, lines }));
    }
}
