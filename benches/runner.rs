//! The match runner's own cost for each move: `cargo bench --bench runner`.
//!
//! Real engines play at one node a move, with openings screened and records kept. The runner is this program
//! started again, so that it can read its own processor time, which leaves out the engines'. The wall includes them.

use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use plyforge::Registry;

const GAMES: &str = "400";

fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some("match") {
        let status = plyforge::tools::run(&Registry::built_in());
        if let Some(time) = own_processor_time() {
            println!("{}", time.as_secs_f64());
        }
        return status;
    }
    for game in ["yinsh", "baghchal", "annexation"] {
        measure(game);
    }
    ExitCode::SUCCESS
}

fn measure(game: &str) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let each = format!("{} option.Hash=1", shlex::try_quote(concat!("cmd=", env!("CARGO_BIN_EXE_plyforge"))).unwrap());
    let mut runner = Command::new(std::env::current_exe().expect("this program's path"));
    runner.args(["match", "--game", game, "--engine", "name=A", "--engine", "name=B", "--each", &each]);
    runner.args(["--nodes", "1", "--games", GAMES, "--json", "--out"]).arg(folder.path()).stderr(Stdio::inherit());

    let started = Instant::now();
    let ended = runner.output().expect("the runner starts");
    let wall = started.elapsed().as_secs_f64();
    assert!(ended.status.success(), "the match failed");

    let records = std::fs::read_to_string(folder.path().join("games.jsonl")).expect("records");
    let moves = records.matches("\"move\":").count();
    let per_move = |seconds: f64| format!("{:.4} ms", 1000.0 * seconds / moves as f64);
    let own = String::from_utf8_lossy(&ended.stdout).lines().last().and_then(|line| line.parse().ok());
    let own = own.map_or("unknown".to_owned(), per_move);
    println!("{game}: {moves} moves; the runner's own time {own} a move; on the wall {} a move", per_move(wall));
}

#[cfg(unix)]
fn own_processor_time() -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(unix))]
fn own_processor_time() -> Option<Duration> {
    None
}
