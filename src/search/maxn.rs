//! Max^n: every seat plays for itself, and a position has a value for each.
//!
//! The values are shares of a bounded whole, so a seat that is sure of much leaves little for the one before it. That
//! allows shallow pruning, the only kind that keeps the result. A share is mostly the chance of winning, but a better
//! place counts too, which gives a seat that cannot win something to play for.

use super::control::Meter;
use super::path::Path;
use super::report::{Line, Value};
use super::score::MOST_DEPTH;
use super::task::Task;
use crate::eval::{Judge, centipawns, expected_result};
use crate::game::{
    Cpu, Derived, Hints, MOST_PLIES, MOST_SEATS, Move, NO_MOVE, Outcome, Rules, Seat, Shortcuts, dispatch,
};

pub(crate) type Shares = [i64; MOST_SEATS];

const WIN: i64 = 1 << 48;
/// What evaluations share out. It is less than a win, so that no guess beats one.
const CHANCES: i64 = WIN - (WIN >> 6);
/// For each opponent who is behind.
const PLACE: i64 = WIN >> 10;
/// For each point of a finished game's margin, counted from the worst that there can be.
const POINT: i64 = WIN >> 24;
const WORST_MARGIN: i32 = -4096;
/// Evaluations are held to this, which keeps every chance above zero.
const SUREST: i32 = 4000;

/// The share of a clock's average time after which no new depth is begun. Each costs several times the last.
const SOFT_SHARE: f64 = 0.4;
/// What a search for the best place may spend when only a depth limits it, since that depth was meant for alpha-beta.
const PLACE_NODES: u64 = 500_000;

pub(super) fn search<G: Rules>(task: &Task<G>) -> Vec<Line> {
    let lines = dispatch!(|cpu| Worker::new(cpu, task, u64::MAX).deepen(1, None));
    lines.unwrap_or_else(|| vec![Line::of(task.moves[0], 0)])
}

/// Paranoid search finds all moves equally lost once the opponents together can beat each. They do not play together,
/// though, and there are places to play for, so max^n goes on with what is left of the limits.
pub(super) fn salvage<G: Rules>(task: &Task<G>, paranoid: Vec<Line>) -> Vec<Line> {
    let lost = paranoid[0].rating == Value::Loss(None).centipawns();
    if !lost || !takes_over_losses(task) || task.moves.len() == 1 {
        return paranoid;
    }
    let limits = task.control.limits;
    let only_depth = limits.depth.is_some() && limits.nodes.is_none() && task.control.planned_time().is_none();
    let most_nodes = if only_depth { task.control.nodes() + PLACE_NODES } else { u64::MAX };
    // Less than a whole round would see less than the longest resistance does.
    let least_depth = (task.game.seats() as u32).min(limits.depth.unwrap_or(u32::MAX));
    dispatch!(|cpu| Worker::new(cpu, task, most_nodes).deepen(least_depth, Some(paranoid[0].moves[0])))
        .unwrap_or(paranoid)
}

/// Whether a paranoid search should hand over as soon as it has found a loss. A game that is played for the margin
/// always has that left to play for.
pub(super) fn takes_over_losses<G: Rules>(task: &Task<G>) -> bool {
    task.game.seats() > 2 && !task.game.hints().plays_for_margin() && !task.settings.solving
}

/// The shares of a finished game. Of two equal wins the sooner is worth more.
pub(crate) fn final_shares<G: Rules>(game: &G, state: &G::State, outcome: Outcome, ply: usize) -> Shares {
    let mut shares = place_shares(game, state);
    for (seat, share) in shares.iter_mut().enumerate().take(game.seats()) {
        let points = POINT * i64::from(game.margin(state, seat).clamp(WORST_MARGIN, -WORST_MARGIN) - WORST_MARGIN);
        *share += match outcome {
            Outcome::Win(winner) if winner == seat && game.hints().plays_for_margin() => WIN + points - ply as i64,
            Outcome::Win(winner) if winner == seat => WIN - ply as i64,
            Outcome::Win(_) => points,
            Outcome::Draw => WIN / game.seats() as i64 + points,
        };
    }
    shares
}

/// The shares of an unfinished game: each seat's expected result, scaled to a common sum.
#[inline(always)]
pub(crate) fn guessed_shares<G: Rules>(game: &G, state: &G::State, evaluations: [i32; MOST_SEATS]) -> Shares {
    let (mut shares, mut chances) = (place_shares(game, state), [0.0; MOST_SEATS]);
    for seat in 0..game.seats() {
        chances[seat] = expected_result(evaluations[seat].clamp(-SUREST, SUREST).into());
    }
    let scale = CHANCES as f64 / chances.iter().sum::<f64>();
    for (share, chance) in shares.iter_mut().zip(chances) {
        *share += (chance * scale) as i64;
    }
    shares
}

#[inline(always)]
fn place_shares<G: Rules>(game: &G, state: &G::State) -> Shares {
    let (standings, mut shares) = (game.hints().standings(state), [0; MOST_SEATS]);
    let standings = &standings[..game.seats()];
    for (share, own) in shares.iter_mut().zip(standings) {
        *share = PLACE * standings.iter().filter(|&other| other < own).count() as i64;
    }
    shares
}

/// No two seats' shares add up to more than this.
fn whole(seats: usize) -> i64 {
    WIN + PLACE * (2 * seats as i64 - 3) + POINT * i64::from(-4 * WORST_MARGIN)
}

/// What the seat that has just moved is sure of by another move.
#[derive(Clone, Copy)]
struct Assured {
    seat: Seat,
    share: i64,
}

#[derive(Clone)]
struct RootMove {
    /// The move, and what is expected to follow.
    line: Vec<Move>,
    share: i64,
}

struct Worker<'a, G: Rules, C> {
    cpu: C,
    task: &'a Task<'a, G>,
    judge: Judge<'a>,
    meter: Meter<'a>,
    path: Path,
    whole: i64,
    nodes_left: u64,
    /// The moves of every position on the current path, each after its rank.
    stack: Vec<(i32, Move)>,
    /// The best line found from each ply.
    lines: Vec<Vec<Move>>,
    /// Whether any line of this depth ended before the game did.
    guessed: bool,
    deepest_ply: usize,
}

impl<'a, G: Rules, C: Cpu> Worker<'a, G, C> {
    fn new(cpu: C, task: &'a Task<'a, G>, most_nodes: u64) -> Self {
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

    /// The lines of the last finished depth, if it was `least_depth` or more. Of equal moves, `favourite` is played.
    fn deepen(&mut self, least_depth: u32, favourite: Option<Move>) -> Option<Vec<Line>> {
        let task = self.task;
        let mut moves: Vec<_> = task.moves.iter().map(|&action| RootMove { line: vec![action], share: 0 }).collect();
        moves.sort_by_key(|root_move| Some(root_move.line[0]) != favourite);
        // Even with no time or nodes at all, the move is the best at one turn.
        self.meter.uninterruptible = favourite.is_none();
        let mut best = None;
        for depth in 1..=task.control.limits.depth.unwrap_or(u32::MAX).clamp(1, MOST_DEPTH) {
            let Some(lines) = self.search_root(&mut moves, depth as i32) else { break };
            self.meter.uninterruptible = false;
            if depth < least_depth && self.guessed {
                continue;
            }
            self.meter.flush();
            task.report(depth, depth.max(self.deepest_ply as u32), 0, &lines);
            best = Some(lines);
            let exhausted = !self.guessed && task.control.limits.depth.is_none();
            if exhausted || task.is_forced() || task.control.is_past_soft_limit(SOFT_SHARE) {
                break;
            }
        }
        best
    }

    /// Searches every move, and sorts them with the best first. Gives nothing if the search was stopped.
    fn search_root(&mut self, moves: &mut [RootMove], depth: i32) -> Option<Vec<Line>> {
        let (game, root, wanted) = (self.task.game, &self.task.root, self.task.wanted_lines());
        let (seat, depth) = (game.seat(root), depth - i32::from(game.is_settled(root)));
        (self.guessed, self.deepest_ply) = (false, 0);
        for index in 0..moves.len() {
            let assured = Assured { seat, share: if index < wanted { 0 } else { moves[wanted - 1].share } };
            let share = self.after(root, moves[index].line[0], depth, 1, assured)?[seat];
            moves[index].share = share;
            moves[index].line.splice(1.., self.lines[1].iter().copied());
            let rank = moves[..index].iter().take_while(|other| other.share >= share).count();
            moves[rank..=index].rotate_right(1);
        }
        // What max^n finds rests on how the others break ties, so it is never reported as proven.
        let line = |root_move: &RootMove| {
            Line::unproven(root_move.line.clone(), centipawns(root_move.share as f64 / WIN as f64))
        };
        Some(moves[..wanted].iter().map(line).collect())
    }

    /// The shares after a move, which leads to `ply`. Gives nothing if the search must stop.
    fn after(&mut self, state: &G::State, action: Move, depth: i32, ply: usize, assured: Assured) -> Option<Shares> {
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
        let (game, mut evaluations) = (self.task.game, [0; MOST_SEATS]);
        for (seat, evaluation) in evaluations.iter_mut().enumerate().take(game.seats()) {
            *evaluation = self.judge.evaluate(self.cpu, game, state, seat);
        }
        self.guessed = true;
        guessed_shares(game, state, evaluations)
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
