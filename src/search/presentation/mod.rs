//! Turns a searcher's lines into those that its caller sees, so that a score means the same whoever searched.

mod certainty;
mod forecast;
mod greedy;
mod margins;

use parking_lot::Mutex;

use super::report::{Line, Value};
use crate::eval::{Evaluator, centipawns, expected_result};
use crate::game::{Derived, Hints, MOST_SEATS, Move, Rules};
use certainty::Reach;
use forecast::Shares;
use greedy::Greedy;
pub(super) use margins::AS_GOOD_AS_DECIDED;

pub(super) struct Presenter<'a, G: Rules> {
    pub game: &'a G,
    pub root: G::State,
    pub earlier: &'a [u64],
    /// Plays out the lines whose margins must be compared, if any must.
    pub margin_judge: Option<&'a Evaluator>,
    pub forecaster: Option<&'a Evaluator>,
    /// The best lines, where an oracle has given some and a searcher finds the rest.
    pub answered: Vec<Line>,
    /// Every depth asks about the same few moves.
    pub prospects: Mutex<Vec<Prospect>>,
}

/// What lies after a move of a game for three or four.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    action: Move,
    /// None until a line needs them.
    shares: Option<Shares>,
    reach: Option<Reach>,
}

impl<G: Rules> Presenter<'_, G> {
    /// The oracle's lines and the `wanted` best of `found`, which were chosen among `moves`. Forecasts look
    /// ahead only while there is time.
    pub fn present(
        &self,
        mut found: Vec<Line>,
        wanted: usize,
        moves: &[Move],
        has_time: &dyn Fn() -> bool,
    ) -> Vec<Line> {
        let seats = self.game.seats();
        if let Some(judge) = self.margin_judge {
            margins::reorder(&mut Greedy::new(self.game, judge), &self.root, &mut found);
        }
        let mut lines: Vec<Line> = self.answered.iter().cloned().chain(found.into_iter().take(wanted)).collect();
        // A lone line stands for the position, so the other moves must be known to be no better.
        let rivals = if lines.len() == 1 { moves } else { &[] };
        let mut ceiling = i32::MAX;
        for line in &mut lines {
            let forecaster = self.forecaster.filter(|_| seats > 2);
            let shares = forecaster.map(|forecaster| self.restate(line, forecaster, has_time, rivals));
            // A move that the search ranks lower never shows a higher score.
            if line.centipawns > ceiling && (line.value.is_none() || seats > 2) {
                line.value.take_if(|value| *value != Value::Win(None) || ceiling < value.centipawns());
                set_score(line, ceiling, seats);
            }
            ceiling = line.centipawns;
            let seat = self.game.seat(&self.root);
            line.shares = shares.map(|shares| forecast::per_thousand(&shares[..seats], seat, line.centipawns));
        }
        lines
    }

    /// Gives a line the score that it has when each seat plays for itself, and returns every seat's share. Paranoid
    /// search ranks moves well, but its own scores are far too low, and lower with each depth.
    fn restate(&self, line: &mut Line, forecaster: &Evaluator, has_time: &dyn Fn() -> bool, rivals: &[Move]) -> Shares {
        let (game, seat) = (self.game, self.game.seat(&self.root));
        let reach_of = |action| self.with_prospect(action, |prospect| prospect.reach);
        let forecast =
            || forecast::shares(&mut Greedy::new(game, forecaster), game.after(&self.root, line.moves[0]), has_time);
        let mut shares = match &line.shares {
            Some(own) => std::array::from_fn(|seat| own.get(seat).map_or(0.0, |&share| f64::from(share) / 1000.0)),
            None => self.with_prospect(line.moves[0], |prospect| *prospect.shares.get_or_insert_with(forecast)),
        };
        let reach = reach_of(line.moves[0]);
        if let Some(reach) = reach.filter(|_| line.value.and_then(Value::mate).is_none()) {
            let is_best = rivals.iter().all(|&rival| reach_of(rival).is_some_and(|other| reach.rules_out(other)));
            let value = reach.value(game.hints().plays_for_margin());
            line.value = if is_best { value } else { reach.is_won().then_some(Value::Win(None)) }.or(line.value);
        }
        let is_drawn = line.value.is_some_and(|value| value.centipawns() == 0);
        if is_drawn {
            shares = [1.0 / game.seats() as f64; MOST_SEATS];
        }
        let proven = line.value.filter(|_| !is_drawn).map(Value::centipawns);
        set_score(line, proven.unwrap_or(centipawns(shares[seat])), game.seats());
        shares
    }

    fn with_prospect<R>(&self, action: Move, work: impl FnOnce(&mut Prospect) -> R) -> R {
        let mut prospects = self.prospects.lock();
        let place = prospects.iter().position(|known| known.action == action).unwrap_or_else(|| {
            let reach = certainty::reach(self.game, &self.root, self.earlier, action);
            prospects.push(Prospect { action, shares: None, reach });
            prospects.len() - 1
        });
        work(&mut prospects[place])
    }
}

/// Changes a line's score, and its wins and losses to match. A draw is worth one seat's part of a win.
fn set_score(line: &mut Line, score: i32, seats: usize) {
    let (expected, seats) = (expected_result(score.into()), seats as f64);
    line.centipawns = score;
    if let Some([wins, draws, losses]) = &mut line.wdl {
        let most_draws = (expected * seats).min((1.0 - expected) * seats / (seats - 1.0));
        *draws = (*draws).min((1000.0 * most_draws).round() as u32);
        *wins = ((1000.0 * expected - f64::from(*draws) / seats).round() as u32).min(1000 - *draws);
        *losses = 1000 - *wins - *draws;
    }
}
