//! Judges each move of a game by how much of the expected result it gave away.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::reason::{Mistake, Reason};
use super::{Adviser, Listener, Question, Rating};
use crate::eval::FULL_SKILL;
use crate::protocol::Go;
use crate::tools::import::ReplayedGame;
use crate::{Clock, Position};

/// How far a move's expected result may lie from the next position's. Evaluations lean towards one side or the other
/// with the turn, and that lean must not count as a loss.
const LEAN: f64 = 0.05;
/// Where the margin is played for, the first point that a move gives away is an inaccuracy, and each further one adds
/// this. No margin weighs more than half the result.
const LOSS_PER_POINT: f64 = 0.02;
const LARGEST_LOSS_BY_POINTS: f64 = 0.5;
/// What is kept of a line that is put together from the moves of the game.
const LONGEST_LINE: usize = 40;
/// A search that ends just as it changes its mind leaves a line that is too short to explain anything.
const SHORTEST_LINE: usize = 4;

#[derive(Clone, Copy)]
pub(crate) enum Budget {
    Move(Duration),
    Game(Duration),
    /// For each move.
    Nodes(u32),
}

impl Budget {
    /// A search on so many thirds of one move's budget.
    fn thirds(self, thirds: u32) -> Go {
        let share = |whole: i64| Some((whole * i64::from(thirds) / 3).max(1));
        match self {
            Self::Move(time) | Self::Game(time) => Go { movetime: share(time.as_millis() as i64), ..Go::default() },
            Self::Nodes(nodes) => Go { nodes: share(nodes.into()), ..Go::default() },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fault {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Fault {
    /// With more seats each has less to lose: an even game for four is worth half of one for two.
    pub fn least_loss(self, seats: usize) -> f64 {
        rounded([0.1, 0.2, 0.3][self as usize] * 2.0 / seats as f64)
    }

    pub fn sign_and_name(self) -> (&'static str, &'static str) {
        [("?!", "inaccuracy"), ("?", "mistake"), ("??", "blunder")][self as usize]
    }
}

pub(super) fn rounded(share: f64) -> f64 {
    (share * 1000.0).round() / 1000.0
}

/// Values are from the mover's view.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Judgement {
    /// The best move, and the play that is expected to follow it.
    pub best: Vec<String>,
    /// The value of the position, which is that of the best move.
    pub before: Rating,
    /// The value of the move that was played.
    pub after: Rating,
    /// From 0 to 1: the expected result that the move gave away, or the weight of its points if that is more.
    pub loss: f64,
    /// How much of a proven margin it gave away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<u32>,
    pub fault: Option<Fault>,
    /// Why, where there is a fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The milliseconds that the review of a fault had, unless it had nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movetime: Option<u32>,
}

impl Judgement {
    fn new(best: Vec<String>, before: Rating, after: Rating, seats: usize) -> Self {
        let margins = before.margin().zip(after.margin()).filter(|(before, after)| before > after);
        let points = margins.map(|(before, after)| before.abs_diff(after));
        let weight = |points| {
            (Fault::Inaccuracy.least_loss(2) + LOSS_PER_POINT * f64::from(points - 1)).min(LARGEST_LOSS_BY_POINTS)
        };
        let by_points = 2.0 / seats as f64 * points.map_or(0.0, weight);
        let loss = rounded((before.expected(seats) - after.expected(seats)).max(by_points));
        let faults = [Fault::Blunder, Fault::Mistake, Fault::Inaccuracy];
        let fault = faults.into_iter().find(|fault| loss >= fault.least_loss(seats));
        Self { loss, points, fault, ..Self::flawless(best, before, after) }
    }

    fn flawless(best: Vec<String>, before: Rating, after: Rating) -> Self {
        Self { best, before, after, loss: 0.0, points: None, fault: None, reason: None, movetime: None }
    }
}

/// Reports each move's judgement with its index. It works from the last move back, so that each verdict can rest on
/// what was found later in the game. To go on with a review that was stopped, give the moves that are left, and as
/// `later` the judgement of the move after them.
pub(crate) fn review(
    engine: &mut dyn Adviser,
    clock: &dyn Clock,
    game: &ReplayedGame,
    budget: Budget,
    mut later: Option<Judgement>,
    listener: &dyn Listener,
    mut report: impl FnMut(usize, Judgement),
) -> Result<()> {
    let (positions, started) = (game.positions()?, clock.now());
    for index in (0..game.moves.len()).rev() {
        let budget = match budget {
            Budget::Game(time) => Budget::Move((started + time).saturating_sub(clock.now()) / (index as u32 + 1)),
            budget => budget,
        };
        let judgement = Case { engine, game, index, positions: &positions, budget, listener }.judge(later.as_ref())?;
        if listener.is_gone() {
            break;
        }
        later = Some(judgement.clone());
        report(index, judgement);
    }
    Ok(())
}

/// What the position after a move says about the move. `later` is that position's value for the seat to act there.
fn sequel(before: &Position, after: &Position, later: Option<Rating>) -> Option<Rating> {
    let seat = before.seat();
    Rating::of_ending(after, seat).or_else(|| {
        let rating = if after.seat() == seat { later? } else { later?.for_other(seat, before.seats())? };
        Some(rating.a_move_earlier())
    })
}

/// A move with the play that is expected to follow it, and its value.
type RatedLine = (Vec<String>, Rating);

pub(super) struct Case<'a> {
    pub engine: &'a mut dyn Adviser,
    pub game: &'a ReplayedGame,
    pub index: usize,
    /// All of the game's.
    pub positions: &'a [Position],
    pub budget: Budget,
    pub listener: &'a dyn Listener,
}

impl<'a> Case<'a> {
    fn position(&self) -> &'a Position {
        &self.positions[self.index]
    }

    /// The best of these moves, or of all if none is given.
    fn search(&mut self, thirds: u32, search_moves: Vec<String>) -> Result<RatedLine> {
        self.ask(&self.game.moves[..self.index], Go { search_moves, ..self.budget.thirds(thirds) })
    }

    fn ask(&mut self, moves: &[String], go: Go) -> Result<RatedLine> {
        let (game, skill_level) = (self.game, FULL_SKILL);
        let question = Question { game, moves, go, level: "max", skill_level, lines: 1, seed: 0 };
        let (mut best, mut analysis) = self.engine.ask(&question, self.listener)?;
        if analysis.lines.is_empty() && !self.listener.is_gone() {
            // So small a budget may be spent before the engine has anything to say.
            let go = Go { movetime: Some(2000), depth: Some(1), nodes: None, ..question.go.clone() };
            (best, analysis) = self.engine.ask(&Question { go, ..question }, self.listener)?;
        }
        let line =
            analysis.lines.into_iter().next().context("the engine gives no score, so it cannot review a game")?;
        Ok((if line.moves.first() == Some(&best) { line.moves } else { vec![best] }, line.score))
    }

    /// `later` is the judgement of the game's next move.
    pub fn judge(&mut self, later: Option<&Judgement>) -> Result<Judgement> {
        let (position, played) = (self.position(), &self.game.moves[self.index]);
        let sequel = sequel(position, &self.positions[self.index + 1], later.map(|later| later.before.clone()));
        let continuation = later.iter().flat_map(|later| &later.best).take(LONGEST_LINE);
        let mut line: Vec<_> = std::iter::once(played).chain(continuation).cloned().collect();
        let (seat, seats) = (position.seat(), position.seats());
        let words = position.legal_moves().into_iter().map(|action| position.write_move(action));
        let others: Vec<String> = words.filter(|word| word != played).collect();
        if others.is_empty() {
            let value = sequel.map_or_else(|| self.search(2, Vec::new()).map(|(_, value)| value), Ok)?;
            return Ok(Judgement::flawless(line, value.clone(), value));
        }

        let (mut best, mut before) = self.search(2, Vec::new())?;
        let own =
            if best[0] == *played { Some((best.clone(), before.clone())) } else { self.search_alone(sequel.as_ref())? };
        // The line that explains a value must come from a search that found that value.
        let tells_more = |(own_line, own): &RatedLine| match &sequel {
            Some(sequel) if later.is_some() && own.is_proven() == sequel.is_proven() => {
                own_line.len() > line.len() && (own.expected(seats) - sequel.expected(seats)).abs() <= LEAN
            }
            _ => later.is_none() || own.is_proven(),
        };
        line = own.clone().filter(tells_more).map_or(line, |(own_line, _)| own_line);
        let own = own.map(|(_, value)| value);
        // No estimate can lift a move above what is proven for the best one.
        let is_possible = |after: &Rating| {
            after.is_proven() || !before.is_proven() || after.expected(seats) <= before.expected(seats)
        };
        let after = self.reconcile(own, sequel).filter(is_possible).unwrap_or_else(|| before.clone());
        let loss = |before: &Rating| Judgement::new(Vec::new(), before.clone(), after.clone(), seats).loss;
        if best[0] == *played && loss(&before) > 0.0 {
            // The game has refuted the engine's own choice, so another move may have been better.
            (best, before) = self.search(1, others)?;
        }
        if best[0] != *played && loss(&before) > 0.0 {
            return self.explained(Judgement::new(best, before, after, seats), &line);
        }
        // Where the result is sure and the margin is not, the engine's own move may still lead by more.
        let is_whole = before.is_proven() && (before.margin().is_some() || after.margin().is_none());
        let value = if is_whole && after.is_proven() { after.clone() } else { after.as_lower_bound(seat, seats) };
        let is_as_good = best[0] != *played && before.expected(seats) >= after.expected(seats);
        Ok(Judgement::flawless(if is_as_good { best } else { line }, value, after))
    }

    /// `line` begins with the played move.
    fn explained(&mut self, mut judgement: Judgement, line: &[String]) -> Result<Judgement> {
        if judgement.fault.is_some() {
            judgement.best = self.lengthened(judgement.best)?;
            let line = &self.lengthened(line.to_vec())?;
            let sides: Vec<_> = self.game.start.picture().stage().sides.iter().map(|side| side.name).collect();
            let mistake = Mistake::new(self.position(), &sides, line, &judgement.best);
            judgement.reason = Some(mistake.reason(&judgement.before, &judgement.after));
            judgement.movetime = self.budget.thirds(3).movetime.map(|time| time as u32);
        }
        Ok(judgement)
    }

    fn lengthened(&mut self, mut line: Vec<String>) -> Result<Vec<String>> {
        let mut end = self.position().clone();
        if line.len() < SHORTEST_LINE && end.play_words(&line).is_ok() && end.outcome().is_none() {
            let moves = [&self.game.moves[..self.index], &line].concat();
            line.extend(self.ask(&moves, self.budget.thirds(1))?.0);
        }
        Ok(line)
    }

    /// The played move's line by a search of its own, unless the sequel leaves nothing to find.
    fn search_alone(&mut self, sequel: Option<&Rating>) -> Result<Option<RatedLine>> {
        if sequel.is_some_and(|sequel| self.is_final(sequel)) {
            return Ok(None);
        }
        let played = &self.game.moves[self.index];
        let (line, value) = self.search(1, vec![played.clone()])?;
        ensure!(
            line[0] == *played || sequel.is_some() || self.index + 1 == self.game.moves.len(),
            "the engine ignores searchmoves and gives no shares, so it cannot review a game of more than two seats"
        );
        Ok((line[0] == *played).then_some((line, value)))
    }

    fn is_final(&self, value: &Rating) -> bool {
        if self.position().plays_for_margin() { value.margin().is_some() } else { value.is_proven() }
    }

    /// One value for the played move, from its own search and from the position after it. That position was seen
    /// deeper, and with the rest of the game in mind, so only a proof outweighs it.
    fn reconcile(&self, own: Option<Rating>, sequel: Option<Rating>) -> Option<Rating> {
        let (Some(own), Some(sequel)) = (&own, &sequel) else { return own.or(sequel) };
        let seats = self.position().seats();
        let (expected, later) = (own.expected(seats), sequel.expected(seats));
        Some(if self.is_final(sequel) || (sequel.is_proven() && !own.is_proven()) {
            sequel.clone()
        } else if own.is_proven() || (expected - later).abs() <= LEAN {
            own.clone()
        } else {
            sequel.with_expected(expected.clamp(later - LEAN, later + LEAN), self.position().seat())
        })
    }
}
