//! Principal-variation alpha-beta for every game, on any number of threads (Lazy SMP).
//!
//! There are two sides: the root seat, and everyone else. A score belongs to the side to act, and is negated only
//! when the side changes. With more than two seats that is paranoid search. The same code, with less of it switched
//! on, is the `minimax`, `greedy` and `bestreply` searchers.

mod deepening;
mod evaluations;
mod history;
mod horizon;
mod node;
mod ordering;
mod pruning;
mod root;

use super::path::Path;
use super::score::{self, MOST_PLIES};
use super::table::Table;
use super::{Level, Line, Memory, Meter, Player, Searcher, Task};
use crate::eval::Judge;
use crate::game::{Cpu, Move, Parameters, Seat, dispatch, mix};
use evaluations::Evaluations;
use ordering::Ordering;

pub(super) fn search<G: Player>(task: &Task<G>, memory: &mut Memory) -> Vec<Line> {
    let (table, scratches) = memory.table_with::<Vec<Scratch>>();
    let mode = Mode::of(task);
    scratches.resize_with(task.settings.threads, Scratch::new);
    let (first, others) = scratches.split_at_mut(1);
    let helpers = if mode.plain || task.is_forced() { &mut [] } else { others };
    let work = |thread, scratch| dispatch!(|cpu| Worker::new(cpu, task, mode, table, scratch).deepen(thread));
    task.control.with_helpers(
        (1..).zip(helpers),
        |(thread, scratch)| drop(work(thread, scratch)),
        || work(0, &mut first[0]),
    )
}

/// Which parts of the search are switched on.
#[derive(Clone, Copy)]
struct Mode {
    parameters: Parameters,
    /// A player that must get the value of plain minimax at its depth, so deeper results are of no use to it.
    plain: bool,
    /// Nothing is cut off at all.
    exhaustive: bool,
    best_reply: bool,
    /// Keeps apart the table entries of searches whose scores mean different things.
    salt: u64,
}

impl Mode {
    fn of<G: Player>(task: &Task<G>) -> Self {
        let (game, settings) = (task.game, task.settings);
        let exhaustive = matches!(settings.searcher, Searcher::Minimax | Searcher::Greedy);
        let parameters = if exhaustive || settings.solving { Parameters::PLAIN } else { settings.parameters };
        let plain =
            exhaustive || (settings.level != Level::Max && Parameters { width: 0, ..parameters } == Parameters::PLAIN);
        let best_reply = settings.searcher == Searcher::BestReply && game.seats() > 2;
        let same_for_all_seats = game.seats() == 2 && settings.evaluator.is_antisymmetric();
        let root_seat = if same_for_all_seats { 0 } else { game.seat(&task.root) };
        let choices = [root_seat, settings.evaluator.number(), usize::from(plain), usize::from(best_reply)];
        let values = parameters.values().map(|value| value as usize);
        let salt = choices.into_iter().chain(values).fold(0, |salt, value| mix(salt ^ value as u64).wrapping_add(1));
        Self { parameters, plain, exhaustive, best_reply, salt }
    }

    /// Whether some legal moves are never tried, so that nothing can be proven.
    fn is_selective(&self) -> bool {
        self.best_reply || self.parameters.width > 0
    }
}

/// What a thread keeps between searches: what it learned about moves, and buffers.
struct Scratch {
    ordering: Ordering,
    evaluations: Evaluations,
    /// The best line found from each ply.
    lines: Vec<Vec<Move>>,
}

impl Scratch {
    fn new() -> Self {
        Self { ordering: Ordering::new(), evaluations: Evaluations::new(), lines: vec![Vec::new(); MOST_PLIES + 2] }
    }
}

/// The bounds within which a score is wanted exactly.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    const FULL: Self = Self { alpha: -score::INFINITE, beta: score::INFINITE };

    /// Asks only whether a score is above `alpha`.
    #[inline(always)]
    fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }
}

/// One thread of a search.
struct Worker<'a, G: Player, C> {
    cpu: C,
    game: &'a G,
    task: &'a Task<'a, G>,
    mode: Mode,
    root_seat: Seat,
    table: Table<'a>,
    judge: Judge<'a>,
    meter: Meter<'a>,
    path: Path,
    ordering: &'a mut Ordering,
    evaluations: &'a mut Evaluations,
    lines: &'a mut [Vec<Move>],
    /// The move that led to each ply.
    played: [Move; MOST_PLIES + 2],
    /// In a best-reply search, whether the opponents have used up their one free choice on the way to each ply.
    strayed: [bool; MOST_PLIES + 2],
    /// Grows whenever a score rests on anything but finished games. A subtree that leaves it alone is a proof.
    guesses: u64,
    deepest_ply: usize,
}

impl<'a, G: Player, C: Cpu> Worker<'a, G, C> {
    fn new(cpu: C, task: &'a Task<'a, G>, mode: Mode, table: Table<'a>, scratch: &'a mut Scratch) -> Self {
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
            path: Path::new(task, MOST_PLIES),
            ordering: &mut scratch.ordering,
            evaluations: &mut scratch.evaluations,
            lines: &mut scratch.lines,
            played: [Move::NONE; MOST_PLIES + 2],
            strayed: [false; MOST_PLIES + 2],
            guesses: 0,
            deepest_ply: 0,
        }
    }

    /// 1 where the root seat acts, else -1.
    #[inline(always)]
    fn side(&self, state: &G::State) -> i32 {
        if self.game.seat(state) == self.root_seat { 1 } else { -1 }
    }

    /// The evaluation for the side to act.
    #[inline(always)]
    fn evaluate(&mut self, state: &G::State) -> i32 {
        let Self { cpu, game, root_seat, .. } = *self;
        let (side, judge) = (self.side(state), &mut self.judge);
        let is_slow = G::HAS_SLOW_EVALUATION || (G::NETWORK.is_some() && matches!(judge, Judge::Network(..)));
        // A search without a table is promised to depend on no earlier one.
        if !is_slow || self.mode.exhaustive {
            return side * judge.evaluate(cpu, game, state, root_seat);
        }
        self.evaluations.get(
            game.key(state) ^ self.mode.salt,
            #[inline(always)]
            || side * judge.evaluate(cpu, game, state, root_seat),
        )
    }

    #[inline(always)]
    fn make(&self, state: &G::State, action: Move) -> G::State {
        let mut next = *state;
        self.game.apply(self.cpu, &mut next, action);
        next
    }

    /// Searches a position on behalf of `side`, which has just moved. After a stop the score means nothing.
    #[inline(always)]
    fn descend(&mut self, side: i32, next: &G::State, depth: i32, ply: usize, window: Window) -> i32 {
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
        if let Some(outcome) = self.game.outcome(state) {
            return Some(self.side(state) * score::finished(self.game, state, outcome, self.root_seat, ply));
        }
        // A repetition depends on the path, so it proves nothing about the position.
        let cut_short = ply >= MOST_PLIES || self.path.repeats(self.game, state, ply);
        self.guesses += u64::from(cut_short);
        cut_short.then_some(0)
    }

    /// Makes `action` and the line below it the best line from `ply`.
    #[inline(always)]
    fn extend_line(&mut self, ply: usize, action: Move) {
        if let [line, below, ..] = &mut self.lines[ply..] {
            line.clear();
            line.push(action);
            line.extend_from_slice(below);
        }
    }
}
