//! What is tuned: a game, one of its evaluations, and the weights to start from.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Shared;
use crate::Registry;
use crate::engine::Options;
use crate::engine::process::system;
use crate::eval::{Evaluation, WeightsFile};
use crate::game::choose;
use crate::search::Limits;
use crate::tools::records::Rules;
use crate::tools::train::contestant::Contestant;

pub(super) struct Subject {
    pub rules: Rules,
    /// The evaluation's place among the game's.
    pub index: usize,
    pub evaluation: &'static Evaluation,
    /// The weights to start from, with every term in the evaluation's order.
    pub start: WeightsFile,
}

impl Subject {
    /// `options` may name an evaluation and a file too. Without any, `usual` is taken where the game has it.
    pub fn new(registry: &Registry, rules: Rules, shared: &Shared, mut options: Options, usual: &str) -> Result<Self> {
        if let Some(path) = &shared.from {
            options.set("EvalFile", path, registry, &system::host()).context("--from")?;
        }
        let position = rules.variant.start();
        let names: Vec<_> = position.evaluations().iter().map(|known| (known.name, known.name)).collect();
        if let Some(name) = &shared.eval {
            options.evaluation = Some(choose("--eval", name, &names)?);
        } else if options.evaluation.is_none() && options.weights.as_ref().is_none_or(|file| file.terms.is_empty()) {
            options.evaluation = choose("--eval", usual, &names).ok();
        }
        let index = Contestant::new(&options, Limits::default(), &rules)?.settings.evaluator.evaluation;
        let evaluation = &position.evaluations()[index];

        let search = options.weights.as_ref().map(|file| file.search.clone()).unwrap_or_default();
        let file = options.weights.filter(|file| !file.terms.is_empty()).unwrap_or_else(|| evaluation.built_in());
        let unscaled = WeightsFile { scale: 1.0, ..file.clone() }.values(evaluation)?;
        let start = WeightsFile { terms: evaluation.term_names().into_iter().zip(unscaled).collect(), search, ..file };
        Ok(Self { rules, index, evaluation, start })
    }

    pub fn describe(&self) -> Value {
        let (spec, files) = (self.rules.spec.to_string(), &self.rules.files);
        json!({ "game": spec, "files": files, "eval": self.evaluation.name, "first weights": self.start.to_string() })
    }

    /// The starting file with other weights.
    pub fn file(&self, weights: impl IntoIterator<Item = f64>, scale: f64) -> WeightsFile {
        let terms = self.evaluation.term_names().into_iter().zip(weights).collect();
        WeightsFile { scale, terms, ..self.start.clone() }
    }
}
