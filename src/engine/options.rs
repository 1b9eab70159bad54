//! The options: their names, ranges and present values.

use std::sync::Arc;
use std::time::Duration;

use super::{Host, Registry};
use crate::eval::{Network, WeightsFile, network};
use crate::game::{InputError, Spec, choose, quoted, refuse, text};
use crate::games::Definition;
use crate::protocol::{Dialect, OptionKind};
use crate::search::{Level, Searcher};

const EMPTY: &str = "<empty>";
const AUTO: &str = "auto";
/// UCI's hosts take words such as `max` and `var` for keywords wherever they stand. So they are told of the top level
/// and of the usual folder of tables, whose path may hold any word, by these names.
const UCI_MAX: &str = "maximum";
const USUAL_FOLDER: &str = "<auto>";

const LEVELS: [(&str, Level); 5] = [
    ("random", Level::Random),
    ("easy", Level::Easy),
    ("medium", Level::Medium),
    ("hard", Level::Hard),
    ("max", Level::Max),
];

const SEARCHERS: &[(&str, Option<Searcher>)] = &[
    (AUTO, None),
    ("alphabeta", Some(Searcher::AlphaBeta)),
    ("mcts", Some(Searcher::Mcts)),
    ("maxn", Some(Searcher::MaxN)),
    ("bestreply", Some(Searcher::BestReply)),
    ("minimax", Some(Searcher::Minimax)),
    ("greedy", Some(Searcher::Greedy)),
    ("random", Some(Searcher::Random)),
];

/// A numeric option.
struct Spin {
    name: &'static str,
    default: i64,
    least: i64,
    most: i64,
}

const HASH: Spin = Spin { name: "Hash", default: 64, least: 1, most: 1 << 20 };
const THREADS: Spin = Spin { name: "Threads", default: 1, least: 1, most: 256 };
const LINES: Spin = Spin { name: "MultiPV", default: 1, least: 1, most: 1024 };
const OVERHEAD: Spin = Spin { name: "Move Overhead", default: 10, least: 0, most: 60_000 };
const SEED: Spin = Spin { name: "Seed", default: 0, least: 0, most: i64::MAX };

impl Spin {
    fn read(&self, value: &str) -> Result<u64, InputError> {
        let Self { name, least, most, .. } = *self;
        match value.parse() {
            Ok(number) if (least..=most).contains(&number) => Ok(number as u64),
            _ => refuse!("{name} must be a whole number from {least} to {most}, not {}", quoted(value)),
        }
    }

    fn declaration(&self) -> (&'static str, OptionKind) {
        (self.name, OptionKind::Spin { default: self.default, least: self.least, most: self.most })
    }
}

/// `None` stands for `auto` or `<empty>`.
#[derive(Clone)]
pub(crate) struct Options {
    pub game: Spec,
    pub hash_mebibytes: usize,
    pub threads: usize,
    pub lines: usize,
    pub ponder: bool,
    pub overhead: Duration,
    pub level: Level,
    pub searcher: Option<Searcher>,
    pub evaluation: Option<&'static str>,
    /// EvalFile fills one of these two.
    pub weights: Option<WeightsFile>,
    pub network: Option<Arc<Network>>,
    pub table_path: Option<String>,
    pub seed: u64,
}

impl Options {
    /// The defaults, without tables.
    pub fn new(game: Spec) -> Self {
        Self {
            game,
            hash_mebibytes: HASH.default as usize,
            threads: THREADS.default as usize,
            lines: LINES.default as usize,
            ponder: false,
            overhead: Duration::from_millis(OVERHEAD.default as u64),
            level: Level::Max,
            searcher: None,
            evaluation: None,
            weights: None,
            network: None,
            table_path: None,
            seed: SEED.default as u64,
        }
    }

    pub fn declarations(&self, dialect: Dialect, registry: &Registry, host: &Host) -> Vec<(&'static str, OptionKind)> {
        fn combo<T>(default: &'static str, choices: &[(&'static str, T)]) -> OptionKind {
            OptionKind::Combo { default, choices: choices.iter().map(|choice| choice.0).collect() }
        }
        let (mut levels, mut table_path) = (LEVELS, host.table_path.as_deref());
        let [.., (top_level, _)] = &mut levels;
        if dialect == Dialect::Uci {
            (*top_level, table_path) = (UCI_MAX, table_path.and(Some(USUAL_FOLDER)));
        }
        vec![
            // A host need not send what it takes for the default, and `--game` may have changed that.
            ("Game", OptionKind::Text(self.game.to_string())),
            HASH.declaration(),
            THREADS.declaration(),
            LINES.declaration(),
            ("Ponder", OptionKind::Check(false)),
            OVERHEAD.declaration(),
            ("Level", combo(*top_level, &levels)),
            ("Search", combo(AUTO, SEARCHERS)),
            ("Eval", combo(AUTO, &evaluations(registry))),
            ("EvalFile", OptionKind::Text(EMPTY.to_owned())),
            ("TablePath", OptionKind::Text(table_path.unwrap_or(EMPTY).to_owned())),
            SEED.declaration(),
        ]
    }

    /// Checks a value on its own and keeps it. Whether it suits the game is judged when a search starts, so that
    /// the order of options never matters.
    pub fn set(&mut self, name: &str, value: &str, registry: &Registry, host: &Host) -> Result<(), InputError> {
        match name.to_ascii_lowercase().as_str() {
            "game" => self.game = value.parse()?,
            "hash" => self.hash_mebibytes = HASH.read(value)? as usize,
            "threads" => self.threads = THREADS.read(value)? as usize,
            "multipv" => self.lines = LINES.read(value)? as usize,
            "ponder" => self.ponder = choose("Ponder", value, &[("true", true), ("false", false)])?,
            "move overhead" => self.overhead = Duration::from_millis(OVERHEAD.read(value)?),
            "level" if value.eq_ignore_ascii_case(UCI_MAX) => self.level = Level::Max,
            "level" => self.level = choose("Level", value, &LEVELS)?,
            "search" => self.searcher = choose("Search", value, SEARCHERS)?,
            "eval" => self.evaluation = choose("Eval", value, &evaluations(registry))?,
            "evalfile" => self.read_eval_file(value, registry, host)?,
            "tablepath" if value.eq_ignore_ascii_case(USUAL_FOLDER) => self.table_path.clone_from(&host.table_path),
            "tablepath" => self.table_path = read_path(value).map(str::to_owned),
            "seed" => self.seed = SEED.read(value)?,
            _ => refuse!("unknown option {}", quoted(name)),
        }
        Ok(())
    }

    fn read_eval_file(&mut self, value: &str, registry: &Registry, host: &Host) -> Result<(), InputError> {
        let Some(path) = read_path(value) else {
            (self.weights, self.network) = (None, None);
            return Ok(());
        };
        let bytes = host.read_file(path)?;
        let read = if Network::is_announced_by(&bytes) {
            read_network(&bytes, registry).map(|network| (None, Some(Arc::new(network))))
        } else {
            read_weights(&bytes, registry).map(|weights| (Some(weights), None))
        };
        (self.weights, self.network) = read.map_err(|error| error.within(format!("EvalFile {}", quoted(path))))?;
        Ok(())
    }
}

fn evaluations(registry: &Registry) -> Vec<(&'static str, Option<&'static str>)> {
    let mut names = registry.evaluation_names();
    let open = |definition: &Definition| registry.open_default(definition.name);
    if registry.definitions().iter().flat_map(open).any(|variant| variant.start().layout().is_some()) {
        names.push(network::NAME);
        names.sort_unstable();
    }
    std::iter::once((AUTO, None)).chain(names.into_iter().map(|name| (name, Some(name)))).collect()
}

/// A path as it is typed or pasted, perhaps in quotes.
fn read_path(value: &str) -> Option<&str> {
    let path = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
    (!path.is_empty() && !path.eq_ignore_ascii_case(EMPTY)).then_some(path)
}

fn read_network(bytes: &[u8], registry: &Registry) -> Result<Network, InputError> {
    let network = Network::read(bytes)?;
    network.check(registry.open_default(&network.game)?.start().layout())?;
    Ok(network)
}

fn read_weights(bytes: &[u8], registry: &Registry) -> Result<WeightsFile, InputError> {
    let file: WeightsFile = text::decode(bytes).parse()?;
    let evaluations = registry.evaluations(&file.game)?;
    if let Some(name) = &file.evaluation {
        let Some(evaluation) = evaluations.iter().find(|evaluation| evaluation.name == name) else {
            refuse!("{} has no linear evaluation {}", file.game, quoted(name));
        };
        file.values(evaluation)?;
    }
    Ok(file)
}
