//! One side of a game that is played in this process.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};

use crate::eval::{Evaluator, PlayerFile, WeightsFile};
use crate::game::{Algorithm, Parameters, mix, quoted};
use crate::process::system;
use crate::search::{Limits, Settings};
use crate::tools::limit::Limit;
use crate::tools::records::Ruleset;
use crate::tools::words;
use crate::{Options, Registry};

/// The limit of a player that has none of its own.
const USUAL_NODES: u64 = 2000;

#[derive(Clone)]
pub(crate) struct Contestant {
    pub options: Options,
    pub limits: Limits,
    /// Whether earlier searches can change what one finds.
    pub remembers: bool,
    /// The chance that a turn starts with a random move.
    pub noise: f64,
}

/// The engine's default options, but for a Hash small enough to be cleared for every game.
pub(crate) fn plain_options() -> Options {
    Options { hash_mebibytes: 1, ..Options::default() }
}

/// Reads words such as `option.Level=easy nodes=500`.
pub(crate) fn read_words(text: &str, registry: &Registry) -> Result<(Options, Limits)> {
    let (mut options, mut limits) = (plain_options(), Limits::default());
    for word in words::split(text)? {
        read_word(&word, registry, &mut options, &mut limits).with_context(|| format!("in {}", quoted(&word)))?;
    }
    Ok((options, limits))
}

fn read_word(word: &str, registry: &Registry, options: &mut Options, limits: &mut Limits) -> Result<()> {
    let (key, value) = word.split_once('=').unwrap_or_default();
    let key = key.to_ascii_lowercase();
    let limit = match (key.as_str(), key.strip_prefix("option.")) {
        (_, Some("game" | "seed")) => bail!("the game and the seed are chosen with --game and --seed"),
        (_, Some(name)) => return Ok(options.set(name, value, registry, &system::host())?),
        ("nodes", _) => Limit::nodes(value)?,
        ("depth", _) => Limit::depth(value)?,
        ("movetime", _) => Limit::move_time(value)?,
        _ => bail!("write KEY=VALUE, with one of the keys option.NAME, nodes, depth and movetime"),
    };
    match limit {
        Limit::Nodes(nodes) => limits.nodes = Some(nodes),
        Limit::Depth(depth) => limits.depth = Some(depth),
        Limit::MoveTime(time) => limits.movetime = Some(time),
        Limit::Clock(_) => unreachable!("no key reads a clock"),
    }
    Ok(())
}

impl Contestant {
    pub fn new(options: &Options, limits: Limits, rules: &Ruleset) -> Result<Self> {
        let resolved = options.resolve(&rules.variant.start());
        // The engine falls back on `auto`, but hours of games by another player than was meant are of no use.
        resolved.check()?;
        ensure!(options.threads == 1, "each game has one thread; --threads sets how many are played at once");
        let remembers = !matches!(resolved.settings.algorithm, Algorithm::Greedy | Algorithm::Random);
        let limits = Some(resolved.capped(limits)).filter(|limits| !(remembers && limits.is_endless()));
        Ok(Self {
            options: options.clone(),
            limits: limits.unwrap_or(Limits::nodes(USUAL_NODES)),
            remembers,
            noise: 0.0,
        })
    }

    pub fn settings(&self, rules: &Ruleset) -> Settings {
        self.options.resolve(&rules.variant.start()).settings
    }

    /// The same player with another file of weights or parameters, and any network that it has.
    pub fn with_weights(&self, weights: WeightsFile) -> Self {
        let network = self.options.player.as_ref().and_then(|player| player.network.clone());
        Self { options: Options { player: Some(PlayerFile { weights, network }), ..self.options.clone() }, ..*self }
    }

    pub fn with_parameters(&self, parameters: Parameters) -> Self {
        Self { options: Options { parameters: parameters.list(), ..self.options.clone() }, ..*self }
    }

    /// Tells this player from any other, also from one with the same options in a release with other weights.
    pub fn describe(&self, rules: &Ruleset) -> String {
        let Settings {
            level, skill, algorithm, evaluator, parameters, ranking, playouts, automatic, table_path, ..
        } = &self.settings(rules);
        let evaluations = rules.variant.start().evaluations();
        let judge = if *algorithm == Algorithm::Mcts && *playouts { "playouts" } else { evaluator.name(evaluations) };
        let mut text = format!("{level:?} {algorithm:?} {judge}").to_lowercase();
        let _ = skill.map(|rung| write!(text, " skill={rung}"));
        let Limits { depth, nodes, movetime, .. } = self.limits;
        let milliseconds = movetime.map(|time| time.as_millis() as u64);
        for (name, limit) in [("depth", depth.map(u64::from)), ("nodes", nodes), ("movetime", milliseconds)] {
            let _ = limit.map(|limit| write!(text, " {name}={limit}"));
        }
        let weights = match evaluator {
            Evaluator::Linear(linear) => {
                let terms = 0..evaluations[linear.evaluation].term_names().len();
                terms.map(|term| linear.weight(term).to_bits()).collect()
            }
            Evaluator::Network(network) => vec![network.fingerprint()],
        };
        let switches = [*playouts, *automatic, table_path.is_some()].map(u64::from);
        let values = weights.into_iter().chain(parameters.values().map(|value| value as u64)).chain(switches);
        let values = values.chain(ranking.iter().flat_map(|ranking| *ranking.0).map(|weight| weight as u64));
        let fingerprint = values.fold(self.options.hash_mebibytes as u64, |hash, value| mix(hash ^ value));
        format!("{text} #{:08x}", fingerprint as u32)
    }
}
