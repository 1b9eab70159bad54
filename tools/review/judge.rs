//! Judges each move of a game by how much of the expected result it gave away.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Engine, Listener, Question};
use crate::game::Outcome;
use crate::games::Position;
use crate::protocol::Go;
use crate::tools::import::Game;
use crate::tools::records::Score;

#[derive(Clone, Copy)]
pub(crate) enum Budget {
    Move(Duration),
    Game(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fault {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Fault {
    /// Each with the least loss that earns it.
    pub const SCALE: [(Self, f64); 3] = [(Self::Inaccuracy, 0.1), (Self::Mistake, 0.2), (Self::Blunder, 0.3)];

    pub fn sign_and_name(self) -> (&'static str, &'static str) {
        [("?!", "inaccuracy"), ("?", "mistake"), ("??", "blunder")][self as usize]
    }
}

/// Values are from the mover's view.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Judgement {
    /// The best move, and the play that is expected to follow it.
    pub best: Vec<String>,
    /// The value of the position, which is that of the best move.
    pub before: Score,
    /// The value of the move that was played.
    pub after: Score,
    /// In expected result, from 0 to 1.
    pub loss: f64,
    pub fault: Option<Fault>,
}

impl Judgement {
    fn new(best: Vec<String>, before: Score, after: Score) -> Self {
        let loss = ((before.expected() - after.expected()).max(0.0) * 1000.0).round() / 1000.0;
        let fault = Fault::SCALE.into_iter().rfind(|&(_, least)| loss >= least).map(|(fault, _)| fault);
        Self { best, before, after, loss, fault }
    }

    fn flawless(word: &str, score: Score) -> Self {
        Self::new(vec![word.to_owned()], score.clone(), score)
    }
}

/// Reports each move's judgement with its index. It works from the last move back, so that the engine knows how
/// things went on when it looks at a move.
pub(crate) fn review(
    engine: &mut Engine,
    game: &Game,
    budget: Budget,
    listener: &dyn Listener,
    mut report: impl FnMut(usize, Judgement),
) -> Result<()> {
    let (positions, started) = (game.positions()?, Instant::now());
    let mut later: Option<Score> = None;
    for index in (0..game.moves.len()).rev() {
        let time = match budget {
            Budget::Move(time) => time,
            Budget::Game(time) => time.saturating_sub(started.elapsed()) / (index as u32 + 1),
        };
        let sequel = sequel(&*positions[index], &*positions[index + 1], later.as_ref());
        let judgement = match sequel {
            Some(score) if positions[index].legal_moves().len() == 1 => Judgement::flawless(&game.moves[index], score),
            _ => Case { engine, game, index, listener }.judge(time, sequel)?,
        };
        if listener.is_gone() {
            break;
        }
        later = Some(judgement.before.clone());
        report(index, judgement);
    }
    Ok(())
}

/// What the position after a move says about the move. With more than two seats, one seat's value is not another's.
fn sequel(before: &dyn Position, after: &dyn Position, later: Option<&Score>) -> Option<Score> {
    let (seat, scores) = (before.seat(), after.scores());
    let best_other = (0..scores.len()).filter(|&other| other != seat).map(|other| scores[other]).max()?;
    Some(match after.outcome() {
        Some(_) if after.plays_for_margin() => Score::proven(&format!("{:+}", scores[seat] - best_other)),
        Some(Outcome::Draw) => Score::proven("draw"),
        Some(Outcome::Win(winner)) if winner == seat => Score { mate: Some(1), ..Score::proven("win") },
        Some(Outcome::Win(_)) => Score { mate: Some(-1), ..Score::proven("loss") },
        None if after.seat() == seat => later?.a_move_earlier(),
        None => later.filter(|_| scores.len() == 2)?.opposite().a_move_earlier(),
    })
}

struct Case<'a> {
    engine: &'a mut Engine,
    game: &'a Game,
    index: usize,
    listener: &'a dyn Listener,
}

impl Case<'_> {
    /// The best of all moves or of one, as a line with its value.
    fn search(&mut self, time: Duration, only: Option<&String>) -> Result<(Vec<String>, Score)> {
        let movetime = Some((time.as_millis() as i64).max(1));
        let go = Go { movetime, search_moves: only.into_iter().cloned().collect(), ..Go::default() };
        let question = Question { game: self.game, played: self.index, go, level: "max", lines: 1, seed: 0 };
        let (mut best, mut analysis) = self.engine.ask(&question, self.listener)?;
        if analysis.lines.is_empty() && !self.listener.is_gone() {
            // So short a time may pass before the engine has anything to say.
            let go = Go { movetime: Some(2000), depth: Some(1), ..question.go.clone() };
            (best, analysis) = self.engine.ask(&Question { go, ..question }, self.listener)?;
        }
        let line =
            analysis.lines.into_iter().next().context("the engine gives no score, so it cannot review a game")?;
        Ok((if line.moves.first() == Some(&best) { line.moves } else { vec![best] }, line.score))
    }

    /// The played move gets a search of its own from the same position. The next position's value would do, but
    /// evaluations lean towards one side or the other with the turn, and that lean would count as a loss.
    fn judge(&mut self, time: Duration, sequel: Option<Score>) -> Result<Judgement> {
        let played = &self.game.moves[self.index];
        let proven = sequel.clone().filter(Score::is_proven);
        let (best, before) = self.search(time * 2 / 3, None)?;
        let after = match proven {
            Some(score) => score,
            None if best[0] == *played => before.clone(),
            None => match (self.search(time / 3, Some(played))?, sequel) {
                ((line, score), _) if line[0] == *played => score,
                (_, sequel) if sequel.is_some() || self.index + 1 == self.game.moves.len() => {
                    sequel.unwrap_or(before.clone())
                }
                _ => anyhow::bail!("the engine ignores searchmoves, so it cannot review a game of more than two seats"),
            },
        };
        if best[0] == *played {
            return Ok(Judgement::new(best, after.clone(), after));
        }
        Ok(if after.expected() > before.expected() {
            Judgement::flawless(played, after)
        } else {
            Judgement::new(best, before, after)
        })
    }
}
