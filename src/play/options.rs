//! The options: their names, ranges and present values.

use std::time::Duration;

use super::{Error, Host, Registry, declaration};
use crate::eval::{FULL_SKILL, PlayerFile};
use crate::game::{Algorithm, InputError, Level, Parameters, choose, quoted, refuse};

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

const ALGORITHMS: &[(&str, Option<Algorithm>)] = &[
    (AUTO, None),
    ("alphabeta", Some(Algorithm::AlphaBeta)),
    ("mcts", Some(Algorithm::Mcts)),
    ("maxn", Some(Algorithm::MaxN)),
    ("bestreply", Some(Algorithm::BestReply)),
    ("minimax", Some(Algorithm::Minimax)),
    ("greedy", Some(Algorithm::Greedy)),
    ("random", Some(Algorithm::Random)),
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
const SKILL: Spin = Spin { name: "Skill Level", default: FULL_SKILL as i64, least: 0, most: FULL_SKILL as i64 };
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
        (self.name, OptionKind::Spin(self.default, self.least, self.most))
    }
}

/// What an option takes, with its default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// On or off.
    Check(bool),
    /// A whole number: the default, the least and the most.
    Spin(i64, i64, i64),
    /// The default, and all the words to choose from.
    Combo(&'static str, Vec<&'static str>),
    /// Any text.
    Text(String),
}

/// The choices of a [`Searcher`](super::Searcher), which are the protocol's options. `None` stands for `auto`.
#[derive(Clone, Debug)]
pub struct Options {
    /// The size of the table, or of the tree of MCTS.
    pub hash_mebibytes: usize,
    /// With one, no thread is started.
    pub threads: usize,
    /// How many best lines are wanted: MultiPV.
    pub lines: usize,
    /// Whether the protocol's `bestmove` names a move to ponder on.
    pub ponder: bool,
    /// What the protocol keeps back on each move of a clocked game.
    pub overhead: Duration,
    /// From 0, a beginner, to 20, which holds nothing back. It counts only at [`Level::Max`].
    pub skill_level: u8,
    /// A level fills in the algorithm and the evaluation, and caps the limits.
    pub level: Level,
    /// How to search.
    pub algorithm: Option<Algorithm>,
    /// The name of one of the game's evaluations, or `nnue`.
    pub evaluation: Option<&'static str>,
    /// In place of the game's built-in player: EvalFile.
    pub player: Option<PlayerFile>,
    /// Search parameters by their keys, in place of the player's.
    pub parameters: Vec<(String, i32)>,
    /// The folder in which a game may have tables.
    pub table_path: Option<String>,
    /// Drives every random choice.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hash_mebibytes: HASH.default as usize,
            threads: THREADS.default as usize,
            lines: LINES.default as usize,
            ponder: false,
            overhead: Duration::from_millis(OVERHEAD.default as u64),
            skill_level: FULL_SKILL,
            level: Level::Max,
            algorithm: None,
            evaluation: None,
            player: None,
            parameters: Vec::new(),
            table_path: None,
            seed: SEED.default as u64,
        }
    }
}

impl Options {
    /// The names that [`Self::set`] knows, with what each takes, in words that suit UCI's hosts or any others.
    pub fn declarations(for_uci: bool, registry: &Registry, host: &Host) -> Vec<(&'static str, OptionKind)> {
        fn combo<T>(default: &'static str, choices: &[(&'static str, T)]) -> OptionKind {
            OptionKind::Combo(default, choices.iter().map(|choice| choice.0).collect())
        }
        let (mut levels, mut table_path) = (LEVELS, host.table_path.as_deref());
        let [.., (top_level, _)] = &mut levels;
        if for_uci {
            (*top_level, table_path) = (UCI_MAX, table_path.and(Some(USUAL_FOLDER)));
        }
        vec![
            HASH.declaration(),
            THREADS.declaration(),
            LINES.declaration(),
            ("Ponder", OptionKind::Check(false)),
            OVERHEAD.declaration(),
            SKILL.declaration(),
            ("Level", combo(top_level, &levels)),
            ("Search", combo(AUTO, ALGORITHMS)),
            ("Eval", combo(AUTO, &evaluations(registry))),
            ("EvalFile", OptionKind::Text(EMPTY.to_owned())),
            ("Parameters", OptionKind::Text(EMPTY.to_owned())),
            ("TablePath", OptionKind::Text(table_path.unwrap_or(EMPTY).to_owned())),
            SEED.declaration(),
        ]
    }

    /// Sets an option from text, as the protocol does. Whether it suits the game is judged when a search starts, so that
    /// the order of options never matters.
    pub fn set(&mut self, name: &str, value: &str, registry: &Registry, host: &Host) -> Result<(), Error> {
        self.read(name, value, registry, host).map_err(|cause| Error::Option(cause.0))
    }

    fn read(&mut self, name: &str, value: &str, registry: &Registry, host: &Host) -> Result<(), InputError> {
        match name.to_ascii_lowercase().as_str() {
            "hash" => self.hash_mebibytes = HASH.read(value)? as usize,
            "threads" => self.threads = THREADS.read(value)? as usize,
            "multipv" => self.lines = LINES.read(value)? as usize,
            "ponder" => self.ponder = choose("Ponder", value, &[("true", true), ("false", false)])?,
            "move overhead" => self.overhead = Duration::from_millis(OVERHEAD.read(value)?),
            "skill level" => self.skill_level = SKILL.read(value)? as u8,
            "level" if value.eq_ignore_ascii_case(UCI_MAX) => self.level = Level::Max,
            "level" => self.level = choose("Level", value, &LEVELS)?,
            "search" => self.algorithm = choose("Search", value, ALGORITHMS)?,
            "eval" => self.evaluation = choose("Eval", value, &evaluations(registry))?,
            "evalfile" => self.player = read_path(value).map(|path| read_player(path, registry, host)).transpose()?,
            "tablepath" if value.eq_ignore_ascii_case(USUAL_FOLDER) => self.table_path.clone_from(&host.table_path),
            "tablepath" => self.table_path = read_path(value).map(str::to_owned),
            "parameters" => self.parameters = read_parameters(read_path(value).unwrap_or_default())?,
            "seed" => self.seed = SEED.read(value)?,
            _ => refuse!("unknown option {}", quoted(name)),
        }
        Ok(())
    }
}

fn evaluations(registry: &Registry) -> Vec<(&'static str, Option<&'static str>)> {
    std::iter::once((AUTO, None))
        .chain(registry.evaluation_names().into_iter().map(|name| (name, Some(name))))
        .collect()
}

/// A path as it is typed or pasted, perhaps in quotes.
fn read_path(value: &str) -> Option<&str> {
    let path = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
    (!path.is_empty() && !path.eq_ignore_ascii_case(EMPTY)).then_some(path)
}

/// `aspiration=40,reduction=50`
fn read_parameters(text: &str) -> Result<Vec<(String, i32)>, InputError> {
    let read = |piece: &str| match piece.split_once('=') {
        Some((name, value)) => Parameters::read(name.trim(), value.trim()),
        None => refuse!("Parameters are written NAME=VALUE,NAME=VALUE, not {}", quoted(piece)),
    };
    text.split(',').filter(|piece| !piece.trim().is_empty()).map(read).collect()
}

fn read_player(path: &str, registry: &Registry, host: &Host) -> Result<PlayerFile, InputError> {
    let bytes = host.read_file(path)?;
    let read = || {
        let player = PlayerFile::read(&bytes)?;
        declaration::check_player(&player, &registry.open(&player.weights.game)?.start()).map(|()| player)
    };
    read().map_err(|error| error.within(format!("EvalFile {}", quoted(path))))
}
