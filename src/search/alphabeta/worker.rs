//! What one thread of the main search holds, and its steps from a position to the next.

use super::correction::Corrections;
use super::evaluations::Evaluations;
use super::filter::MoveFilter;
use super::mode::Mode;
use super::picker::Ordering;
use crate::eval::{Judge, MOST_CENTIPAWNS};
use crate::game::{Cpu, Derived, Features, Hints, MOST_PLIES, Move, NO_MOVE, Outcome, Rules, Seat, Shortcuts};
use crate::search::control::Meter;
use crate::search::path::Path;
use crate::search::score::{self};
use crate::search::task::Task;
use crate::search::transposition::TranspositionTable;

/// What a thread keeps between searches: what it learned about moves, and buffers.
pub(super) struct Scratch {
    ordering: Ordering,
    evaluations: Evaluations,
    corrections: Corrections,
    /// The best line found from each ply.
    lines: Vec<Vec<Move>>,
}

impl Scratch {
    pub fn new() -> Self {
        Self {
            ordering: Ordering::new(),
            evaluations: Evaluations::new(),
            corrections: Corrections::new(),
            lines: vec![Vec::new(); MOST_PLIES + 2],
        }
    }
}

/// The bounds within which a score is wanted exactly.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Self = Self { alpha: -score::INFINITE, beta: score::INFINITE };

    /// Asks only whether a score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    pub fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }
}

/// What is known about the position being searched.
pub(super) struct Node<'s, State> {
    pub state: &'s State,
    pub side: i32,
    pub settled: bool,
    pub depth: i32,
    pub ply: usize,
    pub window: Window,
    /// Zero where no pruning needs it.
    pub evaluation: i32,
}

pub(super) const UNKNOWN: i32 = i32::MIN;

/// A position on the way from the root.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The move that led to it.
    pub played: Move,
    pub key: u64,
    /// For the side to act, or [`UNKNOWN`] until it is needed.
    pub evaluation: i32,
}

/// One thread of a search.
pub(super) struct Worker<'a, G: Rules, C> {
    pub cpu: C,
    pub game: &'a G,
    pub task: &'a Task<'a, G>,
    pub mode: Mode,
    pub root_seat: Seat,
    pub table: TranspositionTable<'a>,
    judge: Judge<'a>,
    pub meter: Meter<'a>,
    pub path: Path,
    pub filter: Option<Box<dyn MoveFilter<G::State> + 'a>>,
    pub ordering: &'a mut Ordering,
    evaluations: &'a mut Evaluations,
    pub lines: &'a mut [Vec<Move>],
    pub corrections: &'a mut Corrections,
    pub steps: [Step; MOST_PLIES + 2],
    /// Grows whenever a score rests on anything but finished games. A subtree that leaves it alone is a proof.
    pub guesses: u64,
    pub deepest_ply: usize,
}

impl<'a, G: Rules, C: Cpu> Worker<'a, G, C> {
    pub fn new(
        cpu: C,
        task: &'a Task<'a, G>,
        mode: Mode,
        table: TranspositionTable<'a>,
        scratch: &'a mut Scratch,
        filter: Option<Box<dyn MoveFilter<G::State> + 'a>>,
    ) -> Self {
        scratch.ordering.begin_search();
        Self {
            cpu,
            game: task.game,
            task,
            mode,
            root_seat: task.game.seat(&task.root),
            table,
            judge: Judge::new(&task.settings.evaluator),
            meter: Meter::new(&task.control),
            path: Path::new(task.game, &task.root, task.earlier),
            filter,
            ordering: &mut scratch.ordering,
            evaluations: &mut scratch.evaluations,
            lines: &mut scratch.lines,
            corrections: &mut scratch.corrections,
            steps: [Step { played: NO_MOVE, key: 0, evaluation: UNKNOWN }; MOST_PLIES + 2],
            guesses: 0,
            deepest_ply: 0,
        }
    }

    /// 1 where the root seat acts, else -1.
    #[inline(always)]
    pub fn side(&self, state: &G::State) -> i32 {
        if self.game.seat(state) == self.root_seat { 1 } else { -1 }
    }

    /// The last two moves on the way to `ply`, the later first.
    #[inline(always)]
    pub fn latest_moves(&self, ply: usize) -> [Move; 2] {
        [self.steps[ply].played, self.steps[ply.saturating_sub(1)].played]
    }

    /// The evaluation of the position at `ply`, for the side to act.
    #[inline(always)]
    pub fn evaluate(&mut self, state: &G::State, ply: usize) -> i32 {
        let Step { key, mut evaluation, .. } = self.steps[ply];
        if evaluation == UNKNOWN {
            let Self { cpu, game, root_seat, .. } = *self;
            let (side, distaste, judge) = (self.side(state), self.distaste(state), &mut self.judge);
            evaluation = if game.features().is_slow() || matches!(judge, Judge::Network(..)) {
                self.evaluations.get(
                    key ^ self.mode.salt,
                    #[inline(always)]
                    || side * judge.evaluate(cpu, game, state, root_seat),
                )
            } else {
                side * judge.evaluate(cpu, game, state, root_seat)
            };
            if self.mode.parameters.correction > 0 {
                evaluation +=
                    self.corrections.get(game.seat(state), self.latest_moves(ply), self.mode.parameters.correction);
            }
            // No guess may pass for a proof.
            evaluation = (evaluation - side * distaste).clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS);
            self.steps[ply].evaluation = evaluation;
        }
        evaluation
    }

    /// What contempt takes off the root seat's evaluation, as a draw comes nearer.
    #[inline(always)]
    pub fn distaste(&self, state: &G::State) -> i32 {
        self.mode.parameters.contempt * self.game.hints().staleness(state) / 256
    }

    /// Plays a move in the position at `ply`.
    #[inline(always)]
    pub fn make(&mut self, state: &G::State, ply: usize, action: Move) -> G::State {
        let mut next = *state;
        self.game.shortcuts().apply_on(self.cpu, &mut next, action);
        self.step_to(&next, ply + 1, action);
        next
    }

    #[inline(always)]
    pub fn step_to(&mut self, state: &G::State, ply: usize, played: Move) {
        self.steps[ply] = Step { played, key: self.game.key(state), evaluation: UNKNOWN };
    }

    /// Searches a position on behalf of `side`, which has just moved. After a stop the score means nothing.
    #[inline(always)]
    pub fn descend(&mut self, side: i32, next: &G::State, depth: i32, ply: usize, window: Window) -> i32 {
        let sign = side * self.side(next);
        let window = if sign == 1 { window } else { Window { alpha: -window.beta, beta: -window.alpha } };
        self.lines[ply].clear();
        sign * match self.score_if_ended(next, ply) {
            Some(score) => score,
            None if depth <= 0 && self.game.is_settled(next) => self.horizon(next, depth, ply, window),
            None => self.node(next, depth, ply, window),
        }
    }

    #[inline(always)]
    fn score_if_ended(&mut self, state: &G::State, ply: usize) -> Option<i32> {
        self.deepest_ply = self.deepest_ply.max(ply);
        if let Some(outcome) = self.game.checked_outcome(state) {
            return Some(self.side(state) * self.finished(state, outcome, ply));
        }
        // A repetition depends on the path, so it proves nothing about the position.
        let cut_short = ply >= MOST_PLIES || self.path.repeats(self.game, state, ply);
        self.guesses += u64::from(cut_short);
        cut_short.then(|| -self.side(state) * self.mode.parameters.contempt)
    }

    /// The score of a finished game for the root seat.
    #[inline(always)]
    pub fn finished(&self, state: &G::State, outcome: Outcome, ply: usize) -> i32 {
        let contempt = if outcome == Outcome::Draw { self.mode.parameters.contempt } else { 0 };
        score::finished(self.game, state, outcome, self.root_seat, ply) - contempt
    }

    /// Makes `action` and the line below it the best line from `ply`.
    #[inline(always)]
    pub fn extend_line(&mut self, ply: usize, action: Move) {
        if let [line, below, ..] = &mut self.lines[ply..] {
            line.clear();
            line.push(action);
            line.extend_from_slice(below);
        }
    }
}
