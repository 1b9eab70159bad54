//! From the options, in which much may be `auto`, to the settings of one search.

use super::Options;
use crate::eval::{Evaluation, Evaluator, Linear, WeightsFile, network};
use crate::game::InputError;
use crate::games::Position;
use crate::search::{Level, Limits, Plan, Searcher, Settings};

/// The options as they apply to one game.
pub(crate) struct Resolved {
    pub settings: Settings,
    plan: Plan,
    /// The options that do not fit the game, and count as `auto`.
    pub misfits: Vec<InputError>,
}

impl Resolved {
    /// The limits, held within the level's.
    pub fn capped(&self, limits: Limits) -> Limits {
        limits.capped(self.plan.depth, self.plan.nodes)
    }
}

impl Options {
    pub fn resolve(&self, position: &dyn Position) -> Resolved {
        let plan = match self.level {
            Level::Random => Plan::of(Searcher::Random),
            level => position.plan(level),
        };
        let (game, mut misfits) = (position.game_name(), Vec::new());
        let (file, network) = (self.weights.as_ref(), self.network.as_ref());
        let held_game = file.map(|file| &file.game).or(network.map(|network| &network.game));
        let foreign = held_game.filter(|&other| other != game);
        let file = file.filter(|_| foreign.is_none());
        let network = network.filter(|_| foreign.is_none());

        let evaluations = position.evaluations();
        let usable_network = position.layout().and_then(|layout| network.cloned().or_else(layout.built_in));
        let exists = |name: &&str| match *name {
            network::NAME => usable_network.is_some(),
            _ => evaluations.iter().any(|evaluation| evaluation.name == *name),
        };
        let chosen = self.evaluation.filter(exists);
        if let (Some(name), None) = (self.evaluation, chosen) {
            let scope = if name == network::NAME { " for this board and number of seats" } else { "" };
            misfits.push(format!("{game} has no Eval {name}{scope}; using auto"));
        }
        if let Some(other) = foreign {
            misfits.push(format!("the EvalFile is for {other}, not {game}; using the built-in weights"));
        }

        let held = file.and_then(|file| file.evaluation.as_deref()).or(network.map(|_| network::NAME));
        let in_file = held.filter(exists);
        let named = match self.level {
            Level::Max => chosen.or(in_file).or(plan.evaluation.filter(|_| self.searcher.is_none())),
            _ => chosen.or(plan.evaluation).or(in_file),
        };
        let evaluator = match usable_network.filter(|_| named.is_none_or(|name| name == network::NAME)) {
            Some(network) => Evaluator::Network(network),
            None => Evaluator::Linear(linear(evaluations, named, file)),
        };
        let used = evaluator.name(evaluations);
        if network.is_some() && in_file.is_none() {
            misfits.push(format!("the EvalFile's network cannot judge this board and number of seats; using {used}"));
        } else if let Some(held) = held.filter(|&held| held != used) {
            misfits.push(format!("the EvalFile is for Eval {held}, not {used}; using the built-in weights"));
        }

        let forecaster = (position.seats() > 2).then(|| match evaluator.place() {
            Some(0) => evaluator.clone(),
            _ => Evaluator::Linear(linear(evaluations, None, file)),
        });
        let parameters = plan.parameters.unwrap_or_else(|| position.parameters());
        let settings = Settings {
            level: self.level,
            searcher: self.searcher.unwrap_or(plan.searcher),
            automatic: self.searcher.is_none(),
            evaluator,
            forecaster,
            playouts: named.is_none(),
            parameters: file.map_or(parameters, |file| file.adjust(parameters)),
            threads: self.threads,
            lines: self.lines,
            seed: self.seed,
            table_path: self.table_path.clone(),
            solving: false,
        };
        Resolved { settings, plan, misfits: misfits.into_iter().map(InputError).collect() }
    }
}

/// The evaluation of this name, or else the first, with the file's weights if they are for it.
fn linear(evaluations: &[Evaluation], name: Option<&str>, file: Option<&WeightsFile>) -> Linear {
    let index = evaluations.iter().position(|evaluation| Some(evaluation.name) == name).unwrap_or(0);
    file.filter(|file| file.evaluation.as_deref() == Some(evaluations[index].name))
        .and_then(|file| Linear::from_file(evaluations, index, file).ok())
        .unwrap_or_else(|| Linear::built_in(evaluations, index))
}
