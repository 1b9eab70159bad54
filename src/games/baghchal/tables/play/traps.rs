//! How likely an opponent without tables is to go wrong after each of some equal moves.

use super::super::board::Board;
use super::super::code::Aim;
use super::super::error::Damage;
use super::super::probe::Prober;
use super::glance::glance;
use super::history::History;

/// How far the imagined opponent looks beyond its reply.
const DEPTH: u32 = 2;
/// A reply that looks this much worse than the best, in hundredths of a goat, is played 1/e times as often.
const TEMPERATURE: f64 = 20.0;
/// What a hundredth of a goat is worth, as a chance of an error. A hard-pressed opponent errs later, if not now.
const PRESSURE: f64 = 0.0005;
/// Even a reply that looks terrible is played this often, next to the best.
const BLUNDER: f64 = 0.02;
/// Going back to a position gives the opponent a problem that it has solved, and brings the draw nearer.
const REPETITION: f64 = 1.0;
/// The work after which no more replies are looked up. It keeps a move to a few milliseconds.
const MOST_WORK: u64 = 50_000;

/// The appeal of moving to each of `boards`: mostly the chance that the reply changes whether the tigers reach `aim`.
pub(super) fn appeals(prober: &mut Prober, history: &History, boards: &[Board], aim: Aim) -> Result<Vec<f64>, Damage> {
    let (mut appeals, mut replies) = (Vec::new(), Vec::new());
    for (index, &board) in boards.iter().enumerate() {
        let children = board.children(prober.variant);
        let looks: Vec<i32> = children.iter().map(|&reply| -glance(prober.variant, reply, DEPTH)).collect();
        let best = looks.iter().copied().max().unwrap_or(0);
        let weights = looks.iter().map(|look| BLUNDER + (f64::from(look - best) / TEMPERATURE).exp());
        let total: f64 = weights.clone().sum();
        replies.extend(weights.zip(children.iter()).map(|(weight, &reply)| (weight / total, reply, index)));
        appeals.push(-PRESSURE * f64::from(best) - REPETITION * history.occurrences(board) as f64);
    }
    // The likeliest come first, so that those left out matter least.
    replies.sort_by(|left, right| right.0.total_cmp(&left.0));
    for (chance, reply, index) in replies {
        if prober.work >= MOST_WORK {
            break;
        }
        if history.occurrences(reply) < 2 && prober.reaches(reply, aim)? == reply.tigers_to_move {
            appeals[index] += chance;
        }
    }
    Ok(appeals)
}
