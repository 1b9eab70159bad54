//! An engine as the command line describes it.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs::Metadata;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};

use crate::tools::limit::Limit;
use crate::tools::process::Program;
use crate::tools::wire::Protocol;
use crate::tools::words;

const KEYS: &str = "name, cmd, arg, dir, protocol, option.NAME, tc, movetime, nodes and depth";

/// Whether this program speaks the protocol when it is started without arguments.
pub(super) static IS_ENGINE_TOO: AtomicBool = AtomicBool::new(false);

/// The words of `--engine` and `--each`. Later words replace earlier ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    name: Option<String>,
    cmd: Option<PathBuf>,
    args: Vec<String>,
    dir: Option<PathBuf>,
    protocol: Protocol,
    pub options: BTreeMap<String, String>,
    limit: Option<Limit>,
}

impl Description {
    /// For the tools that need all of UGI.
    pub fn read(&mut self, text: &str) -> Result<()> {
        self.read_for_match(text)?;
        ensure!(self.protocol.is_ugi(), "only match speaks {}; this command needs UGI", self.protocol.name());
        Ok(())
    }

    fn read_for_match(&mut self, text: &str) -> Result<()> {
        let mut limits = 0;
        for word in &words::split(text)? {
            let Some((key, value)) = word.split_once('=') else {
                bail!("'{word}' is not KEY=VALUE; the keys are {KEYS}, and a word with spaces needs quotes");
            };
            ensure!(!word.contains(['\n', '\r']), "the value of {key} has a line break");
            limits += usize::from(matches!(key, "tc" | "movetime" | "nodes" | "depth"));
            self.set(key, value).with_context(|| format!("in '{word}'"))?;
        }
        ensure!(limits <= 1, "give only one of tc, movetime, nodes and depth in: {text}");
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "name" | "cmd" | "dir" if value.is_empty() => bail!("the value is missing"),
            "name" => self.name = Some(value.to_owned()),
            "cmd" => self.cmd = Some(value.into()),
            "arg" => self.args.push(value.to_owned()),
            "dir" => self.dir = Some(value.into()),
            "protocol" => self.protocol = Protocol::parse(value)?,
            "tc" => self.limit = Some(Limit::clock(value)?),
            "movetime" => self.limit = Some(Limit::move_time(value)?),
            "nodes" => self.limit = Some(Limit::nodes(value)?),
            "depth" => self.limit = Some(Limit::depth(value)?),
            _ => {
                let Some(option) = key.strip_prefix("option.").filter(|name| !name.is_empty()) else {
                    bail!("there is no key '{key}'; the keys are {KEYS}");
                };
                ensure!(!option.eq_ignore_ascii_case("Game"), "the game is chosen with --game");
                self.options.retain(|name, _| !name.eq_ignore_ascii_case(option));
                self.options.insert(option.to_owned(), value.to_owned());
            }
        }
        Ok(())
    }

    pub fn program(&self) -> Program {
        Program { cmd: self.cmd.clone().unwrap_or_else(own_engine), args: self.args.clone(), dir: self.dir.clone() }
    }
}

/// The engine installed beside the tools: `NAME` for `NAME-tools`, so that a crate with a game of
/// its own gets its own engine. Failing that, `plyforge` from the search path. A program that is both is its own.
fn own_engine() -> PathBuf {
    let beside = || {
        let tools = std::env::current_exe().ok()?;
        if IS_ENGINE_TOO.load(Relaxed) {
            return Some(tools);
        }
        let name = tools.file_stem()?.to_str()?.strip_suffix("-tools")?;
        Some(tools.with_file_name(format!("{name}{EXE_SUFFIX}"))).filter(|path| path.is_file())
    };
    beside().unwrap_or_else(|| "plyforge".into())
}

/// A file, and enough about it to see quickly that it was written since.
#[derive(PartialEq)]
pub(crate) struct Stamp {
    pub path: PathBuf,
    written: Option<SystemTime>,
}

impl Stamp {
    fn of(path: PathBuf) -> Self {
        Self { written: path.metadata().ok().filter(Metadata::is_file).and_then(|file| file.modified().ok()), path }
    }

    pub fn is_stale(&self) -> bool {
        *self != Self::of(self.path.clone())
    }
}

/// One of the engines in a match.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub name: String,
    pub program: Program,
    /// Whether it is the engine beside the tools, whose path differs from machine to machine.
    pub is_own: bool,
    pub protocol: Protocol,
    pub options: BTreeMap<String, String>,
    pub limit: Limit,
}

impl Entrant {
    /// An engine's own words go before those of `each`, and those before the match's `limit`.
    pub fn read_all(engines: &[String], each: &[String], limit: Option<Limit>) -> Result<Vec<Self>> {
        ensure!(engines.len() >= 2, "a match needs two engines or more: give --engine for each");
        let mut shared = Description { limit, ..Description::default() };
        for text in each {
            shared.read_for_match(text).context("--each")?;
        }
        let mut entrants: Vec<Self> = Vec::new();
        for (text, number) in engines.iter().zip(1..) {
            let mut description = shared.clone();
            description.read_for_match(text).with_context(|| format!("engine {number}"))?;
            let program = description.program();
            let name = description.name.unwrap_or_else(|| {
                format!("{}-{number}", program.cmd.file_stem().unwrap_or_default().to_string_lossy())
            });
            ensure!(entrants.iter().all(|other| other.name != name), "two engines are named '{name}'");
            let limit = description
                .limit
                .with_context(|| format!("{name} has no limit: give --tc, --movetime, --nodes or --depth"))?;
            entrants.push(Self {
                name,
                program,
                is_own: description.cmd.is_none(),
                protocol: description.protocol,
                options: description.options,
                limit,
            });
        }
        Ok(entrants)
    }

    /// The program and its evaluation. Other files that it is given may be ones that it writes.
    pub fn stamps(&self) -> Vec<Stamp> {
        let folder = self.program.dir.clone().unwrap_or_default();
        let evaluation = self.options.iter().filter(|(name, _)| name.eq_ignore_ascii_case("EvalFile"));
        self.program.file().into_iter().chain(evaluation.map(|(_, path)| folder.join(path))).map(Stamp::of).collect()
    }

    pub fn sets(&self, option: &str) -> bool {
        self.options.keys().any(|name| name.eq_ignore_ascii_case(option))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(first: &str) -> Result<Vec<Entrant>> {
        let each = ["option.Hash=16 option.Level=easy".to_owned()];
        Entrant::read_all(&[first.to_owned(), "name=B".to_owned()], &each, Some(Limit::Depth(2)))
    }

    #[test]
    fn words_split_as_in_a_shell_and_override_the_shared_ones() {
        let text = r#"name=New "cmd=my engine" arg=-x arg='a b' "option.Move Overhead=30" option.hash=1 nodes=5"#;
        let entrants = read(text).unwrap();
        let options: Vec<_> = entrants[0].options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!(options, ["Level=easy", "Move Overhead=30", "hash=1"]);
        assert_eq!(entrants[0].program.cmd, PathBuf::from("my engine"));
        assert_eq!(entrants[0].program.args, ["-x", "a b"]);
        assert_eq!((entrants[0].limit, entrants[1].limit), (Limit::Nodes(5), Limit::Depth(2)));
        assert_eq!(entrants[1].options["Hash"], "16");
    }

    #[test]
    fn a_bad_description_names_its_fault() {
        for (text, cause) in [
            ("name='A", "not closed"),
            ("./engine", "not KEY=VALUE"),
            ("Hash=16", "no key 'Hash'"),
            ("nodes=0", "above zero"),
            ("nodes=5 depth=2", "only one"),
            ("option.game=baghchal", "--game"),
            ("'option.Hash=1\nquit'", "line break"),
            ("protocol=xboard", "ugi, uci or uai"),
            ("name=B", "two engines are named"),
        ] {
            let error = format!("{:#}", read(text).unwrap_err());
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
