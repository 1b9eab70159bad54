//! One side of a game that is played in this process.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};

use crate::Registry;
use crate::engine::Options;
use crate::engine::process::system;
use crate::eval::Evaluator;
use crate::game::{mix, quoted};
use crate::search::{Limits, Searcher, Settings};
use crate::tools::limit::Limit;
use crate::tools::records::Ruleset;
use crate::tools::words;

/// The limit of a player that has none of its own.
const USUAL_NODES: u64 = 2000;

#[derive(Clone)]
pub(super) struct Contestant {
    pub settings: Settings,
    pub limits: Limits,
    pub hash_mebibytes: usize,
    /// The chance that a turn starts with a random move.
    pub noise: f64,
}

/// The engine's default options, but for a Hash small enough to be cleared for every game.
pub(super) fn plain_options(rules: &Ruleset) -> Options {
    Options { hash_mebibytes: 1, table_path: None, ..Options::new(rules.spec.clone()) }
}

/// Reads words such as `option.Level=easy nodes=500`.
pub(super) fn read_words(text: &str, registry: &Registry, rules: &Ruleset) -> Result<(Options, Limits)> {
    let (mut options, mut limits) = (plain_options(rules), Limits::default());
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
        let resolved = options.resolve(&*rules.variant.start());
        // The engine falls back on `auto`, but hours of games by another player than was meant are of no use.
        if let Some(misfit) = resolved.misfits.first() {
            bail!("{}", misfit.0.split(';').next().unwrap_or_default());
        }
        ensure!(options.threads == 1, "each game has one thread; --threads sets how many are played at once");
        let limits = resolved.capped(limits);
        let mut contestant =
            Self { settings: resolved.settings, limits, hash_mebibytes: options.hash_mebibytes, noise: 0.0 };
        if limits.is_endless() && contestant.remembers() {
            contestant.limits.nodes = Some(USUAL_NODES);
        }
        Ok(contestant)
    }

    /// Whether earlier searches can change what this one finds.
    pub fn remembers(&self) -> bool {
        !matches!(self.settings.searcher, Searcher::Greedy | Searcher::Random)
    }

    /// Tells this player from any other, also from one with the same options in a release with other weights.
    pub fn describe(&self, rules: &Ruleset) -> String {
        let Settings { level, searcher, evaluator, parameters, playouts, automatic, table_path, .. } = &self.settings;
        let evaluations = rules.variant.start().evaluations();
        let judge = if *searcher == Searcher::Mcts && *playouts { "playouts" } else { evaluator.name(evaluations) };
        let mut text = format!("{level:?} {searcher:?} {judge}").to_lowercase();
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
        let fingerprint = values.fold(self.hash_mebibytes as u64, |hash, value| mix(hash ^ value));
        format!("{text} #{:08x}", fingerprint as u32)
    }
}
