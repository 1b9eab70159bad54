//! From the options, in which much may be `auto`, to the settings of one search.

use super::Options;
use crate::eval::Linear;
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
        let (game, evaluations) = (position.game_name(), position.evaluations());
        let find = |name: &str| evaluations.iter().position(|evaluation| evaluation.name == name);
        let plan = match self.level {
            Level::Random => Plan::of(Searcher::Random),
            level => position.plan(level),
        };

        let mut misfits = Vec::new();
        let chosen = self.evaluation.and_then(find);
        if let (Some(name), None) = (self.evaluation, chosen) {
            misfits.push(format!("{game} has no Eval {name}; using auto"));
        }
        let mut file = self.weights.as_ref();
        if let Some(other) = file.take_if(|file| file.game != game) {
            misfits.push(format!("the EvalFile is for {}, not {game}; using the built-in weights", other.game));
        }

        let in_file = file.and_then(|file| find(file.evaluation.as_deref()?));
        let planned = plan.evaluation.and_then(find);
        let named = match self.level {
            Level::Max => chosen.or(in_file).or(planned.filter(|_| self.searcher.is_none())),
            _ => chosen.or(planned).or(in_file),
        };
        let index = named.unwrap_or(0);
        if let Some(other) = in_file.filter(|&other| other != index) {
            let (held, used) = (evaluations[other].name, evaluations[index].name);
            misfits.push(format!("the EvalFile is for Eval {held}, not {used}; using the built-in weights"));
        }
        let evaluator = file
            .filter(|_| in_file == Some(index))
            .and_then(|file| Linear::from_file(evaluations, index, file).ok())
            .unwrap_or_else(|| Linear::built_in(evaluations, index));

        let parameters = plan.parameters.unwrap_or_else(|| position.parameters());
        let settings = Settings {
            level: self.level,
            searcher: self.searcher.unwrap_or(plan.searcher),
            automatic: self.searcher.is_none(),
            evaluator,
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
