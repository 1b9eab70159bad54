//! The best lines of a tree.

use std::cmp::Reverse;

use super::proof::Proof;
use super::tree::{Node, Tree};
use crate::eval::centipawns;
use crate::game::{Game, Move, Seat};
use crate::search::{Line, Player, Task};

/// How much `seat` likes a move: proven wins first, proven losses last, and between them by visits.
fn preference<G: Game>(game: &G, node: Node, seat: Seat) -> (i32, i32, u32) {
    let fair = 1.0 / game.seats() as f64;
    match node.proof().map(|proof| proof.appeal(seat, game.plays_for_margin())) {
        Some((1, appeal)) => (3, appeal, 0),
        None if node.record().is_some_and(|(mean, _)| mean > fair) => (2, 0, node.visits()),
        // A sure draw is better than a move that does worse than one.
        Some((0, _)) => (1, 0, node.visits()),
        None => (0, 0, node.visits()),
        Some((_, appeal)) => (-1, appeal, node.visits()),
    }
}

/// The moves, the best first.
pub(super) fn ranked<'a, G: Game>(game: &G, moves: impl Iterator<Item = Node<'a>>, seat: Seat) -> Vec<Node<'a>> {
    let mut keyed: Vec<_> = moves.map(|node| (preference(game, node, seat), node)).collect();
    // Among open moves the most visited leads, and a good mean on few visits must not put another above it.
    let open = |class: i32| class == 0 || class == 2;
    let leader = keyed.iter().filter(|(key, _)| open(key.0)).max_by_key(|(key, _)| key.2).map_or(0, |(key, _)| key.0);
    keyed.iter_mut().filter(|(key, _)| open(key.0)).for_each(|(key, _)| key.0 = leader);
    keyed.sort_by_key(|&(key, _)| Reverse(key));
    keyed.into_iter().map(|(_, node)| node).collect()
}

pub(super) fn best_lines<G: Player>(task: &Task<G>, tree: &Tree, choices: &[usize]) -> Vec<Line> {
    let (game, seat) = (task.game, task.game.seat(&task.root));
    let moves = ranked(game, choices.iter().map(|&index| tree.node(index)), seat);
    // A lone line stands for the position, which one proven draw does not settle.
    let settled = Proof::of_choice(game, seat, moves.iter().map(|node| node.proof())).is_some();
    let line = |&first: &Node| {
        let played = continuation(task, tree, first);
        if let Some(value) = first.proof().map(|proof| proof.value(game, seat)) {
            let mut wdl = [0; 3];
            wdl[(1 - value.centipawns().signum()) as usize] = 1000;
            let shown = settled || task.wanted_lines() > 1;
            return Line { wdl: Some(wdl), value: shown.then_some(value), ..Line::proven(played, value) };
        }
        let (mean, draws) = first.record().unwrap_or((1.0 / game.seats() as f64, 0.0));
        let wins = (mean - draws / game.seats() as f64).clamp(0.0, 1.0);
        let [won, not_lost] = [wins, wins + draws].map(|share| (1000.0 * share.min(1.0)).round() as u32);
        let wdl = Some([won, not_lost - won, 1000 - not_lost]);
        Line { moves: played, centipawns: centipawns(wins + draws / 2.0), value: None, wdl, shares: None }
    };
    moves[..task.wanted_lines()].iter().map(line).collect()
}

fn continuation<G: Player>(task: &Task<G>, tree: &Tree, first: Node) -> Vec<Move> {
    let (game, mut state, mut moves) = (task.game, task.root, Vec::new());
    let mut next = Some(first);
    while let Some(node) = next {
        moves.push(node.action());
        state = game.after(&state, node.action());
        next = ranked(game, tree.children(node), game.seat(&state)).first().copied().filter(|best| best.visits() > 0);
    }
    moves
}
