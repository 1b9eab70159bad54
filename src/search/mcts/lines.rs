//! The best lines of a tree.

use std::cmp::Reverse;

use super::proof::Proof;
use super::tree::{Node, Tree};
use crate::eval::centipawns;
use crate::game::{Algorithm, Derived, Hints, Level, Move, Outcome, Rules, Seat};
use crate::search::report::{Line, Value};
use crate::search::task::Task;

/// How much `seat` likes a move: proven wins first, proven losses last, and between them by visits.
fn preference<G: Rules>(game: &G, node: Node, seat: Seat) -> (i32, i32, u32) {
    let fair = 1.0 / game.seats() as f64;
    // After one look at each move, visits tell nothing apart.
    let first_look = if node.visits() > 1 { i32::MAX } else { (node.worth() * 1e4) as i32 };
    match node.proof().map(|proof| proof.appeal(seat, game.hints().plays_for_margin())) {
        Some((1, appeal)) => (3, appeal, 0),
        None if node.record().is_some_and(|(mean, _)| mean > fair) => (2, first_look, node.visits()),
        // A sure draw is better than a move that does worse than one.
        Some((0, _)) => (1, 0, node.visits()),
        None => (0, first_look, node.visits()),
        Some((_, appeal)) => (-1, appeal, node.visits()),
    }
}

/// The moves, the best first.
pub(super) fn ranked<'a, G: Rules>(game: &G, moves: impl Iterator<Item = Node<'a>>, seat: Seat) -> Vec<Node<'a>> {
    let mut keyed: Vec<_> = moves.map(|node| (preference(game, node, seat), node)).collect();
    // Among open moves the most visited leads, and a good mean on few visits must not put another above it.
    let open = |class: i32| class == 0 || class == 2;
    let leader = keyed.iter().filter(|(key, _)| open(key.0)).max_by_key(|(key, _)| key.2).map_or(0, |(key, _)| key.0);
    keyed.iter_mut().filter(|(key, _)| open(key.0)).for_each(|(key, _)| key.0 = leader);
    keyed.sort_by_key(|&(key, _)| Reverse(key));
    keyed.into_iter().map(|(_, node)| node).collect()
}

pub(super) fn best_lines<G: Rules>(task: &Task<G>, tree: &Tree, choices: &[usize]) -> Vec<Line> {
    let (game, seat) = (task.game, task.game.seat(&task.root));
    let moves = ranked(game, choices.iter().map(|&index| tree.node(index)), seat);
    // A lone line stands for the position, which one proven draw does not settle.
    let settled = Proof::of_choice(game, seat, moves.iter().map(|node| node.proof())).is_some();
    let line = |&first: &Node| {
        let played = continuation(task, tree, first);
        if let Some(proof) = first.proof() {
            let (value, mut wdl) = (proof.value(game, seat), [0; 3]);
            wdl[(1 - value.centipawns().signum()) as usize] = 1000;
            // With several opponents, only a win holds however they play. The rest takes them to play their best.
            let shown = (settled || task.wanted_lines() > 1) && game.seats() == 2;
            let sure = if shown { Some(value) } else { (value.centipawns() > 0).then_some(Value::Win(None)) };
            let share = |other| match proof.outcome {
                Outcome::Win(winner) => 1000 * u32::from(winner == other),
                Outcome::Draw => 1000 / game.seats() as u32,
            };
            let shares = (game.seats() > 2).then(|| (0..game.seats()).map(share).collect());
            return Line { wdl: Some(wdl), value: sure, shares, ..Line::proven(played, value) };
        }
        let (mean, draws) = first.record().unwrap_or((1.0 / game.seats() as f64, 0.0));
        let wins = (mean - draws / game.seats() as f64).clamp(0.0, 1.0);
        let [won, not_lost] = [wins, wins + draws].map(|share| (1000.0 * share.min(1.0)).round() as u32);
        let wdl = Some([won, not_lost - won, 1000 - not_lost]);
        let shares = (game.seats() > 2 && knows_best(task)).then(|| shares(task, tree, first));
        Line { wdl, shares, ..Line::unproven(played, centipawns(wins + draws / game.seats() as f64)) }
    };
    // The mean of a move with few visits is too unsure to choose it by. Priors alone may part equal moves tenfold.
    let enough = (moves[0].visits() / 16).max(8);
    let rivals = moves.iter().take(task.compared_lines()).take_while(|node| node.visits() >= enough);
    let count = if task.compares_margins() { moves.len() } else { task.wanted_lines().max(rivals.count()) };
    moves[..count].iter().map(line).collect()
}

/// Whether its leaves have the best judge that the game has: a network, or else random playouts.
fn knows_best<G: Rules>(task: &Task<G>) -> bool {
    let strongest = task.game.hints().plan(Level::Max);
    if task.settings.playouts {
        strongest.algorithm == Algorithm::Mcts && strongest.evaluation.is_none()
    } else {
        task.settings.evaluator.place().is_none()
    }
}

/// Each seat's mean result after a move, per thousand. A node holds its own mover's alone, so the others' are those
/// of their first choices on the expected line. Seats that have had none split what is left.
fn shares<G: Rules>(task: &Task<G>, tree: &Tree, first: Node) -> Vec<u32> {
    let (game, mut state, mut node) = (task.game, task.root, first);
    let mut means = vec![None; game.seats()];
    means[game.seat(&state)] = first.record().map(|(mean, _)| mean);
    while let Some(next) = tree.children(node).max_by_key(|child| child.visits()).filter(|next| next.visits() > 0) {
        state = game.after(&state, node.action());
        let records = tree.children(node).filter_map(|child| Some((child.record()?.0, f64::from(child.visits()))));
        let (sum, visits) = records.fold((0.0, 0.0), |(sum, all), (mean, visits)| (sum + mean * visits, all + visits));
        means[game.seat(&state)].get_or_insert(sum / visits);
        node = next;
    }
    let rest = (1.0 - means.iter().flatten().sum::<f64>()) / means.iter().filter(|mean| mean.is_none()).count() as f64;
    means.iter().map(|mean| (1000.0 * mean.unwrap_or(rest)).round() as u32).collect()
}

fn continuation<G: Rules>(task: &Task<G>, tree: &Tree, first: Node) -> Vec<Move> {
    let (game, mut state, mut moves) = (task.game, task.root, Vec::new());
    let mut next = Some(first);
    while let Some(node) = next {
        moves.push(node.action());
        state = game.after(&state, node.action());
        next = ranked(game, tree.children(node), game.seat(&state)).first().copied().filter(|best| best.visits() > 0);
    }
    moves
}
