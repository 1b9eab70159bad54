//! What is tuned: a game, one of its evaluations, and the weights to start from.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Shared;
use crate::eval::{WeightsFile, network};
use crate::game::{Evaluation, choose};
use crate::process::system;
use crate::search::Limits;
use crate::tools::records::Ruleset;
use crate::tools::train::contestant::Contestant;
use crate::{Options, Registry};

pub(super) struct Subject {
    pub rules: Ruleset,
    /// The evaluation's place among the game's.
    pub index: usize,
    pub evaluation: &'static Evaluation,
    /// The weights to start from, with every term in the evaluation's order. Beside a network it has only the
    /// search's parameters, and the two fields above mean nothing.
    pub start: WeightsFile,
}

impl Subject {
    /// For tuning weights. `options` may name an evaluation and a file too. Without any, `usual` is taken where the
    /// game has it.
    pub fn new(registry: &Registry, rules: Ruleset, shared: &Shared, options: Options, usual: &str) -> Result<Self> {
        let mut options = with_choices(options, registry, &rules, shared)?;
        let evaluations = rules.variant.start().evaluations();
        let is_named = options.player.as_ref().is_some_and(|player| player.evaluation().is_some());
        if options.evaluation.is_none() && !is_named {
            let found = evaluations.iter().find(|known| known.name == usual);
            options.evaluation = Some(found.unwrap_or(&evaluations[0]).name);
        }
        let subject = Self::of(rules, &options)?;
        ensure!(subject.start.evaluation.is_some(), "this tunes linear evaluations; `train` fits a network");
        Ok(subject)
    }

    /// For tuning the search with any evaluation. It also gives the options of the player to start from.
    pub fn for_search(
        registry: &Registry,
        rules: Ruleset,
        shared: &Shared,
        options: Options,
    ) -> Result<(Self, Options)> {
        let options = with_choices(options, registry, &rules, shared)?;
        Ok((Self::of(rules, &options)?, options))
    }

    fn of(rules: Ruleset, options: &Options) -> Result<Self> {
        let position = rules.variant.start();
        let settings = Contestant::new(options, Limits::default(), &rules)?.settings(&rules);
        let place = settings.evaluator.place();
        let (index, game) = (place.unwrap_or(0), position.game_name().to_owned());
        let evaluation = &position.evaluations()[index];
        let given = options.player.as_ref().map(|player| &player.weights);
        let search = given.map(|file| file.search.clone()).unwrap_or_default();
        let mut start = WeightsFile { search, ranking: given.and(settings.ranking), ..WeightsFile::blank(&game) };
        if place.is_some() {
            let file = given.cloned().filter(|file| !file.terms.is_empty());
            let file = file.unwrap_or_else(|| WeightsFile::built_in(&start.game, evaluation));
            let unscaled = WeightsFile { scale: 1.0, ..file.clone() }.values(evaluation)?;
            let terms = evaluation.term_names().into_iter().zip(unscaled).collect();
            start = WeightsFile { terms, search: start.search, ranking: start.ranking, ..file };
        }
        Ok(Self { rules, index, evaluation, start })
    }

    pub fn describe(&self) -> Value {
        let (spec, files) = (self.rules.spec.to_string(), &self.rules.files);
        let name = self.start.evaluation.as_deref().unwrap_or(network::NAME);
        json!({ "game": spec, "files": files, "eval": name, "first weights": self.start.to_string() })
    }

    /// The starting file with other weights.
    pub fn file(&self, weights: impl IntoIterator<Item = f64>, scale: f64) -> WeightsFile {
        let terms = self.evaluation.term_names().into_iter().zip(weights).collect();
        WeightsFile { scale, terms, ..self.start.clone() }
    }
}

/// The options with `--from` and `--eval` in them.
fn with_choices(mut options: Options, registry: &Registry, rules: &Ruleset, shared: &Shared) -> Result<Options> {
    if let Some(path) = &shared.from {
        options.set("EvalFile", path, registry, &system::host()).context("--from")?;
    }
    if let Some(name) = &shared.eval {
        let position = rules.variant.start();
        let linear = position.evaluations().iter().map(|known| known.name);
        let names: Vec<_> = linear.chain(position.sight().map(|_| network::NAME)).map(|name| (name, name)).collect();
        options.evaluation = Some(choose("--eval", name, &names)?);
    }
    Ok(options)
}
