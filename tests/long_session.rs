//! One engine process through a great many commands.

#![cfg(feature = "process")]

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use plyforge::{Definition, Registry};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

static SPECS: LazyLock<String> = LazyLock::new(|| {
    Registry::built_in().definitions().iter().flat_map(Definition::specs).collect::<Vec<_>>().join(" ")
});

const COMMANDS: usize = 100_000;
/// Only there so that a lost answer fails the test, where it would hang.
const PATIENCE: Duration = Duration::from_secs(300);

/// How often a kind of command comes, its start, and its endings. `MOVE` is a move that was legal a while ago,
/// and `GAME` the spec of a built-in game.
const KINDS: &[(usize, &str, &str)] = &[
    (
        30,
        "go ",
        "nodes 1|nodes 30|depth 1|movetime 0|p1time 9 p2time 9 p3time 9 p4time 9 nodes 9|nodes 9 searchmoves MOVE",
    ),
    (8, "go ", "infinite|infinite nodes 5|p4time -1|depth x"),
    (10, "go ponder ", "nodes 20|depth 1|movetime 1"),
    (2, "go perft ", "0|1|65"),
    (16, "stop", ""),
    (10, "ponderhit", ""),
    (10, "isready", ""),
    (20, "moves ", "MOVE|MOVE|MOVE|MOVE MOVE|zz"),
    (1, "position ", "startpos|startpos moves MOVE|fen T3T/5/2G2/5/T3T t 19 0|fen kgkr/gbpk/kgky 1 0|fen"),
    (1, "", "uginewgame|ugi"),
    (40, "query ", "turn|p1turn|gameover|result|moves|fen|scores|weather"),
    (6, "", "d|eval|help|nonsense|# a comment|"),
    (2, "setoption name Game value ", "GAME|GAME|GAME|GAME|chess"),
    (3, "setoption name Hash value ", "1|2|3|8|0|1048576"),
    (3, "setoption name Threads value ", "1|1|1|2|3|999"),
    (3, "setoption name Search value ", "auto|auto|alphabeta|mcts|maxn|bestreply|minimax|greedy|random"),
    (3, "setoption name Level value ", "max|max|max|random|easy|medium|hard"),
    (
        6,
        "setoption name ",
        "MultiPV value 1|MultiPV value 4|Ponder value true|Eval value auto|Eval value classic|Seed value 5",
    ),
];

struct Host {
    engine: Child,
    replies: Receiver<String>,
    random: Xoshiro256PlusPlus,
    /// By their first words.
    sent: BTreeMap<String, usize>,
    received: BTreeMap<String, usize>,
    /// The latest line of each kind.
    latest: BTreeMap<String, String>,
}

fn count(counts: &BTreeMap<String, usize>, kind: &str) -> usize {
    counts.get(kind).copied().unwrap_or(0)
}

impl Host {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plyforge"));
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, replies)) = (BufReader::new(engine.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        let random = Xoshiro256PlusPlus::seed_from_u64(1);
        Self { engine, replies, random, sent: BTreeMap::new(), received: BTreeMap::new(), latest: BTreeMap::new() }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn pick(&mut self, choices: &str, separator: char) -> String {
        choices.split(separator).nth(self.below(choices.split(separator).count())).unwrap().to_owned()
    }

    fn random_command(&mut self, moves: &str) -> String {
        let kinds = || KINDS.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.0));
        let (_, start, endings) = kinds().nth(self.below(kinds().count())).unwrap();
        let command = format!("{start}{}", self.pick(endings, '|')).replace("MOVE", &self.pick(moves, ' '));
        command.replace("GAME", &self.pick(&SPECS, ' '))
    }

    fn send(&mut self, line: &str) {
        let kind = match line.split(' ').collect::<Vec<_>>()[..] {
            ["go", kind @ "perft", ..] | ["setoption", "name", kind, ..] | [kind, _, ..] => kind,
            _ => line,
        };
        *self.sent.entry(kind.to_owned()).or_default() += 1;
        self.engine.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Reads until each command of one kind has had its answer.
    fn read_answers(&mut self, command: &str, answer: &str) {
        while count(&self.received, answer) < count(&self.sent, command) {
            let line = self.replies.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("no {answer}: {error}"));
            assert!(!line.contains("the search failed"), "{line}");
            let (kind, rest) = line.split_once(' ').unwrap_or((&line, ""));
            *self.received.entry(kind.to_owned()).or_default() += 1;
            self.latest.insert(kind.to_owned(), rest.to_owned());
        }
    }

    fn settle(&mut self) {
        self.send("stop");
        self.send("isready");
        self.read_answers("isready", "readyok");
        assert_eq!(count(&self.received, "bestmove"), count(&self.sent, "go"));
    }

    /// Lets all that waits run to its end, checks the move of one more search, and returns the legal moves.
    fn search(&mut self) -> String {
        self.send("query moves");
        self.send("go nodes 20");
        self.read_answers("go", "bestmove");
        let (legal, best) = (&self.latest["response"], self.latest["bestmove"].split(' ').next().unwrap());
        assert!(legal.split(' ').any(|word| word == best) || (legal.is_empty() && best == "(none)"), "{best}: {legal}");
        legal.clone()
    }

    /// Resident memory in KiB, always with the same options. Only Linux tells it.
    fn memory(&mut self) -> Option<usize> {
        self.send("setoption name Game value yinsh");
        self.send("setoption name Hash value 1");
        self.settle();
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.engine.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok())
    }

    fn finish(&mut self) {
        self.send("quit");
        assert!(self.engine.wait().unwrap().success());
        assert_eq!(self.replies.iter().collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn each_go_among_100_000_random_commands_gets_one_bestmove_and_memory_stays_flat() {
    let (mut host, mut legal, mut memory) = (Host::start(), String::new(), Vec::new());
    host.send("setoption name TablePath value <empty>");
    host.send("setoption name Hash value 1");
    for number in 1..=COMMANDS {
        let command = host.random_command(&legal);
        host.send(&command);
        match host.below(24) {
            0 => host.settle(),
            1..4 => legal = host.search(),
            _ => {}
        }
        if number % (COMMANDS / 10) == 0 {
            memory.extend(host.memory());
        }
    }
    host.settle();
    host.finish();
    println!("sent: {:?}\nbestmove: {}\nKiB: {memory:?}", host.sent, host.received["bestmove"]);
    if cfg!(target_os = "linux") {
        assert!(memory.len() == 10 && memory.iter().all(|&later| later < memory[0] + 4096), "{memory:?}");
    }
}

#[test]
fn a_flood_of_commands_ends_an_endless_search_and_none_is_lost() {
    let mut host = Host::start();
    host.send("go infinite nodes 1");
    for _ in 0..12_000 {
        host.send("setoption name Seed value 1");
    }
    host.read_answers("go", "bestmove");
    for _ in 0..12_000 {
        host.send("go nodes 1");
    }
    host.settle();
    host.finish();
}
