//! What the user chose, and the task that a search or an oracle gets.

use std::sync::Arc;
use std::time::Duration;

use super::control::{Clock, Control, Signals};
use super::helpers::Helpers;
use super::limits::Limits;
use super::memory::Memory;
use super::presentation::Presenter;
use super::report::{Event, Line, Report, Value};
use super::variety;
use crate::eval::{Evaluator, Ranking, Rung};
use crate::game::{Algorithm, Derived, Hints, Level, Move, Parameters, Random, Rules, mix};

/// A game that may answer in a search's place: from tables, an exact solver, or a classic player's rule.
///
/// Register it with [`Definition::with_oracle`](crate::Definition::with_oracle).
pub trait Oracle: Rules {
    /// Chooses among [`Task::moves`], gives its lines to [`Task::report`] as a search would, and counts its work on a
    /// [`Meter`](super::Meter). With `None`, the search goes on with the time and nodes that are left. It also finds
    /// the lesser lines after an answer that has fewer than are wanted.
    fn answer(task: &Task<Self>, memory: &mut Memory) -> Option<Vec<Line>>;
}

/// [`Oracle::answer`], or a function that never answers.
pub(crate) type Answer<G> = fn(&Task<G>, &mut Memory) -> Option<Vec<Line>>;

/// Every choice that shapes a search, with nothing left on `auto`.
#[derive(Clone)]
pub struct Settings {
    /// The Level option.
    pub level: Level,
    /// What holds it back, below the top Skill Level.
    pub skill: Option<Rung>,
    /// How to search.
    pub algorithm: Algorithm,
    /// The user left Search on `auto`.
    pub automatic: bool,
    /// What judges positions.
    pub evaluator: Evaluator,
    /// With three or four seats, the evaluation that forecasts each seat's result, whichever one plays. Without it,
    /// lines keep the searcher's own figures, which saves time where only the moves matter.
    pub forecaster: Option<Evaluator>,
    /// MCTS plays its leaves out at random instead of evaluating them.
    pub playouts: bool,
    /// The search's switches and margins.
    pub parameters: Parameters,
    /// A learned order of moves, in place of the game's own.
    pub ranking: Option<Arc<Ranking>>,
    /// At least one.
    pub threads: usize,
    /// How many lines are wanted.
    pub lines: usize,
    /// Drives every random choice.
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
        self.automatic && self.level == Level::Max && self.skill.is_none()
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
    pub helpers: &'a Helpers,
    pub started: Duration,
    pub listener: &'a (dyn Fn(Event) + Sync),
    /// Whether anybody reads the lines of a search that goes on.
    pub is_watched: bool,
}

/// One search of an unfinished position.
pub struct Task<'a, G: Rules> {
    /// The rules.
    pub game: &'a G,
    /// The position.
    pub root: G::State,
    /// The keys of the game's positions before the root, oldest first.
    pub earlier: &'a [u64],
    /// The legal moves to choose from, never none. Below [`Level::Max`], and in an opening, the Seed has shuffled them,
    /// so a searcher that takes the first of equal moves chooses among them at random.
    pub moves: Vec<Move>,
    /// The user's choices.
    pub settings: &'a Settings,
    /// The limits, and what has been used of them.
    pub control: Control<'a>,
    /// Hears what the user should know.
    pub listener: &'a (dyn Fn(Event) + Sync),
    pub(super) request: Request<'a>,
    /// The Seed chooses among the best lines.
    varies: bool,
    presenter: Presenter<'a, G>,
}

impl<'a, G: Rules> Task<'a, G> {
    pub(crate) fn new(game: &'a G, root: G::State, earlier: &'a [u64], request: &Request<'a>) -> Self {
        let Request { settings, limits, only, signals, clock, helpers, started, listener, .. } = *request;
        let control = Control::new(
            limits.capped(limits.mate, None),
            game.hints().moves_to_go(&root),
            signals,
            clock,
            helpers,
            started,
        );
        let mut moves = game.legal_moves(&root);
        moves.retain(|action| only.is_empty() || only.contains(action));
        // The classic players rank their moves as they were published.
        let compares_margins = game.hints().plays_for_margin() && settings.level == Level::Max && !settings.solving;
        let (margin_judge, forecaster) =
            (compares_margins.then_some(&settings.evaluator), settings.forecaster.as_ref());
        let (answered, prospects) = Default::default();
        let presenter = Presenter { game, root, earlier, margin_judge, forecaster, answered, prospects };
        let (request, varies) = (*request, variety::applies(game, &root, earlier, request));
        let mut task = Self { game, root, earlier, moves, settings, control, listener, request, varies, presenter };
        if settings.level != Level::Max || varies {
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

    /// How many lines a searcher should find, for the wanted ones to be chosen from.
    pub(super) fn compared_lines(&self) -> usize {
        if self.varies { variety::LINES.min(self.moves.len()) } else { self.wanted_lines() }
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
        let mut lines = lines.to_vec();
        if self.varies {
            variety::choose(self, &mut lines);
        }
        self.presenter.present(lines, self.wanted_lines(), &self.moves, &has_time)
    }

    /// A forced move on a clock is played at once.
    pub fn is_forced(&self) -> bool {
        self.moves.len() == 1 && self.control.is_on_the_clock()
    }

    /// Tells the caller of these lines. Flush this thread's meter first, so that the node count is up to date.
    pub fn report(&self, depth: u32, selective_depth: u32, fullness: u32, lines: &[Line]) {
        let lines = if self.request.is_watched { &self.present(lines) } else { lines };
        let (nodes, elapsed) = (self.control.nodes(), self.control.elapsed());
        (self.listener)(Event::Progress(Report { depth, selective_depth, nodes, elapsed, fullness, lines }));
    }
}
