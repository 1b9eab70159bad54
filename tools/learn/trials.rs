//! Finds out which search rules suit a game, and with what values.
//!
//! Each parameter has a rival value on trial. In every rotation of games, each rival goes to one of the two players at
//! random, so the same games judge all of them at once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{Parameters, Random};

/// A parameter that is put on trial.
struct Knob {
    key: &'static str,
    /// Where a run starts.
    usual: i32,
    /// The value that switches its rule on.
    on: i32,
    /// The parameter that switches its rule, if it does not do so itself.
    switch: Option<&'static str>,
}

const fn rule(key: &'static str, usual: i32, on: i32) -> Knob {
    Knob { key, usual, on, switch: None }
}

const fn detail(switch: &'static str, key: &'static str, usual: i32) -> Knob {
    Knob { key, usual, on: usual, switch: Some(switch) }
}

const KNOBS: &[Knob] = &[
    rule("aspiration", 30, 30),
    rule("quiescence", 0, 2),
    rule("sorting_depth", 5, 5),
    rule("standing_depth", 5, 5),
    detail("standing_depth", "standing_margin", 45),
    rule("futility_depth", 0, 3),
    detail("futility_depth", "futility_margin", 150),
    rule("late_move_depth", 4, 4),
    detail("late_move_depth", "late_move_count", 8),
    rule("reduction", 50, 50),
    detail("reduction", "reduction_base", 80),
    detail("reduction", "full_moves", 2),
    rule("shortfall_step", 60, 60),
    rule("follow_up_reduction", 0, 1),
    rule("reply_weight", 100, 100),
    rule("null_reduction", 0, 2),
    rule("unknown_depth", 4, 4),
    rule("principal_moves", 6, 6),
    rule("gap_limit", 0, 1000),
    detail("futility_depth", "gap_futility", 30),
    rule("improving_margin", 10, 10),
    rule("correction", 70, 70),
    rule("history_damping", 0, 200),
    rule("history_eagerness", 100, 100),
    rule("gain_weight", 200, 200),
    rule("killer_bonus", 0, 200),
    rule("prior_step", 1000, 1000),
    detail("prior_step", "exploration", 15),
];
/// A learned ranking knows more than a game's own, so history must count for less, and its last moves can be skipped.
const WITH_A_RANKING: &[(&str, i32)] = &[
    ("history_damping", 250),
    ("killer_bonus", 200),
    ("gap_limit", 1000),
    ("sorting_depth", 0),
    ("prior_step", 200),
    ("exploration", 15),
    ("futility_depth", 3),
    ("futility_margin", 120),
];
/// A smaller step would take too many games to tell.
const STEP: f64 = 1.6;
/// The standard errors by which a rival must lead to be taken, and trail to be dropped.
const TO_TAKE: f64 = 2.0;
const TO_DROP: f64 = -1.0;
const FEWEST_ROTATIONS: u32 = 60;
/// A rival that has made no difference in so many makes way for the next.
const MOST_ROTATIONS: u32 = 1500;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Trial {
    /// Which of the parameter's rivals it is.
    turn: usize,
    rotations: u32,
    /// Of the leads of the player that had the rival.
    sum: f64,
    squares: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Trials(BTreeMap<String, Trial>);

fn knob(key: &str) -> Option<&'static Knob> {
    KNOBS.iter().find(|knob| knob.key == key)
}

fn is_off(parameters: Parameters, key: &str) -> bool {
    parameters.list().iter().any(|(other, value)| other == key && *value == 0)
}

/// Gives each rule that is off the usual details, so that it has a fair trial.
pub(super) fn prepare(parameters: &mut Parameters) {
    let given = *parameters;
    for (name, _, value) in parameters.fields() {
        if let Some(knob) = knob(name).filter(|knob| *value == 0 && knob.switch.is_some_and(|key| is_off(given, key))) {
            *value = knob.usual;
        }
    }
}

/// Where a run starts if the game has no parameters of its own.
pub(super) fn usual_parameters() -> Parameters {
    let mut parameters = Parameters::PLAIN;
    for (name, _, value) in parameters.fields() {
        *value = knob(name).map_or(0, |knob| knob.usual);
    }
    parameters
}

/// For when a run has learned its first ranking.
pub(super) fn suit_a_ranking(parameters: &mut Parameters) {
    parameters.set_all(&WITH_A_RANKING.iter().map(|&(key, value)| (key.to_owned(), value)).collect::<Vec<_>>());
}

impl Trials {
    /// The parameters with every rival in place.
    fn rivals(&self, mut parameters: Parameters) -> Parameters {
        let given = parameters;
        for (name, range, value) in parameters.fields() {
            let is_at_work = |knob: &&Knob| knob.switch.is_none_or(|key| !is_off(given, key));
            let Some(&Knob { on, switch, .. }) = knob(name).filter(is_at_work) else { continue };
            let (more, less) = ((f64::from(*value) * STEP).ceil() as i32, (f64::from(*value) / STEP) as i32);
            let rivals =
                if *value == 0 { &[on][..] } else { &[more, less.max(1), 0][..2 + usize::from(switch.is_none())] };
            *value = rivals[self.0.get(name).map_or(0, |trial| trial.turn) % rivals.len()].min(*range.end());
        }
        parameters
    }

    /// Two players' parameters, which share the rivals out between them.
    pub fn pair(&self, parameters: Parameters, random: &mut Random) -> [Parameters; 2] {
        let [mut first, mut second] = [parameters, self.rivals(parameters)];
        for (own, rival) in first.fields().into_iter().zip(second.fields()).filter(|_| random.below(2) == 0) {
            std::mem::swap(own.2, rival.2);
        }
        [first, second]
    }

    /// Counts the lead of the first player of a [`Self::pair`].
    pub fn record(&mut self, parameters: Parameters, [mut first, second]: [Parameters; 2], lead: f64) {
        for ((name, _, own), (other, usual)) in first.fields().into_iter().zip(second.values().zip(parameters.values()))
        {
            if *own != other {
                let trial = self.0.entry(name.to_owned()).or_default();
                trial.rotations += 1;
                trial.sum += if *own == usual { -lead } else { lead };
                trial.squares += lead * lead;
            }
        }
    }

    /// Takes the rivals that have won, and gives those that have lost a successor.
    pub fn settle(&mut self, parameters: &mut Parameters) {
        let rivals = self.rivals(*parameters);
        for ((name, _, value), rival) in parameters.fields().into_iter().zip(rivals.values()) {
            let Some(trial) = self.0.get_mut(name) else { continue };
            let lead = if trial.rotations < FEWEST_ROTATIONS { 0.0 } else { trial.sum / trial.squares.sqrt().max(1.0) };
            if lead > TO_TAKE {
                // The same step is tried again.
                (*value, *trial) = (rival, Trial { turn: trial.turn, ..Trial::default() });
            } else if lead < TO_DROP || trial.rotations > MOST_ROTATIONS || rival == *value {
                *trial = Trial { turn: trial.turn + 1, ..Trial::default() };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_switch_a_good_rule_on_and_a_bad_one_off_and_move_a_margin() {
        let (mut trials, mut parameters, random) = (Trials::default(), usual_parameters(), &mut Random::new(1));
        let strength = |parameters: Parameters| {
            let misfit = (f64::from(parameters.aspiration.max(1)) / 200.0).ln().abs();
            0.15 * (f64::from(parameters.quiescence > 0) - f64::from(parameters.shortfall_step > 0) - misfit)
        };
        for _ in 0..60 {
            for _ in 0..200 {
                let pair = trials.pair(parameters, random);
                let luck = random.below(3) as f64 - 1.0;
                trials.record(parameters, pair, luck + strength(pair[0]) - strength(pair[1]));
            }
            trials.settle(&mut parameters);
        }
        let Parameters { quiescence, shortfall_step, aspiration, width, .. } = parameters;
        assert!(
            quiescence > 0 && shortfall_step == 0 && (110..=330).contains(&aspiration) && width == 0,
            "{parameters:?}"
        );
    }
}
