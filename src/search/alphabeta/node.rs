//! The search of one position before the horizon, step by step.

use super::picker::TABLE_RANK;
use super::worker::{Node, UNKNOWN, Window, Worker};
use crate::game::{Cpu, Derived, Features, Hints, Move, NO_MOVE, Parameters, Rules};
use crate::search::score::{self, INFINITE, WIN};
use crate::search::transposition::{Bound, Entry};

impl<G: Rules, C: Cpu> Worker<'_, G, C> {
    /// Searches an unfinished position that has depth left, or a follow-up to make.
    pub(super) fn node(&mut self, state: &G::State, depth: i32, ply: usize, window: Window) -> i32 {
        self.cpu.run(
            #[inline(always)]
            move || self.search_node(state, depth, ply, window),
        )
    }

    #[inline(always)]
    fn search_node(&mut self, state: &G::State, depth: i32, ply: usize, window: Window) -> i32 {
        // Steps 4 to 6 cut off only the positions beside the expected line.
        let may_cut = !window.is_principal();

        // 1. Mate-distance pruning: no line from here beats a win that was found nearer the root.
        let quickest = WIN - ply as i32;
        let window = Window { alpha: window.alpha.max(-quickest), beta: window.beta.min(quickest) };
        if window.alpha >= window.beta || window.alpha == quickest - 1 {
            return window.alpha;
        }

        // 2. Note the position, so that a repetition is seen, and start to fetch its entry from the table.
        let key = self.enter(state, depth, ply);
        let (side, settled) = (self.side(state), self.game.is_settled(state));
        let mut node = Node { state, side, settled, depth, ply, window, evaluation: 0 };

        // 3. Evaluate. That often spares the wait for the table, and otherwise hides it.
        if settled && depth <= self.mode.evaluated_depth {
            node.evaluation = self.evaluate_and_keep(state, ply, key);
        }

        // 4. Reverse futility pruning: near the horizon, a position far above beta will stay there.
        if may_cut && self.is_far_above_beta(&node) && !self.is_overruled(&node, key) {
            self.guesses += 1;
            return node.evaluation;
        }

        // 5. Transposition table: an earlier search of this position may settle this one.
        let entry = if depth > 0 { self.table.probe(key) } else { None };
        if may_cut
            && let Some(entry) = entry
            && let Some(score) = self.stored_score(entry, &node)
        {
            self.guesses += u64::from(!entry.complete);
            return score;
        }

        // 6. Null-move pruning: a position that holds beta even without a move will hold it with one.
        if may_cut && let Some(score) = self.null_move_score(&node) {
            return score;
        }

        // 7. Internal iterative reduction: with no move from the table the order is poor, and a full search dear.
        let table_move = entry.map_or(NO_MOVE, |entry| entry.action);
        let least_depth = self.mode.parameters.iterative_reduction_depth;
        if settled && table_move == NO_MOVE && least_depth > 1 && depth >= least_depth {
            node.depth -= 1;
        }

        // 8 to 11. Search the moves.
        let guesses = self.guesses;
        let (score, action) = self.search_moves(&node, table_move);

        // 12. Store the result, and correct later evaluations by it. That of an interrupted search means nothing.
        if depth > 0 && !self.meter.is_stopped() {
            let bound = match score {
                _ if score >= window.beta => Bound::AtLeast,
                _ if score <= window.alpha => Bound::AtMost,
                _ => Bound::Exact,
            };
            self.learn_correction(&node, score, bound);
            let (stored, evaluation) = (score::advanced(score, ply as i32) as i16, node.evaluation as i16);
            let complete = self.guesses == guesses;
            self.table
                .store(key, Entry { action, score: stored, evaluation, depth: node.depth as u8, bound, complete });
        }
        score
    }

    /// The best score, and its move if that raised alpha.
    #[inline(always)]
    fn search_moves(&mut self, node: &Node<G::State>, table_move: Move) -> (i32, Move) {
        let Node { ply, mut window, .. } = *node;
        let (mut best_score, mut best_move, mut best_rank) = (-INFINITE, NO_MOVE, -TABLE_RANK);
        let guesses = self.guesses;
        let mut picker = self.picker(node, table_move);
        while let Some((action, rank)) = self.pick(node, &mut picker) {
            // 8. Late-move and futility pruning: near the horizon, the last quiet moves will not raise alpha.
            let quiet = node.settled && rank < Parameters::URGENT;
            best_rank = if quiet { best_rank.max(rank) } else { best_rank };
            let gap = (best_rank - rank).max(0);
            if quiet && self.skips_quiet_moves(node, picker.place, gap, best_score, window.alpha) {
                self.guesses += 1;
                break;
            }
            if !self.meter.tick() {
                break;
            }
            let next = self.make(node.state, ply, action);
            let guesses_before_move = self.guesses;
            // 9 and 10. Search the move.
            let score = self.search_move(node, &next, picker.place, quiet, window);
            self.learn_gain(node, &next);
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
            // 11. Beta cut-off: the other side will avoid this position. Killers and history learn the refutation.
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

    /// Searches the move at `place` in the order, from 1, that led to `next`.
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
        if place > 1 && full_depth > 0 {
            // 9. Principal-variation search: the first move is likely the best, so the others need only a null window.
            trial = Window::above(window.alpha);
            // 10. Late-move reductions: the later a quiet move, the less depth. One that earns a follow-up is not quiet.
            if (quiet || !node.settled) && self.game.is_settled(next) {
                depth -= self.reduction(node, next, place, window.alpha).min(full_depth - 1);
            }
        }
        // A move that beats alpha all the same gets its depth back, and then its window.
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

    /// Notes the evaluation's error, unless the score is only a bound that the evaluation keeps.
    #[inline(always)]
    fn learn_correction(&mut self, node: &Node<G::State>, score: i32, bound: Bound) {
        let error = score - node.evaluation;
        let tells = bound != if error > 0 { Bound::AtMost } else { Bound::AtLeast };
        if self.mode.parameters.correction > 0 && node.settled && tells && !score::is_decisive(score) {
            let moves = self.latest_moves(node.ply);
            self.corrections.learn(self.game.seat(node.state), moves, node.depth, error);
        }
    }

    /// Puts the position on the path, and returns its key in the table.
    #[inline(always)]
    fn enter(&mut self, state: &G::State, depth: i32, ply: usize) -> u64 {
        let mut key = self.steps[ply].key;
        self.path.enter(ply, key);
        key ^= self.game.hints().table_salt(state) ^ self.mode.salt;
        if let Some(filter) = self.filter.as_mut().filter(|_| depth > 0) {
            key ^= filter.enter(ply, self.steps[ply].played);
        }
        // With the evaluation at hand there is nothing to hide the wait behind, and most such positions need no entry.
        if self.steps[ply].evaluation == UNKNOWN || self.game.features().is_slow() {
            self.table.prefetch(key);
        }
        key
    }

    /// A slow evaluation is kept in the table, since the next depth will meet the position again.
    #[inline(always)]
    fn evaluate_and_keep(&mut self, state: &G::State, ply: usize, key: u64) -> i32 {
        let keeps = self.game.features().is_slow() && self.mode.evaluated_depth == i32::MAX;
        let keeps = keeps && self.steps[ply].evaluation == UNKNOWN;
        if keeps && let Some(entry) = self.table.probe(key) {
            self.steps[ply].evaluation = entry.evaluation.into();
            return entry.evaluation.into();
        }
        let evaluation = self.evaluate(state, ply);
        if keeps {
            self.table.store(key, Entry::of_evaluation(evaluation as i16));
        }
        evaluation
    }

    /// Whether a stored result takes the place of a guess. That is worth a look only where the entry is at hand.
    #[inline(always)]
    fn is_overruled(&self, node: &Node<G::State>, key: u64) -> bool {
        self.game.features().is_slow()
            && self.table.probe(key).is_some_and(|entry| self.stored_score(entry, node).is_some())
    }

    /// The entry's score, if it settles this search.
    #[inline(always)]
    fn stored_score(&self, entry: Entry, node: &Node<G::State>) -> Option<i32> {
        let Node { depth, ply, window, .. } = *node;
        let stored_depth = i32::from(entry.depth);
        let deep_enough = if self.mode.plain { stored_depth == depth } else { stored_depth >= depth || entry.complete };
        let score = score::advanced(entry.score.into(), -(ply as i32));
        let decides = match entry.bound {
            Bound::Exact => true,
            Bound::AtLeast => score >= window.beta,
            Bound::AtMost => score <= window.alpha,
        };
        (deep_enough && decides).then_some(score)
    }
}
