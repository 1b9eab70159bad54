//! Answers about a position, for hosts and for people.

use std::fmt::Write;

use crate::Position;
use crate::eval::{Evaluator, Linear};
use crate::game::Outcome;
use crate::protocol::Query;

pub(super) const HELP: &str = "\
ugi | uci                      name the engine and list its options
isready                        answer readyok
setoption name N value V       set an option, such as: setoption name Hash value 64
uginewgame | ucinewgame        forget earlier searches and set the start position
position startpos [moves M...] set the start position, and play moves from it
position fen F [moves M...]    set any position, and play moves from it
moves M...                     play on from the current position
go [LIMITS]                    search: movetime MS, depth D, nodes N, p1time MS, p1inc MS (to p4), movestogo N,
                               mate N, infinite, ponder, searchmoves M...
go perft N                     count the sequences of N moves
stop                           end the search and print its best move
ponderhit                      turn a ponder into a normal search
query Q                        ask for p1turn, gameover, result, turn, moves, fen or scores
d                              draw the board
eval                           show the evaluation, and the terms of a linear one
debug on | off                 write a log to standard error
quit                           exit";

pub(super) fn answer(query: Query, position: &Position) -> String {
    match query {
        Query::FirstSeatsTurn => (position.seat() == 0).to_string(),
        Query::GameOver => position.outcome().is_some().to_string(),
        Query::Result => position.outcome().map_or("none", Outcome::word).to_owned(),
        Query::Turn => (position.seat() + 1).to_string(),
        Query::Moves => {
            position.legal_moves().into_iter().map(|action| position.write_move(action)).collect::<Vec<_>>().join(" ")
        }
        Query::Fen => position.fen(),
        Query::Scores => position.scores().iter().map(i32::to_string).collect::<Vec<_>>().join(" "),
    }
}

/// For a host that is in a game which we cannot follow. That game has ended without a result.
pub(super) fn answer_when_astray(query: Query, position: &Position) -> String {
    match query {
        Query::GameOver => true.to_string(),
        Query::Result => "none".to_owned(),
        Query::Moves => String::new(),
        _ => answer(query, position),
    }
}

fn status(position: &Position) -> String {
    let ending = position.ending().unwrap_or_default();
    match position.outcome() {
        None => format!("Seat {} is to act.", position.seat() + 1),
        Some(Outcome::Draw) => format!("The game is drawn: {ending}."),
        Some(Outcome::Win(seat)) => format!("Seat {} has won: {ending}.", seat + 1),
    }
}

pub(super) fn board(position: &Position) -> String {
    let (diagram, scores) = (position.diagram(), answer(Query::Scores, position));
    format!("{}\nFEN: {}\nScores: {scores}\n{}", diagram.trim_end(), position.fen(), status(position))
}

pub(super) fn evaluation(position: &Position, evaluator: &Evaluator) -> String {
    if position.outcome().is_some() {
        return status(position);
    }
    if !position.is_settled() {
        return "A turn is under way, and only positions between turns are evaluated.".to_owned();
    }
    let (name, seat) = (evaluator.name(position.evaluations()), position.seat());
    let table = if let Evaluator::Linear(linear) = evaluator { terms(position, linear) } else { String::new() };
    format!("{table}Eval {name} gives {} cp for seat {}.", position.evaluate(evaluator, seat), seat + 1)
}

fn terms(position: &Position, linear: &Linear) -> String {
    let names = position.evaluations()[linear.evaluation].term_names();
    let mut counts = vec![0.0; names.len()];
    for (term, count) in position.features(linear.evaluation, position.seat()) {
        counts[term] += count;
    }
    let mut text = format!("{:<32}{:>10}{:>10}{:>10}\n", "term", "count", "weight", "cp");
    for (term, (name, &count)) in names.iter().zip(&counts).enumerate().filter(|(_, (_, count))| **count != 0.0) {
        let weight = linear.weight(term);
        let _ = writeln!(text, "{name:<32}{count:>10.2}{weight:>10.2}{:>10.1}", count * weight);
    }
    text
}
