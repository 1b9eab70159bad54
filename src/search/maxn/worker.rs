//! One thread's search below the root.

use super::shares::{Shares, final_shares, guessed_shares, whole};
use crate::eval::Judge;
use crate::game::{Cpu, Derived, Hints, MOST_PLIES, MOST_SEATS, Move, NO_MOVE, Outcome, Rules, Seat, Shortcuts};
use crate::search::control::Meter;
use crate::search::path::Path;
use crate::search::task::Task;

/// What the seat that has just moved is sure of by another move.
#[derive(Clone, Copy)]
pub(super) struct Assured {
    pub seat: Seat,
    pub share: i64,
}

pub(super) struct Worker<'a, G: Rules, C> {
    cpu: C,
    task: &'a Task<'a, G>,
    judge: Judge<'a>,
    pub meter: Meter<'a>,
    path: Path,
    whole: i64,
    nodes_left: u64,
    /// The moves of every position on the current path, each after its rank.
    stack: Vec<(i32, Move)>,
    /// The best line found from each ply.
    pub lines: Vec<Vec<Move>>,
    /// Whether any line of this depth ended before the game did.
    pub guessed: bool,
    pub deepest_ply: usize,
}

impl<'a, G: Rules, C: Cpu> Worker<'a, G, C> {
    pub fn new(cpu: C, task: &'a Task<'a, G>, most_nodes: u64) -> Self {
        Self {
            cpu,
            task,
            judge: Judge::new(&task.settings.evaluator),
            meter: Meter::new(&task.control),
            path: Path::new(task.game, &task.root, task.earlier),
            whole: whole(task.game.seats()),
            nodes_left: most_nodes - task.control.nodes(),
            stack: Vec::new(),
            lines: vec![Vec::new(); MOST_PLIES + 2],
            guessed: false,
            deepest_ply: 0,
        }
    }

    /// The shares after a move, which leads to `ply`. Gives nothing if the search must stop.
    pub fn after(
        &mut self,
        state: &G::State,
        action: Move,
        depth: i32,
        ply: usize,
        assured: Assured,
    ) -> Option<Shares> {
        self.cpu.run(
            #[inline(always)]
            move || {
                self.nodes_left = self.nodes_left.checked_sub(1).filter(|_| self.meter.tick())?;
                let (game, mut next) = (self.task.game, *state);
                game.shortcuts().apply_on(self.cpu, &mut next, action);
                self.lines[ply].clear();
                self.deepest_ply = self.deepest_ply.max(ply);
                if let Some(outcome) = game.checked_outcome(&next) {
                    Some(final_shares(game, &next, outcome, ply))
                } else if ply >= MOST_PLIES || self.path.repeats(game, &next, ply) {
                    self.guessed = true;
                    Some(final_shares(game, &next, Outcome::Draw, ply))
                } else if depth <= 0 && game.is_settled(&next) {
                    Some(self.evaluate(&next))
                } else {
                    self.choose(&next, depth, ply, assured)
                }
            },
        )
    }

    #[inline(always)]
    fn evaluate(&mut self, state: &G::State) -> Shares {
        self.guessed = true;
        guessed_shares(self.task.game, state, self.judge.evaluate_all(self.cpu, self.task.game, state))
    }

    /// The shares of the mover's best move. Of equal moves it takes the lowest, so the order of search changes nothing.
    #[inline(always)]
    fn choose(&mut self, state: &G::State, depth: i32, ply: usize, assured: Assured) -> Option<Shares> {
        let game = self.task.game;
        let (seat, depth) = (game.seat(state), depth - i32::from(game.is_settled(state)));
        self.path.enter(ply, game.key(state));
        let first = self.list_moves(state);
        let (mut best, mut best_move) = ([0; MOST_SEATS], NO_MOVE);
        for index in first..self.stack.len() {
            let action = self.stack[index].1;
            let shares = self.after(state, action, depth, ply + 1, Assured { seat, share: best[seat] })?;
            if (shares[seat], best_move) > (best[seat], action) {
                (best, best_move) = (shares, action);
                if let [line, below, ..] = &mut self.lines[ply..] {
                    line.splice(.., std::iter::once(action).chain(below.iter().copied()));
                }
            }
            // Whatever else this seat finds, what it leaves is less than the seat before it already has.
            if seat != assured.seat && self.whole - best[seat] < assured.share {
                break;
            }
        }
        self.stack.truncate(first);
        Some(best)
    }

    /// Puts the moves on the stack, the most promising first, and returns where they start.
    #[inline(always)]
    fn list_moves(&mut self, state: &G::State) -> usize {
        let (stack, game) = (&mut self.stack, self.task.game);
        let (first, ranking) = (stack.len(), game.hints().ranking(self.cpu, state));
        game.shortcuts().moves_on(self.cpu, state, |action| stack.push((0, action)));
        for (rank, action) in &mut stack[first..] {
            *rank = -ranking(*action);
        }
        stack[first..].sort_unstable();
        first
    }
}
