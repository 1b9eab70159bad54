//! One thread's descents: choose a way down the tree, judge its end, and carry the result back up.

use super::priors;
use super::proof::{Proof, Reward};
use super::tree::{Node, Tree};
use crate::eval::{Judge, expected_result};
use crate::game::{Cpu, Derived, MOST_SEATS, Move, Outcome, Random, Rules, Seat, Shortcuts};
use crate::search::control::Meter;
use crate::search::path::Path;
use crate::search::task::Task;

/// How much UCT favours moves with few visits. Random playouts are noisy, and need more than evaluations do.
const PLAYOUT_EXPLORATION: f32 = 0.6;
const EVALUATION_EXPLORATION: f32 = 0.2;
/// With priors, an untried move is taken to be this much worse than the mean of those that were tried.
const FIRST_PLAY_DOUBT: f32 = 0.03;
/// A leaf gets children after this many visits. A playout says so little that one is not worth the memory.
const PLAYOUT_PATIENCE: u32 = 3;
const EVALUATION_PATIENCE: u32 = 1;

/// One step of a descent.
#[derive(Clone, Copy)]
struct Choice {
    index: usize,
    seat: Seat,
    /// A proven move that looks better. Visiting it would teach nothing, but it is what the position is worth.
    passed_over: Option<Proof>,
}

pub(super) struct Walker<'a, G: Rules> {
    task: &'a Task<'a, G>,
    judge: Judge<'a>,
    pub meter: Meter<'a>,
    random: Random,
    path: Path,
    trail: Vec<Choice>,
    moves: Vec<Move>,
    priors: Vec<f32>,
    pub deepest_ply: usize,
    /// A leaf was due for children, and there was no room.
    pub found_full: bool,
}

impl<'a, G: Rules> Walker<'a, G> {
    pub fn new(task: &'a Task<'a, G>, stream: u64) -> Self {
        let (meter, random, path) =
            (Meter::new(&task.control), task.random(stream), Path::new(task.game, &task.root, task.earlier));
        let judge = Judge::new(&task.settings.evaluator);
        Self {
            task,
            judge,
            meter,
            random,
            path,
            trail: Vec::new(),
            moves: Vec::new(),
            priors: Vec::new(),
            deepest_ply: 0,
            found_full: false,
        }
    }

    /// Descends `count` times through the root's `choices`, or until the search must stop.
    pub fn walk<C: Cpu>(&mut self, cpu: C, tree: &Tree, choices: &[usize], count: u64) {
        cpu.run(
            #[inline(always)]
            move || {
                for _ in 0..count {
                    if !self.meter.tick() {
                        return;
                    }
                    self.trail.clear();
                    let mut reward = self.descend(cpu, tree, choices);
                    self.deepest_ply = self.deepest_ply.max(self.trail.len());
                    for choice in self.trail.iter().rev() {
                        tree.node(choice.index).credit(&reward, choice.seat);
                        reward = choice.passed_over.map_or(reward, |proof| Reward::of(self.task.game, proof));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn descend<C: Cpu>(&mut self, cpu: C, tree: &Tree, choices: &[usize]) -> Reward {
        let (game, mut state) = (self.task.game, self.task.root);
        let patience = if self.task.settings.playouts { PLAYOUT_PATIENCE } else { EVALUATION_PATIENCE };
        let visits = tree.node(tree.root).visit();
        let mut choice = self.select(tree, choices.iter().copied(), visits, game.seat(&state));
        loop {
            let node = tree.node(choice.index);
            let visits = node.visit();
            self.trail.push(choice);
            if let Some(proof) = node.proof() {
                return Reward::of(game, proof);
            }
            game.shortcuts().apply_on(cpu, &mut state, node.action());
            if let Some(outcome) = game.checked_outcome(&state) {
                let proof = Proof::of_finished(game, &state, outcome);
                self.prove(tree, proof);
                return Reward::of(game, proof);
            }
            let ply = self.trail.len();
            // A repetition depends on the way here, so it is no proof.
            if ply == Path::LONGEST || self.path.repeats(game, &state, ply) {
                return Reward::of(game, Proof { outcome: Outcome::Draw, amount: 0 });
            }
            let due = visits >= patience || !game.is_settled(&state);
            if node.children().is_empty() && !(due && self.expand(cpu, tree, node, &state)) {
                return self.estimate(cpu, state);
            }
            self.path.enter(ply, game.key(&state));
            choice = self.select(tree, node.children(), visits, game.seat(&state));
        }
    }

    /// The best move by its mean worth plus a bonus for few visits. Without priors (UCT) every move is tried first,
    /// and so it is at the root. With them (PUCT) the bonus goes by the prior.
    #[inline(always)]
    fn select(&self, tree: &Tree, choices: impl Iterator<Item = usize>, visits: u32, seat: Seat) -> Choice {
        let (settings, has_priors) = (self.task.settings, priors::are_used(self.task));
        let exploration = match settings.parameters.exploration {
            _ if settings.playouts => PLAYOUT_EXPLORATION,
            0 => EVALUATION_EXPLORATION,
            hundredths => hundredths as f32 / 100.0,
        };
        let curiosity = exploration * if has_priors { visits as f32 } else { logarithm(visits) }.sqrt();
        let (mut open, mut proven, mut untried) = ((f32::MIN, None), (f32::MIN, 0), (f32::MIN, None));
        let (mut all_worth, mut all_visits) = (0.0, 0.0);
        for index in choices {
            let node = tree.node(index);
            if node.visits() == 0 {
                if !has_priors || self.trail.is_empty() {
                    return Choice { index, seat, passed_over: None };
                }
                untried = if node.prior() > untried.0 { (node.prior(), Some(index)) } else { untried };
                continue;
            }
            if let Some(proof) = node.proof() {
                let reward = Reward::of(self.task.game, proof);
                let worth = reward.results[seat % MOST_SEATS] + reward.bonuses[seat % MOST_SEATS];
                proven = if worth > proven.0 { (worth, index) } else { proven };
            } else {
                let inverse = 1.0 / node.visits() as f32;
                let bonus = if has_priors { node.prior() / (node.visits() + 1) as f32 } else { inverse.sqrt() };
                let priority = node.worth() * inverse + curiosity * bonus;
                (all_worth, all_visits) = (all_worth + node.worth(), all_visits + node.visits() as f32);
                open = if priority > open.0 { (priority, Some(index)) } else { open };
            }
        }
        if let (prior, Some(index)) = untried
            && (open.1.is_none() || all_worth / all_visits - FIRST_PLAY_DOUBT + curiosity * prior > open.0)
        {
            return Choice { index, seat, passed_over: None };
        }
        let passed_over = if proven.0 > open.0 { tree.node(proven.1).proof() } else { None };
        Choice { index: open.1.unwrap_or(proven.1), seat, passed_over }
    }

    #[inline(always)]
    fn expand<C: Cpu>(&mut self, cpu: C, tree: &Tree, node: Node, state: &G::State) -> bool {
        let (game, moves) = (self.task.game, &mut self.moves);
        moves.clear();
        game.shortcuts().moves_on(cpu, state, |action| moves.push(action));
        // Untried moves are taken in order, so the order must favour none.
        self.random.shuffle(moves);
        priors::list(cpu, self.task, state, moves, &mut self.priors);
        let expanded = tree.expand(node, moves, &self.priors);
        self.found_full |= !expanded;
        expanded
    }

    /// Plays at random to the end of the game, or with an evaluation only to the end of the turn.
    #[inline(always)]
    fn estimate<C: Cpu>(&mut self, cpu: C, mut state: G::State) -> Reward {
        let (game, settings) = (self.task.game, self.task.settings);
        let mut ply = self.trail.len();
        while settings.playouts || !game.is_settled(&state) {
            if self.path.is_too_long::<G>(ply) {
                return Reward::of(game, Proof { outcome: Outcome::Draw, amount: 0 });
            }
            ply += 1;
            let action = game.shortcuts().random_move(cpu, &state, &mut self.random, &mut self.moves);
            game.shortcuts().apply_on(cpu, &mut state, action);
            if let Some(outcome) = game.checked_outcome(&state) {
                return Reward::of(game, Proof::of_finished(game, &state, outcome));
            }
        }
        let mut expected = [0.0; MOST_SEATS];
        if game.seats() == 2 && settings.evaluator.is_antisymmetric() {
            expected[0] = expected_result(self.judge.evaluate(cpu, game, &state, 0).into()) as f32;
            expected[1] = 1.0 - expected[0];
        } else {
            for (result, score) in
                expected.iter_mut().zip(self.judge.evaluate_all(cpu, game, &state)).take(game.seats())
            {
                *result = expected_result(score.into()) as f32;
            }
        }
        Reward::estimated(game, expected)
    }

    /// Proves the end of the trail, and each position above it that this settles.
    fn prove(&self, tree: &Tree, proof: Proof) {
        tree.node(self.trail[self.trail.len() - 1].index).prove(proof);
        for pair in self.trail.windows(2).rev() {
            let (parent, seat) = (tree.node(pair[0].index), pair[1].seat);
            let Some(proof) = Proof::of_choice(self.task.game, seat, tree.children(parent).map(Node::proof)) else {
                return;
            };
            parent.prove(proof);
        }
    }
}

/// About ln(1 + value), read off the bits of a float so that every machine gets the same.
#[inline(always)]
fn logarithm(value: u32) -> f32 {
    ((value as f32 + 1.0).to_bits() - 1f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}
