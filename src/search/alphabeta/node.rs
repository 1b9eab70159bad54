//! The search of one position before the horizon.

use super::ordering::Picker;
use super::{Window, Worker};
use crate::game::{Cpu, Move, Parameters, mix};
use crate::search::Player;
use crate::search::score::{self, INFINITE, WIN};
use crate::search::table::{Bound, Entry};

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

impl<G: Player, C: Cpu> Worker<'_, G, C> {
    /// Searches an unfinished position that has depth left, or a follow-up to make.
    pub(super) fn node(&mut self, state: &G::State, depth: i32, ply: usize, window: Window) -> i32 {
        self.cpu.run(
            #[inline(always)]
            move || self.search_node(state, depth, ply, window),
        )
    }

    #[inline(always)]
    fn search_node(&mut self, state: &G::State, depth: i32, ply: usize, mut window: Window) -> i32 {
        let principal = window.is_principal();
        if !self.mode.exhaustive {
            // No line from here beats a win that was found nearer the root.
            let quickest = WIN - ply as i32;
            window = Window { alpha: window.alpha.max(-quickest), beta: window.beta.min(quickest) };
            if window.alpha >= window.beta || window.alpha == quickest - 1 {
                return window.alpha;
            }
        }

        let key = self.game.key(state);
        self.path.enter(ply, key);
        let tabled = depth > 0 && !self.mode.exhaustive;
        let key = self.table_key(key, state, ply);
        self.table.prefetch(key);
        let (side, settled) = (self.side(state), self.game.is_settled(state));
        let mut node = Node { state, side, settled, depth, ply, window, evaluation: 0 };
        // Near the horizon the evaluation often ends the search, and otherwise hides the wait for the table.
        let may_stand = settled && depth <= self.mode.parameters.standing_depth;
        let evaluates_first = may_stand && !G::HAS_SLOW_EVALUATION;
        if evaluates_first {
            node.evaluation = self.evaluate(state);
            if !principal && self.stands_above_beta(&node) {
                return node.evaluation;
            }
        }
        let entry = if tabled { self.table.probe(key) } else { None };
        if !principal && let Some(score) = entry.and_then(|entry| self.stored_score(entry, depth, ply, window)) {
            return score;
        }
        let keeps_evaluations = G::HAS_SLOW_EVALUATION && self.mode.parameters.standing_depth > 0;
        if settled && !evaluates_first && (keeps_evaluations || self.mode.parameters.needs_evaluation()) {
            node.evaluation = entry.map_or_else(|| self.evaluate(state), |entry| entry.evaluation.into());
            if keeps_evaluations && may_stand && !principal && self.stands_above_beta(&node) {
                if tabled && entry.is_none() {
                    self.keep_evaluation(key, node.evaluation);
                }
                return node.evaluation;
            }
        }
        if settled
            && !principal
            && let Some(score) = self.score_after_skipping(&node)
        {
            return score;
        }

        let table_move = entry.map_or(Move::NONE, |entry| entry.action);
        let unknown_depth = self.mode.parameters.unknown_depth;
        if settled && table_move == Move::NONE && unknown_depth > 1 && depth >= unknown_depth {
            node.depth -= 1;
        }

        let guesses = self.guesses;
        let (score, action) = self.search_moves(&node, table_move);
        if tabled && !self.meter.is_stopped() {
            let bound = match score {
                _ if score >= window.beta => Bound::AtLeast,
                _ if score <= window.alpha => Bound::AtMost,
                _ => Bound::Exact,
            };
            let (stored, evaluation) = (score::advanced(score, ply as i32) as i16, node.evaluation as i16);
            let complete = self.guesses == guesses;
            self.table
                .store(key, Entry { action, score: stored, evaluation, depth: node.depth as u8, bound, complete });
        }
        score
    }

    #[inline(always)]
    fn table_key(&self, key: u64, state: &G::State, ply: usize) -> u64 {
        key ^ self.game.table_salt(state) ^ self.mode.salt ^ if self.strayed[ply] { const { mix(1) } } else { 0 }
    }

    /// The next depth will meet this position again. An entry of depth 0 settles no search.
    #[inline(always)]
    fn keep_evaluation(&self, key: u64, evaluation: i32) {
        let (action, score, evaluation) = (Move::NONE, evaluation as i16, evaluation as i16);
        self.table.store(key, Entry { action, score, evaluation, depth: 0, bound: Bound::AtLeast, complete: false });
    }

    /// The entry's score, if it settles this search.
    #[inline(always)]
    fn stored_score(&mut self, entry: Entry, depth: i32, ply: usize, window: Window) -> Option<i32> {
        let stored_depth = i32::from(entry.depth);
        let deep_enough = if self.mode.plain { stored_depth == depth } else { stored_depth >= depth || entry.complete };
        let score = score::advanced(entry.score.into(), -(ply as i32));
        let decides = match entry.bound {
            Bound::Exact => true,
            Bound::AtLeast => score >= window.beta,
            Bound::AtMost => score <= window.alpha,
        };
        (deep_enough && decides).then(|| {
            self.guesses += u64::from(!entry.complete);
            score
        })
    }

    /// The best score, and its move if that raised alpha.
    #[inline(always)]
    fn search_moves(&mut self, node: &Node<G::State>, table_move: Move) -> (i32, Move) {
        let Node { state, ply, mut window, .. } = *node;
        let (mut best_score, mut best_move) = (-INFINITE, Move::NONE);
        let guesses = self.guesses;
        let mut picker = self.list_moves(node, table_move);
        while let Some((action, rank)) = self.pick(node, &mut picker) {
            let quiet = node.settled && rank < Parameters::URGENT;
            if quiet && self.skips_quiet_moves(node, picker.place, best_score, window.alpha) {
                self.guesses += 1;
                break;
            }
            if !self.meter.tick() {
                break;
            }
            let next = self.make(state, action);
            self.played[ply + 1] = action;
            self.note_reply(node, &picker, action);
            let guesses_before_move = self.guesses;
            let score = self.search_move(node, &next, picker.place, quiet, window);
            if self.meter.is_stopped() {
                break;
            }
            best_score = best_score.max(score);
            if score > window.alpha {
                best_move = action;
                if node.window.is_principal() {
                    self.extend_line(ply, action);
                }
                window.alpha = score;
            }
            if score >= window.beta {
                // A cut-off rests on its own move alone.
                self.guesses = guesses + (self.guesses - guesses_before_move);
                self.learn_from_cutoff(node, &picker, action);
                break;
            }
        }
        self.ordering.release(&picker);
        (best_score, best_move)
    }

    /// Searches the move at `place` in the order, from 1, that led to `next`. Only the first gets a full window at
    /// once. The others must first beat alpha in a cheaper search.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node<G::State>,
        next: &G::State,
        place: usize,
        quiet: bool,
        window: Window,
    ) -> i32 {
        let full_depth = node.depth - i32::from(node.settled);
        let (mut depth, mut trial) = (full_depth, window);
        if self.mode.exhaustive {
            trial = Window::FULL;
        } else if place > 1 && full_depth > 0 {
            trial = Window::above(window.alpha);
            // A move that earns a follow-up is no quiet one.
            if (quiet || !node.settled) && self.game.is_settled(next) {
                depth -= self.reduction(node, next, place, window.alpha).min(full_depth - 1);
            }
        }
        loop {
            let score = self.descend(node.side, next, depth, node.ply + 1, trial);
            if score <= window.alpha || self.meter.is_stopped() {
                return score;
            } else if depth < full_depth {
                depth = full_depth;
            } else if trial.beta < window.beta && score < window.beta {
                trial = window;
            } else {
                return score;
            }
        }
    }

    /// In a best-reply search, an opponent who does not play its first-ordered move uses up the one free choice.
    #[inline(always)]
    fn note_reply(&mut self, node: &Node<G::State>, picker: &Picker, action: Move) {
        if self.mode.best_reply {
            self.strayed[node.ply + 1] = node.side == -1 && (self.strayed[node.ply] || action != picker.expected);
        }
    }
}
