//! Runs `plyforge-tools` in a scratch folder.

#![allow(dead_code, reason = "each test program uses a part")]

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const ENGINE: &str = env!("CARGO_BIN_EXE_plyforge");
pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

/// Two quick engines, of which the first is the stronger.
pub const PAIR: &str = "--engine 'name=A nodes=400' --engine 'name=B nodes=20' --each option.Hash=1";

pub struct Scratch(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plyforge-tools"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.start(arguments))
    }

    /// The records in a match's folder, by their numbers.
    pub fn records(&self, folder: &str) -> Vec<Value> {
        let text = self.read(&format!("{folder}/games.jsonl"));
        let mut records: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        records.sort_by_key(|record| record["game"].as_u64());
        records
    }

    /// The same without the times, which no two runs share.
    pub fn games(&self, folder: &str) -> Vec<Value> {
        let mut records = self.records(folder);
        for played in records.iter_mut().flat_map(|record| record["moves"].as_array_mut().unwrap()) {
            played.as_object_mut().unwrap().remove("time").unwrap();
        }
        records
    }

    /// Puts `faulty.sh` in the folder, and returns the words that start it.
    pub fn faulty(&self, fault: &str) -> String {
        std::fs::copy(format!("{DATA}/engines/faulty.sh"), self.path("faulty.sh")).unwrap();
        format!("name=Faulty cmd=sh arg=faulty.sh arg={fault}")
    }
}

impl Run {
    pub fn of(child: Child) -> Self {
        let ended = child.wait_with_output().unwrap();
        let [output, errors] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: ended.status.code(), output, errors }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn fails_with(&self, cause: &str) {
        assert!(matches!(self.status, Some(1 | 2)) && self.errors.contains(cause), "no '{cause}' in {self:#?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}

#[track_caller]
pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "still waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Says whether there was a process to take it.
pub fn signal(name: &str, pid: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -s {name} {pid}")]).output().unwrap().status.success()
}
